"""Expressions. Each prints as OpenCL C, and evaluates itself for all work-items at once."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from kernelgen.machine import Machine, require
from kernelgen.operators import COMPARISONS, OPERATORS
from kernelgen.types import INT, Mask, Type, Undefined, Values

SUFFIXES = {"int": "", "uint": "u", "long": "L", "ulong": "UL", "float": "f", "double": ""}


@dataclass(frozen=True)
class Expression:
    type: Type

    @abstractmethod
    def evaluate(self, machine: Machine, mask: Mask) -> Values:
        """Work-items outside the mask get any value."""


@dataclass(frozen=True)
class Constant(Expression):
    value: float

    def __str__(self) -> str:
        number = float(self.value) if self.type.is_float else int(self.value)
        if str(self.type) in SUFFIXES:
            return f"{number}{SUFFIXES[str(self.type)]}"
        return f"(({self.type})({number}{SUFFIXES.get(self.type.element, '')}))"

    def evaluate(self, machine: Machine, mask: Mask) -> Values:
        return np.full_like(self.type.zeros(machine.count), self.value)


@dataclass(frozen=True)
class Query(Expression):
    """A call of a work-item function."""

    call: str

    def __str__(self) -> str:
        return self.call

    def evaluate(self, machine: Machine, mask: Mask) -> Values:
        if self.call not in machine.items.queries:
            raise Undefined(f"{self.call} is the implementation's choice")
        return machine.items.queries[self.call].astype(self.type.dtype)


@dataclass(frozen=True)
class Operation(Expression):
    operator: str
    operands: tuple[Expression, ...]

    def __str__(self) -> str:
        return OPERATORS[self.operator].pattern.format(*self.operands)

    def evaluate(self, machine: Machine, mask: Mask) -> Values:
        operator = OPERATORS[self.operator]
        operands = [operand.evaluate(machine, mask) for operand in self.operands]
        if operator.is_defined:
            require(operator.is_defined(*operands), mask, f"{self.operator} is undefined")
        result: Values = operator.compute(*operands).astype(self.type.dtype, copy=False)
        return result


@dataclass(frozen=True)
class Conversion(Expression):
    operand: Expression
    clamps: bool = False  # For an operand of up to 32 bits.

    @property
    def saturates(self) -> bool:
        return self.clamps or (self.operand.type.is_float and not self.type.is_float)

    def __str__(self) -> str:
        if self.saturates or self.type.width > 1:
            return f"convert_{self.type}{'_sat' if self.saturates else ''}({self.operand})"
        return f"(({self.type}){self.operand})"

    def evaluate(self, machine: Machine, mask: Mask) -> Values:
        value = self.operand.evaluate(machine, mask)
        return saturated(value, self.type) if self.saturates else value.astype(self.type.dtype)


@dataclass(frozen=True)
class PlainConversion(Expression):
    """From floats to integers, without `_sat`. Weft saturates all the same."""

    operand: Expression
    form: str  # "cast", "implicit" for the right side of an assignment, or a suffix of convert_.

    def __str__(self) -> str:
        if self.form == "implicit":
            return str(self.operand)
        if self.form == "cast":
            return f"(({self.type}){self.operand})"
        return f"convert_{self.type}{self.form}({self.operand})"

    def evaluate(self, machine: Machine, mask: Mask) -> Values:
        rounding = {"_rte": np.rint, "_rtp": np.ceil, "_rtn": np.floor}.get(self.form, np.trunc)
        return saturated(rounding(self.operand.evaluate(machine, mask)), self.type)


@dataclass(frozen=True)
class BitsOfSum(Expression):
    """The low bits of a float: a sum that is no NaN and no zero, since their bits are open."""

    operand: Expression

    def __str__(self) -> str:
        real = self.operand.type
        whole = "uint" if real.bits == 32 else "ulong"
        return f"(({self.type})as_{whole}(fmax({self.operand}, ({real})1) + 3))"

    def evaluate(self, machine: Machine, mask: Mask) -> Values:
        total = np.fmax(self.operand.evaluate(machine, mask), 1) + 3
        result: Values = total.view(f"u{total.itemsize}").astype(self.type.dtype)
        return result


def saturated(value: Values, type: Type) -> Values:
    limits = np.iinfo(type.dtype)
    wide = np.nan_to_num(value.astype(float))
    result: Values = np.clip(wide, float(limits.min), None).astype(type.dtype)
    result[wide >= float(limits.max)] = limits.max
    return result


@dataclass(frozen=True)
class Conditional(Expression):
    condition: Expression
    yes: Expression
    no: Expression

    def __str__(self) -> str:
        text = f"({self.condition} ? {self.yes} : {self.no})"
        is_promoted = self.type.width == 1 and self.type.bits < 32
        return f"(({self.type}){text})" if is_promoted else text

    def evaluate(self, machine: Machine, mask: Mask) -> Values:
        holds = self.condition.evaluate(machine, mask) != 0
        yes = self.yes.evaluate(machine, mask & holds)
        return np.where(holds, yes, self.no.evaluate(machine, mask & ~holds))


@dataclass(frozen=True)
class ShortCircuit(Expression):
    operator: str
    left: Expression
    right: Expression

    def __str__(self) -> str:
        return f"({self.left} {self.operator} {self.right})"

    def evaluate(self, machine: Machine, mask: Mask) -> Values:
        left = self.left.evaluate(machine, mask) != 0
        undecided = left if self.operator == "&&" else ~left
        right = self.right.evaluate(machine, mask & undecided) != 0
        return np.where(undecided, right, left).astype(np.int32)


@dataclass(frozen=True)
class VectorLiteral(Expression):
    parts: tuple[Expression, ...]  # One scalar alone fills every component.

    def __str__(self) -> str:
        return f"(({self.type})({', '.join(map(str, self.parts))}))"

    def evaluate(self, machine: Machine, mask: Mask) -> Values:
        rows = np.vstack([part.evaluate(machine, mask) for part in self.parts])
        return np.broadcast_to(rows, (self.type.width, machine.count))


def convert(type: Type, operand: Expression) -> Expression:
    return operand if operand.type == type else Conversion(type, operand)


def apply(operator: str, first: Expression, *others: Expression | int) -> Expression:
    """The other operands are converted to the type of the first."""
    rest = [
        Constant(first.type, other) if isinstance(other, int) else convert(first.type, other)
        for other in others
    ]
    return Operation(INT if operator in COMPARISONS else first.type, operator, (first, *rest))
