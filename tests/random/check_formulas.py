#!/usr/bin/python3
"""Checks short random formulas against NumPy. Each seed is one kernel with many of them.

check_formulas.py 0 1000 --jobs 4     seeds 0 to 999
check_formulas.py 0 1000 --gpu        on a card
"""

import functools
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np  # noqa: E402
from formulagen.formulas import INPUTS, TURNS, Formula  # noqa: E402
from formulagen.make_formula import TYPES, make_formula, make_number  # noqa: E402
from seed_options import seed_parser  # noqa: E402

import harness  # noqa: E402
from kernelgen.types import INT, UINT, ULONG, Values  # noqa: E402

FORMULAS, ITEMS = 48, 256

shared_device = functools.cache(harness.Device)


def source_of(formulas: list[Formula]) -> str:
    """Formulas share no input, as a back end folds most where a value has one use."""
    blocks = "\n".join(
        f"{{ T x = in[{k}][0][i], y = in[{k}][1][i], z = in[{k}][2][i], u = in[{k}][3][0];\n"
        f"  {formula} out[{k}][i] = x; }}"
        for k, formula in enumerate(formulas)
    )
    return f"""#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef {formulas[0].type} T;
kernel void k(global const T in[][{len(INPUTS)}][{ITEMS}], global T out[][{ITEMS}], int turns) {{
int i = get_global_id(0);
{blocks}
}}"""


def mismatches(device, formulas: list[Formula], inputs: Values) -> dict[int, str]:
    """By the index of each formula that went wrong, its first wrong work-item in words."""
    kernel = device.kernel(source_of(formulas), "-w")
    _, results = device.call(kernel, ITEMS, 64, inputs, inputs[:, 0], np.int32(TURNS))
    found = {}
    for k, (formula, got) in enumerate(zip(formulas, results)):
        wanted = formula.evaluate(inputs[k])
        is_same = (got == wanted) & (np.signbit(got) == np.signbit(wanted))
        for i in np.nonzero(~is_same & ~(np.isnan(got) & np.isnan(wanted)))[0][:1]:
            given = ", ".join(f"{name} = {x}" for name, x in zip(INPUTS, inputs[k, :, i]))
            found[k] = f"{formula} With {given}, that gave {got[i]}, not {wanted[i]}"
    return found


def shrunk(device, formula: Formula, inputs: Values) -> str | None:
    """The mismatch of the least formula that goes wrong, or None if this one is right alone."""
    if found := mismatches(device, [formula], inputs[np.newaxis]):
        smaller = (shrunk(device, each, inputs) for each in formula.smaller())
        return next(filter(None, smaller), found[0])
    return None


def make_batch(seed: int) -> tuple[list[Formula], Values]:
    dice = Random(seed)
    type = dice.choice([*TYPES, INT, UINT, UINT, ULONG]).times(dice.choice([1, 1, 1, 2, 4]))
    formulas = [make_formula(dice, type) for _ in range(FORMULAS)]
    numbers = [make_number(dice, type) for _ in range(400)] + [np.nan] * (4 * type.is_float)
    shape = FORMULAS, len(INPUTS), ITEMS, type.width
    inputs = np.random.default_rng(seed).choice(np.array(numbers, type.dtype), shape)
    inputs[:, -1] = inputs[:, -1, :1]
    return formulas, inputs


def check(kind: str, seed: int) -> list[str]:
    with np.errstate(all="ignore"):
        device, (formulas, inputs) = shared_device(kind), make_batch(seed)
        return [
            f"seed {seed}: {shrunk(device, formulas[k], inputs[k]) or 'among others, ' + words}"
            for k, words in mismatches(device, formulas, inputs).items()
        ]


def main() -> bool:
    options = seed_parser(__doc__).parse_args()
    kind, seeds, wrong = "gpu" if options.gpu else "cpu", range(options.first, options.end), 0
    library = str(harness.LIBRARY)
    os.environ.update(OCL_ICD_VENDORS=library, OCL_ICD_FILENAMES=library, WEFT_DEVICES=kind)
    os.environ.update(WEFT_VERIFY="on", WEFT_CACHE="off", CUDA_CACHE_DISABLE="1")
    with ProcessPoolExecutor(options.jobs) as processes:
        for faults in processes.map(functools.partial(check, kind), seeds):
            print(*faults, sep="\n", end="\n" if faults else "", flush=True)
            wrong += len(faults)
    print(f"{len(seeds) * FORMULAS} formulas, {wrong} wrong")
    return wrong == 0


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
