"""Random formulas, and numbers at the edges of their types."""

from random import Random

import numpy as np

from formulagen.formulas import FRAMES, INPUTS, Formula, Operand, Step
from kernelgen.operators import OPERATORS
from kernelgen.types import DTYPES, FLOAT, Type

TYPES = [Type(name) for name in DTYPES]

# An operator is as likely as it is frequent here. All are exact, and none shows a NaN's bits.
SHARED = "+ + + + - - - - negate negate negate * * * < <= == choose choose".split()
FOR_FLOATS = SHARED + "fabs fabs fmin fmin fmax fmax floor rint fma".split()
FOR_INTEGERS = (
    SHARED
    + (
        "~ ~ & & & | | ^ ^ << << << >> >> >> >> >> rotate min min max max abs abs mul_hi / % clz "
        "popcount add_sat sub_sat hadd rhadd abs_diff bitselect"
    ).split()
)


def make_number(dice: Random, type: Type) -> np.generic:
    bit = dice.choice([type.bits - 1, type.bits // 2, type.bits // 2 - 1, dice.randrange(64)])
    edges = [2**bit, 2**bit - 1, 2**bit + 1, -(2**bit), ~(2**bit)]
    whole = dice.choice([dice.randrange(-4, 20), dice.choice(edges), dice.getrandbits(64)])
    if not type.is_float:
        return np.uint64(whole % 2**64).astype(type.dtype)
    limits = np.finfo(type.dtype)
    special = [0.0, 0.0, 1.0, 1.0, 0.5, 2.0, np.inf, limits.max, limits.tiny / 4]
    size = dice.choice([dice.choice(special), float(whole), dice.lognormvariate(0, 3)])
    return type.dtype.type(size * dice.choice([1, 1, -1]))


def make_steps(dice: Random, type: Type, names: list[str]) -> list[Step]:
    """One step, or three that are nearly a rotation. They mostly go on from the last of `names`."""
    name, operator = f"t{len(names)}", dice.choice(FOR_FLOATS if type.is_float else FOR_INTEGERS)
    if operator == "fma" and type.scalar != FLOAT:
        operator = "*"
    operands: list[Operand] = [names[-1]]
    while len(operands) < OPERATORS[operator].pattern.count("{}"):
        operands.append(make_number(dice, type) if dice.random() < 0.4 else dice.choice(names))
    if dice.random() < 0.35:
        dice.shuffle(operands)
    count = dice.choice([1, type.bits - 1, type.bits // 2, dice.randrange(1, type.bits)])
    if operator in ("<<", ">>", "rotate") and dice.random() < 0.8:
        operands = [names[-1], type.dtype.type(count)]
    if operator not in ("+", "-", "|", "^") or type.is_float or dice.random() < 0.9:
        return [Step(name, type, operator, tuple(operands))]
    other = dice.choice([names[-1], operands[1]])
    return [
        Step(name + "l", type, "<<", (names[-1], type.dtype.type(count))),
        Step(name + "r", type, ">>", (other, type.dtype.type(type.bits - count))),
        Step(name, type, operator, tuple(dice.sample([name + "l", name + "r"], 2))),
    ]


def make_formula(dice: Random, type: Type) -> Formula:
    akin = [each for each in TYPES if (each.bits, each.is_float) == (type.bits, type.is_float)]
    names = [*INPUTS, dice.choice("xxxu")]
    steps: list[Step] = []
    for _ in range(dice.randint(2, 7)):
        scalar = dice.choice(akin if dice.random() < 0.85 else TYPES)
        steps += make_steps(dice, scalar.times(type.width), names)
        names.append(steps[-1].name)
    return Formula(type, dice.choice(["plain"] * 5 + list(FRAMES)), tuple(steps))
