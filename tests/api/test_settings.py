"""The environment variables, and their page."""

import sys

import pyopencl as cl
import pytest

from harness import ROOT, Device, in_new_process, run

MISUSE = """
import pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices())
try:
    cl.Buffer(context, 0, 16).get_sub_region(4, 4)
except cl.Error:
    pass
"""


def stderr_with(**settings):
    return run(sys.executable, "-c", MISUSE, settings=settings).stderr


def test_the_page_is_what_the_table_gives():
    page = run(ROOT / "tools/settings_page.py").stdout
    assert page.count("| `WEFT_") == (ROOT / "src/support/settings.def").read_text().count(
        "\nSETTING("
    )
    assert page == (ROOT / "docs/settings.md").read_text(), "run tools/settings_page.py"


def test_the_log_is_silent_until_it_is_asked_for():
    assert stderr_with() == ""
    assert stderr_with(WEFT_LOG="error") == (
        "weft: clCreateSubBuffer: the origin must be a multiple of 128 bytes (error -13)\n"
    )


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("WEFT_LOG", "loud"),
        ("WEFT_LOG", "off|error"),
        ("WEFT_THREADS", "-1"),
        ("WEFT_THREADS", "2x"),
    ],
)
def test_a_bad_value_gets_one_warning(variable, value):
    (warning,) = stderr_with(**{variable: value}).splitlines()
    assert warning.startswith(f"weft: ignoring {variable}={value} (expected: ")


def device_types():
    return {device.type for device in cl.get_platforms()[0].get_devices()}


def test_a_type_of_device_can_be_hidden():
    assert in_new_process(device_types, settings={"WEFT_DEVICES": "cpu"}) == {cl.device_type.CPU}
    assert cl.device_type.CPU not in in_new_process(device_types, settings={"WEFT_DEVICES": "gpu"})


def compute_units():
    return Device().device.max_compute_units


def test_the_threads_are_the_compute_units():
    assert in_new_process(compute_units, settings={"WEFT_THREADS": 1}) == 1
