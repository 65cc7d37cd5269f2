"""Program binaries: saved, loaded elsewhere, damaged, and kept through an upgrade.

binaries/ holds one binary from each release. To add this build's, run from the project's root:

    PYTHONPATH=tests OCL_ICD_VENDORS=build/lib/libweft.so /usr/bin/python3 \\
        tests/building/test_binaries.py tests/building/binaries/VERSION.bin
"""

import ctypes
import struct
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl
import pytest
from building import WRITE_VALUE, build, logged, value_from

import harness

pytestmark = pytest.mark.filterwarnings("ignore:Pre-build attribute access")

FOLDER = Path(__file__).parent / "binaries"
RELEASED = sorted(FOLDER.glob("*.bin"))


def binary_of(program):
    return bytes(program.get_info(cl.program_info.BINARIES)[0])


def new_binary(device):
    return binary_of(build(device, (FOLDER / "program.cl").read_text(), "-cl-std=CL3.0"))


def load(device, binary):
    return cl.Program(device.context, [device.device], [binary])


def check_binary(binary, kind="cpu"):
    """Runs both kernels, and returns the binary that the loaded program hands out."""
    device = harness.Device(kind)
    program = load(device, binary).build()
    assert program.kernel_names == "mirror;count"

    data = harness.noise(1, (3, 5))
    settings = struct.pack("b15x4f", 2, 0, 0, 0, 16.5)
    (result,) = device.call(program.mirror, data.size, 5, data, cl.LocalMemory(20), settings)
    extra = np.array([2, 3, 77], np.uint32)
    np.testing.assert_array_equal(result, data[:, ::-1] * np.uint32(6) + extra[data % 3])

    counts = [device.call(program.count, 4, 4, np.zeros(1, np.uint32))[0][0] for _ in range(2)]
    assert counts == [14, 18]
    return binary_of(program)


def test_a_binary_and_its_copy_run_with_an_empty_cache(cpu, tmp_path):
    copy, _ = logged(check_binary, new_binary(cpu), folder=tmp_path, settings={"WEFT_CACHE": "off"})
    check_binary(copy)


def test_there_is_a_released_binary():
    assert RELEASED


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_binaries_of_earlier_builds_still_run(device, path):
    check_binary(path.read_bytes(), device.kind)


def build_and_save():
    return len(new_binary(harness.Device()))


def test_asking_for_a_binary_compiles_no_kernel(tmp_path):
    size, log = logged(build_and_save, folder=tmp_path)
    assert size > 0
    assert "building program" in log and "compiled kernel" not in log


def test_objects_and_libraries_survive_as_binaries(cpu):
    main = cl.Program(cpu.context, "int f(void);" + WRITE_VALUE).compile(["-DVALUE=f()"])
    part = cl.Program(cpu.context, "int f() { return 12; }").compile()
    library = cl.link_program(cpu.context, [part], options=["-create-library"])
    loaded = [load(cpu, binary_of(program)) for program in (main, library)]
    types = [each.get_build_info(cpu.device, cl.program_build_info.BINARY_TYPE) for each in loaded]
    assert types == [cl.program_binary_type.COMPILED_OBJECT, cl.program_binary_type.LIBRARY]
    assert value_from(cpu, cl.link_program(cpu.context, loaded)) == 12


def test_padding_after_a_binary_is_ignored(cpu):
    check_binary(new_binary(cpu) + bytes(7))


def status_of(device, binary):
    pointers = (ctypes.c_char_p * 1)(binary)
    sizes, devices = harness.words(len(binary)), harness.words(device.device)
    return harness.create(
        "clCreateProgramWithBinary", device.context, 1, devices, sizes, pointers, None
    )[1]


def test_a_damaged_binary_is_refused(cpu):
    binary = new_binary(cpu)
    places = [*range(1, 60), *range(60, len(binary), 97), len(binary) - 1]
    for place in places:
        flipped = binary[:place] + bytes([binary[place] ^ 0x10]) + binary[place + 1 :]
        assert status_of(cpu, flipped) == cl.status_code.INVALID_BINARY, place
        assert status_of(cpu, binary[:place]) == cl.status_code.INVALID_BINARY, place


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(new_binary(harness.Device()))
