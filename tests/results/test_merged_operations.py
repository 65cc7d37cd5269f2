"""Neighbouring operations that a back end is tempted to merge, at the values where it may not."""

from math import inf, nan

import numpy as np

from variants import check_cases, every_variant

DTYPES = {
    "char": "i1",
    "uchar": "u1",
    "short": "i2",
    "int": "i4",
    "ulong": "u8",
    "half": "f2",
    "float": "f4",
    "double": "f8",
}

# The type of all three, a value made of x and y, then x, y and that value.
ROWS = [
    ("int", "(-(int)((long)x * y >> 32) >> 4) + y", 2**30, 20, 19),
    ("int", "(-(int)(as_long((int2)(y, x)) + 1 >> 32) >> 4) + y", 5, 20, 19),
    ("int", "(ulong)(uint)mul_hi(x, x) - (uint)y >> 32", 65537, 0, 0),
    ("int", "(float)(uint)(char)(x >> 8) > 0", 0xF000, 0, 1),
    ("short", "mul_hi((int)x, (int)y)", -9, 300, -1),
    ("short", "(long)x * y >> 24", -9, 300, -1),
    ("short", "((ulong)(ushort)x * (ushort)y >> 32) + x", -9, -300, -9),
    ("short", "mul_hi((int)x, (int)p[127])", 32767, -13812, -1),
    ("int", "y > 4 ? bitselect(y, x, 8) : x", 8388609, 5, 5),
    ("int", "y > 4 ? x & 0xFF00 | y & ~0xFF00 : y", 0x1234, 0x56789, 0x51289),
    ("ulong", "y > 4 ? (x & ~255UL) + (y & 255) : x", 0x1234, 0x5678, 0x1278),
    ("char", "mul_hi((int)x, (int)y)", -9, 100, -1),
    ("ulong", "abs_diff(rotate(~(1UL << 32), (T)(x > y)), (T)(x > y))", 1, 2, 2**64 - 2**32 - 1),
    (
        "ulong",
        "(y = x > y, x = rotate(~(1UL << 32), y), x > y ? x - y : y - x)",
        1,
        2,
        2**64 - 2**32 - 1,
    ),
    ("ulong", "(y = x > y, x = rotate(~(1UL << 32), y), x > y ? y - x : x - y)", 1, 2, 2**32 + 1),
    ("ulong", "((W)x * x > y ? (W)x * x - y : y - (W)x * x) >> 64", 2**40, 1, 2**16 - 1),
    ("uchar", "(uchar)~add_sat(x, y) ? x : 17", 3, 128, 3),
    ("uchar", "(uchar)(0.0f - (float)(x > y))", 9, 4, 0),
    ("float", "floor(-(x < y ? 0.25f : 0.0f))", 2, 1, -0.0),
    ("float", "-fabs((float)(x < y) - 1)", 1, 2, -0.0),
    ("double", "-(double)(x < y && x > -y)", 2, 1, -0.0),
    ("float", "-fabs(x) <= 2", nan, 0, 0),
    ("float", "-fabs(x) < 2", nan, 0, 0),
    ("float", "fmax(fabs(x), fabs(y)) >= 0", nan, nan, 0),
    ("float", "fmax(fabs(x), fabs(y)) >= 0", nan, -inf, 1),
    *[(real, "x < 0 ? x : 0", -0.0, 0, 0.0) for real in ("half", "float", "double")],
    ("float", "x > -0.0f ? x : -0.0f", 0.0, 0, -0.0),
    *[(real, "fmax(fmin(x, (T)1), (T)0)", nan, 0, 1) for real in ("half", "float")],
    *[(real, "fmin(fmax(x, (T)0), (T)1)", nan, 0, 0) for real in ("half", "float")],
    *[(real, "clamp(x, (T)-0.0f, (T)1)", -0.0, 0, -0.0) for real in ("half", "float")],
]


@every_variant
def test_merged_operations(request, variant):
    check_cases(request, variant)


def case_rows(device):
    for name, value, x, y, wanted in ROWS:
        source = f"""typedef {name} T;
                     typedef unsigned long long W;
                     kernel void k(global T* p) {{
                       int i = get_global_id(0);
                       T x = p[i], y = p[i + 64];
                       p[i] = {value};
                     }}"""
        (out,) = device.call(
            device.kernel(source), 64, None, np.repeat([x, y], 64).astype(DTYPES[name])
        )
        assert out[:64].tobytes() == np.full(64, wanted, out.dtype).tobytes(), (name, value, out[0])
