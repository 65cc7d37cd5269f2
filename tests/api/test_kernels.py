"""Kernels as objects: their arguments, their ranges and their queries."""

import ctypes

import numpy as np
import pyopencl as cl
import pytest

from apikit import STEP, Status, address, extension, made, ok, stepped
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
        ((64, 65), (64, 65), None, Status.INVALID_WORK_GROUP_SIZE),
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


def test_a_released_handle_is_not_soon_reused(cpu):
    def made_and_released():
        event = cl.UserEvent(cpu.context)
        event.set_status(cl.command_execution_status.COMPLETE)
        return event.int_ptr

    assert len({made_and_released() for _ in range(1024)}) == 1024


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


def test_a_pointer_argument_may_be_left_out(cpu):
    kernel = cpu.kernel("kernel void k(global uint* x, global uint* none) { *x = 1 + !none; }")
    assert api("clSetKernelArg", kernel, 1, 0, None) == 0
    assert cpu.call(kernel, 1, None, u32([0]))[0] == 2


def test_the_source_is_reported_without_its_nulls(cpu):
    source = (ctypes.c_char_p * 1)(b"kernel\0 void k() {}\0")
    program = made("clCreateProgramWithSource", cpu.context, 1, source, words(20))
    text = ctypes.create_string_buffer(32)
    ok("clGetProgramInfo", program, cl.program_info.SOURCE, len(text), text, None)
    ok("clReleaseProgram", program)
    assert text.value == b"kernel void k() {}"
