"""Evaluates OpenCL C expressions on arrays, and makes the inputs that builtins get wrong."""

import numpy as np

INTEGERS = {
    "char": np.int8,
    "uchar": np.uint8,
    "short": np.int16,
    "ushort": np.uint16,
    "int": np.int32,
    "uint": np.uint32,
    "long": np.int64,
    "ulong": np.uint64,
}
FLOATS = {"half": np.float16, "float": np.float32, "double": np.float64}
TYPES = INTEGERS | FLOATS
NAMES = {np.dtype(dtype): name for name, dtype in TYPES.items()}

HEADER = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
OPTIONS = "-cl-std=CL3.0"

# A multiple of every vector width, 3 included.
COUNT = 48 * 20


def unsigned_of(name):
    return NAMES[np.dtype(f"u{np.dtype(TYPES[name]).itemsize}")]


def signed_of(name):
    return NAMES[np.dtype(f"i{np.dtype(TYPES[name]).itemsize}")]


def suffix(width):
    return "" if width == 1 else str(width)


def edges(name):
    """The values of a type at which a builtin is likeliest to go wrong."""
    dtype = TYPES[name]
    if name in INTEGERS:
        limits = np.iinfo(dtype)
        values = [0, 1, 2, -1, -2, limits.min, limits.min + 1, limits.max - 1, limits.max]
        return np.array([value for value in values if value >= limits.min], dtype)
    limits = np.finfo(dtype)
    values = [0, 0.5, 1, 1.5, 2.5, limits.smallest_subnormal, limits.tiny, limits.max, np.inf]
    return np.array([*values, *(-float(value) for value in values), np.nan], dtype)


def awkward(name, seed, count=COUNT):
    """Edge values mixed with random ones of every magnitude."""
    random = np.random.default_rng(seed)
    dtype = np.dtype(TYPES[name])
    values = np.frombuffer(random.bytes(count * dtype.itemsize), dtype).copy()
    if name in INTEGERS:
        values[::2] >>= random.integers(0, 8 * dtype.itemsize, values[::2].size).astype(dtype)
    else:
        values[np.isnan(values)] = np.nan
    return np.where(random.random(count) < 0.5, random.choice(edges(name), count), values)


def evaluate(device, expressions, width=1, group=None, prologue="", **inputs):
    """Returns each expression's results. `expressions` maps the text to its result's type.

    Work-item i sees element i of each input, or its i-th vector of `width` elements, under the
    input's name. A result is as wide, unless its type is given as (name, width).
    """
    count = next(iter(inputs.values())).size // width
    parameters, lines, outputs = [], [], []
    for name, array in inputs.items():
        element = NAMES[array.dtype]
        load = f"{name}_[i]" if width == 1 else f"vload{width}(i, {name}_)"
        parameters.append(f"global const {element}* {name}_")
        lines.append(f"const {element}{suffix(width)} {name} = {load};")
    lines.append(prologue)
    for index, (text, result) in enumerate(expressions.items()):
        element, size = result if isinstance(result, tuple) else (result, width)
        out = f"out{index}"
        parameters.append(f"global {element}* {out}")
        lines.append(f"{out}[i] = {text};" if size == 1 else f"vstore{size}({text}, i, {out});")
        outputs.append(np.zeros(count * size, TYPES[element]))
    body = "\n".join(lines)
    source = f"kernel void k({', '.join(parameters)}) {{ size_t i = get_global_id(0);\n{body} }}"
    kernel = device.kernel(HEADER + source, OPTIONS)
    results = device.call(kernel, count, group, *inputs.values(), *outputs)
    return dict(zip(expressions, results[len(inputs) :]))


def assert_identical(actual, expected, what):
    """Equal values, with zeros of equal sign. Any NaN stands for any other."""
    np.testing.assert_array_equal(actual, expected, what)
    if expected.dtype.kind == "f":
        numbers = ~np.isnan(expected)
        np.testing.assert_array_equal(
            np.signbit(actual[numbers]), np.signbit(expected[numbers]), what
        )


def check(device, expected, width=1, **arguments):
    """Asserts that each expression gives exactly its array, whose type is the result's."""
    types = {text: NAMES[array.dtype] for text, array in expected.items()}
    for text, actual in evaluate(device, types, width, **arguments).items():
        assert_identical(actual, expected[text], text)


def ulps(actual, exact):
    """The error of results against values of a wider type, in units of the last place."""
    with np.errstate(all="ignore"):
        rounded = exact.astype(actual.dtype)
        error = np.abs(actual - exact) / np.spacing(np.abs(rounded)).astype(exact.dtype)
    return np.where((actual == rounded) | (np.isnan(actual) & np.isnan(exact)), 0, error)
