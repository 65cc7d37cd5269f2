"""Kernels that stretch the ways of dealing work-items to threads, each with a NumPy reference.

Ranges are large enough for every plan to be offered, and most fit no block or thread evenly.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from harness import noise

WIDTH, HEIGHT = 1003, 701
COUNT = WIDTH * HEIGHT
GROUPS = 2051


@dataclass
class Case:
    """`k` takes an input and an output of `size` uints, and `extra` bytes of local memory."""

    source: str
    size: tuple
    group: tuple | None
    expected: Callable
    extra: int = 0

    def input(self):
        return noise(1, self.size[::-1], 1000)

    def kernel(self, local_bytes=100_000):
        source = self.source.replace("ALL_LOCAL_WORDS", str(local_bytes // 4))
        last = ", local uint* extra" if self.extra else ""
        return f"kernel void k(global const uint* in, global uint* out{last}) {{ {source} }}"


def collatz_steps(values):
    values, steps = values.astype(np.uint64), np.zeros_like(values)
    while (running := (values > 1) & (steps < 40)).any():
        values = np.where(running, np.where(values % 2, 3 * values + 1, values // 2), values)
        steps += running
    return steps


def inner_differences(values):
    result = np.zeros_like(values)
    result[1:-1, 1:-1] = values[1:-1, 2:] - values[1:-1, :-2] + values[2:, 1:-1] * values[:-2, 1:-1]
    return result


def group_sums(values, size):
    return np.repeat(values.reshape(-1, size).sum(axis=1, dtype=np.uint32), size)


def tiles(values):
    """Indexed by the group's row and column, then the work-item's."""
    return values.reshape(-1, 16, values.shape[1] // 16, 16).transpose(0, 2, 1, 3)


def untile(values):
    return values.transpose(0, 2, 1, 3).reshape(-1, values.shape[1] * 16)


def rotated(values, places):
    return values << np.uint32(places) | values >> np.uint32(32 - places)


def hashed(values):
    a, b, c = values, values * np.uint32(77), ~values
    for _ in range(24):
        mixed = (rotated(a, 7) ^ rotated(a, 18) ^ a >> 3) + (a & b | c & (a ^ b)) + rotated(c, 5)
        a, b, c = mixed + np.uint32(0x9E3779B9), a, b
    return a


def copied_over(values):
    """Each group's values backwards, and in its first half added to the work-item's own."""
    groups = values.reshape(-1, 64)
    return (groups[:, ::-1] + np.where(np.arange(64) < 32, groups, 0)).ravel()


IDS = "int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0), i = y * n + x;"

CASES = {
    "bounds_test": Case(
        IDS + "if (i < n - 5) out[i] = 3 * in[i] + 1;",
        (COUNT,),
        None,
        lambda v: np.where(np.arange(COUNT) < COUNT - 5, 3 * v + 1, 0),
    ),
    "loop_with_two_exits": Case(
        IDS
        + """uint v = in[i], steps = 0;
        while (v > 1) { if (steps == 40) break; v = v % 2 ? 3 * v + 1 : v / 2; steps++; }
        out[i] = steps;""",
        (COUNT,),
        None,
        collatz_steps,
    ),
    "uniform_loop_round_a_varying_one": Case(
        IDS
        + """uint sum = 0;
        for (int j = 0; j < in[0] % 2 + 3; j++)
          for (int m = 0; m < in[i] % 4; m++) sum += in[j] + m;
        out[i] = sum;""",
        (COUNT,),
        None,
        lambda v: sum((v[j] + m) * (m < v % 4) for j in range(v[0] % 2 + 3) for m in range(3)),
    ),
    "border": Case(
        IDS
        + """if (x == 0 || y == 0 || x == n - 1 || y == get_global_size(1) - 1) return;
        out[i] = in[i + 1] - in[i - 1] + in[i + n] * in[i - n];""",
        (WIDTH + 5, HEIGHT),
        None,
        inner_differences,
    ),
    "matrix_product": Case(
        IDS
        + """uint s = 0;
        for (int j = 0; j < 50; j++) s += in[y * n + j] * in[j * n + x];
        out[i] = s;""",
        (WIDTH, HEIGHT),
        None,
        lambda v: v[:, :50] @ v[:50],
    ),
    "ids_of_small_groups": Case(
        IDS
        + """out[i] = get_local_id(0) + 8 * get_local_id(1);
        out[i] += 64 * get_group_id(0) * get_group_id(1);""",
        (1005, 700),
        (5, 2),
        lambda v: np.fromfunction(
            lambda y, x: x % 5 + 8 * (y % 2) + 64 * (x // 5) * (y // 2), v.shape, dtype=np.uint32
        ),
    ),
    "atomics_on_one_address": Case(
        IDS + "atomic_add(out, in[i]); if (in[i] % 2) atomic_inc(out + 1);",
        (COUNT,),
        None,
        lambda v: np.concatenate([[v.sum(dtype=np.uint32), (v % 2).sum()], np.zeros(COUNT - 2)]),
    ),
    "reduction_in_a_local_argument": Case(
        IDS
        + """uint l = get_local_id(0);
        extra[l] = in[i];
        for (uint span = 64; span > 0; span /= 2) {
          barrier(CLK_LOCAL_MEM_FENCE);
          if (l < span) extra[l] += extra[l + span];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = extra[0];""",
        (128 * GROUPS,),
        (128,),
        lambda v: group_sums(v, 128),
        extra=128 * 4,
    ),
    "sort": Case(
        IDS
        + """local uint keys[128];
        uint l = get_local_id(0);
        keys[l] = in[i];
        for (uint size = 2; size <= 128; size *= 2)
          for (uint span = size / 2; span > 0; span /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint other = l ^ span;
            if (other > l) {
              uint a = keys[l], b = keys[other];
              if ((a > b) == ((l & size) == 0)) { keys[l] = b; keys[other] = a; }
            }
          }
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = keys[l];""",
        (128 * GROUPS,),
        (128,),
        lambda v: np.sort(v.reshape(-1, 128)).ravel(),
    ),
    "barrier_that_some_groups_skip": Case(
        IDS
        + """local uint shared[64];
        uint l = get_local_id(0), v = in[i];
        if (get_group_id(0) % 3 == 0) {
          shared[l] = v;
          barrier(CLK_LOCAL_MEM_FENCE);
          v = shared[63 - l];
        }
        out[i] = v;""",
        (64 * 2 * GROUPS,),
        (64,),
        lambda v: np.where(np.arange(v.size) // 64 % 3 == 0, v.reshape(-1, 64)[:, ::-1].ravel(), v),
    ),
    "product_of_tiles": Case(
        IDS
        + """local uint tile[16][16];
        int u = get_local_id(0), v = get_local_id(1);
        tile[v][u] = in[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        uint s = 0;
        for (int j = 0; j < 16; j++) s += tile[v][j] * tile[j][u];
        out[i] = s;""",
        (16 * 61, 16 * 43),
        (16, 16),
        lambda v: untile(tiles(v) @ tiles(v)),
    ),
    "loop_over_tiles": Case(
        IDS
        + """local uint left[16][16], right[16][16];
        int u = get_local_id(0), v = get_local_id(1);
        uint s = 0;
        for (int first = 0; first < get_global_size(1); first += 16) {
          left[v][u] = in[y * n + first + u];
          right[v][u] = in[(first + v) * n + x];
          barrier(CLK_LOCAL_MEM_FENCE);
          for (int j = 0; j < 16; j++) s += left[v][j] * right[j][u];
          barrier(CLK_LOCAL_MEM_FENCE);
        }
        out[i] = s;""",
        (16 * 61, 16 * 19),
        (16, 16),
        lambda v: v[:, : len(v)] @ v,
    ),
    "copies_that_are_overwritten_or_read_back": Case(
        IDS
        + """local uint tile[64], own[64];
        uint l = get_local_id(0), v = 0;
        tile[l] = in[i ^ 5];
        tile[l + in[0] / 1000] = in[i];
        own[l] = in[i + in[0] / 1000];
        if (l < 32) v = own[l + in[1] / 1000];
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = v + tile[63 - l];""",
        (64 * GROUPS,),
        (64,),
        copied_over,
    ),
    "small_groups_that_fill_a_multiprocessor": Case(
        IDS
        + """local uint table[ALL_LOCAL_WORDS];
        uint l = get_local_id(0);
        table[l * 200 + in[0] / 1000] = in[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = table[(54 - l) * 200] + (get_group_id(0) >= 2000);""",
        (55 * GROUPS,),
        (55,),
        lambda v: (v.reshape(-1, 55)[:, ::-1] + (np.arange(GROUPS) >= 2000)[:, None]).ravel(),
    ),
    "hash": Case(
        IDS
        + """uint a = in[i], b = a * 77, c = ~a;
        #pragma unroll
        for (int turn = 0; turn < 24; turn++) {
          uint mixed = (rotate(a, 7u) ^ rotate(a, 18u) ^ a >> 3) + (a & b | c & (a ^ b));
          mixed += rotate(c, 5u) + 0x9E3779B9;
          c = b, b = a, a = mixed;
        }
        out[i] = a;""",
        (COUNT,),
        None,
        hashed,
    ),
    "sums_by_compare_and_swap": Case(
        IDS
        + """volatile global uint* sum = out + i % 1000;
        uint seen;
        do seen = *sum;
        while (atomic_cmpxchg(sum, seen, as_uint(as_float(seen) + (float)in[i])) != seen);""",
        (700_000,),
        None,
        lambda v: np.pad(v.reshape(-1, 1000).sum(axis=0).astype("f4").view("u4"), (0, 699_000)),
    ),
    "collectives": Case(
        IDS + "out[i] = work_group_reduce_add(in[i]) - sub_group_reduce_add(in[i]);",
        (96 * GROUPS,),
        (96,),
        lambda v: group_sums(v, 96) - group_sums(v, 32),
    ),
}
