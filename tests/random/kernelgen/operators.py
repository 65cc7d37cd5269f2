"""Operators and builtins whose result is exact: how each is written, and what it computes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelgen.types import Mask, Values


@dataclass(frozen=True)
class Operator:
    pattern: str
    compute: Callable[..., Any]
    is_defined: Callable[..., Mask] | None = None


def bits(x: Values) -> int:
    return int(x.dtype.itemsize * 8)


def unsigned(x: Values) -> Values:
    return x.astype(f"u{x.dtype.itemsize}")


def shift_count(x: Values) -> Any:
    return x & x.dtype.type(bits(x) - 1)


def does_not_overflow(compute: Callable[..., Any]) -> Callable[..., Mask]:
    def is_defined(a: Values, b: Values) -> Any:
        if a.dtype.kind != "i":
            return np.True_
        return np.abs(compute(a.astype(float), b.astype(float))) < 2.0 ** (bits(a) - 1)

    return is_defined


def can_divide(a: Values, b: Values) -> Any:
    if a.dtype.kind == "f":
        return b != 0
    return (b != 0) & ((a != np.iinfo(a.dtype).min) | (b != -1))


def divide(a: Values, b: Values) -> Any:
    return a / b if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


def rotate(a: Values, b: Values) -> Any:
    a, b = unsigned(a), unsigned(b)
    return (a << shift_count(b)) | (a >> shift_count(-b))


def count_ones(a: Values) -> Any:
    data = np.ascontiguousarray(a).view(np.uint8).reshape(*a.shape, -1)
    return np.unpackbits(data, axis=-1).sum(axis=-1)


def count_leading_zeros(a: Values) -> Any:
    smeared = unsigned(a)
    for distance in (1, 2, 4, 8, 16, 32)[: bits(a).bit_length() - 1]:
        smeared = smeared | smeared >> smeared.dtype.type(distance)
    return bits(a) - count_ones(smeared)


def exactly(compute: Callable[..., Any], saturate: bool = False) -> Callable[..., Any]:
    """Computes with Python's unbounded integers."""

    def exact(a: Values, b: Values) -> Any:
        result = compute(a.astype(object), b.astype(object), bits(a))
        limits = np.iinfo(a.dtype)
        return np.clip(result, limits.min, limits.max) if saturate else result

    return exact


def fused_multiply_add(a: Values, b: Values, c: Values) -> Any:
    """For floats. The sum is rounded to odd as a double, so that rounding it again is harmless."""
    product, addend = a.astype(float) * b.astype(float), c.astype(float)
    total = product + addend
    from_addend = total - product
    error = (product - (total - from_addend)) + (addend - from_addend)
    moves = np.isfinite(total) & (error != 0) & (total.view(np.int64) % 2 == 0)
    return np.where(moves, np.nextafter(total, np.copysign(np.inf, error)), total)


OPERATORS = {
    "+": Operator("({} + {})", np.add, does_not_overflow(np.add)),
    "-": Operator("({} - {})", np.subtract, does_not_overflow(np.subtract)),
    "*": Operator("({} * {})", np.multiply, does_not_overflow(np.multiply)),
    "/": Operator("({} / {})", divide, can_divide),
    "%": Operator("({} % {})", np.fmod, can_divide),
    "&": Operator("({} & {})", np.bitwise_and),
    "|": Operator("({} | {})", np.bitwise_or),
    "^": Operator("({} ^ {})", np.bitwise_xor),
    "<<": Operator("({} << {})", lambda a, b: a << shift_count(b)),
    ">>": Operator("({} >> {})", lambda a, b: a >> shift_count(b)),
    "<": Operator("({} < {})", np.less),
    "<=": Operator("({} <= {})", np.less_equal),
    ">": Operator("({} > {})", np.greater),
    ">=": Operator("({} >= {})", np.greater_equal),
    "==": Operator("({} == {})", np.equal),
    "!=": Operator("({} != {})", np.not_equal),
    "choose": Operator("({} < {} ? {} : {})", lambda a, b, c, d: np.where(a < b, c, d)),
    "min": Operator("min({}, {})", np.minimum),
    "max": Operator("max({}, {})", np.maximum),
    "clamp": Operator("clamp({}, {}, {})", np.clip, lambda _, low, high: low <= high),
    "rotate": Operator("rotate({}, {})", rotate),
    "popcount": Operator("popcount({})", count_ones),
    "clz": Operator("clz({})", count_leading_zeros),
    "add_sat": Operator("add_sat({}, {})", exactly(lambda a, b, _: a + b, saturate=True)),
    "sub_sat": Operator("sub_sat({}, {})", exactly(lambda a, b, _: a - b, saturate=True)),
    "hadd": Operator("hadd({}, {})", exactly(lambda a, b, _: (a + b) >> 1)),
    "rhadd": Operator("rhadd({}, {})", lambda a, b: (a | b) - ((a ^ b) >> 1)),
    "abs_diff": Operator("abs_diff({}, {})", lambda a, b: np.maximum(a, b) - np.minimum(a, b)),
    "mul_hi": Operator("mul_hi({}, {})", exactly(lambda a, b, width: (a * b) >> width)),
    "bitselect": Operator("bitselect({}, {}, {})", lambda a, b, c: (a & ~c) | (b & c)),
    "fmin": Operator("fmin({}, {})", np.fmin),
    "fmax": Operator("fmax({}, {})", np.fmax),
    "fabs": Operator("fabs({})", np.abs),
    "floor": Operator("floor({})", np.floor),
    "rint": Operator("rint({})", np.rint),
    "fma": Operator("fma({}, {}, {})", fused_multiply_add),
}

COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
