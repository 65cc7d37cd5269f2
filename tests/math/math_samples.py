"""Arguments for math functions, and a way to apply an expression to them on a device.

WEFT_TEST_MATH_SAMPLES sets how many random arguments each function gets.
"""

import itertools
import os

import numpy as np
from math_reference import TYPES

COUNT = int(os.environ.get("WEFT_TEST_MATH_SAMPLES", 2000))
SPECIAL_INTEGERS = [0, 1, -1, 2, -2, 3, -3, 8, 9, 2**24 + 1, 2**31 - 1, -(2**31)]


def special_reals(dtype, few=False):
    info = np.finfo(dtype)
    magnitudes = [0, 1, np.inf, info.smallest_subnormal, info.max]
    if not few:
        magnitudes += [0.25, 0.5, 1.5, 2, 2.5, 3, 9, 10, info.tiny, 1 - info.epsneg, 1 + info.eps]
        magnitudes += [0.5 - info.epsneg / 2, 2.0**info.nmant + 1, 2.0**info.nmant - 0.5]
    return [np.nan, *magnitudes, *(-float(magnitude) for magnitude in magnitudes)]


def random_reals(dtype, random):
    """A mixture of any bits at all, everyday sizes, and the places where functions are delicate."""
    info = np.finfo(dtype)

    def uniform(low, high):
        return random.uniform(low, high, COUNT)

    kinds = [
        np.frombuffer(random.bytes(COUNT * info.dtype.itemsize), dtype),
        uniform(0, 2),
        uniform(0, 30),
        uniform(0, 1.2 * info.maxexp),  # Up to overflow and underflow of the exponentials.
        2 ** uniform(-info.nmant, info.nmant),
        1 + uniform(-1, 1) * 2 ** uniform(-info.nmant, 0),
        np.rint(2 ** uniform(0, info.nmant)) * np.pi / 2,
        uniform(0, info.tiny),
    ]
    with np.errstate(all="ignore"):
        mixed = np.choose(random.integers(len(kinds), size=COUNT), kinds)
        return (mixed * random.choice([-1, 1], COUNT)).astype(dtype)


def random_integers(random):
    return (random.integers(-(2**31), 2**31, COUNT) >> random.integers(32, size=COUNT)).astype("i4")


def arguments(letters, type_name):
    """An array for each letter: every combination of special values, then random ones."""
    dtype, random = TYPES[type_name], np.random.default_rng(1)
    reals = special_reals(dtype, few=len(letters) > 2)
    specials = itertools.product(*(reals if c == "x" else SPECIAL_INTEGERS for c in letters))
    arrays = []
    for letter, column in zip(letters, zip(*specials)):
        rest = random_reals(dtype, random) if letter == "x" else random_integers(random)
        arrays.append(np.concatenate([np.array(column, rest.dtype), rest]))
    return arrays


def apply(device, expression, arrays, results=None, options=""):
    """Evaluates an expression of a, b and c for each row of the arrays.

    `results` lists the types of the expression and of the variable `second`, if it sets that.
    Returns an array for each.
    """
    names = {np.dtype(dtype): name for name, dtype in {**TYPES, "int": np.int32}.items()}
    outputs = [np.zeros(len(arrays[0]), dtype) for dtype in results or [arrays[0].dtype]]
    variables = [*zip(["first", "second"], outputs), *zip("abc", arrays)]
    parameters = [f"global {names[array.dtype]}* {name}s" for name, array in variables]
    loads = [f"{names[array.dtype]} {name} = {name}s[i];" for name, array in variables]
    stores = [f"{name}s[i] = {name};" for name, _ in variables[: len(outputs)]]
    source = f"""
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void k({", ".join(parameters)}) {{
          size_t i = get_global_id(0);
          {" ".join(loads)}
          first = {expression};
          {" ".join(stores)}
        }}"""
    kernel = device.kernel(source, options)
    return device.call(kernel, len(arrays[0]), None, *outputs, *arrays)[: len(outputs)]


def call_of(name, arrays):
    return f"{name}({', '.join('abc'[: len(arrays)])})"


def assert_within(errors, limit, results, arrays):
    worst = np.argmax(errors)
    where = ", ".join(float(array[worst]).hex() for array in arrays)
    assert errors[worst] <= limit, (
        f"({where}) gave {float(results[worst]).hex()}, an error of {errors[worst]:.3g}"
    )
