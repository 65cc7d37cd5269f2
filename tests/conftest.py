"""Points every test at the build folder's Weft and a private cache, and provides the devices.

WEFT_TEST_BUILD     the build folder (default: build)
WEFT_TEST_LIBRARY   another OpenCL implementation to run the tests on, to check the tests themselves
"""

import functools
import os
import shutil
import tempfile

import pytest

import harness
from aarch64.emulated import EmulatedDevice
from checked import Checker

# The loader reads its variables at the first OpenCL call, which a test module may make on import.
HOME = tempfile.mkdtemp(prefix="weft-tests-")
for name in [name for name in os.environ if name.startswith("WEFT_")]:
    if not name.startswith("WEFT_TEST_"):
        del os.environ[name]
os.environ.update(
    OCL_ICD_VENDORS=str(harness.LIBRARY),
    OCL_ICD_FILENAMES=str(harness.LIBRARY),
    XDG_CACHE_HOME=HOME,
    WEFT_VERIFY="on",
    WEFT_GPU_LOCAL="all",
)

shared_device = functools.cache(harness.Device)


def pytest_addoption(parser):
    parser.addoption("--aarch64", action="store_true", help="emulate AArch64 for `device`'s tests")
    parser.addoption("--checked", action="store_true", help="run under `weft check`'s checker")


def pytest_configure(config):
    if config.getoption("checked"):
        config.pluginmanager.register(Checker())


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


def pytest_collection_modifyitems(items):
    for item in items:
        if "gpu" in item.fixturenames:
            item.add_marker(pytest.mark.gpu)


def device_or_skip(kind):
    if kind == "gpu" and harness.find_device(kind) is None:
        pytest.skip("no NVIDIA card")
    return shared_device(kind)


@pytest.fixture(scope="session")
def cpu():
    return device_or_skip("cpu")


@pytest.fixture(scope="session")
def gpu():
    return device_or_skip("gpu")


@pytest.fixture(scope="session", params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def device(request):
    """Runs the test once on each kind of device."""
    if request.param == "cpu" and request.config.getoption("aarch64"):
        return EmulatedDevice()
    return device_or_skip(request.param)
