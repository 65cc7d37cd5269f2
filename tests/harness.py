"""What the tests share: a device to run kernels on, new processes, and direct calls to OpenCL."""

import contextlib
import ctypes
import importlib
import inspect
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

# PyOpenCL's own cache would hide Weft's, and BLAS's threads would only compete with Weft's.
os.environ["PYOPENCL_NO_CACHE"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402
import pyopencl as cl  # noqa: E402

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("WEFT_TEST_BUILD", ROOT / "build")).resolve()
LIBRARY = Path(os.environ.get("WEFT_TEST_LIBRARY", BUILD / "lib/libweft.so"))


# Running kernels.


def find_device(kind):
    """The first device of a kind, "cpu" or "gpu", or None."""
    wanted = {"cpu": cl.device_type.CPU, "gpu": cl.device_type.GPU}[kind]
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    return next((device for device in devices if device.type & wanted), None)


class Device:
    """A device with a context and an in-order queue."""

    def __init__(self, kind="cpu"):
        self.kind = kind
        self.device = find_device(kind)
        self.context = cl.Context([self.device])
        self.queue = cl.CommandQueue(self.context)

    def build(self, source, options=""):
        return cl.Program(self.context, source).build(options=[options] if options else [])

    def kernel(self, source, options="", name="k"):
        return cl.Kernel(self.build(source, options), name)

    def put(self, array):
        """A new buffer that holds a copy of the array."""
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.context, flags, hostbuf=np.ascontiguousarray(array))

    def get(self, buffer, dtype):
        array = np.empty(buffer.size // np.dtype(dtype).itemsize, dtype)
        cl.enqueue_copy(self.queue, array, buffer)
        return array

    def launch(self, kernel, size, group, *args, offset=None, queue=None, after=None):
        """Enqueues a kernel and returns the event. Sizes are numbers, tuples or None."""
        for index, arg in enumerate(args):
            kernel.set_arg(index, arg)
        size, group, offset = ((x,) if isinstance(x, int) else x for x in (size, group, offset))
        return cl.enqueue_nd_range_kernel(queue or self.queue, kernel, size, group, offset, after)

    def call(self, kernel, size, group, *args, offset=None):
        """Launches with a new buffer for each array argument; returns those buffers' contents."""
        passed = [self.put(arg) if isinstance(arg, np.ndarray) else arg for arg in args]
        self.launch(kernel, size, group, *passed, offset=offset).wait()
        return [
            self.get(buffer, arg.dtype).reshape(arg.shape)
            for arg, buffer in zip(args, passed)
            if isinstance(arg, np.ndarray)
        ]


def noise(seed, shape, below=2**32, dtype=np.uint32):
    """Repeatable random whole numbers in [0, below)."""
    return np.random.default_rng(seed).integers(0, below, shape).astype(dtype)


@contextlib.contextmanager
def raises(status):
    """Expects PyOpenCL to report this error code, such as cl.status_code.INVALID_VALUE."""
    try:
        yield
    except cl.Error as error:
        assert error.code == status, f"expected error {status}, got {error}"
    else:
        raise AssertionError(f"expected error {status}, but the call succeeded")


# New processes. Weft reads its settings once, so a test of a setting needs one.


def environment(settings=None):
    """This process's environment with changes. None removes a variable."""
    merged = {**os.environ, **(settings or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def run(program, *args, settings=None, check=True, **options):
    """Runs a program, from the build folder if it is there, and captures its output as text."""
    built = BUILD / "bin" / program
    command = [str(word) for word in (built if built.exists() else program, *args)]
    options = {"text": True, "timeout": 120, "stdout": subprocess.PIPE, **options}
    done = subprocess.run(command, env=environment(settings), stderr=subprocess.PIPE, **options)
    assert not check or done.returncode == 0, (
        f"{' '.join(command)} ended with status {done.returncode}\n{done.stderr}"
    )
    return done


def in_new_process(function, *args, settings=None, **options):
    """Returns function(*args), called in a new interpreter that shares this one's output.

    The function must be at the top level of its file. Arguments and result are pickled.
    """
    with tempfile.NamedTemporaryFile() as file:
        mailbox = Path(file.name)
        mailbox.write_bytes(pickle.dumps(args))
        command = [sys.executable, __file__, inspect.getfile(function), function.__name__, mailbox]
        done = subprocess.run(command, env=environment(settings), **{"timeout": 120, **options})
        assert done.returncode == 0, f"{function.__name__} ended with status {done.returncode}"
        return pickle.loads(mailbox.read_bytes())


def _serve_call(file, name, mailbox):
    sys.modules["harness"] = sys.modules["__main__"]
    sys.path.insert(0, str(Path(file).parent))
    function = getattr(importlib.import_module(Path(file).stem), name)
    result = function(*pickle.loads(Path(mailbox).read_bytes()))
    Path(mailbox).write_bytes(pickle.dumps(result))


# Direct calls, for what PyOpenCL cannot express. They release the interpreter's lock.

_loader = ctypes.CDLL("libOpenCL.so.1")


def _words(args):
    args = [getattr(arg, "int_ptr", arg) for arg in args]
    return [ctypes.c_ssize_t(arg) if isinstance(arg, int) else arg for arg in args]


def api(name, *args):
    """Calls an entry point that returns a status. PyOpenCL's objects stand for their handles."""
    return _loader[name](*_words(args))


def create(name, *args):
    """Calls an entry point whose last parameter receives the status; returns (handle, status)."""
    function, status = _loader[name], ctypes.c_int()
    function.restype = ctypes.c_void_p
    return function(*_words(args), ctypes.byref(status)), status.value


def words(*values):
    """A C array of handles or sizes."""
    return (ctypes.c_size_t * len(values))(*[getattr(value, "int_ptr", value) for value in values])


if __name__ == "__main__":
    _serve_call(*sys.argv[1:])
