"""Longs beside each constant power of two, which back ends trade between shifts and products."""

import numpy as np
from numpy.testing import assert_array_equal

from variants import check_cases, every_variant

OPERATIONS = {
    "x << {n}": lambda x, n: x << n,
    "x * (1L << {n})": lambda x, n: x << n,
    "x * -(1L << {n})": lambda x, n: -x << n,
    "x * ((1L << {n}) + 1)": lambda x, n: (x << n) + x,
    "(long)(uint)x << {n}": lambda x, n: x % 2**32 << n,
    "(long)(int)x << {n}": lambda x, n: (x + 2**31) % 2**32 - 2**31 << n,
    "rotate(x, {n}L)": lambda x, n: x << n | x % 2**64 >> 64 - n,
}
BITS = [1, 15, 16, 30, 31, 32, 33, 62, 63]


def source_of(operation):
    """NVIDIA's assembler multiplies where an argument is shifted in more than one place."""
    lines = [
        f"if (when[i] & {flag}) out[i].at[{row}][{column}] = ({operation.format(n=n)}) >> {drop};"
        for column, n in enumerate(BITS)
        for row, (flag, drop) in enumerate([(1, 0), (2, 9)])
    ]
    return f"""typedef struct {{ long at[2][{len(BITS)}]; }} Results;
               kernel void k(global const int* when, global Results* out, long x) {{
                 int i = get_global_id(0);
                 {" ".join(lines)}
               }}"""


@every_variant
def test_longs_beside_powers_of_two(request, variant):
    check_cases(request, variant)


def case_arguments(device):
    when = np.arange(4099, dtype=np.int32) % 4
    # With so many, a tuned variant stops taking the argument for a constant.
    values = np.random.default_rng(1).integers(-(2**63), 2**63, 12).tolist()
    for operation, reference in OPERATIONS.items():
        kernel = device.kernel(source_of(operation))
        for x in values:
            empty = np.zeros((when.size, 2, len(BITS)), np.int64)
            _, out = device.call(kernel, when.size, None, when, empty, np.int64(x))
            y = np.array([reference(x, n) % 2**64 for n in BITS], np.uint64).view(np.int64)
            wanted = np.stack([np.outer(when & 1, y), np.outer(when >> 1, y >> 9)], axis=1)
            assert_array_equal(out, wanted, operation)
