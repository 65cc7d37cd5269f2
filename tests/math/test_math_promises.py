"""What programs expect beyond the limits in ulps, and the functions that have looser limits."""

import numpy as np
import pytest
from math_reference import FUNCTIONS, TYPES, evaluate, ulp_errors
from math_samples import apply, assert_within, call_of

REALS = ["float", "double"]
REDUCED = {
    **{name: FUNCTIONS[name].reference for name in "sin cos tan exp exp2 exp10 powr".split()},
    **{name: FUNCTIONS[name].reference for name in "log log2 log10 sqrt rsqrt".split()},
    "divide": lambda x, y: x / y,
    "recip": lambda x: 1 / x,
}


def everyday_arguments(name):
    count = 2 if name in ("divide", "powr", "pow") else 1
    return list(np.random.default_rng(1).uniform(0.01, 8, (count, 1000)).astype(np.float32))


@pytest.mark.parametrize("type_name", REALS)
def test_sine_and_cosine_peak_at_exactly_one(device, type_name):
    dtype = TYPES[type_name]
    offsets = np.linspace(-8, 8, 1_000_001) * np.sqrt(np.finfo(dtype).eps)
    assert apply(device, "cos(a)", [offsets.astype(dtype)])[0].max() == 1
    assert apply(device, "sin(a)", [(offsets - np.pi / 2).astype(dtype)])[0].min() == -1
    assert apply(device, "cos(a)", [np.zeros(1, dtype)])[0] == 1


@pytest.mark.parametrize("type_name", REALS)
@pytest.mark.parametrize(
    "expression, x, expected",
    [
        ("exp(a)", [0], [1]),
        ("erfc(a)", [0], [1]),
        ("exp2(a)", [-140, -1, 0, 100], [2.0**-140, 0.5, 1, 2.0**100]),
        ("log2(a)", [2.0**-140, 0.5, 1, 2.0**100], [-140, -1, 0, 100]),
        ("log10(a)", 10.0 ** np.arange(11), np.arange(11)),
        ("pow(2, a)", np.arange(-20, 60), 2.0 ** np.arange(-20, 60)),
        ("pow(10, a)", np.arange(9), 10.0 ** np.arange(9)),
        ("cbrt(a)", np.arange(-200, 200) ** 3, np.arange(-200, 200)),
        ("tgamma(a)", [1, 2, 3, 6, 11], [1, 1, 2, 120, 3628800]),
        ("atan2pi(a, -fabs(a))", [np.inf, -np.inf, 1], [0.75, -0.75, 0.75]),
        ("atanpi(a)", [np.inf, -np.inf], [0.5, -0.5]),
    ],
)
def test_round_results_are_exact(device, type_name, expression, x, expected):
    (results,) = apply(device, expression, [np.array(x, TYPES[type_name])])
    np.testing.assert_array_equal(results, expected)


def test_exp_is_within_about_an_ulp_on_the_cpu(cpu):
    arrays = [np.random.default_rng(1).uniform(-80, 80, 20_000).astype(np.float32)]
    (results,) = apply(cpu, "exp(a)", arrays)
    assert_within(ulp_errors(results, evaluate(REDUCED["exp"], *arrays)), 1.25, results, arrays)


@pytest.mark.parametrize("name", REDUCED)
def test_half_prefixed_function_is_within_8192_ulps(device, name):
    arrays = everyday_arguments(name)
    (results,) = apply(device, call_of(f"half_{name}", arrays), arrays)
    assert_within(ulp_errors(results, evaluate(REDUCED[name], *arrays)), 8192, results, arrays)


def assert_five_digits(results, reference, arrays):
    exact = np.array(evaluate(reference, *arrays), np.float64)
    tame = abs(exact) < 10 if reference is REDUCED["tan"] else ...
    np.testing.assert_allclose(results[tame], exact[tame], rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("name", REDUCED)
def test_native_function_gives_five_digits(device, name):
    arrays = everyday_arguments(name)
    (results,) = apply(device, call_of(f"native_{name}", arrays), arrays)
    assert_five_digits(results, REDUCED[name], arrays)


@pytest.mark.parametrize("name", "sin cos tan exp log pow powr tanh erfc".split())
def test_relaxed_function_gives_five_digits(device, name):
    arrays = everyday_arguments(name)
    (results,) = apply(device, call_of(name, arrays), arrays, options="-cl-fast-relaxed-math")
    assert_five_digits(results, FUNCTIONS[name].reference, arrays)


@pytest.mark.parametrize("expression", ["x / sqrt(x + 1)", "sin(x) * cos(x)"])
def test_a_function_rounds_alike_whatever_else_its_kernel_calls(device, expression):
    source = f"""
    float f(float x) {{ return {expression}; }}
    kernel void k(global float* x, global float* y) {{
      size_t i = get_global_id(0);
      x[i] = f(x[i]);
      y[i] = OTHER;
    }}"""
    (x,) = everyday_arguments("sqrt")
    alone, beside = (
        device.call(device.kernel(source, f"-DOTHER={other}"), len(x), None, x, x)[0]
        for other in ("0", "sqrt(y[i])+sin(y[i])+cos(2*y[i])")
    )
    np.testing.assert_array_equal(alone, beside)


def test_a_programs_own_functions_are_not_taken_for_builtins(device):
    source = """
    __attribute__((overloadable)) float sqrt(float x) { return 2 * x; }
    __attribute__((overloadable)) float sin(float x) { return 0; }
    kernel void k(global float* p) {
      float x = p[get_global_id(0)];
      p[get_global_id(0)] = 3 / sqrt(x) + sin(x) * cos(x);
    }"""
    (x,) = everyday_arguments("sqrt")
    (result,) = device.call(device.kernel(source), len(x), None, x)
    np.testing.assert_allclose(result, 1.5 / x, rtol=1e-6)
