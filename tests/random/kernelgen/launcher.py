"""A process that builds and launches kernels for its parent, under one choice of Weft's settings.

Requests and replies are pickles on stdin and stdout. It needs only the standard library, so that it
starts quickly. Buffers lie between guard pages, so that even a stray read is a crash.
"""

import ctypes
import mmap
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

DEVICE_TYPES = {"cpu": 2, "gpu": 4}
USE_HOST_PTR = 8
BUFFER_REGION = 0x1220
PROGRAM_BUILD_LOG = 0x1183
GUARD_BYTES = 1 << 16

opencl = ctypes.CDLL("libOpenCL.so.1")
libc = ctypes.CDLL(None)


class Refused(Exception):
    pass


def words(arguments: Sequence[Any]) -> list[Any]:
    return [ctypes.c_ssize_t(value) if isinstance(value, int) else value for value in arguments]


def sizes(values: Sequence[int] | None) -> Any:
    return values and (ctypes.c_size_t * len(values))(*values)


def call(name: str, *arguments: Any) -> None:
    if status := getattr(opencl, name)(*words(arguments)):
        raise Refused(f"{name} returned {status}")


def create(name: str, *arguments: Any) -> int:
    function, status = getattr(opencl, name), ctypes.c_int()
    function.restype = ctypes.c_ssize_t
    handle: int = function(*words(arguments), ctypes.byref(status))
    if status.value:
        raise Refused(f"{name} returned {status.value}")
    return handle


@contextmanager
def guarded(data: bytes) -> Iterator[int]:
    """The address of a copy of the data."""
    with mmap.mmap(-1, len(data) + 2 * GUARD_BYTES, mmap.MAP_PRIVATE) as memory:
        start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        ctypes.memmove(start + GUARD_BYTES, data, len(data))
        for guard in (start, start + GUARD_BYTES + len(data)):
            libc.mprotect(*words([guard, GUARD_BYTES, 0]))
        yield start + GUARD_BYTES


class Buffer(NamedTuple):
    handle: int
    size: int


def make_view(whole: Buffer, origin: int, owner: ExitStack) -> int:
    """The buffer itself, or a sub-buffer that ends where it does."""
    if origin == 0:
        return whole.handle
    region = sizes([origin, whole.size - origin])
    handle = create("clCreateSubBuffer", whole.handle, 0, BUFFER_REGION, region)
    owner.callback(call, "clReleaseMemObject", handle)
    return handle


class Launcher:
    def __init__(self, kind: str) -> None:
        platform, device = sizes([0]), sizes([0])
        call("clGetPlatformIDs", 1, platform, None)
        call("clGetDeviceIDs", platform[0], DEVICE_TYPES[kind], 1, device, None)
        self.device = device[0]
        self.context = create("clCreateContext", None, 1, device, None, None)
        self.queue = create("clCreateCommandQueue", self.context, self.device, 0)

    def build(self, source: str, options: str, owner: ExitStack) -> int:
        text = ctypes.c_char_p(source.encode())
        program = create("clCreateProgramWithSource", self.context, 1, ctypes.byref(text), None)
        owner.callback(call, "clReleaseProgram", program)
        if opencl.clBuildProgram(*words([program, 0, None, options.encode(), None, None])):
            log = ctypes.create_string_buffer(1 << 20)
            call("clGetProgramBuildInfo", program, self.device, PROGRAM_BUILD_LOG, len(log), log, 0)
            raise Refused(log.value.decode(errors="replace"))
        kernel = create("clCreateKernel", program, b"k")
        owner.callback(call, "clReleaseKernel", kernel)
        return kernel

    def read(self, buffer: int, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        call("clEnqueueReadBuffer", self.queue, buffer, 1, 0, size, data, 0, None, None)
        return data.raw

    def make_buffer(self, data: bytes, owner: ExitStack) -> Buffer:
        address = owner.enter_context(guarded(data))
        handle = create("clCreateBuffer", self.context, USE_HOST_PTR, len(data), address)
        owner.callback(call, "clReleaseMemObject", handle)
        return Buffer(handle, len(data))

    def launch(self, request: dict[str, Any]) -> dict[int, bytes]:
        """Returns the contents of the buffers, by their places among the arguments."""
        with ExitStack() as owner:
            kernel = self.build(request["source"], request["options"], owner)
            buffers = {}
            for index, (kind, value) in enumerate(request["arguments"]):
                if kind == "buffer":
                    buffers[index] = self.make_buffer(value, owner)
                    call("clSetKernelArg", kernel, index, 8, sizes([buffers[index].handle]))
                elif kind == "view":
                    whole, origin = value
                    view = make_view(buffers[whole], origin, owner)
                    call("clSetKernelArg", kernel, index, 8, sizes([view]))
                elif kind == "local":
                    call("clSetKernelArg", kernel, index, value, None)
                else:
                    call("clSetKernelArg", kernel, index, 4, sizes([value]))
            shape = [sizes(request[name]) for name in ("offset", "size", "group")]
            call("clEnqueueNDRangeKernel", self.queue, kernel, len(shape[1]), *shape, 0, None, None)
            call("clFinish", self.queue)
            return {index: self.read(*buffer) for index, buffer in buffers.items()}


def serve(kind: str) -> None:
    launcher = Launcher(kind)
    requests = open(sys.stdin.fileno(), "rb")
    while requests.peek():
        reply: dict[int, bytes] | str
        try:
            reply = launcher.launch(pickle.load(requests))
        except Refused as refusal:
            reply = str(refusal)
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
