"""A formula is a few steps of arithmetic, alone or in a loop, as OpenCL C and in NumPy."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kernelgen.expressions import saturated
from kernelgen.operators import COMPARISONS, OPERATORS
from kernelgen.types import Type, Values

# `u` is the same for all work-items.
INPUTS = ["x", "y", "z", "u"]
TURNS = 11

# Each frame leaves its result in `x`. The kernel's argument `turns` hides a loop's length.
FRAMES = {
    "plain": "{steps} x = {last};",
    "branch": "if (i % 3) {{ {steps} x = {last}; }}",
    "loop": "for (int j = 0; j < turns; ++j) {{ {steps} x = {last}; }}",
    "unrolled": "for (int j = 0; j < 4; ++j) {{ {steps} x = {last}; y -= u; }}",
    "sum": "T s = y; for (int j = 0; j < turns; ++j) {{ {steps} s += {last}; x += z; }} x = s;",
}

# The name of an input or a step, or a constant of the type that it is used as.
Operand = str | np.generic


def converted(values: Values, type: Type) -> Values:
    if values.dtype.kind == "f" and not type.is_float:
        return saturated(values, type)
    return values.astype(type.dtype)


def cast(text: str, type: Type) -> str:
    """Weft's conversions from floating point saturate."""
    return f"convert_{type}({text})" if type.width > 1 else f"({type}){text}"


def spelt(operand: Operand, type: Type) -> str:
    if isinstance(operand, str):
        return cast(operand, type)
    if np.isinf(operand):
        number = "-INFINITY" if operand < 0 else "INFINITY"
    else:
        number = float(operand).hex() if type.is_float else hex(int(operand) % 2**64)
    return f"({type})({type.scalar})({number})"


@dataclass(frozen=True)
class Step:
    name: str
    type: Type
    operator: str
    operands: tuple[Operand, ...]

    def __str__(self) -> str:
        texts = [spelt(operand, self.type) for operand in self.operands]
        # A shift promotes a narrow type, and so has another limit for its count.
        if self.operator in ("<<", ">>"):
            texts[1] = f"({texts[1]} & {spelt(np.uint8(self.type.bits - 1), self.type)})"
        value = OPERATORS[self.operator].pattern.format(*texts)
        return f"{self.type} {self.name} = {cast(value, self.type)};"

    def evaluate(self, known: dict[str, Values]) -> Values:
        operands = [
            converted(known[each], self.type)
            if isinstance(each, str)
            else np.full(known["x"].shape, each)
            for each in self.operands
        ]
        result = OPERATORS[self.operator].compute(*operands)
        if self.operator in COMPARISONS and self.type.width > 1:
            result = -result.astype(np.int8)
        return result.astype(self.type.dtype)

    def reading(self, old: str, new: str) -> "Step":
        operands = (new if isinstance(x, str) and x == old else x for x in self.operands)
        return replace(self, operands=tuple(operands))


@dataclass(frozen=True)
class Formula:
    type: Type
    frame: str
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        steps = " ".join(map(str, self.steps))
        return FRAMES[self.frame].format(steps=steps, last=cast(self.steps[-1].name, self.type))

    def evaluate(self, inputs: Values) -> Values:
        """The axes of `inputs` are the names, the work-items and the components."""
        known = dict(zip(INPUTS, inputs))

        def once() -> Values:
            for step in self.steps:
                known[step.name] = step.evaluate(known)
            return converted(known[step.name], self.type)

        if self.frame == "plain":
            return once()
        if self.frame == "branch":
            return np.where(np.arange(inputs.shape[1])[:, np.newaxis] % 3, once(), known["x"])
        if self.frame == "sum":
            total = known["y"]
            for _ in range(TURNS):
                total = total + once()
                known["x"] = known["x"] + known["z"]
            return total
        for _ in range(TURNS if self.frame == "loop" else 4):
            known["x"] = once()
            if self.frame == "unrolled":
                known["y"] = known["y"] - known["u"]
        return known["x"]

    def smaller(self) -> Iterator["Formula"]:
        """Without its frame, or without one of its steps."""
        if self.frame != "plain":
            yield replace(self, frame="plain")
        for gone in self.steps if len(self.steps) > 1 else ():
            for new in dict.fromkeys(x for x in (*gone.operands, "x") if isinstance(x, str)):
                rest = (step.reading(gone.name, new) for step in self.steps if step is not gone)
                yield replace(self, steps=tuple(rest))
