"""What each math function should return, by MPFR, and how far from that it may be."""

from collections.abc import Callable
from typing import NamedTuple

import gmpy2 as mp
import numpy as np
from gmpy2 import mpfr

TYPES = {"half": np.float16, "float": np.float32, "double": np.float64}
PRECISION = 128
EXACT = 0  # As a limit: correctly rounded.

mp.get_context().precision = PRECISION
PI, NAN, INF = mp.const_pi(), mp.nan(), mp.inf()


class Function(NamedTuple):
    reference: Callable
    ulps: float
    half_ulps: float
    # A letter for each argument: x for a real number, n for an int.
    arguments: str = "x"


def signed(magnitude, sign):
    return mp.copy_sign(mpfr(magnitude), sign)


def sinpi(x):
    nearest = mp.rint(x)
    if x == nearest:
        return signed(0, x) if mp.is_finite(x) else NAN
    return mp.sin(PI * (x - nearest)) * (-1 if mp.fmod(nearest, 2) else 1)


def cospi(x):
    return sinpi(0.5 - abs(mp.remainder(x, 2))) + 0


def powr(x, y):
    undefined = mp.is_nan(x) or mp.is_nan(y) or x < 0 or (x == 1 and mp.is_infinite(y))
    return NAN if undefined or (y == 0 and x in (0, INF)) else abs(x) ** y


def rootn(x, n):
    if n == 0 or (x < 0 and n % 2 == 0):
        return NAN
    magnitude = abs(x) ** (1 / mpfr(n))
    return signed(magnitude, x) if n % 2 else magnitude


def by_magnitude(choose, tie):
    def pick(x, y):
        return choose(x, y, key=abs) if abs(x) < abs(y) or abs(x) > abs(y) else tie(x, y)

    return pick


def logb(x):
    return mpfr(mp.get_exp(x) - 1) if mp.is_regular(x) else -INF if x == 0 else abs(x)


def fma(a, b, c):
    with mp.local_context(mp.get_context(), precision=4400):
        return mp.fma(a, b, c)


# The limits are those of the OpenCL C specification, "Relative Error as ULPs".
FUNCTIONS = {
    "acos": Function(mp.acos, 4, 2),
    "acosh": Function(mp.acosh, 4, 2),
    "acospi": Function(lambda x: mp.acos(x) / PI, 5, 2),
    "asin": Function(mp.asin, 4, 2),
    "asinh": Function(mp.asinh, 4, 2),
    "asinpi": Function(lambda x: mp.asin(x) / PI, 5, 2),
    "atan": Function(mp.atan, 5, 2),
    "atan2": Function(mp.atan2, 6, 2, "xx"),
    "atan2pi": Function(lambda y, x: mp.atan2(y, x) / PI, 6, 2, "xx"),
    "atanh": Function(mp.atanh, 5, 2),
    "atanpi": Function(lambda x: mp.atan(x) / PI, 5, 2),
    "cbrt": Function(mp.cbrt, 2, 2),
    "ceil": Function(mp.rint_ceil, EXACT, EXACT),
    "copysign": Function(mp.copy_sign, EXACT, EXACT, "xx"),
    "cos": Function(mp.cos, 4, 2),
    "cosh": Function(mp.cosh, 4, 2),
    "cospi": Function(cospi, 4, 2),
    "erf": Function(mp.erf, 16, 4),
    "erfc": Function(mp.erfc, 16, 4),
    "exp": Function(mp.exp, 3, 2),
    "exp10": Function(mp.exp10, 3, 2),
    "exp2": Function(mp.exp2, 3, 2),
    "expm1": Function(mp.expm1, 3, 2),
    "fabs": Function(abs, EXACT, EXACT),
    "fdim": Function(lambda x, y: mpfr(0) if x <= y else x - y, EXACT, EXACT, "xx"),
    "floor": Function(mp.rint_floor, EXACT, EXACT),
    "fma": Function(fma, EXACT, EXACT, "xxx"),
    "fmax": Function(mp.maxnum, EXACT, EXACT, "xx"),
    "fmin": Function(mp.minnum, EXACT, EXACT, "xx"),
    "fmod": Function(mp.fmod, EXACT, EXACT, "xx"),
    "hypot": Function(mp.hypot, 4, 2, "xx"),
    "ldexp": Function(lambda x, n: x * mp.exp2(max(-5000, min(n, 5000))), EXACT, EXACT, "xn"),
    "log": Function(mp.log, 3, 2),
    "log10": Function(mp.log10, 3, 2),
    "log1p": Function(mp.log1p, 2, 2),
    "log2": Function(mp.log2, 3, 2),
    "logb": Function(logb, EXACT, EXACT),
    "maxmag": Function(by_magnitude(max, mp.maxnum), EXACT, EXACT, "xx"),
    "minmag": Function(by_magnitude(min, mp.minnum), EXACT, EXACT, "xx"),
    "pow": Function(pow, 16, 4, "xx"),
    "pown": Function(lambda x, n: x ** mpfr(n), 16, 4, "xn"),
    "powr": Function(powr, 16, 4, "xx"),
    "remainder": Function(mp.remainder, EXACT, EXACT, "xx"),
    "rint": Function(mp.rint, EXACT, EXACT),
    "rootn": Function(rootn, 16, 4, "xn"),
    "round": Function(mp.rint_round, EXACT, EXACT),
    "rsqrt": Function(lambda x: 1 / mp.sqrt(x), 2, 1),
    "sin": Function(mp.sin, 4, 2),
    "sinh": Function(mp.sinh, 4, 2),
    "sinpi": Function(sinpi, 4, 2),
    "sqrt": Function(mp.sqrt, 3, 1.5),
    "tan": Function(mp.tan, 5, 2),
    "tanh": Function(mp.tanh, 5, 2),
    "tanpi": Function(lambda x: sinpi(x) / cospi(x), 6, 2),
    "tgamma": Function(mp.gamma, 16, 4),
    "trunc": Function(mp.rint_trunc, EXACT, EXACT),
}

# Given two zeros, these may return either.
ANY_ZERO = {"fmax", "fmin", "maxmag", "minmag"}


def evaluate(reference, *arrays):
    """The reference's result for each row of arguments."""
    columns = [a.tolist() if a.dtype.kind == "i" else map(mpfr, a.tolist()) for a in arrays]
    return [reference(*row) for row in zip(*columns)]


def rounded(values, dtype):
    """The nearest numbers of a NumPy type."""
    with mp.local_context(mp.ieee(8 * np.dtype(dtype).itemsize)):
        return np.array([float(+value) for value in values], dtype)


def ulp_errors(results, exact, signed_zeros=True):
    """How far each result is from its exact value: 0 if it is the nearest, else in ulps."""
    info = np.finfo(results.dtype)
    nearest = rounded(exact, results.dtype)
    errors = np.zeros(len(results))
    for i in np.flatnonzero((results != nearest) & ~(np.isnan(results) & np.isnan(nearest))):
        result = mpfr(float(results[i]))
        if mp.is_nan(result) or not mp.is_regular(exact[i]):
            errors[i] = np.inf
            continue
        # Infinity counts as the number after the largest.
        result = signed(mp.exp2(info.maxexp), result) if mp.is_infinite(result) else result
        exponent = max(mp.get_exp(exact[i]) - 1, info.minexp)
        errors[i] = abs(result - exact[i]) / mp.exp2(exponent - info.nmant)
    if signed_zeros:
        errors[(results == 0) & (nearest == 0) & (np.signbit(results) != np.signbit(nearest))] = 1e9
    return errors
