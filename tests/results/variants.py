"""Runs a file's cases on each variant of their kernels, in one process for each variant."""

import importlib
import traceback

import pytest

from harness import Device, in_new_process

CPU_VARIANTS = [("scalar", 0, None), ("quick", 0, None), ("quick", 0, "sse4"), ("quick", 0, "avx2")]
CPU_VARIANTS += [("tuned", 0, None), ("tuned", 1, None)]
GPU_VARIANTS = [("quick", 0, None), ("tuned", 0, None), ("tuned", 1, None), ("tuned", 2, None)]

every_variant = pytest.mark.parametrize(
    "variant",
    [pytest.param(("cpu", *row), id=f"cpu-{row[0]}{row[1]}-{row[2]}") for row in CPU_VARIANTS]
    + [
        pytest.param(("gpu", *row), id=f"gpu-{row[0]}{row[1]}", marks=pytest.mark.gpu)
        for row in GPU_VARIANTS
    ],
)


def failures(module_name, kind):
    device, found = Device(kind), []
    for name, case in vars(importlib.import_module(module_name)).items():
        try:
            if name.startswith("case_"):
                case(device)
        except Exception:
            found.append(f"{name}: {traceback.format_exc(-3)}")
    return found


def check_cases(request, variant):
    """Calls each function of the test's file whose name begins with `case_`, with a device."""
    kind, tier, plan, instruction_set = variant
    request.getfixturevalue(kind)
    settings = {"WEFT_TIER": tier, "WEFT_PLAN": plan, "WEFT_ISA": instruction_set}
    found = in_new_process(failures, request.module.__name__, kind, settings=settings)
    assert not found, "\n".join(found)
