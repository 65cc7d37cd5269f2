"""What only a real card can show. These skip without one."""

import ctypes
import random
import time

import numpy as np
import pyopencl as cl
import pytest
from held_card import calls_that_wait
from planned_kernels import CASES, COUNT

import harness

PLANS = range(12)

FLOATS = """kernel void k(global float* x, int n) {
              size_t i = get_global_id(0);
              float v = x[i];
              x[i] = v / n + sqrt((float)n) * rsqrt(v) + exp(0.01f * n) / (i % 4 + 3) + sin(v);
            }"""


def wrong_cases():
    gpu = harness.Device("gpu")
    wrong = []
    for name, case in CASES.items():
        values = case.input()
        extra = [cl.LocalMemory(case.extra)] if case.extra else []
        kernel = gpu.kernel(case.kernel(gpu.device.local_mem_size), "-cl-std=CL3.0")
        _, out = gpu.call(kernel, case.size, case.group, values, np.zeros_like(values), *extra)
        if not np.array_equal(out, case.expected(values)):
            wrong.append(name)
    return wrong


def float_results(gpu=None):
    gpu = gpu or harness.Device("gpu")
    values = 1 + harness.noise(1, COUNT, 100000, np.float32)
    return [gpu.call(gpu.kernel(FLOATS), COUNT, None, values, np.int32(n))[0] for n in (7, 8, 1234)]


def tuned(plan):
    return {"WEFT_TIER": "tuned", "WEFT_PLAN": plan}


def test_first_variants_are_right(gpu):
    assert wrong_cases() == []


@pytest.mark.parametrize("plan", PLANS)
def test_every_plan_is_right(gpu, plan):
    assert harness.in_new_process(wrong_cases, settings=tuned(plan)) == []


@pytest.mark.parametrize("plan", PLANS[:3])
def test_tuned_variants_give_the_same_bits(gpu, plan):
    results = harness.in_new_process(float_results, settings=tuned(plan))
    assert np.array_equal(results, float_results(gpu))


@pytest.mark.parametrize("size, group", [((3, 200_003), (2, 2)), ((5, 3, 70_001), (4, 2, 1))])
def test_ranges_past_the_limits_of_a_grid_with_smaller_last_groups(gpu, size, group):
    source = """kernel void k(global uint* out) {
                  uint groups = get_group_id(1) + get_group_id(2);
                  out[get_global_linear_id()] = groups + get_local_size(0);
                  barrier(CLK_GLOBAL_MEM_FENCE);
                }"""
    (out,) = gpu.call(gpu.kernel(source, "-cl-std=CL3.0"), size, group, np.zeros(size[::-1], "u4"))
    x, *others = np.indices(size[::-1])[::-1]
    groups = sum(ids // extent for ids, extent in zip(others, group[1:]))
    assert np.array_equal(out, groups + np.minimum(group[0], size[0] - x // group[0] * group[0]))


def test_contended_exchanges_of_halves_lose_no_value(gpu):
    source = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
                kernel void k(global atomic_half* slots, global half* held) {
                  size_t i = get_global_id(0);
                  for (int turn = 0; turn < 50; turn++)
                    if ((i + turn) % 5) held[i] = atomic_exchange(&slots[i % 3], held[i]);
                }"""
    values = np.arange(2004).astype(np.float16)
    after = gpu.call(gpu.kernel(source, "-cl-std=CL3.0"), 2000, 200, values[:4], values[4:])
    assert np.array_equal(np.sort(np.concatenate(after)), values)


def results_of_a_relay():
    """Each launch reads what other blocks of the one before have written, on either queue."""
    gpu, count = harness.Device("gpu"), 1 << 16
    kernel = gpu.kernel("""kernel void k(global const uint* in, global uint* out) {
                             uint i = get_global_id(0);
                             out[i] = in[i * 40503 % get_global_size(0)] * 3 + i;
                           }""")
    queues, want = [gpu.queue, cl.CommandQueue(gpu.context)], harness.noise(1, count)
    buffers, ids = [gpu.put(want), gpu.put(want)], np.arange(count, dtype=np.uint32)
    launches = []
    for turn in range(600):
        queue, order = queues[turn // 7 % 2], buffers[:: 1 - 2 * (turn % 2)]
        waits = launches[-1:] if turn % 7 == 0 else None
        if turn % 7 == 6 or turn == 599:
            launches.append(kernel(queue, (count,), None, *order, wait_for=waits))
        else:  # With no event between them, launches overlap.
            kernel.set_args(*order)
            events = (len(waits), harness.words(*waits)) if waits else (0, None)
            size = harness.words(count)
            harness.api("clEnqueueNDRangeKernel", queue, kernel, 1, None, size, None, *events, None)
    launches[-1].wait()
    for _ in range(600):
        want = want[ids * 40503 % count] * 3 + ids
    ended = all(each.command_execution_status == 0 for each in launches)
    return ended, np.array_equal(gpu.get(buffers[0], np.uint32), want)


@pytest.mark.parametrize("settings", [{}, tuned(0)])
def test_a_launch_sees_all_that_the_one_before_it_wrote(gpu, settings):
    assert harness.in_new_process(results_of_a_relay, settings=settings) == (True, True)


def test_inline_ptx_runs(gpu):
    source = """kernel void k(global uint* lanes, global ulong* words) {
                  size_t i = get_global_id(0);
                  asm("mov.u32 %0, %%laneid;" : "=r"(lanes[i]));
                  asm("not.b64 %0, %0;" : "+l"(words[i]));
                }"""
    words = harness.noise(1, 256, dtype=np.uint64)
    lanes, inverted = gpu.call(gpu.kernel(source), 256, 64, np.zeros(256, np.uint32), words)
    assert np.array_equal(lanes, np.arange(256) % 32) and np.array_equal(inverted, ~words)


def test_bad_inline_ptx_is_an_error(gpu):
    with pytest.raises(cl.Error):
        gpu.launch(gpu.kernel('kernel void k() { asm volatile("nonsense;"); }'), 1, 1).wait()


@pytest.mark.parametrize(
    "mode, padding",
    [
        ("CLAMP_TO_EDGE", "edge"),
        ("CLAMP", "constant"),
        ("REPEAT", "wrap"),
        ("MIRRORED_REPEAT", "symmetric"),
    ],
)
def test_texture_units_filter_in_each_addressing_mode(gpu, mode, padding):
    source = f"""kernel void k(read_only image2d_t image, global float4* out) {{
        const sampler_t sampler =
            CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR | CLK_ADDRESS_{mode};
        float2 corner = (float2)(get_global_id(0), get_global_id(1)) - 2;
        out[get_global_id(1) * 21 + get_global_id(0)] = read_imagef(image, sampler, corner / 16);
    }}"""
    texels = harness.noise(1, (16, 16, 4), 256, np.uint8)
    layout = cl.ImageFormat(cl.channel_order.BGRA, cl.channel_type.UNORM_INT8)
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    image = cl.Image(gpu.context, flags, layout, (16, 16), hostbuf=texels)
    (out,) = gpu.call(gpu.kernel(source), (21, 21), None, image, np.zeros((21, 21, 4), np.float32))
    wide = np.pad(texels[..., [2, 1, 0, 3]] / 255, ((3, 3), (3, 3), (0, 0)), padding)
    expected = (wide[:-1, :-1] + wide[1:, :-1] + wide[:-1, 1:] + wide[1:, 1:]) / 4
    assert np.allclose(out, expected, atol=1e-3)


def test_texture_units_give_a_border_to_unnormalised_coordinates_too(gpu):
    """cuda.h promises only clamping to the edge for these, though the hardware does more."""
    source = """kernel void k(read_only image2d_t image, global float* out) {
        const sampler_t sampler = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP;
        float2 middle = (float2)(get_global_id(0), get_global_id(1)) - 1.5f;
        out[get_global_id(1) * 12 + get_global_id(0)] = read_imagef(image, sampler, middle).x;
    }"""
    texels = 1 + harness.noise(1, (8, 8), 256, np.float32)
    layout = cl.ImageFormat(cl.channel_order.R, cl.channel_type.FLOAT)
    image = cl.Image(gpu.context, cl.mem_flags.COPY_HOST_PTR, layout, (8, 8), hostbuf=texels)
    (out,) = gpu.call(gpu.kernel(source), (12, 12), None, image, np.zeros((12, 12), np.float32))
    assert np.allclose(out, np.pad(texels, 2), atol=1e-3)


def test_texture_units_filter_a_volume_without_mixing_up_its_slices(gpu):
    source = """kernel void k(read_only image3d_t image, global float* out) {
        const sampler_t sampler = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
        float4 corner = (float4)(get_global_id(0), get_global_id(1), get_global_id(2), 0) - 1;
        out[get_global_linear_id()] = read_imagef(image, sampler, corner).x;
    }"""
    texels = harness.noise(1, (5, 6, 32), 256, np.uint8)
    layout = cl.ImageFormat(cl.channel_order.R, cl.channel_type.UNORM_INT8)
    image = cl.Image(gpu.context, cl.mem_flags.COPY_HOST_PTR, layout, (32, 6, 5), hostbuf=texels)
    kernel = gpu.kernel(source, "-cl-std=CL3.0")
    (out,) = gpu.call(kernel, (35, 9, 8), None, image, np.zeros((8, 9, 35), np.float32))
    cubes = np.lib.stride_tricks.sliding_window_view(np.pad(texels / 255, 2, "edge"), (2, 2, 2))
    assert np.allclose(out, cubes.mean(axis=(3, 4, 5)), atol=1e-3)


def test_a_buffer_moves_between_the_cpu_and_the_gpu(gpu):
    context = cl.Context([harness.find_device("cpu"), gpu.device])
    queues = [cl.CommandQueue(context, device) for device in context.devices]
    source = "kernel void k(global uint* x) { x[get_global_id(0)] = 3 * x[get_global_id(0)] + 1; }"
    kernel = cl.Program(context, source).build().k
    values = harness.noise(1, COUNT)
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    events = []
    for queue in queues * 2:
        events = [kernel(queue, (COUNT,), None, buffer, wait_for=events)]
    out = np.empty_like(values)
    cl.enqueue_copy(queues[0], out, buffer, wait_for=events)
    assert np.array_equal(out, 81 * values + 40)


def test_a_long_wait_is_spent_asleep(gpu):
    source = """kernel void k() {
                  ulong start = clock_read_device();
                  while (clock_read_device() - start < 500000000) {}
                }"""
    gpu.launch(gpu.kernel(source, "-cl-std=CL3.0"), 1, 1)
    start, busy_before = time.monotonic(), time.thread_time()
    gpu.queue.finish()
    assert time.thread_time() - busy_before < (time.monotonic() - start) / 4


def test_no_call_waits_for_a_running_kernel(gpu):
    assert harness.in_new_process(calls_that_wait) == []


def test_new_buffers_hold_zeros_for_every_queue_while_the_card_is_busy(gpu):
    kernel, count = gpu.kernel(FLOATS), 1 << 24
    busy, other = gpu.put(np.ones(count, np.float32)), cl.CommandQueue(gpu.context)
    found = np.empty(1 << 20, np.uint32)
    for _ in range(20):
        for _ in range(20):
            gpu.launch(kernel, count, None, busy, np.int32(7))
        buffer = cl.Buffer(gpu.context, cl.mem_flags.READ_WRITE, found.nbytes)
        cl.enqueue_copy(other, found, buffer)
        assert not found.any()
        cl.enqueue_copy(other, buffer, found + 1)
        buffer.release()


def status_after_a_fault():
    gpu = harness.Device("gpu")
    kernel = gpu.kernel("kernel void k(ulong address) { *(global int*)address = 1; }")
    event = gpu.launch(kernel, 1, 1, np.uint64(8))
    return harness.api("clWaitForEvents", 1, harness.words(event)), event.command_execution_status


def test_a_faulting_kernel_is_an_error_code(gpu):
    codes = cl.status_code
    assert harness.in_new_process(status_after_a_fault) == (
        codes.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        codes.OUT_OF_RESOURCES,
    )


def context_of_the_host_survives():
    cuda = ctypes.CDLL("libcuda.so.1")
    own, current = ctypes.c_void_p(), ctypes.c_void_p()
    assert cuda.cuInit(0) == cuda.cuDevicePrimaryCtxRetain(ctypes.byref(own), 0) == 0
    assert cuda.cuCtxSetCurrent(own) == 0
    float_results()
    assert cuda.cuCtxGetCurrent(ctypes.byref(current)) == cuda.cuCtxSynchronize() == 0
    return current.value == own.value


def test_the_hosts_own_context_stays_current(gpu):
    assert harness.in_new_process(context_of_the_host_survives)


@pytest.mark.parametrize("declared, group", [(0.1, 64), (0.999, 64), (0.9, 55), (0.9, 5)])
def test_a_group_can_use_all_the_local_memory_that_is_reported(gpu, declared, group):
    words = gpu.device.local_mem_size // 4 - 1
    own = int(words * declared)
    source = """kernel void k(global uint* out, local uint* given, int count) {
                  local uchar odd[3];
                  local uint own[OWN];
                  int id = get_local_id(0), size = get_local_size(0);
                  if (id < 3) odd[id] = 100 + id;
                  for (int i = id; i < OWN; i += size) own[i] = i;
                  for (int i = id; i < count; i += size) given[i] = OWN + i;
                  barrier(CLK_LOCAL_MEM_FENCE);
                  for (int i = size - 1 - id; i < OWN + count; i += size)
                    out[i] = (i < OWN ? own[i] : given[i - OWN]) + odd[i % 3];
                }"""
    kernel = gpu.kernel(source, f"-DOWN={own}")
    given = cl.LocalMemory(4 * (words - own)), np.int32(words - own)
    (out,) = gpu.call(kernel, group, group, np.zeros(words, np.uint32), *given)
    assert np.array_equal(out, np.arange(words) + 100 + np.arange(words) % 3)


@pytest.mark.parametrize("name, words_each", [("uint", 1), ("ulong", 2), ("uint4", 4)])
def test_logic_of_three_words(gpu, name, words_each):
    dice = random.Random(1)

    def tree(operations):
        if operations == 0:
            return dice.choice(["a", "b", "c", "~a", "~b", "~c"])
        left = dice.randrange(operations)
        return f"({tree(left)} {dice.choice('&|^')} {tree(operations - 1 - left)})"

    trees = [tree(dice.randrange(3, 9)) for _ in range(200)]
    lines = [
        f"{{ {name} a = x[{i}], b = x[{i + 200}], c = x[{i + 400}]; x[{i}] = {each}; }}"
        for i, each in enumerate(trees)
    ]
    words = harness.noise(1, (3, 200, words_each))
    source = f"kernel void k(global {name}* x) {{ {''.join(lines)} }}"
    (out,) = gpu.call(gpu.kernel(source), 1, 1, words)
    want = [eval(each, dict(zip("abc", words[:, i]))) for i, each in enumerate(trees)]
    assert np.array_equal(out[0], want)
