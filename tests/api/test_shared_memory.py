"""Shared virtual memory, and Intel's unified shared memory."""

import ctypes
import time

import numpy as np
import pyopencl as cl
import pytest

from apikit import COMPLETE, STEP, Flags, Status, address, extension, ok, refusal, stepped
from harness import api, noise, raises, words

u32 = np.uint32
ALLOCATION_TYPE, BASE_POINTER, ALLOCATION_SIZE = 0x419A, 0x419B, 0x419C
USM_TYPES = {"unknown": 0x4196, "host": 0x4197, "device": 0x4198, "shared": 0x4199}


def usm_allocate(device, kind, size, alignment=0):
    function = extension(device.device, f"cl{kind.title()}MemAllocINTEL", ctypes.c_void_p)
    owner = [] if kind == "host" else [device.device]
    return function(device.context, *owner, None, size, alignment, None)


def usm_info(device, pointer, name):
    answer = np.zeros(1, np.uint64)
    query = extension(device.device, "clGetMemAllocInfoINTEL")
    assert query(device.context, pointer, name, 8, address(answer), None) == 0
    return answer[0]


def launch(device, kernel, size):
    return cl.enqueue_nd_range_kernel(device.queue, kernel, (size,), None)


def test_a_kernel_follows_pointers_that_the_host_wrote(device):
    source = """
    typedef struct Node { global struct Node* next; ulong value; } Node;
    kernel void k(global Node* first) {
      for (global Node* node = first->next; node; node = node->next) first->value += node->value;
    }"""
    nodes = cl.csvm_empty(device.context, (50, 2), np.uint64)
    with cl.SVM(nodes).map_rw(device.queue):
        nodes[:, 0] = [address(nodes) + 16 * index for index in range(1, 50)] + [0]
        nodes[:, 1] = range(50)
    device.launch(device.kernel(source, "-cl-std=CL3.0"), 1, None, cl.SVM(nodes))
    with cl.SVM(nodes).map_ro(device.queue):
        assert nodes[0, 1] == sum(range(50))


def test_a_buffer_on_shared_memory_is_that_memory(device):
    shared, values, kernel = (
        cl.csvm_empty(device.context, 256, u32),
        noise(1, 256),
        device.kernel(STEP),
    )
    cl.enqueue_copy(device.queue, cl.SVM(shared), values)
    buffer = cl.Buffer(device.context, Flags.USE_HOST_PTR, hostbuf=shared)
    assert buffer.uses_svm_pointer
    device.launch(kernel, 256, None, buffer, u32(1))
    device.launch(kernel, 256, None, cl.SVM(shared), u32(2))
    assert np.array_equal(device.get(buffer, u32), stepped(values, 1, 2))


def test_the_cpu_takes_any_pointer_of_the_hosts(cpu):
    values, kernel = noise(2, 1001), cpu.kernel(STEP)
    wanted = np.concatenate([values[:1], stepped(values[1:], 6)])
    cpu.launch(kernel, 1000, None, cl.SVM(values[1:]), u32(6)).wait()
    assert np.array_equal(values, wanted)


def test_a_kernel_that_was_quick_may_later_wait_for_the_host(cpu):
    source = """
    kernel void k(global atomic_int* flags) {
      atomic_store(&flags[1], 1);
      while (!atomic_load(&flags[0])) {}
    }"""
    kernel, flags = cpu.kernel(source, "-cl-std=CL3.0"), np.ones(2, np.int32)
    for _ in range(20):
        cpu.launch(kernel, 1, None, cl.SVM(flags)).wait()
    flags[:] = 0
    event = cpu.launch(kernel, 1, None, cl.SVM(flags))
    cpu.queue.flush()
    while not flags[1]:
        time.sleep(0.001)
    flags[0] = 1
    event.wait()


@pytest.mark.parametrize("kind", ["host", "device", "shared"])
def test_unified_memory_is_filled_copied_and_computed_on(device, kind):
    fill, copy, bind, free = (
        extension(device.device, f"cl{name}INTEL")
        for name in ("EnqueueMemFill", "EnqueueMemcpy", "SetKernelArgMemPointer", "MemBlockingFree")
    )
    pointer, values, seven = usm_allocate(device, kind, 4000, 4096), noise(3, 1000), u32([7])
    assert pointer % 4096 == 0
    assert copy(device.queue, 1, pointer, address(values), 4000, 0, None, None) == 0
    assert fill(device.queue, pointer + 400, address(seven), 4, 80, 0, None, None) == 0
    kernel = device.kernel(STEP)
    assert bind(kernel, 0, pointer + 40) == 0
    kernel.set_arg(1, u32(3))
    launch(device, kernel, 990)
    found = np.empty_like(values)
    assert copy(device.queue, 1, address(found), pointer, 4000, 0, None, None) == 0
    values[100:120] = 7
    values[10:] = stepped(values[10:], 3)
    assert np.array_equal(found, values)

    assert usm_info(device, pointer + 3999, ALLOCATION_TYPE) == USM_TYPES[kind]
    assert usm_info(device, pointer + 77, BASE_POINTER) == pointer
    assert usm_info(device, pointer, ALLOCATION_SIZE) == 4000
    assert (
        copy(device.queue, 1, pointer + 4, address(values), 4000, 0, 0, 0) == Status.INVALID_VALUE
    )
    assert free(device.context, pointer + 4) == Status.INVALID_VALUE
    assert free(device.context, pointer) == 0
    assert free(device.context, pointer) == Status.INVALID_VALUE
    assert usm_info(device, pointer, ALLOCATION_TYPE) == USM_TYPES["unknown"]


def test_memory_freed_too_early_lasts_for_the_commands_that_use_it(cpu):
    size, gate = 8 << 20, cl.UserEvent(cpu.context)
    pointer, found = usm_allocate(cpu, "shared", size), np.zeros(size // 4, u32)
    ok("clEnqueueSVMMemFill", cpu.queue, pointer, words(5), 4, size, 1, words(gate), None)
    ok("clEnqueueSVMMemcpy", cpu.queue, 0, address(found), pointer, size, 0, None, None)
    assert extension(cpu.device, "clMemFreeINTEL")(cpu.context, pointer) == 0
    gate.set_status(COMPLETE)
    cpu.queue.finish()
    assert (found == 5).all()


def test_svm_is_not_unified_memory(cpu):
    shared = cl.csvm_empty(cpu.context, 4, u32)
    assert usm_info(cpu, address(shared), ALLOCATION_TYPE) == USM_TYPES["unknown"]
    free = extension(cpu.device, "clMemFreeINTEL")
    assert free(cpu.context, address(shared)) == Status.INVALID_VALUE


def test_a_gpu_is_given_no_pointer_that_would_make_it_fault(gpu, cpu):
    context = cl.Context([gpu.device, cpu.device])
    queue, kernel = cl.CommandQueue(context, gpu.device), cl.Program(context, STEP).build().k
    with raises(Status.INVALID_OPERATION):
        kernel(queue, (4,), None, cl.SVM(noise(5, 4)), u32(1))

    allocate = extension(cpu.device, "clDeviceMemAllocINTEL", ctypes.c_void_p)
    on_cpu = allocate(context, cpu.device, None, 16, 0, None)
    assert extension(gpu.device, "clSetKernelArgMemPointerINTEL")(kernel, 0, on_cpu) == 0
    with raises(Status.INVALID_KERNEL_ARGS):
        cl.enqueue_nd_range_kernel(queue, kernel, (4,), None)


def test_a_gpus_memory_is_no_host_pointer_to_copy_from(gpu):
    pointer = usm_allocate(gpu, "device", 16)
    status = refusal("clCreateBuffer", gpu.context, Flags.COPY_HOST_PTR, 16, pointer)
    assert status == Status.INVALID_HOST_PTR


def test_unified_memory_that_runs_out_has_the_extensions_code(gpu):
    if not gpu.device.name.startswith("Simulated"):
        pytest.skip("it would take all of a real card's memory")
    context, status = cl.Context([gpu.device]), np.zeros(1, np.int32)
    allocate = extension(gpu.device, "clDeviceMemAllocINTEL", ctypes.c_void_p)
    while allocate(context, gpu.device, None, gpu.device.max_mem_alloc_size, 0, address(status)):
        pass
    assert status[0] == Status.OUT_OF_RESOURCES


def test_svm_must_fit_every_device_of_the_context(gpu, cpu):
    sizes = sorted(each.device.max_mem_alloc_size for each in (cpu, gpu))
    context = cl.Context([cpu.device, gpu.device])
    with pytest.raises(cl.Error):
        cl.csvm_empty(context, sizes[0] + 1, np.uint8)


def test_overlapping_pointers_are_refused(cpu):
    values = noise(4, 16)
    status = api(
        "clEnqueueSVMMemcpy", cpu.queue, 1, address(values), address(values) + 4, 8, 0, 0, 0
    )
    assert status == Status.MEM_COPY_OVERLAP
