"""Infinities and NaNs that meet converted integers come out alike in every variant."""

import numpy as np
from numpy.testing import assert_array_equal

from variants import check_cases, every_variant

COUNT = 15


@every_variant
def test_infinities_and_nans_beside_integers(request, variant):
    check_cases(request, variant)


def case_an_integer_of_few_bits_overflows_a_half(device):
    kernel = device.kernel("""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void k(global float* cast, global float* stored, global half* rounded_down) {
      int i = get_global_id(0);
      float large = (float)(1u << get_global_size(0)) * (float)i;
      half kept;
      vstore_half(large, 0, &kept);
      cast[i] = (half)large;
      stored[i] = vload_half(0, &kept);
      vstore_half_rtn(large, i, rounded_down);
    }""")
    floats, halves = np.zeros(COUNT, "f4"), np.zeros(COUNT, "f2")
    cast, stored, rounded_down = device.call(kernel, COUNT, None, floats, floats, halves)
    assert_array_equal([cast, stored], [[0, 32768] + [np.inf] * (COUNT - 2)] * 2)
    assert_array_equal(rounded_down, [0, 32768] + [65504] * (COUNT - 2))


def case_an_extreme_of_an_integer_and_a_nan_is_the_integer(device):
    source = """kernel void k(global const REAL* x, global const int* n, global REAL* out) {
      int i = get_global_id(0);
      vstore4((REAL4)(fmax((REAL)n[i], x[i]), fmax(x[i], (REAL)n[i]),
                      fmin((REAL)n[i], x[i]), fmin(x[i], (REAL)n[i])), i, out);
    }"""
    n = np.arange(COUNT, dtype="i4") - 7
    for real, kind in {"float": "f4", "double": "f8"}.items():
        kernel = device.kernel(source, f"-DREAL={real} -DREAL4={real}4")
        x = np.full(COUNT, np.nan, kind)
        *_, out = device.call(kernel, COUNT, None, x, n, np.zeros(4 * COUNT, kind))
        assert_array_equal(out, n.repeat(4))
