"""Every math function of every type is as close to MPFR's result as the specification asks."""

import platform

import gmpy2 as mp
import numpy as np
import pytest
from math_reference import ANY_ZERO, FUNCTIONS, TYPES, evaluate, ulp_errors
from math_samples import COUNT, apply, arguments, assert_within, call_of

import harness

REALS = ["float", "double"]
# Between them, these use every polynomial and every helper that depends on the instruction set.
REPRESENTATIVES = "exp exp10 log log1p pow sin cos tan asin atan erfc tanh cbrt rsqrt fmod".split()


def check(device, name, arrays, expression=None):
    function = FUNCTIONS[name]
    (results,) = apply(device, expression or call_of(name, arrays), arrays)
    errors = ulp_errors(results, evaluate(function.reference, *arrays), name not in ANY_ZERO)
    limit = function.half_ulps if results.dtype == np.float16 else function.ulps
    assert_within(errors, limit, results, arrays)
    return results


@pytest.mark.parametrize("type_name", TYPES)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_function_is_within_its_limit(device, name, type_name):
    arrays = arguments(FUNCTIONS[name].arguments, type_name)
    if name == "copysign":  # MPFR does not keep the sign of a NaN.
        arrays = [array[~np.isnan(arrays[1])] for array in arrays]
    check(device, name, arrays)


@pytest.mark.parametrize("type_name", REALS)
def test_pow_stays_accurate_up_to_overflow_and_underflow(device, type_name):
    dtype, random = TYPES[type_name], np.random.default_rng(2)
    x = random.uniform(0.5, 2, COUNT).astype(dtype)
    y = random.uniform(-1.2, 1.01, COUNT) * np.finfo(dtype).maxexp / np.log2(x)
    check(device, "pow", [x, y.astype(dtype)])


@pytest.mark.parametrize("exponent", [0, 1, 2, 3, 8, 9, -1, 0.5])
def test_pow_with_a_constant_exponent(device, exponent):
    (x,) = arguments("x", "float")
    check(device, "pow", [x, np.full_like(x, exponent)], f"pow(a, (float){exponent})")


@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
def test_hardest_arguments_are_reduced(device, name):
    """These are the float and the double nearest to a multiple of pi/2."""
    check(device, name, [np.float32([16367173 * 2.0**72, -16367173 * 2.0**72])])
    check(device, name, [np.float64([6381956970095103 * 2.0**797, -6381956970095103 * 2.0**797])])


@pytest.mark.parametrize("type_name", TYPES)
@pytest.mark.parametrize("expression", ["sincos(a, &second)", "sin(a); second = cos(a)"])
def test_sine_and_cosine_together(device, expression, type_name):
    (x,) = arguments("x", type_name)
    for results, reference in zip(apply(device, expression, [x], [x.dtype] * 2), [mp.sin, mp.cos]):
        errors = ulp_errors(results, evaluate(reference, x))
        assert_within(errors, 2 if type_name == "half" else 4, results, [x])


def test_division_by_a_root_is_as_accurate_as_its_parts(device):
    arrays = arguments("xx", "float")
    (results,) = apply(device, "a / sqrt(b)", arrays)
    errors = ulp_errors(results, evaluate(lambda a, b: a / mp.sqrt(b), *arrays))
    assert_within(errors, 3 + 2.5, results, arrays)


def test_division_by_a_root_is_rounded_twice_on_request(device):
    a, b = arguments("xx", "float")
    option = "-cl-fp32-correctly-rounded-divide-sqrt"
    (results,) = apply(device, "a / sqrt(b)", [a, b], options=option)
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(results, a / np.sqrt(b))


def test_half_fma_rounds_only_once(device):
    """Each product lies on a tie, which an addend too small for a float must break."""
    a = np.arange(1025, 1365, 2).astype(np.float16)
    tiny = np.resize(np.float16([2**-24, 2**-24, -(2**-24)]), len(a))
    check(device, "fma", [a, np.full_like(a, 1.5), tiny])


@pytest.mark.parametrize("type_name", TYPES)
def test_lgamma_is_close_and_gives_the_sign(device, type_name):
    """The specification sets no limit. Only near its negative zeros does lgamma lose digits."""
    (x,) = arguments("x", type_name)
    results, signs = apply(device, "lgamma_r(a, &second)", [x], [x.dtype, np.int32])
    exact, exact_signs = zip(*evaluate(mp.lgamma, x))
    errors = ulp_errors(results, exact)
    errors[(x < 0) & (abs(results) < 2)] *= abs(results[(x < 0) & (abs(results) < 2)]) / 2
    assert_within(errors, 16, results, [x])
    poles, finite = (x <= 0) & (x == np.floor(x)), np.isfinite(x)
    assert np.array_equal(signs[finite], np.where(poles, 0, exact_signs)[finite])
    np.testing.assert_array_equal(apply(device, "lgamma(a)", [x])[0], results)


def check_representatives():
    cpu = harness.Device()
    return [
        check(cpu, name, arguments(FUNCTIONS[name].arguments, type_name))
        for name in REPRESENTATIVES
        for type_name in REALS
    ]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86 processor")
@pytest.mark.parametrize("instruction_set", ["sse4", "avx2"])
def test_older_instruction_sets_are_as_accurate(instruction_set):
    assert harness.in_new_process(check_representatives, settings={"WEFT_ISA": instruction_set})


def test_every_tier_gives_the_same_values():
    scalar, tuned = (
        harness.in_new_process(check_representatives, settings={"WEFT_TIER": tier})
        for tier in ["scalar", "tuned"]
    )
    for narrow, wide in zip(scalar, tuned):
        np.testing.assert_array_equal(narrow, wide)
