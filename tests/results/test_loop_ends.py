"""An unsigned counter passes the middle of its range as it does any other number."""

import itertools

import numpy as np

from variants import check_cases, every_variant

GROUP = 64
# Weft unrolls the first loop, and leaves one with a barrier to NVIDIA's assembler.
SOURCE = """kernel void k(global const T* ends, global T* out) {
  T first = ends[2 * get_group_id(0)], end = ends[2 * get_group_id(0) + 1], sum = 0;
  for (T i = first; i != end; i += STEP) sum += sum ^ i;
  for (T i = first; i != end; i += STEP) {
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += sum ^ i;
  }
  out[get_global_id(0)] = sum;
}"""


@every_variant
def test_loops_end_beside_the_change_of_sign(request, variant):
    check_cases(request, variant)


def case_counters(device):
    for (name, kind), step in itertools.product(
        [("uint", np.uint32), ("ulong", np.uint64)], [1, -1, 3]
    ):
        size = 2 ** np.iinfo(kind).bits
        ranges = [
            range(end - turns * step, end, step)
            for end in range(size // 2 - 5, size // 2 + 5)
            for turns in (0, 1, 4, 5, 16, 35, 64)
        ]
        ends = np.array([(turns.start, turns.stop) for turns in ranges], kind)
        kernel = device.kernel(SOURCE, f"-DT={name} -DSTEP={step}")
        items = len(ranges) * GROUP
        _, out = device.call(kernel, items, GROUP, ends, np.zeros(items, kind))
        sums = [0] * len(ranges)
        for group, turns in enumerate(ranges):
            for i in [*turns, *turns]:
                sums[group] = (sums[group] + (sums[group] ^ i)) % size
        assert out.tolist() == [total for total in sums for _ in range(GROUP)], (name, step)
