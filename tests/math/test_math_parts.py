"""The math functions that take a number apart, return two results, or work on its bits."""

import gmpy2 as mp
import numpy as np
import pytest
from math_reference import TYPES
from math_samples import apply, arguments

pytestmark = [
    pytest.mark.parametrize("type_name", TYPES),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]


def assert_same(results, expected):
    """Equal, with NaNs alike and zeros told apart."""
    np.testing.assert_array_equal(results, expected)
    assert np.array_equal(np.signbit(results[results == 0]), np.signbit(expected[results == 0]))


def test_modf_splits_off_the_whole_part(device, type_name):
    (x,) = arguments("x", type_name)
    for results, expected in zip(apply(device, "modf(a, &second)", [x], [x.dtype] * 2), np.modf(x)):
        assert_same(results, expected)


def test_fract_stays_below_one(device, type_name):
    (x,) = arguments("x", type_name)
    fraction, whole = apply(device, "fract(a, &second)", [x], [x.dtype] * 2)
    expected = np.minimum(x - np.floor(x), x.dtype.type(1 - np.finfo(x.dtype).epsneg))
    assert_same(fraction, np.where(np.isinf(x) | (x == 0), np.copysign(0, x), expected))
    assert_same(whole, np.floor(x))


def test_frexp_normalises_subnormals(device, type_name):
    (x,) = arguments("x", type_name)
    mantissa, exponent = apply(device, "frexp(a, &second)", [x], [x.dtype, np.int32])
    assert_same(mantissa, np.frexp(x)[0])
    assert_same(exponent, np.where(np.isfinite(x), np.frexp(x)[1], 0))


def test_ilogb_gives_the_exponent_or_a_marker(device, type_name):
    (x,) = arguments("x", type_name)
    expression = "ilogb(a); second = a == 0 ? FP_ILOGB0 : isnan(a) ? FP_ILOGBNAN : INT_MAX"
    exponent, marker = apply(device, expression, [x], [np.int32] * 2)
    assert_same(exponent, np.where(np.isfinite(x) & (x != 0), np.frexp(x)[1] - 1, marker))


def test_remquo_keeps_seven_bits_of_the_quotient(device, type_name):
    x, y = arguments("xx", type_name)
    rest, quotient = apply(device, "remquo(a, b, &second)", [x, y], [x.dtype, np.int32])
    assert_same(rest, apply(device, "remainder(a, b)", [x, y])[0])
    for i in np.flatnonzero(np.isfinite(x) & np.isfinite(y) & (y != 0)):
        exact = int(round(mp.mpq(float(x[i])) / mp.mpq(float(y[i]))))
        given = int(quotient[i])
        assert (given - exact) % 128 == 0 and given * exact >= 0, (x[i], y[i])


def test_nextafter_steps_to_the_neighbour(device, type_name):
    x, y = arguments("xx", type_name)
    (results,) = apply(device, "nextafter(a, b)", [x, y])
    assert_same(results, np.where(x == y, y, np.nextafter(x, y)))


def test_nan_is_nan_whatever_the_code(device, type_name):
    (x,) = arguments("x", type_name)
    code = {"half": "ushort", "float": "uint", "double": "ulong"}[type_name]
    assert np.isnan(apply(device, f"nan(as_{code}(a))", [x])[0]).all()


def test_mad_multiplies_and_adds(device, type_name):
    a, b, c = np.random.default_rng(1).integers(-30, 30, (3, 500)).astype(TYPES[type_name])
    np.testing.assert_array_equal(apply(device, "mad(a, b, c)", [a, b, c])[0], a * b + c)
