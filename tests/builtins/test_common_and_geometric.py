"""The common and geometric functions, against long double."""

import numpy as np
import pytest

from expressions import COUNT, FLOATS, awkward, check, evaluate, ulps


def uniform(name, seed, low=-4, high=4):
    return np.random.default_rng(seed).uniform(low, high, COUNT).astype(FLOATS[name])


def exact(array, width=1):
    return array.astype(np.longdouble).reshape(-1, width).squeeze(axis=1 if width == 1 else ())


@pytest.mark.parametrize("name", FLOATS)
def test_sign_step_and_clamp_follow_the_rules_for_zero_and_nan(device, name):
    x, y = awkward(name, 0), awkward(name, 1)
    one = x.dtype.type(1)
    expected = {
        "sign(x)": np.where(x == 0, x, np.nan_to_num(np.sign(x))),
        "step(y, x)": (~(x < y)).astype(x.dtype),
        f"clamp(x, ({name})-1, ({name})1)": np.fmin(np.fmax(x, -one), one),
        f"clamp(({name}4)(1), ({name}4)(NAN), ({name}4)(2))": np.ones_like(x),
    }
    check(device, expected, 4, x=x, y=y)


@pytest.mark.parametrize("name", FLOATS)
def test_common_functions_are_accurate(device, name):
    x, y, share = uniform(name, 0), uniform(name, 1), uniform(name, 2, 0, 1)
    smooth = f"smoothstep(({name})-1, ({name})2, x)"
    texts = ["min(x, y)", "max(x, y)", "degrees(x)", "radians(x)", "mix(x, y, share)", smooth]
    got = evaluate(device, dict.fromkeys(texts, name), 3, x=x, y=y, share=share)
    np.testing.assert_array_equal(got["min(x, y)"], np.minimum(x, y))
    np.testing.assert_array_equal(got["max(x, y)"], np.maximum(x, y))
    assert ulps(got["degrees(x)"], np.degrees(exact(x))).max() <= 2
    assert ulps(got["radians(x)"], np.radians(exact(x))).max() <= 2
    tolerance = 8 * np.finfo(x.dtype).eps
    assert abs(got["mix(x, y, share)"] - (x + (exact(y) - x) * share)).max() <= tolerance
    t = np.clip((exact(x) + 1) / 3, 0, 1)
    assert abs(got[smooth] - t * t * (3 - 2 * t)).max() <= tolerance


def test_smoothstep_is_exact_at_its_edges_however_close(device):
    edge = np.abs(awkward("float", 0))
    edge = edge[(edge > 0) & (edge < 2.0**120)]
    expected = {
        "smoothstep(0.0f, edge, edge)": edge / edge,
        "smoothstep(0.0f, edge, 0.0f)": edge * 0,
    }
    check(device, expected, edge=edge)


@pytest.mark.parametrize("width", [1, 2, 3, 4])
@pytest.mark.parametrize("name", FLOATS)
def test_lengths_neither_overflow_nor_underflow(device, name, width):
    limits = np.finfo(FLOATS[name])
    powers = np.random.default_rng(0).integers(limits.minexp - 8, limits.maxexp - 4, COUNT // width)
    p, q = (np.ldexp(uniform(name, seed), powers.repeat(width)) for seed in (1, 2))
    p[:width] = 0
    texts = {"length(p)": (name, 1), "distance(p, q)": (name, 1), "normalize(p)": name}
    got = evaluate(device, texts, width, p=p, q=q)

    def length(vectors):
        return np.sqrt((vectors.reshape(-1, width) ** 2).sum(axis=1))

    assert ulps(got["length(p)"], length(exact(p))).max() <= 2.75 + width / 2
    assert ulps(got["distance(p, q)"], length(exact(p) - q)).max() <= 2.5 + 2 * width
    divisor = length(exact(p)).repeat(width)
    assert ulps(got["normalize(p)"], p / np.where(divisor == 0, 1, divisor)).max() <= 2 + width


def test_normalize_keeps_the_bits_of_a_tiny_component_beside_a_huge_one(device):
    p = np.ldexp(uniform("float", 0, 1, 2), np.tile([66, -66], COUNT // 2))
    got = evaluate(device, {"normalize(p)": "float"}, 2, p=p)["normalize(p)"]
    assert ulps(got, exact(p) / p[::2].repeat(2)).max() <= 4


@pytest.mark.parametrize("name", FLOATS)
def test_normalize_follows_infinities_and_spreads_nans(device, name):
    p = np.array([np.inf, 3, 1, -np.inf, np.nan, 1, np.inf, np.nan], FLOATS[name])
    got = evaluate(device, {"normalize(p)": name}, 2, p=p)["normalize(p)"]
    expected = [1, 0, 0, -1, np.nan, np.nan, np.nan, np.nan]
    np.testing.assert_allclose(got, expected, rtol=4 * np.finfo(p.dtype).eps)


@pytest.mark.parametrize("name", FLOATS)
def test_products_of_small_whole_numbers_are_exact(device, name):
    p, q = np.rint(uniform(name, 0)), np.rint(uniform(name, 1))
    got = evaluate(device, {"dot(p, q)": (name, 1), "cross(p, q)": name}, 4, p=p, q=q)
    p, q = exact(p, 4), exact(q, 4)
    np.testing.assert_array_equal(got["dot(p, q)"], (p * q).sum(axis=1))
    crossed = np.pad(np.cross(p[:, :3], q[:, :3]), ((0, 0), (0, 1)))
    np.testing.assert_array_equal(got["cross(p, q)"], crossed.ravel())


def test_fast_geometry_is_within_8192_ulps_and_keeps_a_zero_vector(device):
    p = uniform("float", 0)
    p[:3] = 0
    got = evaluate(device, {"fast_length(p)": ("float", 1), "fast_normalize(p)": "float"}, 3, p=p)
    length = np.sqrt((exact(p, 3) ** 2).sum(axis=1))
    assert ulps(got["fast_length(p)"], length).max() <= 8192
    assert (
        ulps(got["fast_normalize(p)"], p / np.where(length == 0, 1, length).repeat(3)).max() <= 8192
    )
