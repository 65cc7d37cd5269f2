"""The integer functions, against Python's unbounded integers."""

import numpy as np
import pytest

from expressions import COUNT, INTEGERS, NAMES, awkward, check, signed_of, unsigned_of


def wrap(values, name):
    return (values % 2**64).astype(np.uint64).astype(INTEGERS[name])


def saturate(values, name):
    limits = np.iinfo(INTEGERS[name])
    return wrap(np.clip(values, limits.min, limits.max), name)


def each(function, values):
    return np.array([function(value) for value in values], object)


def bits_of(name):
    return np.iinfo(INTEGERS[name]).bits


@pytest.mark.parametrize(("name", "width"), [*((name, 1) for name in INTEGERS), ("char", 3)])
def test_arithmetic_is_exact_or_saturates(device, name, width):
    inputs = {key: awkward(name, seed) for seed, key in enumerate("xyz")}
    x, y, z = (array.astype(object) for array in inputs.values())
    high = x * y >> bits_of(name)
    expected = {
        "abs(x)": wrap(abs(x), unsigned_of(name)),
        "abs_diff(x, y)": wrap(abs(x - y), unsigned_of(name)),
        "add_sat(x, y)": saturate(x + y, name),
        "sub_sat(x, y)": saturate(x - y, name),
        "hadd(x, y)": wrap(x + y >> 1, name),
        "rhadd(x, y)": wrap(x + y + 1 >> 1, name),
        "mul_hi(x, y)": wrap(high, name),
        "mad_hi(x, y, z)": wrap(high + z, name),
        "mad_sat(x, y, z)": saturate(x * y + z, name),
        "clamp(x, min(y, z), max(y, z))": np.sort(list(inputs.values()), axis=0)[1],
    }
    check(device, expected, width, **inputs)


@pytest.mark.parametrize("name", INTEGERS)
def test_bits_are_counted_and_moved(device, name):
    bits = bits_of(name)
    inputs = {"x": awkward(name, 0), "y": awkward(name, 1)}
    x, y = (array.astype(object) % 2**bits for array in inputs.values())
    digits = each(lambda value: f"{value:0{bits}b}", x)
    expected = {
        "clz(x)": each(lambda text: bits - len(text.lstrip("0")), digits),
        "ctz(x)": each(lambda text: bits - len(text.rstrip("0")), digits),
        "popcount(x)": each(lambda text: text.count("1"), digits),
        "bit_reverse(x)": each(lambda text: int(text[::-1], 2), digits),
        "rotate(x, y)": x << y % bits | x >> bits - y % bits,
    }
    check(device, {text: wrap(values, name) for text, values in expected.items()}, **inputs)


@pytest.mark.parametrize("name", INTEGERS)
def test_bit_fields_may_be_empty_or_whole(device, name):
    bits = bits_of(name)
    random = np.random.default_rng(0)
    count = random.choice([0, 1, 5, bits - 1, bits], COUNT)
    offset = random.integers(0, bits - count + 1)
    inputs = {"x": awkward(name, 0), "y": awkward(name, 1)}
    inputs |= {"offset": offset.astype(np.uint32), "count": count.astype(np.uint32)}
    x, y, offset, count = (array.astype(object) for array in inputs.values())
    mask = (1 << count) - 1
    field = x >> offset & mask
    expected = {
        "bitfield_insert(x, y, offset, count)": wrap(
            x & ~(mask << offset) | (y & mask) << offset, name
        ),
        "bitfield_extract_unsigned(x, offset, count)": wrap(field, unsigned_of(name)),
        "bitfield_extract_signed(x, offset, count)": wrap(
            field - (field * 2 & mask + 1), signed_of(name)
        ),
    }
    check(device, expected, **inputs)


@pytest.mark.parametrize("name", ["char", "ushort", "int"])
def test_upsample_joins_two_halves(device, name):
    high, low = awkward(name, 0), awkward(unsigned_of(name), 1)
    doubled = NAMES[np.dtype(f"{high.dtype.kind}{2 * high.itemsize}")]
    joined = high.astype(object) << bits_of(name) | low.astype(object)
    check(device, {"upsample(high, low)": wrap(joined, doubled)}, 2, high=high, low=low)


def test_24_bit_products_wrap(device):
    x, y, z = awkward("int", 0) >> 8, awkward("int", 1) >> 8, awkward("int", 2)
    check(device, {"mul24(x, y)": x * y, "mad24(x, y, z)": x * y + z}, x=x, y=y, z=z)


@pytest.mark.parametrize("signs", ["uu", "ss", "us", "su"])
def test_dot_products_of_bytes_saturate_their_sum(device, signs):
    left, right = ({"u": "uchar", "s": "char"}[sign] for sign in signs)
    result = "uint" if signs == "uu" else "int"
    a, b, start = awkward(left, 0), awkward(right, 1), awkward(result, 2, COUNT // 4)
    product = (a.astype(object) * b.astype(object)).reshape(-1, 4).sum(axis=1)
    total = saturate(product + start.astype(object), result)
    expected = {
        f"dot(as_{left}4(a), as_{right}4(b))": wrap(product, result),
        f"dot_4x8packed_{signs}_{result}(a, b)": wrap(product, result),
        f"dot_acc_sat(as_{left}4(a), as_{right}4(b), start)": total,
        f"dot_acc_sat_4x8packed_{signs}_{result}(a, b, start)": total,
    }
    check(device, expected, a=a.view(np.uint32), b=b.view(np.uint32), start=start)
