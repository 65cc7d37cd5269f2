"""The GPU device against fake_driver.cpp, which moves memory but runs no kernel."""

import ctypes
import functools
import time

import numpy as np
import pyopencl as cl
import pytest
from held_card import HeldCard, calls_that_wait

import harness

EMPTY = "kernel void %s(global int* x) { x[0] = 1; }"


@pytest.fixture
def on_fake(tmp_path):
    """Calls a function in a process that finds the fake driver."""

    def call(function, *args, **settings):
        folders = {
            "LD_LIBRARY_PATH": harness.BUILD / "tests/gpu/fake",
            "FAKE_CUDA_RECORD": tmp_path,
        }
        return harness.in_new_process(function, *args, settings=folders | settings)

    return call


@pytest.fixture
def calls(tmp_path):
    """The numbers of each recorded call of one kind."""

    def read(kind):
        rows = [line.split() for line in (tmp_path / "calls").read_text().splitlines()]
        return [tuple(map(int, numbers)) for first, *numbers in rows if first == kind]

    return read


@functools.cache
def fake():
    return harness.Device("gpu")


def run_kernel(name="k"):
    buffer = cl.Buffer(fake().context, cl.mem_flags.READ_WRITE, 4)
    return fake().launch(fake().kernel(EMPTY % name, name=name), 1, 1, buffer)


def gpu_names():
    devices = cl.get_platforms()[0].get_devices()
    return [device.name for device in devices if device.type & cl.device_type.GPU]


def test_every_card_from_sm_70_up_is_listed(on_fake, capfd):
    assert on_fake(gpu_names, FAKE_CUDA_CARDS="90 61 70", WEFT_LOG="error") == [
        "Fake card 0",
        "Fake card 2",
    ]
    assert "needs sm_70" in capfd.readouterr().err


def local_memory():
    return fake().device.local_mem_size


@pytest.mark.parametrize("setting, kibibytes", [(None, 48), ("all", 93)])
def test_a_group_gets_more_local_memory_on_request(on_fake, setting, kibibytes):
    assert on_fake(local_memory, WEFT_GPU_LOCAL=setting) == kibibytes << 10


def test_a_driver_that_is_too_old_gives_a_message_and_no_device(on_fake, capfd):
    assert on_fake(gpu_names, FAKE_CUDA_VERSION=11020, WEFT_LOG="error") == []
    assert "too old: it has CUDA 11.2" in capfd.readouterr().err


def test_the_toolkits_stub_is_named_as_such(on_fake, capfd):
    assert on_fake(gpu_names, FAKE_CUDA_VERSION=0, WEFT_LOG="error") == []
    assert "toolkit's stub" in capfd.readouterr().err


def test_a_card_whose_compute_mode_prohibits_its_use_is_not_listed(on_fake, capfd):
    assert on_fake(gpu_names, FAKE_CUDA_ATTRIBUTE_20=2, WEFT_LOG="error") == []
    assert "compute mode" in capfd.readouterr().err


def check_queue_on_a_full_card():
    with harness.raises(cl.status_code.OUT_OF_RESOURCES):
        fake()


def test_a_card_too_full_to_open_is_out_of_resources(on_fake):
    on_fake(check_queue_on_a_full_card, FAKE_CUDA_FULL=1)


def nvidia_attributes():
    device = fake().device
    return (
        device.compute_capability_major_nv,
        device.compute_capability_minor_nv,
        device.warp_size_nv,
    )


def test_nvidias_own_queries_are_answered(on_fake):
    assert on_fake(nvidia_attributes, FAKE_CUDA_CARDS=86) == (8, 6, 32)


def run_and_wait():
    run_kernel().wait()


def launch_once_it_is_compiled(folder):
    run_kernel("earlier").wait()
    kernel = fake().kernel(EMPTY % "k")
    deadline = time.monotonic() + 60
    while not list(folder.glob("cl_k.*")) and time.monotonic() < deadline:
        time.sleep(0.01)
    fake().launch(kernel, 64, None, cl.Buffer(fake().context, 0, 4)).wait()


def test_a_kernels_first_variant_is_compiled_before_its_launch(on_fake, tmp_path, capfd):
    cache = tmp_path / "cache"
    on_fake(launch_once_it_is_compiled, tmp_path, WEFT_LOG="info", WEFT_CACHE_DIR=cache)
    log = capfd.readouterr().err
    assert log.count("compiled kernel k") == 1 and "cache hit: kernel k" in log


@pytest.mark.parametrize(
    "driver, card, header",
    [
        (11080, 70, "7.8 sm_70"),
        (12040, 87, "8.4 sm_86"),
        (12080, 120, "8.7 sm_120"),
        (14000, 130, "9.0 sm_120"),
    ],
)
def test_ptx_suits_the_driver_and_the_card(on_fake, tmp_path, driver, card, header):
    on_fake(run_and_wait, FAKE_CUDA_VERSION=driver, FAKE_CUDA_CARDS=card)
    file = next(tmp_path.glob("*.ptx"))
    assert ".version {}\n.target {}\n".format(*header.split()) in file.read_text()


def check_transfers():
    gpu = fake()
    for size in [1, 65_537, 3_000_001, 20_000_003]:
        buffer = cl.Buffer(gpu.context, cl.mem_flags.READ_WRITE, size)
        assert not gpu.get(buffer, np.uint8).any(), "a new buffer holds zeros"
        values = harness.noise(size, size, 256, np.uint8)
        cl.enqueue_copy(gpu.queue, buffer, values, is_blocking=False)
        assert np.array_equal(gpu.get(buffer, np.uint8), values)
        buffer.release()
        reused = cl.Buffer(gpu.context, cl.mem_flags.READ_WRITE, size)
        assert not gpu.get(reused, np.uint8).any(), "and so does one in reused memory"


def check_rectangles():
    gpu = fake()
    for shape, region in [((9, 300, 1100), (7, 290, 1001)), ((3, 2, 1_500_000), (2, 2, 1_400_000))]:
        values = harness.noise(1, shape, 256, np.uint8)
        buffer, out = gpu.put(np.zeros_like(values)), np.zeros_like(values)
        pitches = (shape[2], shape[1] * shape[2])
        layout = {"buffer_origin": (3, 0, 1), "host_origin": (0, 0, 0), "region": region[::-1]}
        layout |= {"buffer_pitches": pitches, "host_pitches": pitches}
        cl.enqueue_copy(gpu.queue, buffer, values, **layout)
        cl.enqueue_copy(gpu.queue, out, buffer, **layout)
        corner = tuple(map(slice, region))
        moved = gpu.get(buffer, np.uint8).reshape(shape)[1:, :, 3:]
        assert np.array_equal(moved[corner], values[corner])
        assert np.array_equal(out[corner], values[corner]) and out.sum() == moved.sum()


def check_rectangles_within_the_card():
    gpu, values = fake(), harness.noise(2, (30, 100), 256, np.uint8)
    buffer = gpu.put(np.zeros((20, 77), np.uint8))
    layout = {
        "src_origin": (5, 2),
        "dst_origin": (0, 0),
        "src_pitches": (100,),
        "dst_pitches": (77,),
    }
    cl.enqueue_copy(gpu.queue, buffer, gpu.put(values), region=(77, 20), **layout)
    assert np.array_equal(gpu.get(buffer, np.uint8), values[2:22, 5:82].ravel())


def check_fills():
    gpu = fake()
    for size in [1, 2, 4, 8, 128]:
        pattern = harness.noise(size, size, 256, np.uint8)
        buffer = cl.Buffer(gpu.context, cl.mem_flags.READ_WRITE, 1002 * size)
        cl.enqueue_fill_buffer(gpu.queue, buffer, pattern, size, 1000 * size)
        assert np.array_equal(gpu.get(buffer, np.uint8), np.pad(np.tile(pattern, 1000), size))


def check_contents_in_memory_that_was_never_used():
    gpu, values = fake(), harness.noise(3, 5000, 255, np.uint8) + 1
    unused, gate = cl.Buffer(gpu.context, 0, values.size), cl.UserEvent(gpu.context)
    gate.set_status(-1)
    with harness.raises(cl.status_code.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST):
        cl.enqueue_copy(gpu.queue, unused, values, wait_for=[gate])
    unused.release()
    assert np.array_equal(gpu.get(gpu.put(values), np.uint8), values)


@pytest.mark.parametrize(
    "check",
    [
        check_transfers,
        check_rectangles,
        check_rectangles_within_the_card,
        check_fills,
        check_contents_in_memory_that_was_never_used,
    ],
)
def test_memory_arrives_whole(on_fake, check):
    on_fake(check)


def svm_capabilities_after_use():
    gpu, values = fake(), harness.noise(1, 1000)
    shared = cl.csvm_empty(gpu.context, values.shape, values.dtype)
    cl.enqueue_copy(gpu.queue, cl.SVM(shared), values)
    assert np.array_equal(shared, values)
    return gpu.device.svm_capabilities


@pytest.mark.parametrize("has_managed_memory", [0, 1])
def test_svm_is_coarse_grained_on_a_card_without_concurrent_managed_memory(
    on_fake, has_managed_memory
):
    kinds = cl.device_svm_capabilities
    found = on_fake(svm_capabilities_after_use, FAKE_CUDA_ATTRIBUTE_89=has_managed_memory)
    assert found == kinds.COARSE_GRAIN_BUFFER | has_managed_memory * kinds.FINE_GRAIN_BUFFER


def launch_in_groups(size, group):
    kernel = fake().kernel(
        "kernel void k(local int* x) { x[get_local_id(0)] = 1; }", "-cl-std=CL3.0"
    )
    fake().launch(kernel, size, group, cl.LocalMemory(100)).wait()


def test_smaller_last_groups_and_many_rows_get_grids_of_their_own(on_fake, calls):
    on_fake(launch_in_groups, (10, 70_000), (4, 1))
    # The first block, the blocks, the threads and the bytes of shared memory.
    assert calls("launch") == [
        (0, 0, 0, 2, 65535, 1, 4, 1, 1, 128),
        (2, 0, 0, 1, 65535, 1, 2, 1, 1, 128),
        (0, 65535, 0, 2, 4465, 1, 4, 1, 1, 128),
        (2, 65535, 0, 1, 4465, 1, 2, 1, 1, 128),
    ]


def launch_in_tiny_groups():
    kernel = fake().kernel("kernel void k(global int* x) { x[get_global_id(0)] = 1; }")
    fake().launch(kernel, 1000, 1, fake().put(np.zeros(1000, np.int32))).wait()


def test_groups_that_a_kernel_cannot_see_are_merged(on_fake, calls):
    on_fake(launch_in_tiny_groups)
    assert calls("launch") == [(0, 0, 0, 16, 1, 1, 64, 1, 1, 0)]


def sample_twice(channel_type):
    gpu = fake()
    source = """kernel void k(read_only image2d_t image, sampler_t sampler, global float4* x) {
                  x[0] = read_imagef(image, sampler, x[1].xy);
                }"""
    layout = cl.ImageFormat(cl.channel_order.RGBA, channel_type)
    image = cl.Image(gpu.context, cl.mem_flags.READ_ONLY, layout, (13, 7))
    sampler = cl.Sampler(gpu.context, False, cl.addressing_mode.CLAMP, cl.filter_mode.LINEAR)
    for _ in range(2):
        gpu.call(gpu.kernel(source), 1, 1, image, sampler, np.zeros(8, np.float32))


def test_an_image_gets_its_textures_once(on_fake, calls):
    on_fake(sample_twice, cl.channel_type.UNORM_INT8)
    assert calls("texture") == [(13, 7)] * 10


def test_signed_bytes_are_filtered_in_software(on_fake, calls):
    on_fake(sample_twice, cl.channel_type.SNORM_INT8)
    assert calls("texture") == []


def status_after_a_fault():
    event = run_kernel("faulting")
    waited = harness.api("clWaitForEvents", 1, harness.words(event))
    return waited, event.command_execution_status


def test_a_fault_fails_its_event_with_the_reason(on_fake, capfd):
    codes = cl.status_code
    assert on_fake(status_after_a_fault, WEFT_LOG="error") == (
        codes.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        codes.OUT_OF_RESOURCES,
    )
    assert "illegal memory access" in capfd.readouterr().err


def check_exhaustion():
    gpu, buffers = fake(), []

    def add_buffer():
        buffers.append(cl.Buffer(gpu.context, cl.mem_flags.READ_WRITE, 120 << 20))
        cl.enqueue_copy(gpu.queue, buffers[-1], np.zeros(1), is_blocking=True)

    with harness.raises(cl.status_code.MEM_OBJECT_ALLOCATION_FAILURE):
        for _ in range(5):
            add_buffer()
    buffers.clear()
    add_buffer()


def test_exhausted_memory_is_an_error_that_passes(on_fake):
    on_fake(check_exhaustion)


def share_of_a_long_wait_awake():
    run_kernel("slow")
    start, busy_before = time.monotonic(), time.process_time()
    fake().queue.finish()
    return (time.process_time() - busy_before) / (time.monotonic() - start)


def test_a_long_wait_is_spent_asleep(on_fake):
    assert on_fake(share_of_a_long_wait_awake) < 0.25


def test_no_call_waits_for_a_running_kernel(on_fake):
    assert on_fake(calls_that_wait) == []


def copied_by_the_other_card():
    platform = cl.get_platforms()[0]
    cards = platform.get_devices(cl.device_type.GPU)
    context = cl.Context(cards)
    own, other = (cl.CommandQueue(context, card) for card in cards)

    def extension(name, *args):
        find = ctypes.CDLL("libOpenCL.so.1").clGetExtensionFunctionAddressForPlatform
        find.restype = ctypes.c_void_p
        function = find(ctypes.c_void_p(platform.int_ptr), name.encode())
        signature = ctypes.CFUNCTYPE(ctypes.c_void_p, *[ctypes.c_size_t] * len(args))
        return signature(function)(*harness.words(*args))

    block = extension("clDeviceMemAllocINTEL", context, cards[0], 0, 16, 0, 0)
    given, got = np.int32([1, 2, 3, 4]), np.zeros(4, np.int32)
    extension("clEnqueueMemcpyINTEL", other, 1, block, given.ctypes.data, 16, 0, 0, 0)
    extension("clEnqueueMemcpyINTEL", own, 1, got.ctypes.data, block, 16, 0, 0, 0)
    return list(got)


def test_new_memory_is_cleared_before_another_card_copies_to_it(on_fake):
    assert on_fake(copied_by_the_other_card, FAKE_CUDA_CARDS="90 90") == [1, 2, 3, 4]


def work_given_while_the_card_is_held(read_record):
    """Puts a launch behind a read into mapped memory, and behind another queue's kernel."""
    card = HeldCard()
    gpu, other = card.gpu, cl.CommandQueue(card.gpu.context)
    staging = cl.Buffer(gpu.context, cl.mem_flags.ALLOC_HOST_PTR, 64)
    mapped, _ = cl.enqueue_map_buffer(gpu.queue, staging, cl.map_flags.WRITE, 0, 16, np.int32)
    source, before = gpu.put(np.arange(16, dtype=np.int32)), read_record().count("launch")

    card.flag.value = 0
    held = gpu.launch(card.held, 1 << 20, 256)
    read = cl.enqueue_copy(other, mapped, source, is_blocking=False, wait_for=[held])
    last = card.loaded(other, (1,), (1,), card.sink)
    other.flush()
    given, was_early = read_record().count("launch") - before, mapped.any()
    card.flag.value = 1
    last.wait()
    return given, was_early, list(mapped), [each.command_execution_status for each in (held, read)]


def test_the_card_orders_its_queues_and_reads_to_mapped_memory_by_itself(on_fake, tmp_path):
    found = on_fake(work_given_while_the_card_is_held, (tmp_path / "calls").read_text)
    assert found == (2, False, list(range(16)), [cl.command_execution_status.COMPLETE] * 2)


def current_context_after_work():
    cuda = ctypes.CDLL("libcuda.so.1")
    own, current = ctypes.c_void_p(), ctypes.c_void_p()
    cuda.cuCtxCreate_v2(ctypes.byref(own), 0, 0)
    run_and_wait()
    cuda.cuCtxGetCurrent(ctypes.byref(current))
    return current.value == own.value


def test_the_hosts_own_context_stays_current(on_fake):
    assert on_fake(current_context_after_work)
