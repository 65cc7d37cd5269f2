"""A copy gives what its source held when it was read, however large it is and wherever it goes."""

import numpy as np
from numpy.testing import assert_array_equal

from variants import check_cases, every_variant


@every_variant
def test_wide_copies(request, variant):
    check_cases(request, variant)


def case_swap(device):
    source = """kernel void k(global T* x) {
                  global T* pair = x + 2 * get_global_id(0);
                  T first = pair[0];
                  pair[0] = pair[1];
                  pair[1] = first;
                }"""
    for name, kind in {"double16": np.float64, "long16": np.int64, "int16": np.int32}.items():
        x = np.arange(5 * 2 * 16, dtype=kind).reshape(5, 2, 16)
        (out,) = device.call(device.kernel(source, f"-DT={name}"), 5, None, x)
        assert_array_equal(out, x[:, ::-1], name)


def case_overlap(device):
    source = "kernel void k(global long* x) { vstore16(vload16(0, x), 0, x + 1); }"
    (out,) = device.call(device.kernel(source), 1, None, np.arange(17))
    assert_array_equal(out, [0, *range(16)])


def case_moves_between_spaces(device):
    source = """kernel void k(global uchar* x, global const int* lengths) {
                  local uchar staged[200];
                  __builtin_memmove(staged, x, lengths[0]);
                  uchar* from = lengths[1] ? (uchar*)x : (uchar*)staged;
                  __builtin_memmove(x + 1, from, lengths[0]);
                }"""
    kernel, x = device.kernel(source, "-cl-std=CL3.0"), np.arange(201, dtype=np.uint8)
    for overlaps in (0, 1):
        out, _ = device.call(kernel, 1, 1, x, np.int32([200, overlaps]))
        assert_array_equal(out, [0, *range(200)])
