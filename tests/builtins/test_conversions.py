"""convert_TYPE and half storage, against exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest

from expressions import FLOATS, HEADER, INTEGERS, TYPES, assert_identical, awkward, check, suffix

TO_INTEGER = {
    "": math.trunc,
    "_rtz": math.trunc,
    "_rte": round,
    "_rtp": math.ceil,
    "_rtn": math.floor,
}
MODES = ["", "_rte", "_rtz", "_rtp", "_rtn"]


def sources(name):
    """Awkward values, and those around the limits of other types and around ties."""
    centres = [2**power for power in (0, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64)] + [65504, 65520]
    if name in INTEGERS:
        limits = np.iinfo(TYPES[name])
        near = [
            sign * (centre + step)
            for centre in centres
            for step in (-1, 0, 1, 3)
            for sign in (1, -1)
        ]
        near = np.array([value for value in near if limits.min <= value <= limits.max], TYPES[name])
    else:
        ties = [2.0**-25, 1 + 2.0**-11, 1 + 2.0**-24, *(centre - 0.5 for centre in centres)]
        with np.errstate(over="ignore"):
            near = np.array([*centres, *ties], np.float64).astype(TYPES[name])
            near = np.concatenate(
                [near, np.nextafter(near, near * 2), np.nextafter(near, near.dtype.type(0))]
            )
        near = np.concatenate([near, -near])
    return np.concatenate([near, awkward(name, 0, 480 - near.size)])


def to_integer(value, name, mode):
    limits = np.iinfo(TYPES[name])
    if math.isnan(value):
        return 0
    return min(max(value if math.isinf(value) else TO_INTEGER[mode](value), limits.min), limits.max)


def to_float(value, name, mode):
    if value == 0 or not math.isfinite(value):
        return value
    limits = np.finfo(TYPES[name])
    exponent = value.bit_length() if isinstance(value, int) else math.frexp(value)[1]
    unit = Fraction(2) ** (max(exponent - 1, limits.minexp) - limits.nmant)
    magnitude = abs(TO_INTEGER[mode or "_rte"](Fraction(value) / unit) * unit)
    if magnitude > float(limits.max):
        stays_finite = mode in ("_rtz", "_rtn" if value > 0 else "_rtp")
        magnitude = limits.max if stays_finite else math.inf
    return math.copysign(magnitude, value)


def converted(values, name, mode):
    convert = to_integer if name in INTEGERS else to_float
    return np.array([convert(value, name, mode) for value in values.tolist()], TYPES[name])


@pytest.mark.parametrize("source", TYPES)
def test_conversions_to_integers_round_and_saturate(device, source):
    x = sources(source)
    modes = MODES if source in FLOATS else ["", "_rtp"]
    expected = {
        f"convert_{name}_sat{mode}(x)": converted(x, name, mode)
        for name in INTEGERS
        for mode in modes
    }
    check(device, expected, x=x)


@pytest.mark.parametrize("source", ["int", "float"])
def test_conversions_without_saturation_keep_values_in_range(device, source):
    x = np.linspace(0, 126.5, 507).astype(TYPES[source])
    expected = {
        f"convert_{name}3{mode}(x)": converted(x, name, mode)
        for name in ("char", "uint", "long")
        for mode in MODES
    }
    check(device, expected, 3, x=x)


@pytest.mark.parametrize("source", TYPES)
def test_conversions_to_floats_round_once_in_the_given_direction(device, source):
    x = sources(source)
    expected = {
        f"convert_{name}{mode}(x)": converted(x, name, mode) for name in FLOATS for mode in MODES
    }
    check(device, expected, x=x)


@pytest.mark.parametrize(("source", "width"), [("float", 1), ("float", 8), ("double", 3)])
def test_half_storage_rounds_and_reads_back(device, source, width):
    x, n = sources(source), suffix(width)
    load = "x[i]" if width == 1 else f"vload{n}(i, x)"
    stores = [
        f"vstore_half{n}{mode}({load}, i, h + {row * x.size});" for row, mode in enumerate(MODES)
    ]
    kernel = device.kernel(f"""
        kernel void k(global {source}* x, global half* h, global float* back) {{
          size_t i = get_global_id(0);
          {" ".join(stores)}
          float{n} loaded = vload_half{n}(i, h);
          {"back[i] = loaded" if width == 1 else f"vstore{n}(loaded, i, back)"};
        }}""")
    empty = np.zeros((len(MODES), x.size), np.float16), np.zeros(x.size, np.float32)
    _, halves, back = device.call(kernel, x.size // width, None, x, *empty)
    for mode, row in zip(MODES, halves):
        assert_identical(row, converted(x, "half", mode), mode)
    assert_identical(back, halves[0].astype(np.float32), "vload_half")


def test_three_aligned_halves_take_the_room_of_four(device):
    kernel = device.kernel(f"""{HEADER}
        kernel void k(constant half* from, global half* to) {{
          vstorea_half3(vloada_half3(get_global_id(0), from), get_global_id(0), to);
        }}""")
    source = np.arange(1, 201, dtype=np.float16).reshape(-1, 4)
    _, copy = device.call(kernel, len(source), None, source, np.zeros_like(source))
    np.testing.assert_array_equal(copy, source * [1, 1, 1, 0])


def test_a_large_integer_with_few_bits_overflows_a_half(device):
    source = """
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void k(global float2* out) {
          const uint i = get_global_id(0), large = (i & 15) << 13;
          out[i] = (float2)((half)large, convert_half(convert_float(large)));
        }"""
    (out,) = device.call(device.kernel(source), 16, None, np.zeros((16, 2), np.float32))
    assert out.tolist() == [[i << 13 if i < 8 else np.inf] * 2 for i in range(16)]
