"""Arithmetic that takes a long apart, and that back ends mistake for something simpler."""

import numpy as np
from numpy.testing import assert_array_equal

from harness import noise
from variants import check_cases, every_variant


@every_variant
def test_halves_of_longs(request, variant):
    check_cases(request, variant)


def case_shifts_that_are_no_rotation(device):
    x = noise(1, 128).view(np.uint64)
    for n in (1, 5, 31, 32, 40, 63):
        source = f"""kernel void k(global const ulong* x, global ulong4* out) {{
          int i = get_global_id(0);
          ulong a = x[i], b = x[i ^ 1], c = x[i ^ 2], d = x[i ^ 3];
          out[i] = (ulong4)((a >> {n}) - (a << {64 - n}), (b << {64 - n}) - (b >> {n}),
                            ((long)c >> {n}) + (c << {64 - n}), (d >> {n}) + (d << {64 - n}));
        }}"""
        _, out = device.call(device.kernel(source), x.size, None, x, np.zeros((64, 4), np.uint64))
        right, left = x >> np.uint64(n), x << np.uint64(64 - n)
        signed = (x.view(np.int64) >> n).view(np.uint64)
        for column, wanted in enumerate([right - left, left - right, signed + left, right + left]):
            assert_array_equal(out[:, column], wanted[np.arange(64) ^ column], f"{n} {column}")


def case_a_high_product_is_scaled_in_a_loop(device):
    source = """kernel void k(global uint4* rows, int turns) {
      uint4 row = rows[get_global_id(0)];
      for (int j = 0; j < turns; ++j, row.x += row.z) row.w += mul_hi(row.x, row.z) * row.y;
      rows[get_global_id(0)] = row;
    }"""
    rows = noise(2, (64, 4))
    (out,) = device.call(device.kernel(source), 64, None, rows, np.int32(11))
    for (x, y, z, w), got in zip(rows.tolist(), out[:, 3]):
        assert got == (w + sum(((x + j * z) % 2**32 * z >> 32) * y for j in range(11))) % 2**32
