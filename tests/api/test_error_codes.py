"""The error conditions that the spec lists for each entry point, a row for each."""

import ctypes
import struct
from types import SimpleNamespace

import pyopencl as cl
import pytest

from apikit import (
    DEPTH,
    STEP,
    WORDS,
    Flags,
    Status,
    address,
    extension,
    image_arguments,
    made,
    new_image,
    ok,
)
from harness import api, create, noise, words

Type, Map = cl.mem_object_type, cl.map_flags
FORMAT = struct.pack("II", *WORDS)
ORIGIN, NO_EVENTS = words(0, 0, 0), (0, None, None)

# PyOpenCL names none of these.
CONSTRUCTORS_PRESENT, GLOBAL_WORK_SIZE, REGION, QUEUE_ON_DEVICE = 0x116A, 0x11B5, 0x1220, 0b100
CODES = {"INVALID_PROPERTY": -64}

SAMPLING = """
kernel void k(read_only image2d_t flat, sampler_t sampler, read_only image2d_depth_t depth,
              write_only image3d_t volume, local int* scratch) {}"""


def unbuilt(context):
    source = (ctypes.c_char_p * 1)(STEP.encode())
    handle = made("clCreateProgramWithSource", context, 1, source, None)
    return cl.Program.from_int_ptr(handle, retain=False)


def compiled(context):
    program = unbuilt(context)
    ok("clCompileProgram", program, 0, None, None, 0, None, None, None, None)
    return program


@pytest.fixture(scope="module")
def world(cpu):
    """Objects for the calls to be wrong about. Those named `foreign` are of another context."""
    context, other = cpu.context, cl.Context([cpu.device])
    nearest = (False, cl.addressing_mode.NONE, cl.filter_mode.NEAREST)
    host, shared = noise(1, 1024), cl.csvm_empty(context, 16, "u4")
    return SimpleNamespace(
        keep=(host, shared),
        device=cpu.device,
        context=context,
        queue=cpu.queue,
        host=address(host),
        svm=address(shared),
        buffer=cl.Buffer(context, 0, 1024),
        read_only=cl.Buffer(context, Flags.READ_ONLY | Flags.HOST_READ_ONLY, 1024),
        image=new_image(context, Type.IMAGE2D, (4, 4, 0, 0)),
        depth=new_image(context, Type.IMAGE2D, (4, 4, 0, 0), (DEPTH, cl.channel_type.FLOAT)),
        volume=new_image(context, Type.IMAGE3D, (4, 4, 4, 0), flags=Flags.READ_ONLY),
        unbuilt=unbuilt(context),
        program=cpu.build(STEP),
        compiled=compiled(context),
        unset=cpu.kernel(STEP),
        sampling=cpu.kernel(SAMPLING, "-cl-std=CL3.0"),
        foreign_buffer=cl.Buffer(other, 0, 16),
        foreign_sampler=cl.Sampler(other, *nearest),
        foreign_program=compiled(other),
    )


def code(name, *args):
    """The error code of a call that returns a handle."""
    return create(name, *args)[1]


def queue_with(w, *properties):
    return code("clCreateCommandQueueWithProperties", w.context, w.device, words(*properties, 0))


def image(w, kind, sizes, **options):
    return code(*image_arguments(w.context, kind, sizes, **options))


def sub_buffer(parent, flags, origin, size):
    return code("clCreateSubBuffer", parent, flags, REGION, words(origin, size))


def copy_within(w, *pitches):
    corners = (ORIGIN, words(0, 0, 2), words(4, 2, 2))
    return api(
        "clEnqueueCopyBufferRect", w.queue, w.buffer, w.buffer, *corners, *pitches, *NO_EVENTS
    )


def fill(w, pattern_size, offset, size):
    return api(
        "clEnqueueFillBuffer", w.queue, w.buffer, w.host, pattern_size, offset, size, *NO_EVENTS
    )


def map_buffer(w, buffer, flags, size):
    return code("clEnqueueMapBuffer", w.queue, buffer, 1, flags, 0, size, *NO_EVENTS)


def set_object(kernel, index, value):
    return api("clSetKernelArg", kernel, index, 8, words(value))


def compile_with(program, header):
    names = (ctypes.c_char_p * 1)(b"header.h")
    return api("clCompileProgram", program, 0, None, None, 1, words(header), names, None, None)


def link(w, options, *inputs):
    return code("clLinkProgram", w.context, 0, None, options, len(inputs), words(*inputs), 0, 0)


def suggest(w, kernel):
    function = extension(w.device, "clGetKernelSuggestedLocalWorkSizeKHR")
    size, answer = words(8), words(0)
    return function(w.queue, kernel, 1, None, ctypes.addressof(size), ctypes.addressof(answer))


def migrate_svm(w, pointer, size):
    return api("clEnqueueSVMMigrateMem", w.queue, 1, words(pointer), words(size), 0, *NO_EVENTS)


# By the code, what is wrong and the call.
CASES = {
    "INVALID_VALUE": {
        "no room for devices": lambda w: api("clGetDeviceIDs", w.device.platform, 2, 0, w.host, 0),
        "user data without a callback": lambda w: code(
            "clCreateContext", 0, 1, words(w.device), 0, 1
        ),
        "an unknown queue flag": lambda w: queue_with(w, cl.queue_properties.PROPERTIES, 1 << 20),
        "a size for a host queue": lambda w: queue_with(w, cl.queue_properties.SIZE, 16),
        "an in-order device queue": lambda w: queue_with(
            w, cl.queue_properties.PROPERTIES, QUEUE_ON_DEVICE
        ),
        "a sub-buffer past its parent": lambda w: sub_buffer(w.buffer, 0, 896, 129),
        "a sub-buffer with more access": lambda w: sub_buffer(w.read_only, Flags.READ_WRITE, 0, 4),
        "a sub-buffer with a host pointer": lambda w: sub_buffer(
            w.buffer, Flags.USE_HOST_PTR, 0, 4
        ),
        "two row pitches in one buffer": lambda w: copy_within(w, 8, 64, 16, 64),
        "two slice pitches in one buffer": lambda w: copy_within(w, 8, 32, 8, 64),
        "a slice of part of a row": lambda w: copy_within(w, 8, 36, 8, 36),
        "a pattern of three bytes": lambda w: fill(w, 3, 0, 6),
        "a pattern of 256 bytes": lambda w: fill(w, 256, 0, 256),
        "a fill between patterns": lambda w: fill(w, 4, 2, 4),
        "an empty map": lambda w: map_buffer(w, w.buffer, Map.READ, 0),
        "a map that reads what it discards": lambda w: map_buffer(
            w, w.buffer, Map.READ | Map.WRITE_INVALIDATE_REGION, 4
        ),
        "unmapping what is not mapped": lambda w: api(
            "clEnqueueUnmapMemObject", w.queue, w.buffer, w.host, *NO_EVENTS
        ),
        "migrating past an allocation": lambda w: migrate_svm(w, w.svm, 65),
        "migrating outside any allocation": lambda w: migrate_svm(w, w.host, 4),
        "an unknown filter": lambda w: code(
            "clCreateSampler", w.context, 0, cl.addressing_mode.NONE, 0
        ),
        "IL that is not SPIR-V": lambda w: code("clCreateProgramWithIL", w.context, w.host, 64),
        "a built-in kernel": lambda w: code(
            "clCreateProgramWithBuiltInKernels", w.context, 1, words(w.device), b"k"
        ),
        "the global size of an ordinary kernel": lambda w: api(
            "clGetKernelWorkGroupInfo", w.unset, 0, GLOBAL_WORK_SIZE, 24, w.host, 0
        ),
    },
    "INVALID_DEVICE_TYPE": {
        "no type": lambda w: api("clGetDeviceIDs", w.device.platform, 0, 1, w.host, None),
    },
    "INVALID_DEVICE": {
        "a default queue for no device": lambda w: api(
            "clSetDefaultDeviceCommandQueue", w.context, 0, w.queue
        ),
        "the log of no device": lambda w: api(
            "clGetProgramBuildInfo", w.program, 0, cl.program_build_info.LOG, 0, 0, 0
        ),
    },
    "INVALID_CONTEXT": {
        "a foreign buffer as an argument": lambda w: set_object(w.unset, 0, w.foreign_buffer),
        "a foreign sampler as an argument": lambda w: set_object(w.sampling, 1, w.foreign_sampler),
        "a foreign header": lambda w: compile_with(w.unbuilt, w.foreign_program),
        "a foreign input to a link": lambda w: link(w, None, w.foreign_program),
    },
    "INVALID_PROPERTY": {
        "of a context": lambda w: code(
            "clCreateContext", words(0x7777, 0, 0), 1, words(w.device), 0, 0
        ),
        "of a buffer": lambda w: code(
            "clCreateBufferWithProperties", w.context, words(1, 1, 0), 0, 4, 0
        ),
    },
    "INVALID_BUFFER_SIZE": {
        "an empty sub-buffer": lambda w: sub_buffer(w.buffer, 0, 0, 0),
        "using more than an SVM allocation": lambda w: code(
            "clCreateBuffer", w.context, Flags.USE_HOST_PTR, 65, w.svm
        ),
        "copying more than an SVM allocation": lambda w: code(
            "clCreateBuffer", w.context, Flags.COPY_HOST_PTR, 65, w.svm
        ),
    },
    "INVALID_IMAGE_SIZE": {
        "an old 3D image of one slice": lambda w: code(
            "clCreateImage3D", w.context, 0, FORMAT, 4, 4, 1, 0, 0, None
        ),
        "an old image's pitch without a pointer": lambda w: code(
            "clCreateImage3D", w.context, 0, FORMAT, 4, 4, 2, 0, 64, None
        ),
        "more than an SVM allocation": lambda w: code(
            "clCreateImage2D", w.context, Flags.COPY_HOST_PTR, FORMAT, 4, 5, 0, w.svm
        ),
        "more than its buffer": lambda w: image(
            w, Type.IMAGE2D, (16, 17, 0, 0), parent=w.buffer.int_ptr
        ),
    },
    "INVALID_IMAGE_DESCRIPTOR": {
        "a row pitch without a pointer": lambda w: image(
            w, Type.IMAGE2D, (4, 4, 0, 0), pitches=(16, 0)
        ),
        "a slice pitch without a pointer": lambda w: image(
            w, Type.IMAGE3D, (4, 4, 4, 0), pitches=(0, 64)
        ),
        "no buffer for a buffer image": lambda w: image(w, Type.IMAGE1D_BUFFER, (4, 0, 0, 0)),
    },
    "IMAGE_FORMAT_MISMATCH": {
        "a copy between formats": lambda w: api(
            "clEnqueueCopyImage",
            w.queue,
            w.image,
            w.depth,
            ORIGIN,
            ORIGIN,
            words(1, 1, 1),
            *NO_EVENTS,
        ),
    },
    "INVALID_MEM_OBJECT": {
        "a sub-buffer of an image": lambda w: sub_buffer(w.image, 0, 0, 4),
        "an image for a pointer": lambda w: set_object(w.unset, 0, w.image),
        "a buffer for an image": lambda w: set_object(w.sampling, 0, w.buffer),
        "null for an image": lambda w: set_object(w.sampling, 0, 0),
        "a 3D image for a 2D one": lambda w: set_object(w.sampling, 0, w.volume),
        "a colour image for a depth image": lambda w: set_object(w.sampling, 2, w.image),
    },
    "INVALID_SAMPLER": {
        "a buffer for a sampler": lambda w: set_object(w.sampling, 1, w.buffer),
    },
    "INVALID_ARG_VALUE": {
        "a read-only image to write": lambda w: set_object(w.sampling, 3, w.volume),
        "a value for local memory": lambda w: set_object(w.sampling, 4, 0),
        "an SVM pointer for a number": lambda w: api("clSetKernelArgSVMPointer", w.unset, 1, w.svm),
    },
    "INVALID_KERNEL_ARGS": {
        "an empty range": lambda w: api(
            "clEnqueueNDRangeKernel", w.queue, w.unset, 1, 0, words(0), 0, *NO_EVENTS
        ),
        "a suggested local size": lambda w: suggest(w, w.unset),
    },
    "INVALID_KERNEL_NAME": {
        "no such kernel": lambda w: code("clCreateKernel", w.program, b"absent"),
    },
    "INVALID_PROGRAM_EXECUTABLE": {
        "a kernel of a compiled object": lambda w: code("clCreateKernel", w.compiled, b"k"),
        "counting kernels before a build": lambda w: api(
            "clGetProgramInfo", w.unbuilt, cl.program_info.NUM_KERNELS, 8, w.host, 0
        ),
        "constructors before a build": lambda w: api(
            "clGetProgramInfo", w.unbuilt, CONSTRUCTORS_PRESENT, 8, w.host, 0
        ),
    },
    "INVALID_LINKER_OPTIONS": {
        "link options without a library": lambda w: link(w, b"-enable-link-options", w.compiled),
    },
    "INVALID_OPERATION": {
        "mapping what the host may not write": lambda w: map_buffer(w, w.read_only, Map.WRITE, 4),
        "linking what is not compiled": lambda w: link(w, None, w.compiled, w.unbuilt),
        "a default device queue": lambda w: api(
            "clSetDefaultDeviceCommandQueue", w.context, w.device, w.queue
        ),
    },
}


@pytest.mark.parametrize(
    ("status", "fault"), [(status, fault) for status in CASES for fault in CASES[status]]
)
def test_a_fault_gets_the_code_that_the_spec_lists(world, status, fault):
    assert CASES[status][fault](world) == (CODES.get(status) or getattr(Status, status))
