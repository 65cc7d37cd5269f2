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
