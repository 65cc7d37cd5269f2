"""Weft's own declarations of the driver's interface, against the CUDA toolkit's, if it is there."""

import re
from pathlib import Path

import pytest

from harness import ROOT, run

TOOLKIT = Path("/usr/local/cuda")
DECLARATIONS = (ROOT / "src/devices/cuda/driver_api.hpp").read_text()

pytestmark = pytest.mark.skipif(not (TOOLKIT / "include/cuda.h").exists(), reason="no CUDA toolkit")

# For each of our enumerations: NVIDIA's prefix, and the rest of its names in our order.
ENUMERATIONS = {
    "Result": (
        "CUDA_",
        """SUCCESS ERROR_INVALID_VALUE ERROR_OUT_OF_MEMORY ERROR_STUB_LIBRARY ERROR_NO_DEVICE
        ERROR_INVALID_CONTEXT ERROR_INVALID_PTX ERROR_NOT_READY ERROR_ILLEGAL_ADDRESS
        ERROR_NOT_SUPPORTED""",
    ),
    "DeviceAttribute": (
        "CU_DEVICE_ATTRIBUTE_",
        """MAX_REGISTERS_PER_BLOCK CLOCK_RATE MULTIPROCESSOR_COUNT
        KERNEL_EXEC_TIMEOUT INTEGRATED COMPUTE_MODE ECC_ENABLED PCI_BUS_ID PCI_DEVICE_ID
        L2_CACHE_SIZE MAX_THREADS_PER_MULTIPROCESSOR ASYNC_ENGINE_COUNT PCI_DOMAIN_ID
        COMPUTE_CAPABILITY_MAJOR COMPUTE_CAPABILITY_MINOR CONCURRENT_MANAGED_ACCESS
        MAX_SHARED_MEMORY_PER_BLOCK_OPTIN""",
    ),
    "FunctionAttribute": (
        "CU_FUNC_ATTRIBUTE_",
        "SHARED_SIZE_BYTES LOCAL_SIZE_BYTES NUM_REGS MAX_DYNAMIC_SHARED_SIZE_BYTES",
    ),
    "JitOption": ("CU_JIT_", "ERROR_LOG_BUFFER ERROR_LOG_BUFFER_SIZE_BYTES"),
    "TexelFormat": ("CU_AD_FORMAT_", "UNSIGNED_INT8 UNSIGNED_INT16 SIGNED_INT16 HALF FLOAT"),
    "AddressMode": ("CU_TR_ADDRESS_MODE_", "WRAP CLAMP MIRROR BORDER"),
}

CONSTANTS = {
    "compute_is_prohibited": "CU_COMPUTEMODE_PROHIBITED",
    "context_sleeps_when_waiting": "CU_CTX_SCHED_BLOCKING_SYNC",
    "stream_is_independent": "CU_STREAM_NON_BLOCKING",
    "event_is_untimed": "CU_EVENT_DISABLE_TIMING",
    "pinned_for_all_contexts": "CU_MEMHOSTALLOC_PORTABLE",
    "managed_for_all_streams": "CU_MEM_ATTACH_GLOBAL",
    "normalized_coordinates": "CU_TRSF_NORMALIZED_COORDINATES",
    "EarlyStart{}.id": "CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION",
    "Copy2D::Side{}.memory_type": "CU_MEMORYTYPE_UNIFIED",
    "PitchedResource{}.type": "CU_RESOURCE_TYPE_PITCH2D",
    "Sampling{}.filter": "CU_TR_FILTER_MODE_LINEAR",
}

STRUCTS = {
    ("EarlyStart", "CUlaunchAttribute"): {
        "is_allowed": "value.programmaticStreamSerializationAllowed"
    },
    ("LaunchConfig", "CUlaunchConfig"): {
        "threads": "blockDimX",
        "shared_bytes": "sharedMemBytes",
        "stream": "hStream",
        "attributes": "attrs",
        "attribute_count": "numAttrs",
    },
    ("Copy2D", "CUDA_MEMCPY2D"): {
        "from.memory_type": "srcMemoryType",
        "from.address": "srcDevice",
        "from.pitch": "srcPitch",
        "to.memory_type": "dstMemoryType",
        "to.address": "dstDevice",
        "to.pitch": "dstPitch",
        "width": "WidthInBytes",
        "height": "Height",
    },
    ("PitchedResource", "CUDA_RESOURCE_DESC"): {
        "address": "res.pitch2D.devPtr",
        "format": "res.pitch2D.format",
        "channels": "res.pitch2D.numChannels",
        "width": "res.pitch2D.width",
        "height": "res.pitch2D.height",
        "pitch": "res.pitch2D.pitchInBytes",
    },
    ("KernelCall", "CUDA_KERNEL_NODE_PARAMS_v1"): {
        "blocks": "gridDimX",
        "threads": "blockDimX",
        "shared_bytes": "sharedMemBytes",
        "parameters": "kernelParams",
    },
    ("Sampling", "CUDA_TEXTURE_DESC"): {"filter": "filterMode", "flags": "flags"},
}


def pairs_that_must_be_equal():
    yield from CONSTANTS.items()
    for kind, body in re.findall(r"enum class (\w+) : int \{(.*?)\}", DECLARATIONS, re.S):
        prefix, names = ENUMERATIONS[kind]
        for ours, theirs in zip(re.findall(r"\b[a-z]\w+", body), names.split(), strict=True):
            yield f"{kind}::{ours}", prefix + theirs
    for (ours, theirs), members in STRUCTS.items():
        yield f"sizeof({ours})", f"sizeof({theirs})"
        for our_member, their_member in members.items():
            yield f"offsetof({ours}, {our_member})", f"offsetof({theirs}, {their_member})"


def test_constants_and_layouts_are_those_of_cuda_h():
    lines = ["#include <cuda.h>", '#include "devices/cuda/driver_api.hpp"']
    lines += ["using namespace weft::cuda;"]
    lines += [f"static_assert(int({a}) == int({b}));" for a, b in pairs_that_must_be_equal()]
    options = ["-std=c++20", "-fsyntax-only", f"-I{ROOT}/src", f"-I{TOOLKIT}/include"]
    run("c++", *options, "-xc++", "-", input="\n".join(lines))


def test_the_toolkits_stub_of_the_driver_has_every_symbol():
    path = TOOLKIT / "lib64/stubs/libcuda.so"
    if not path.exists():
        pytest.skip("the toolkit has no stub")
    table = "".join(file.read_text() for file in (ROOT / "src/devices/cuda").glob("*.def"))
    exported = run("nm", "--dynamic", "--defined-only", path).stdout.split()
    assert set(re.findall(r"^FUNCTION\(\w+, (\w+)", table, re.M)) <= set(exported)
