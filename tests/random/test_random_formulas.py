"""Short random formulas give NumPy's result."""

import numpy as np
import pytest
from check_formulas import ITEMS, check, shrunk
from formulagen.formulas import INPUTS, Formula, Step

import harness
from kernelgen.types import UINT

pytestmark = pytest.mark.faulty("division-by-zero")


@pytest.mark.parametrize("seed", range(20))
def test_random_formulas_match_numpy(device, seed):
    assert check(device.kind, seed) == []


@pytest.mark.parametrize("seed", [107226, 110041, 115754])
def test_no_instruction_is_dropped_as_a_repeat(gpu, seed):
    """NVIDIA's assembler went wrong only with the registers that these seeds' kernels gave it."""
    assert harness.in_new_process(check, "gpu", seed, settings={"WEFT_TIER": "tuned"}) == []


def test_a_wrong_step_is_noticed_and_left_alone(cpu):
    class Miscompiling(harness.Device):
        def kernel(self, source, options):
            return super().kernel(source.replace("max(", "min("), options)

    steps = [("a", "+", "xy"), ("b", "max", "az"), ("c", "^", "bu")]
    formula = Formula(
        UINT, "sum", tuple(Step(name, UINT, op, tuple(args)) for name, op, args in steps)
    )
    inputs = harness.noise(0, (len(INPUTS), ITEMS, 1))
    inputs[-1] = np.uint32(5)
    words = shrunk(Miscompiling(), formula, inputs)
    assert words.startswith("uint b = (uint)max((uint)x, (uint)z); x = (uint)b; With x = ")
