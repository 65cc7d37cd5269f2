"""What the tests of the API share."""

import ctypes
import struct
import threading

import numpy as np
import pyopencl as cl

import harness

Status = cl.status_code
Flags = cl.mem_flags
COMPLETE = cl.command_execution_status.COMPLETE
OUT_OF_ORDER = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
PROFILING = cl.command_queue_properties.PROFILING_ENABLE

WORDS = (cl.channel_order.R, cl.channel_type.UNSIGNED_INT32)
DEPTH = 0x10BD  # A channel order that PyOpenCL does not name.

EventCallback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
DestructorCallback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)

# Its launches do not commute, so a result shows the order in which they ran.
STEP = """
kernel void k(global uint* x, uint addend) {
  x[get_global_id(0)] = x[get_global_id(0)] * 3 + addend;
}"""


def stepped(values, *addends):
    """What launches of STEP make of the values."""
    for addend in addends:
        values = values * np.uint32(3) + np.uint32(addend)
    return values


def ok(name, *args):
    status = harness.api(name, *args)
    assert status == 0, f"{name} returned {status}"


def made(name, *args):
    handle, status = harness.create(name, *args)
    assert status == 0, f"{name} returned {status}"
    return handle


def refusal(name, *args):
    """The error code of a call that must make nothing."""
    handle, status = harness.create(name, *args)
    assert handle is None
    return status


def address(array):
    return array.ctypes.data


def image_arguments(
    context, kind, sizes, texel=WORDS, flags=0, host=None, pitches=(0, 0), parent=0
):
    """`sizes` are the width, the height, the depth and the layers."""
    description = struct.pack("I6NIIP", kind, *sizes, *pitches, 0, 0, parent)
    pointer = None if host is None else address(host)
    return "clCreateImage", context, flags, struct.pack("II", *texel), description, pointer


def new_image(*args, **options):
    return cl.Image.from_int_ptr(made(*image_arguments(*args, **options)), retain=False)


def extension(device, name, result=ctypes.c_int):
    """An extension's function. It takes numbers, None, and PyOpenCL's objects for handles."""
    find = ctypes.CDLL("libOpenCL.so.1").clGetExtensionFunctionAddressForPlatform
    find.restype = ctypes.c_void_p
    pointer = find(ctypes.c_void_p(device.platform.int_ptr), name.encode())
    assert pointer, f"{name} is missing"

    def call(*args):
        args = [getattr(arg, "int_ptr", arg) or 0 for arg in args]
        return ctypes.CFUNCTYPE(result, *[ctypes.c_size_t] * len(args))(pointer)(*args)

    return call


class Witness:
    """Records the calls of an event callback."""

    def __init__(self, event, status=COMPLETE):
        self.statuses = []
        self._called = threading.Event()
        self._callback = EventCallback(self._record)
        ok("clSetEventCallback", event, status, self._callback, None)

    def _record(self, _event, status, _data):
        self.statuses.append(status)
        self._called.set()

    def wait(self):
        assert self._called.wait(30), "the callback was not called"
        return self.statuses
