"""Kernels as objects: their arguments, their ranges and their queries."""

import ctypes

import numpy as np
import pyopencl as cl
import pytest

from apikit import STEP, Status, address, extension, stepped
from harness import api, noise, raises, words

u32 = np.uint32
SIZES = """
kernel void k(global uint* sizes) {
  if (get_global_linear_id() != 0) return;
  for (int axis = 0; axis < 3; axis++) sizes[axis] = get_local_size(axis);
  sizes[3] = get_max_sub_group_size();
  sizes[4] = get_num_sub_groups();
}"""


def test_a_clone_keeps_the_arguments_and_then_goes_its_own_way(cpu):
    kernel, values = cpu.kernel(STEP), noise(1, 64)
    buffer = cpu.put(values)
    kernel.set_args(buffer, u32(1))
    clone = kernel.clone()
    kernel.set_arg(1, u32(2))
    cpu.launch(clone, 64, None)
    cpu.launch(kernel, 64, None)
    assert np.array_equal(cpu.get(buffer, u32), stepped(values, 1, 2))


def test_local_arguments_do_not_share_memory(device):
    source = """
    kernel void k(global uint* out, local uchar* small, local uint* none, local uint* large) {
      size_t id = get_local_id(0);
      if (id < 3) small[id] = 1;
      large[id] = 100 * id;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[id] = small[id % 3] + large[31 - id];
    }"""
    kernel, out = device.kernel(source), device.put(np.zeros(32, u32))
    kernel.set_arg(0, out)
    for index, size in enumerate([3, 0, 128], 1):
        assert api("clSetKernelArg", kernel, index, size, None) == 0
    device.launch(kernel, 32, 32)
    assert np.array_equal(device.get(out, u32), 1 + 100 * np.arange(32)[::-1])

    for size in (device.device.local_mem_size + 1, -1):
        assert api("clSetKernelArg", kernel, 2, size, None) == 0
        with raises(Status.OUT_OF_RESOURCES):
            device.launch(kernel, 32, 32)


def test_one_buffer_may_be_two_arguments(device):
    source = """
    kernel void k(global uint* a, global uint* b) {
      size_t id = get_global_id(0);
      a[id] = 1;
      b[id] = 2;
      a[id] += 10;
    }"""
    kernel, one, other = device.kernel(source), *(device.put(np.zeros(64, u32)) for _ in range(2))
    for second, wanted in [(other, 11), (one, 12), (one.get_sub_region(0, 256), 12)]:
        device.launch(kernel, 64, None, one, second)
        assert (device.get(one, u32) == wanted).all()


def test_an_empty_range_runs_nothing_but_has_an_event(cpu):
    kernel, values, event = cpu.kernel(STEP), noise(2, 4), words(0)
    buffer = cpu.put(values)
    kernel.set_args(buffer, u32(1))
    assert api("clEnqueueNDRangeKernel", cpu.queue, kernel, 2, 0, words(4, 0), 0, 0, 0, event) == 0
    cl.Event.from_int_ptr(event[0], retain=False).wait()
    assert np.array_equal(cpu.get(buffer, u32), values)


@pytest.mark.parametrize(
    ("size", "group", "offset", "status"),
    [
        ((10,), (4,), None, Status.INVALID_WORK_GROUP_SIZE),
        ((8,), (0,), None, Status.INVALID_WORK_GROUP_SIZE),
        ((64, 64), (64, 64), None, Status.INVALID_WORK_GROUP_SIZE),
        ((1 << 32,), (1 << 32,), None, Status.INVALID_WORK_GROUP_SIZE),
        ((1 << 40, 1 << 40), None, None, Status.INVALID_GLOBAL_WORK_SIZE),
        ((8,), None, (2**64 - 4,), Status.INVALID_GLOBAL_OFFSET),
        ((1, 1, 1, 1), None, None, Status.INVALID_WORK_DIMENSION),
    ],
)
def test_a_bad_range_is_refused(cpu, size, group, offset, status):
    kernel, buffer = cpu.kernel(STEP), cpu.put(noise(3, 16))
    kernel.set_args(buffer, u32(1))
    arrays = [values and words(*values) for values in (offset, size, group)]
    assert api("clEnqueueNDRangeKernel", cpu.queue, kernel, len(size), *arrays, 0, 0, 0) == status


def test_an_argument_that_is_unset_or_released_is_refused(cpu):
    kernel, buffer = cpu.kernel(STEP), cpu.put(noise(4, 16))
    with raises(Status.INVALID_KERNEL_ARGS):
        cpu.launch(kernel, 16, None, buffer)
    kernel.set_arg(1, u32(1))
    buffer.release()
    with raises(Status.INVALID_KERNEL_ARGS):
        cpu.launch(kernel, 16, None)


def test_a_bad_argument_is_refused(cpu):
    kernel = cpu.kernel(STEP)
    assert api("clSetKernelArg", kernel, 2, 4, words(0)) == Status.INVALID_ARG_INDEX
    assert api("clSetKernelArg", kernel, 1, 8, words(0)) == Status.INVALID_ARG_SIZE
    assert api("clSetKernelArg", kernel, 1, 4, None) == Status.INVALID_ARG_VALUE
    for wrong in (12345, cpu.queue):
        assert api("clSetKernelArg", kernel, 0, 8, words(wrong)) == Status.INVALID_MEM_OBJECT


def test_a_program_is_rebuilt_only_when_it_has_no_kernels(cpu):
    program = cpu.build(STEP)
    kernel = cl.Kernel(program, "k")
    assert api("clBuildProgram", program, 0, 0, 0, 0, 0) == Status.INVALID_OPERATION
    del kernel
    assert api("clBuildProgram", program, 0, 0, 0, 0, 0) == 0


@pytest.mark.parametrize("size", [(1000,), (96, 35), (7, 30, 12)])
def test_the_queries_of_groups_say_what_a_launch_does(device, size):
    kernel = device.kernel(SIZES, "-cl-std=CL3.0")
    (found,) = device.call(kernel, size, None, np.zeros(5, u32))

    suggest = extension(device.device, "clGetKernelSuggestedLocalWorkSizeKHR")
    group, whole = np.ones(3, np.uint64), words(*size)
    assert suggest(device.queue, kernel, len(size), 0, ctypes.addressof(whole), address(group)) == 0
    assert list(found[:3]) == list(group)

    info = cl.kernel_sub_group_info
    for name, wanted in zip(
        [info.MAX_SUB_GROUP_SIZE_FOR_NDRANGE, info.SUB_GROUP_COUNT_FOR_NDRANGE], found[3:]
    ):
        assert kernel.get_sub_group_info(device.device, name, tuple(map(int, group))) == wanted


def test_sub_devices_run_kernels_on_shared_buffers(cpu):
    if cpu.device.max_compute_units < 2:
        pytest.skip("the CPU has one core")
    parts = cpu.device.create_sub_devices([cl.device_partition_property.EQUALLY, 1])[:2]
    assert [(part.max_compute_units, part.parent_device) for part in parts] == [(1, cpu.device)] * 2
    context, values = cl.Context(parts), noise(5, 1 << 16)
    kernel = cl.Kernel(cl.Program(context, STEP).build(), "k")
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    found = np.empty_like(values)
    for addend, part in enumerate(parts):
        queue = cl.CommandQueue(context, part)
        kernel(queue, values.shape, None, buffer, u32(addend))
        cl.enqueue_copy(queue, found, buffer)
    assert np.array_equal(found, stepped(values, 0, 1))


def test_building_for_a_device_builds_for_its_parts(cpu):
    if cpu.device.max_compute_units < 2:
        pytest.skip("the CPU has one core")
    part = cpu.device.create_sub_devices([cl.device_partition_property.EQUALLY, 1])[0]
    program = cl.Program(cl.Context([part, cpu.device]), STEP).build(devices=[cpu.device])
    assert program.get_build_info(part, cl.program_build_info.STATUS) == 0
