#!/usr/bin/python3
"""Fits the math library's polynomials, splits its constants, and writes coefficients.h.

Run it after changing a table below, then run tests/math.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill
from typing import Any

import gmpy2
from gmpy2 import mpfr, sqrt

gmpy2.get_context().precision = 400
Real = Any
Points = list[tuple[Real, Real, Real]]
PI = gmpy2.const_pi()
LN2 = gmpy2.const_log2()
LN10 = gmpy2.log(10)
GRID_POINTS = 600


@dataclass(frozen=True)
class Fit:
    """The polynomial P that minimises |P(x) - target(x)| * weight(x) between `low` and `high`."""

    name: str
    identity: str
    terms: int
    low: Real
    high: Real
    target: Callable[[Real], Real]
    weight: Callable[[Real], Real]


def odd(name: str, function: Callable[[Real], Real], terms: int, limit: Real) -> Fit:
    """Fits a function that starts like x and has only odd powers."""

    def ratio(square: Real) -> Real:
        return function(sqrt(square)) / sqrt(square)

    identity = f"{function.__name__}(x) = x + x^3 P(x^2)"
    return Fit(name, identity, terms, 0, limit**2, lambda z: (ratio(z) - 1) / z,
               lambda z: z / ratio(z))


def power(name: str, base: str, log_base: Real, terms: int) -> Fit:
    limit = 0.501 * LN2 / log_base
    return Fit(name, f"{base}^x = 1 + x P(x)", terms, -limit, limit,
               lambda x: gmpy2.expm1(x * log_base) / x, lambda x: abs(x) / gmpy2.exp(x * log_base))


def exponential_fits(single: bool) -> Iterator[Fit]:
    yield power("EXP", "e", 1, 5 if single else 11)
    yield power("EXP2", "2", LN2, 5 if single else 11)
    yield power("EXP10", "10", LN10, 6 if single else 11)
    yield Fit("EXPM1", "expm1(x) = x + x^2 P(x)", 5 if single else 11, -0.501 * LN2, 0.501 * LN2,
              lambda x: (gmpy2.expm1(x) - x) / x**2, lambda x: abs(x**2 / gmpy2.expm1(x)))
    yield odd("SINH", gmpy2.sinh, 3 if single else 7, 1)


def logarithm_fits(single: bool) -> Iterator[Fit]:
    def atanh_tail(square: Real) -> Real:
        return 2 * (gmpy2.atanh(sqrt(square)) / sqrt(square) - 1) / square

    limit = (3 - 2 * sqrt(2)) ** 2
    if single:
        yield Fit("LOG1P", "log1p(x) = x + x^2 P(x)", 8, sqrt(0.5) - 1, sqrt(2) - 1,
                  lambda x: (gmpy2.log1p(x) - x) / x**2, lambda x: abs(x**2 / gmpy2.log1p(x)))
        yield Fit("PRECISE_LOG2", "2 atanh(x) / ln 2 = 2 x / ln 2 + x^3 P(x^2)", 3, 0, limit,
                  lambda z: atanh_tail(z) / LN2, lambda z: z * LN2 / 2)
    else:
        yield Fit("ATANH", "2 atanh(x) = 2 x + x^3 P(x^2)", 7, 0, limit, atanh_tail,
                  lambda z: z / 2)
        yield Fit("PRECISE_LOG2", "2 atanh(x) / ln 2 = (2 x + 2 x^3 / 3) / ln 2 + x^5 P(x^2)", 7,
                  0, limit, lambda z: (atanh_tail(z) - mpfr(2) / 3) / z / LN2,
                  lambda z: z**2 * LN2 / 2)


def trigonometric_fits(single: bool) -> Iterator[Fit]:
    # A rounded quotient lets a reduced argument stray a little past its interval. The sine's
    # intervals are also among those that make it round to exactly 1 at pi/2.
    yield odd("SIN", gmpy2.sin, 4 if single else 8, 1.71 if single else 1.58)
    eighth = 0.83 if single else 0.786
    yield odd("SHORT_SIN", gmpy2.sin, 3 if single else 6, eighth)
    yield Fit("SHORT_COS", "cos(x) = 1 + x^2 P(x^2)", 3 if single else 6, 0, eighth**2,
              lambda z: (gmpy2.cos(sqrt(z)) - 1) / z, lambda z: z / gmpy2.cos(sqrt(z)))
    yield odd("TAN", gmpy2.tan, 6 if single else 14, eighth)
    yield odd("ASIN", gmpy2.asin, 5 if single else 12, 0.5)
    yield odd("ATAN", gmpy2.atan, 8 if single else 20, 1)


def error_function_fits(single: bool) -> Iterator[Fit]:
    def scaled_erfc(u: Real) -> Real:
        x = u / (1 - u / pole)
        return gmpy2.erfc(x) * gmpy2.exp(x**2) * (1 + x / pole)

    # The long polynomial cancels badly unless it is centred.
    pole, limit, centre = (2, 10.1, 0) if single else (4, 27.3, 2)
    identity = f"erfc(x) = e^(-x^2) t (1 + u P(u - {centre})); t = 1 / (1 + x / {pole}), u = x t"
    yield Fit("ERFC", identity, 8 if single else 22, -centre, limit / (1 + limit / pole) - centre,
              lambda v: (scaled_erfc(v + centre) - 1) / (v + centre),
              lambda v: (v + centre) / scaled_erfc(v + centre))
    if single:
        yield Fit("ERF", "erf(x) = 1 - e^(-x P(x))", 8, 0, 4,
                  lambda x: -gmpy2.log(gmpy2.erfc(x)) / x,
                  lambda x: x * gmpy2.erfc(x) / gmpy2.erf(x))
    else:
        yield Fit("ERF", "erf(x) = x P(x^2)", 12, 0, 1, lambda z: gmpy2.erf(sqrt(z)) / sqrt(z),
                  lambda z: sqrt(z) / gmpy2.erf(sqrt(z)))


def gamma_fits(single: bool) -> Iterator[Fit]:
    def stirling(inverse_square: Real) -> Real:
        x = 1 / sqrt(inverse_square)
        return x * (gmpy2.lngamma(x) - (x - 0.5) * gmpy2.log(x) + x - gmpy2.log(2 * PI) / 2)

    if not single:
        yield Fit("INVERSE_GAMMA", "1 / gamma(1 + x) = 1 + x P(x)", 16, -0.5, 0.5,
                  lambda x: (1 / gmpy2.gamma(1 + x) - 1) / x, lambda x: 1)
        yield Fit("STIRLING", "lgamma(x) = (x - 1/2) ln x - x + ln(2 pi) / 2 + P(1 / x^2) / x", 5,
                  0, mpfr(1) / 144, stirling, sqrt)


FAMILIES = (exponential_fits, logarithm_fits, trigonometric_fits, error_function_fits, gamma_fits)

CONSTANTS = {
    "LN2": LN2, "LOG2_E": 1 / LN2, "LOG2_10": LN10 / LN2, "LOG10_2": LN2 / LN10,
    "LOG10_E": 1 / LN10, "PI": PI, "INVERSE_PI": 1 / PI, "SQRT_HALF": sqrt(0.5),
    "SQRT_2PI": sqrt(2 * PI), "LOG_SQRT_2PI": gmpy2.log(2 * PI) / 2,
    "TWO_THIRDS_LOG2_E": 2 / (3 * LN2),
}
CONSTANTS_WITH_TAILS = ("LOG2_E", "PI", "TWO_THIRDS_LOG2_E")


def solve(rows: list[list[Real]]) -> list[Real]:
    """Solves a linear system, given as an augmented matrix, by Gauss-Jordan elimination."""
    for column in range(len(rows)):
        _, best = max((abs(rows[i][column]), i) for i in range(column, len(rows)))
        rows[column], rows[best] = rows[best], rows[column]
        pivot = [value / rows[column][column] for value in rows[column]]
        rows = [[a - row[column] * b for a, b in zip(row, pivot)] for row in rows]
        rows[column] = pivot
    return [row[-1] for row in rows]


def horner(coefficients: list[Real], x: Real) -> Real:
    total = 0
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def alternating_peaks(errors: list[Real], count: int) -> list[int]:
    """The places of `count` large errors of alternating sign."""
    peaks = [0]
    for i, error in enumerate(errors):
        if (error > 0) != (errors[peaks[-1]] > 0):
            peaks.append(i)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = i
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def errors_of(coefficients: list[Real], points: Points) -> list[Real]:
    return [(horner(coefficients, x) - target) * weight for x, target, weight in points]


def largest_error(coefficients: list[Real], points: Points) -> Real:
    return max(map(abs, errors_of(coefficients, points)))


def remez(points: Points, terms: int) -> list[Real]:
    """The best polynomial through points of (x, target, weight), by Remez's exchange."""
    peaks = [int((i + 0.6) * len(points) / (terms + 1)) for i in range(terms + 1)]
    for _ in range(10):
        rows = [[x**k for k in range(terms)] + [(-1) ** i / weight, target]
                for i, (x, target, weight) in enumerate(points[peak] for peak in peaks)]
        coefficients = solve(rows)[:-1]
        previous, peaks = peaks, alternating_peaks(errors_of(coefficients, points), terms + 1)
        if peaks == previous or len(peaks) <= terms:
            break
    return coefficients


def fit_rounded(fit: Fit, precision: int) -> tuple[list[Real], Real]:
    """Rounds one coefficient at a time, and refits the later ones where that makes up for it."""
    angles = (PI * (i + 0.5) / GRID_POINTS for i in range(GRID_POINTS))
    grid = [fit.low + (fit.high - fit.low) * (1 - gmpy2.cos(angle)) / 2 for angle in angles]
    points = [(x, fit.target(x), fit.weight(x)) for x in grid]
    rounded: list[Real] = []
    remaining = remez(points, fit.terms)
    while remaining:
        rounded.append(mpfr(remaining.pop(0), precision))
        points = [(x, (target - rounded[-1]) / x, weight * abs(x)) for x, target, weight in points]
        refitted = remez(points, len(remaining))
        if largest_error(refitted, points) < largest_error(remaining, points):
            remaining = refitted
    return rounded, largest_error([], points)


def truncate(value: Real, bits: int) -> Real:
    scale = mpfr(2) ** (bits - gmpy2.get_exp(value))
    return gmpy2.floor(value * scale) / scale


def section(single: bool) -> Iterator[str]:
    precision = 24 if single else 53

    def literal(value: Real) -> str:
        digits, exponent = float(mpfr(value, precision)).hex().split("p")
        return f"{digits.rstrip('0')}p{exponent}{'f' if single else ''}"

    for name, value in CONSTANTS.items():
        yield f"#define {name} {literal(value)}"
        if name in CONSTANTS_WITH_TAILS:
            yield f"#define {name}_TAIL ({literal(value - mpfr(value, precision))})"

    yield "\n// The first part is short enough that its product with any exponent is exact."
    for name in ("LN2", "LOG10_2"):
        short = truncate(CONSTANTS[name], 15 if single else 41)
        yield f"#define {name}_PART_1 {literal(short)}"
        yield f"#define {name}_PART_2 {literal(CONSTANTS[name] - short)}"

    yield "\n// All parts are positive, so that subtracting none of each keeps the sign of zero."
    rest = PI
    for part in (1, 2, 3):
        yield f"#define PI_PART_{part} {literal(truncate(rest, precision) if part < 3 else rest)}"
        rest -= truncate(rest, precision)

    for fit in (fit for family in FAMILIES for fit in family(single)):
        coefficients, error = fit_rounded(fit, precision)
        yield f"\n// {fit.identity}; error 2^{float(gmpy2.log2(error)):.1f}"
        yield f"static constant T {fit.name}_TERMS[] = {{"
        yield fill(", ".join(map(literal, coefficients)) + "};", 100, initial_indent="    ",
                   subsequent_indent="    ", break_on_hyphens=False)


def inverse_turn_bits() -> str:
    with gmpy2.local_context(gmpy2.get_context(), precision=1400):
        bits = int(mpfr(2) ** (64 * 19) / (2 * gmpy2.const_pi()))
    words = [f"0x{bits >> 64 * i & (2**64 - 1):016x}" for i in reversed(range(20))]
    return fill(", ".join(words) + "};", 100, initial_indent="    ", subsequent_indent="    ")


def main() -> None:
    lines = [
        "// Constants and polynomials, lowest power first. Written by fit.py: do not edit.",
        "#pragma once\n\n// clang-format off\n#if BITS == 32\n", *section(single=True),
        "\n#else\n", *section(single=False), "\n#endif\n",
        "// 1 / (2 pi) in fixed point, with the binary point after the first word.",
        "static constant ulong INVERSE_TURN_BITS[] = {", inverse_turn_bits(), "// clang-format on",
    ]
    Path(__file__).with_name("coefficients.h").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
