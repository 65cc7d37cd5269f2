"""The choice of variant: a fact is used only while it holds, and hot kernels are tuned."""

import time
from pathlib import Path

import numpy as np
import pyopencl as cl
import pytest
from building import compiled_variants, logged

import harness

pytestmark = pytest.mark.unchecked("checked kernels are never tuned")

SIZE = 1 << 16
STEP = """
kernel void k(global uint* data, uint rounds, uint bias) {
  uint value = data[get_global_id(0)];
  for (uint round = 0; round < rounds; ++round) value = value * 3 + bias;
  data[get_global_id(0)] = value;
}"""
ROUNDS = 20


def run_until_settled(log, changes_bias):
    """Launches until the log holds a verdict, and checks the sum of all the launches."""
    device = harness.Device()
    kernel = device.kernel(STEP)
    start = harness.noise(1, SIZE)
    data = device.put(start)
    factor, addend, launches = 1, 0, 0
    deadline = time.monotonic() + 60
    while launches % 50 != 0 or "runs fastest" not in Path(log).read_text():
        assert time.monotonic() < deadline
        launches += 1
        bias = launches if changes_bias else 7
        device.launch(kernel, SIZE, None, data, np.uint32(ROUNDS), np.uint32(bias)).wait()
        factor = factor * 3**ROUNDS % 2**32
        addend = (addend * 3**ROUNDS + bias * (3**ROUNDS - 1) // 2) % 2**32
    expected = start * np.uint32(factor) + np.uint32(addend)
    np.testing.assert_array_equal(device.get(data, np.uint32), expected)


def run_once(bias):
    device = harness.Device()
    start = harness.noise(1, SIZE)
    (result,) = device.call(device.kernel(STEP), SIZE, None, start, *np.uint32([ROUNDS, bias]))
    for _ in range(ROUNDS):
        start = start * np.uint32(3) + np.uint32(bias)
    np.testing.assert_array_equal(result, start)


def test_a_hot_kernel_is_tuned_and_the_next_process_starts_with_the_winner(tmp_path):
    _, log = logged(run_until_settled, tmp_path / "log", False, folder=tmp_path)
    variants = compiled_variants(log)
    assert variants == ["quick"] + [f"tuned plan {plan}" for plan in range(len(variants) - 1)]
    winner = log.split("runs fastest as ")[1].splitlines()[0]

    _, log = logged(run_once, 7, folder=tmp_path)
    assert log.count("cache hit: kernel") == 1 and f"cache hit: kernel k ({winner})" in log
    _, log = logged(run_once, 8, folder=tmp_path)
    assert "cache hit: kernel k (quick)" in log


def test_a_kernel_whose_argument_keeps_changing_is_tuned_without_it(tmp_path):
    _, log = logged(run_until_settled, tmp_path / "log", True, folder=tmp_path)
    assert 1 <= compiled_variants(log).count("tuned plan 0") <= 3


def test_one_short_launch_is_not_worth_tuning(tmp_path):
    _, log = logged(run_once, 7, folder=tmp_path)
    assert compiled_variants(log) == ["quick"]


def run_one_long_launch(log):
    """The work-items dawdle until the log says that better code has been offered."""
    device = harness.Device()
    kernel = device.kernel("""
    kernel void k(global uint* data, global float* waste, volatile global const uint* delay) {
      const size_t id = get_global_id(0);
      for (uint turn = 0; turn < *delay; ++turn) waste[id] = waste[id] * 0.5f + 1;
      data[id] = data[id] * 3 + id;
    }""")
    start, delay = harness.noise(1, SIZE), np.uint32([1 << 17])
    data = device.put(start)
    shared = cl.Buffer(device.context, cl.mem_flags.USE_HOST_PTR, hostbuf=delay)
    launch = device.launch(kernel, SIZE, None, data, device.put(start), shared)
    device.queue.flush()
    while "offered better code" not in Path(log).read_text():
        assert launch.command_execution_status > cl.command_execution_status.COMPLETE
        time.sleep(0.01)
    time.sleep(0.05)
    delay[0] = 0
    expected = start * np.uint32(3) + np.arange(SIZE, dtype=np.uint32)
    np.testing.assert_array_equal(device.get(data, np.uint32), expected)


@pytest.mark.parametrize("threads", [1, 2])
def test_one_long_launch_changes_to_tuned_code_while_it_runs(tmp_path, threads):
    settings = {"WEFT_THREADS": threads}
    _, log = logged(run_one_long_launch, tmp_path / "log", folder=tmp_path, settings=settings)
    assert compiled_variants(log) == ["quick", "tuned plan 0"]


def run_groups_until_settled(log, groups):
    """One work-item at a time is many times slower than a gang here. A launch lasts milliseconds,
    since any plan may be tried in a shorter one."""
    device = harness.Device()
    kernel = device.kernel("""
    kernel void k(global uint* data, global const uint* rounds) {
      uint value = data[get_global_id(0)];
      for (uint round = *rounds; round > 0; --round) value = value * value + (value >> 7);
      barrier(CLK_GLOBAL_MEM_FENCE);
      data[get_global_id(0)] = value;
    }""")
    start, rounds = harness.noise(1, 256 * groups), np.uint32([1_600_000 // groups])
    expected = start
    for _ in range(rounds[0]):
        expected = expected * expected + (expected >> 7)
    while "runs fastest" not in Path(log).read_text():
        (found, _) = device.call(kernel, start.size, 256, start, rounds)
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("groups, fate", [(2, "is not tried"), (200, "was cut short")])
def test_a_slow_plan_is_cut_short_or_else_never_tried(tmp_path, groups, fate):
    settings = {"WEFT_THREADS": 2}
    arguments = run_groups_until_settled, tmp_path / "log", groups
    assert fate in logged(*arguments, folder=tmp_path, settings=settings)[1]


def run_until_the_first_plan(log):
    device = harness.Device()
    kernel = device.kernel(STEP)
    data = device.put(harness.noise(1, SIZE))
    while "tuned plan 0" not in Path(log).read_text():
        device.launch(kernel, SIZE, None, data, *np.uint32([ROUNDS, 7])).wait()
    time.sleep(0.5)  # For the verdict, which is saved next.


def test_tuning_that_a_process_leaves_unfinished_goes_on_in_the_next(tmp_path):
    logged(run_until_the_first_plan, tmp_path / "log", folder=tmp_path)
    _, log = logged(run_until_settled, tmp_path / "log", False, folder=tmp_path)
    assert "cache hit: kernel k (tuned plan 0)" in log and "(quick)" not in log
    assert compiled_variants(log)[0] == "tuned plan 1"


def run_three_long_launches(log, awaited):
    device = harness.Device()
    kernel = device.kernel("""
    kernel void k(global uint* data, global const uint* rounds) {
      uint value = data[get_global_id(0)];
      for (uint round = *rounds; round > 0; --round) value = value * value + (value >> 7);
      data[get_global_id(0)] = value;
    }""")
    for _ in range(3):
        device.call(kernel, 16, None, harness.noise(1, 16), np.uint32([80_000_000]))
    deadline = time.monotonic() + 60
    while awaited not in compiled_variants(Path(log).read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    time.sleep(0.5)  # For the verdict, which is saved next.


def test_a_short_process_of_long_launches_goes_on_with_the_tuning(tmp_path):
    logged(run_three_long_launches, tmp_path / "log", "tuned plan 0", folder=tmp_path)
    _, log = logged(run_three_long_launches, tmp_path / "log", "tuned plan 1", folder=tmp_path)
    assert compiled_variants(log)[0] == "tuned plan 1"


def launch_in_many_ways():
    device = harness.Device()
    source = """
    kernel void k(global long* out, const global long* in, int bias) {
      const size_t index = get_global_linear_id();
      const long before = in[index];
      out[index] = get_global_id(0) + 1000 * get_local_id(0) + 100000 * get_global_id(1) + bias;
      out[index] += in[index] - before;
    }"""
    kernel = device.kernel(source, "-cl-std=CL3.0")
    random = np.random.default_rng(5)
    for _ in range(60):
        width, height = random.choice([12, 24, 25]), random.choice([1, 1, 3])
        group, bias = random.choice([1, 2, 3, 4, 6, 12]), random.choice([0, 0, 5])
        offset = random.choice([0, 0, 0, 7, 2**31 - 5, 2**40])
        is_aliased = random.random() < 0.2
        out = device.put(np.zeros(width * height, np.int64))
        source = out if is_aliased else device.put(np.zeros(width * height, np.int64))
        rank = 2 if height > 1 else 1
        pairs = (width, height), (group, 1), (offset, 0)
        sizes = [tuple(map(int, pair[:rank])) for pair in pairs]
        device.launch(kernel, *sizes[:2], out, source, np.int32(bias), offset=sizes[2]).wait()
        y, x = np.divmod(np.arange(width * height), width)
        expected = (x + offset + 1000 * (x % group) + 100000 * y + bias) * (1 + is_aliased)
        np.testing.assert_array_equal(device.get(out, np.int64), expected)


@pytest.mark.parametrize("tier", ["scalar", "quick", "tuned"])
def test_ever_changing_launches_are_right_and_get_few_variants(tmp_path, tier):
    _, log = logged(launch_in_many_ways, folder=tmp_path, settings={"WEFT_TIER": tier})
    variants = compiled_variants(log)
    assert 1 < len(variants) <= 9
    assert all(variant.startswith(tier) for variant in variants)


def test_a_variant_with_no_facts_serves_every_launch(tmp_path):
    settings = {"WEFT_TIER": "tuned", "WEFT_FACTS": "none"}
    _, log = logged(launch_in_many_ways, folder=tmp_path, settings=settings)
    assert compiled_variants(log) == ["tuned plan 0"]


def test_a_plan_can_be_forced(tmp_path):
    settings = {"WEFT_TIER": "tuned", "WEFT_PLAN": 1}
    _, log = logged(run_once, 7, folder=tmp_path, settings=settings)
    assert compiled_variants(log) == ["tuned plan 1"]


def test_weft_dump_keeps_the_ir_of_each_stage(tmp_path):
    logged(run_once, 7, folder=tmp_path, settings={"WEFT_DUMP": tmp_path / "dump"})
    stages = [path.stem.split("-", 2)[2] for path in sorted((tmp_path / "dump").iterdir())]
    assert stages[0] == "program" and {"inline", "widen"} <= set(stages)
