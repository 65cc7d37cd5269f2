"""Operators and builtins with one exact result: how each is written, and what it computes."""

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


def safe_divisor(a: Values, b: Values) -> Values:
    """Weft divides by 1 where a processor would trap."""
    traps = (b == 0) | ((a == np.iinfo(a.dtype).min) & (b == -1))
    return np.where(traps, b.dtype.type(1), b)


def remainder(a: Values, b: Values) -> Any:
    return np.fmod(a, safe_divisor(a, b))


def divide(a: Values, b: Values) -> Any:
    return a / b if a.dtype.kind == "f" else (a - remainder(a, b)) // safe_divisor(a, b)


def least(a: Values, b: Values) -> Any:
    """Of two zeros, the negative one is less."""
    return np.where(a == b, np.where(np.signbit(a), a, b), np.fmin(a, b))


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
    "+": Operator("({} + {})", np.add),
    "-": Operator("({} - {})", np.subtract),
    "*": Operator("({} * {})", np.multiply),
    "/": Operator("({} / {})", divide),
    "%": Operator("({} % {})", remainder),
    "negate": Operator("(- {})", np.negative),
    "abs": Operator("abs({})", np.abs),
    "~": Operator("(~{})", np.invert),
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
    "fmin": Operator("fmin({}, {})", least),
    "fmax": Operator("fmax({}, {})", lambda a, b: -least(-a, -b)),
    "fabs": Operator("fabs({})", np.abs),
    "copysign": Operator("copysign({}, {})", np.copysign),
    "sqrt": Operator("sqrt({})", np.sqrt),
    "floor": Operator("floor({})", np.floor),
    "rint": Operator("rint({})", np.rint),
    "fma": Operator("fma({}, {}, {})", fused_multiply_add),
}

COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
