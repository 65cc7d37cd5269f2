"""The relational functions, whose scalar and vector forms differ, and shuffles of components."""

import numpy as np
import pytest

from expressions import FLOATS, TYPES, awkward, check, evaluate, signed_of, unsigned_of


@pytest.mark.parametrize("width", [1, 4])
@pytest.mark.parametrize("name", FLOATS)
def test_true_is_one_for_a_scalar_and_all_ones_in_a_vector(device, name, width):
    x, y = awkward(name, 0), awkward(name, 1)
    truths = {
        "isequal(x, y)": x == y,
        "isnotequal(x, y)": x != y,
        "isgreater(x, y)": x > y,
        "isgreaterequal(x, y)": x >= y,
        "isless(x, y)": x < y,
        "islessequal(x, y)": x <= y,
        "islessgreater(x, y)": (x < y) | (x > y),
        "isordered(x, y)": ~(np.isnan(x) | np.isnan(y)),
        "isunordered(x, y)": np.isnan(x) | np.isnan(y),
        "isfinite(x)": np.isfinite(x),
        "isinf(x)": np.isinf(x),
        "isnan(x)": np.isnan(x),
        "isnormal(x)": np.isfinite(x) & (abs(x) >= np.finfo(x.dtype).tiny),
        "signbit(x)": np.signbit(x),
    }
    true = np.array([1], np.int32) if width == 1 else np.array([-1], TYPES[signed_of(name)])
    check(device, {text: truth * true for text, truth in truths.items()}, width, x=x, y=y)


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("name", ["char", "half", "uint", "double"])
def test_select_tests_a_whole_scalar_but_the_top_bit_of_a_component(device, name, width):
    a, b, signed = awkward(name, 0), awkward(name, 1), awkward(signed_of(name), 2)
    chosen = np.where(signed != 0 if width == 1 else signed < 0, b, a)
    expected = {"select(a, b, c)": chosen, "select(a, b, u)": chosen}
    check(device, expected, width, a=a, b=b, c=signed, u=signed.view(TYPES[unsigned_of(name)]))


def test_bitselect_mixes_the_bits_of_floats(device):
    a, b, c = (awkward("uint", seed) for seed in range(3))
    text = "as_uint2(bitselect(as_float2(a), as_float2(b), as_float2(c)))"
    check(device, {text: a & ~c | b & c}, 2, a=a, b=b, c=c)


@pytest.mark.parametrize(("name", "width"), [("int", 1), ("char", 3), ("long", 4)])
def test_any_and_all_look_at_top_bits(device, name, width):
    x = awkward(name, 0)
    got = evaluate(device, {"any(x)": ("int", 1), "all(x)": ("int", 1)}, width, x=x)
    np.testing.assert_array_equal(got["any(x)"], (x < 0).reshape(-1, width).any(axis=1))
    np.testing.assert_array_equal(got["all(x)"], (x < 0).reshape(-1, width).all(axis=1))


@pytest.mark.parametrize(("name", "width"), [("uchar", 16), ("float", 4), ("long", 2)])
def test_shuffles_ignore_the_high_bits_of_the_mask(device, name, width):
    x, y, mask = awkward(name, 0), awkward(name, 1), awkward(unsigned_of(name), 2)
    both = np.hstack([x.reshape(-1, width), y.reshape(-1, width)])

    def pick(choices):
        return np.take_along_axis(both, (mask % choices).astype(int).reshape(-1, width), 1).ravel()

    expected = {"shuffle(x, mask)": pick(width), "shuffle2(x, y, mask)": pick(2 * width)}
    check(device, expected, width, x=x, y=y, mask=mask)
