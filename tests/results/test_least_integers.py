"""The least integer is its own negative and absolute value, whatever then reads it."""

import numpy as np
from numpy.testing import assert_array_equal

from variants import check_cases, every_variant

SOURCE = """kernel void k(global const T* x, global long4* out) {
  int i = get_global_id(0);
  T y = OPERATION;
  out[i] = (long4)(y, y < 5, y >> 3, y * 77L);
}"""
OPERATIONS = {
    "-x[i]": np.negative,
    "get_local_id(1)-x[i]": np.negative,
    "abs(x[i])": np.abs,
    "x[i]-x[3]": lambda x: x - x[3],
}


@every_variant
def test_the_least_integer_wraps(request, variant):
    check_cases(request, variant)


def case_signed_readers(device):
    for name, kind in {"char": np.int8, "short": np.int16, "int": np.int32}.items():
        least, most = np.iinfo(kind).min, np.iinfo(kind).max
        x = np.array([least, least + 1, -1, 1, 0, 7, most - 1, most], kind)
        for text, operation in OPERATIONS.items():
            kernel = device.kernel(SOURCE, f"-DT={name} -DOPERATION={text}")
            _, out = device.call(kernel, x.size, x.size, x, np.zeros((x.size, 4), np.int64))
            y = operation(x).astype(np.int64)
            assert_array_equal(out, np.stack([y, y < 5, y >> 3, y * 77], axis=1), f"{name} {text}")


def case_absolute_values_are_compared_and_halved(device):
    source = """kernel void k(global const T* x, global T* out) {
                  int i = get_global_id(0);
                  out[i] = min((T)abs(x[i]), (T)0);
                  out[i + 4] = (T)abs(x[i + 4]) < 0 ? x[i + 1] : 32;
                  out[i + 8] = (-(T)abs(x[i + 8]) >> 1) + 77;
                }"""
    for name, kind in {"int": np.int32, "long": np.int64}.items():
        least = np.iinfo(kind).min
        x = np.array([least, -5, 7, 2] * 3, kind)
        _, out = device.call(device.kernel(source, f"-DT={name}"), 4, 4, x, np.zeros_like(x))
        assert_array_equal(out, [least, 0, 0, 0, -5, 32, 32, 32, least // 2 + 77, 74, 73, 76])


def case_a_mask_shifted_into_the_sign(device):
    source = """kernel void k(global const int* x, global long* out) {
                  int mask = 0;
                  for (int i = 1; i < x[0]; ++i) mask = x[i] > 3 ? x[i + 9] >> 31 : ~mask;
                  out[0] = mask << 31;
                }"""
    for turns in range(4):
        x = np.int32([1 + turns, 0, 0, 0])
        _, out = device.call(device.kernel(source), 1, None, x, np.zeros(1, np.int64))
        assert out[0] == -(2**31) * (turns % 2)
