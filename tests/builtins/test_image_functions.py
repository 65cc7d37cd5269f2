"""Reading, filtering and writing images, against a sampler written with NumPy."""

import ctypes
import itertools

import numpy as np
import pyopencl as cl
import pytest

from expressions import HEADER, OPTIONS, awkward
from harness import create, words

# The colour's components in the order of memory, and the stored channel that each component reads.
ORDERS = {
    "R": ("r", "r001"),
    "A": ("a", "000a"),
    "RG": ("rg", "rg01"),
    "RA": ("ra", "r00a"),
    "RGBA": ("rgba", "rgba"),
    "BGRA": ("bgra", "rgba"),
    "ARGB": ("argb", "rgba"),
    "ABGR": ("abgr", "rgba"),
    "INTENSITY": ("r", "rrrr"),
    "LUMINANCE": ("r", "rrr1"),
    "sRGBA": ("rgba", "rgba"),
    "sBGRA": ("bgra", "rgba"),
}
# The type in memory, and the type and suffix of the functions.
CHANNELS = {
    "UNORM_INT8": ("uchar", "float", "f"),
    "UNORM_INT16": ("ushort", "float", "f"),
    "SNORM_INT8": ("char", "float", "f"),
    "SNORM_INT16": ("short", "float", "f"),
    "HALF_FLOAT": ("half", "float", "f"),
    "FLOAT": ("float", "float", "f"),
    "SIGNED_INT8": ("char", "int", "i"),
    "SIGNED_INT16": ("short", "int", "i"),
    "SIGNED_INT32": ("int", "int", "i"),
    "UNSIGNED_INT8": ("uchar", "uint", "ui"),
    "UNSIGNED_INT16": ("ushort", "uint", "ui"),
    "UNSIGNED_INT32": ("uint", "uint", "ui"),
}
FORMATS = [
    *(("RGBA", channel) for channel in CHANNELS),
    *((order, "UNORM_INT8") for order in ORDERS if order != "RGBA"),
    ("R", "SIGNED_INT16"),
    ("RG", "FLOAT"),
]
WIDTH, HEIGHT = 37, 9

# PyOpenCL has no names for these, and cannot make an array of 1D images.
UNNAMED = {"ARGB": 0x10B7, "DEPTH": 0x10BD}


def image_of(device, texels, order="RGBA", channel="FLOAT", is_array=False):
    """`texels` is indexed by slice, row and column, where the image has them, then by channel."""
    order = UNNAMED.get(order) or getattr(cl.channel_order, order)
    image_format = (ctypes.c_uint * 2)(order, getattr(cl.channel_type, channel))
    sizes = texels.shape[is_array:-1][::-1]
    kind = getattr(cl.mem_object_type, f"IMAGE{len(sizes)}D" + "_ARRAY" * is_array)
    description = words(kind, *(*sizes, 1, 1)[:3], len(texels), 0, 0, 0, 0)
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    arguments = device.context, flags, image_format, description, texels.ctypes.data
    handle, status = create("clCreateImage", *arguments)
    assert status == 0
    return cl.Image.from_int_ptr(handle, retain=False)


def decode(texels, order, channel):
    values = texels.astype(np.float64)
    if "NORM" in channel:
        values = np.maximum(values / np.iinfo(texels.dtype).max, -1)
    if order.startswith("s"):
        curved = values[..., :3]
        curved[:] = np.where(curved <= 0.04045, curved / 12.92, ((curved + 0.055) / 1.055) ** 2.4)
    stored, read = ORDERS[order]
    sources = dict(zip(stored, np.moveaxis(values, -1, 0))) | {"0": 0, "1": 1}
    return np.stack(np.broadcast_arrays(*(sources[key] for key in read)), axis=-1)


def encode(colors, order, channel, dtype):
    """The channels that stand for colours, before they are rounded."""
    values = colors[..., ["rgba".index(key) for key in ORDERS[order][0]]].astype(np.float64)
    if "FLOAT" in channel:
        return values.astype(dtype)
    limits = np.iinfo(dtype)
    if order.startswith("s"):
        curved = np.clip(values[..., :3], 0, 1)
        values[..., :3] = np.where(
            curved <= 0.0031308, 12.92 * curved, 1.055 * curved ** (1 / 2.4) - 0.055
        )
    if "NORM" in channel:
        values = np.nan_to_num(values * limits.max)
    return np.clip(values, limits.min, limits.max)


@pytest.mark.parametrize(("order", "channel"), FORMATS)
def test_each_format_is_read_and_written(device, order, channel):
    stored, color, suffix = CHANNELS[channel]
    source = f"""
        kernel void k(read_write image2d_t image, global {color}4* colors) {{
          int2 at = (int2)(get_global_id(0), get_global_id(1));
          {color}4 old = read_image{suffix}(image, at);
          write_image{suffix}(image, at, colors[get_global_linear_id()]);
          colors[get_global_linear_id()] = old;
        }}"""
    texels = awkward(stored, 0, HEIGHT * WIDTH * len(ORDERS[order][0])).reshape(HEIGHT, WIDTH, -1)
    colors = awkward(color, 1, HEIGHT * WIDTH * 4).reshape(HEIGHT, WIDTH, 4)
    if color == "float":
        colors[1:] = np.random.default_rng(2).uniform(-1.1, 1.1, colors[1:].shape)
    image = image_of(device, texels, order, channel)
    (read,) = device.call(device.kernel(source, OPTIONS), (WIDTH, HEIGHT), None, image, colors)
    expected = decode(texels, order, channel)
    np.testing.assert_allclose(read, expected, rtol=1.5 * 2**-23 if "NORM" in channel else 0)
    np.testing.assert_array_equal(read[abs(expected) == 1], expected[abs(expected) == 1])

    cl.enqueue_copy(device.queue, texels, image, origin=(0, 0), region=(WIDTH, HEIGHT))
    with np.errstate(over="ignore"):
        expected = encode(colors, order, channel, texels.dtype)
    np.testing.assert_allclose(texels, expected, rtol=0, atol=0.51 if "NORM" in channel else 0)


def address(index, size, mode):
    """Maps indices into an axis. -1 is the border."""
    if mode == "REPEAT":
        return index % size
    if mode == "MIRRORED_REPEAT":
        return np.minimum(index % (2 * size), 2 * size - 1 - index % (2 * size))
    if mode == "CLAMP":
        return np.where((index >= 0) & (index < size), index, -1)
    return np.clip(index, 0, size - 1)


def sample(texels, positions, mode, is_linear, is_array):
    """Samples at positions in texels, given x first."""
    axes = []
    for axis, size in enumerate(texels.shape[-2::-1]):
        u = positions[:, axis].astype(np.float64)
        if is_array and axis == texels.ndim - 2:
            axes.append([(np.clip(np.rint(u), 0, size - 1).astype(int), 1)])
        elif is_linear:
            first, share = np.floor(u - 0.5).astype(int), (u - 0.5) % 1
            axes.append(
                [(address(first, size, mode), 1 - share), (address(first + 1, size, mode), share)]
            )
        else:
            axes.append([(address(np.floor(u).astype(int), size, mode), np.ones_like(u))])
    bordered = np.pad(texels, [(0, 1)] * len(axes) + [(0, 0)])
    total = 0
    for corner in itertools.product(*axes):
        weight = np.prod(np.broadcast_arrays(*(weight for _, weight in corner)), axis=0)
        total = total + bordered[tuple(index for index, _ in corner[::-1])] * weight[:, None]
    return total


# Sizes are powers of two, so that normalising a coordinate does not round it.
SHAPES = {
    "image1d_t": ((16,), "x"),
    "image1d_array_t": ((3, 16), "xy"),
    "image2d_t": ((8, 16), "xy"),
    "image2d_array_t": ((3, 8, 16), "xyzw"),
    "image3d_t": ((4, 8, 16), "xyzw"),
}
MODES = ["CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"]


@pytest.mark.parametrize("filtering", ["NEAREST", "LINEAR"])
@pytest.mark.parametrize("kind", SHAPES)
def test_every_address_mode_samples_inside_and_outside(device, kind, filtering):
    shape, components = SHAPES[kind]
    is_array = "array" in kind
    reads = [
        f"""const sampler_t sampler{row} =
                CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_{mode} | CLK_FILTER_{filtering};
            out[{row} * get_global_size(0) + i] =
                read_imagef(image, sampler{row}, at[i].{components});"""
        for row, mode in enumerate(MODES)
    ]
    kernel = device.kernel(f"""
        kernel void k(read_only {kind} image, global const float4* at, global float4* out) {{
          size_t i = get_global_id(0);
          {" ".join(reads)}
        }}""")
    random = np.random.default_rng(0)
    texels = random.random((*shape, 4), np.float32)
    positions = (random.integers(-160, 160, (500, 4)) / 8 + 1 / 16).astype(np.float32)
    positions[::2] %= 4
    sizes = [*shape[::-1][: len(shape) - is_array], 1, 1, 1][:4]
    image, out = image_of(device, texels, is_array=is_array), np.zeros((4, 500, 4), np.float32)
    _, out = device.call(kernel, 500, None, image, positions / np.float32(sizes), out)
    for mode, colors in zip(MODES, out):
        expected = sample(texels, positions, mode, filtering == "LINEAR", is_array)
        np.testing.assert_allclose(colors, expected, atol=1e-6, err_msg=mode)


def filter_at(device, image, positions):
    kernel = device.kernel("""
        constant sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
        kernel void k(read_only image2d_t image, global const float2* at, global float4* out) {
          out[get_global_id(0)] = read_imagef(image, smooth, at[get_global_id(0)]);
        }""")
    out = np.zeros((len(positions), 4), np.float32)
    return device.call(kernel, len(positions), None, image, np.float32(positions), out)[1]


@pytest.mark.parametrize("shape", [(5, 7), (5, 1), (1, 2)], ids=str)
@pytest.mark.parametrize("order", ["R", "RG", "RGBA"])
@pytest.mark.parametrize("channel", ["UNORM_INT8", "SNORM_INT16"])
def test_texels_of_every_size_are_filtered_up_to_the_edges(device, channel, order, shape):
    texels = awkward(CHANNELS[channel][0], 0, np.prod(shape) * len(order)).reshape(*shape, -1)
    positions = np.random.default_rng(0).integers(-8, 64, (300, 2)) / 8
    colors = filter_at(device, image_of(device, texels, order, channel), positions)
    expected = sample(decode(texels, order, channel), positions, "CLAMP_TO_EDGE", True, False)
    np.testing.assert_allclose(colors, expected, atol=1e-4 if device.kind == "gpu" else 1e-6)


def test_an_infinite_texel_does_not_spread_beyond_the_edge(cpu):
    texels = np.full((3, 3, 1), np.inf, np.float32)
    texels[0, 0], texels[2, 2] = 1, 2
    colors = filter_at(cpu, image_of(cpu, texels, "R"), [(0, 0), (3, 3)])
    assert colors[:, 0].tolist() == [1, 2]


@pytest.mark.parametrize("mode", ["CLAMP_TO_EDGE", "CLAMP"])
def test_a_sampler_argument_gives_the_edge_or_an_opaque_border(device, mode):
    kernel = device.kernel("""
        kernel void k(read_only image2d_t image, sampler_t sampler, global uint4* out) {
          int x = get_global_id(0), y = get_global_id(1);
          out[y * get_global_size(0) + x] = read_imageui(image, sampler, (int2)(x - 2, y - 2));
        }""")
    texels = awkward("uchar", 0, HEIGHT * WIDTH).reshape(HEIGHT, WIDTH, 1)
    image = image_of(device, texels, "R", "UNSIGNED_INT8")
    sampler = cl.Sampler(
        device.context, False, getattr(cl.addressing_mode, mode), cl.filter_mode.NEAREST
    )
    out = np.zeros((HEIGHT + 4, WIDTH + 4, 4), np.uint32)
    (out,) = device.call(kernel, (WIDTH + 4, HEIGHT + 4), None, image, sampler, out)
    padded = np.pad(texels, [(2, 2), (2, 2), (0, 0)], "constant" if mode == "CLAMP" else "edge")
    np.testing.assert_array_equal(out, decode(padded, "R", "UNSIGNED_INT8"))


@pytest.mark.faulty("out-of-bounds")
def test_wild_coordinates_reach_no_memory_outside_the_image(device):
    source = """
        kernel void k(read_only image2d_t in, write_only image2d_t out,
                      global float2* at, global float4* colors) {
          const sampler_t none = CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;
          const sampler_t repeat =
              CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
          size_t i = get_global_id(0);
          int2 outside = as_int2(at[i]) | 0x4000;
          colors[i] = read_imagef(in, none, at[i]) + read_imagef(in, repeat, at[i]) +
                      read_imagef(in, outside);
          write_imagef(out, outside, (float4)5);
        }"""
    texels = np.ones((HEIGHT, WIDTH, 4), np.float32)
    images = image_of(device, texels), image_of(device, texels)
    arrays = awkward("float", 0, 1000), np.zeros(2000, np.float32)
    _, colors = device.call(device.kernel(source, OPTIONS), 500, None, *images, *arrays)
    np.testing.assert_allclose(colors, 2, rtol=1e-5)
    cl.enqueue_copy(device.queue, texels, images[1], origin=(0, 0), region=(WIDTH, HEIGHT))
    assert (texels == 1).all()


def test_queries_describe_the_image(device):
    kernel = device.kernel("""
        kernel void k(read_only image3d_t volume, write_only image2d_array_t layers,
                      global int8* out) {
          *out = (int8)(get_image_dim(volume), get_image_height(layers),
                        (int)get_image_array_size(layers),
                        get_image_channel_order(volume), get_image_channel_data_type(volume));
        }""")
    texels = np.zeros((3, 5, 7, 4), np.float32)
    images = image_of(device, texels), image_of(device, texels, is_array=True)
    (out,) = device.call(kernel, 1, 1, *images, np.ones(8, np.int32))
    assert out.tolist() == [7, 5, 3, 0, 5, 3, cl.channel_order.RGBA, cl.channel_type.FLOAT]


# The word that holds a texel, and each component's shift and width in it.
PACKED = {
    "UNORM_SHORT_565": ("ushort", [11, 5, 0], [5, 6, 5]),
    "UNORM_SHORT_555": ("ushort", [10, 5, 0], [5, 5, 5]),
    "UNORM_INT_101010": ("uint", [20, 10, 0], [10, 10, 10]),
}


@pytest.mark.parametrize("channel", PACKED)
def test_packed_texels_are_read_and_survive_being_written_back(device, channel):
    word, shifts, widths = PACKED[channel]
    source = """
        kernel void k(read_only image3d_t in, write_only image3d_t out, global float4* colors) {
          int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
          write_imagef(out, at, colors[get_global_linear_id()] = read_imagef(in, at));
        }"""
    texels = awkward(word, 0, 2 * 3 * WIDTH).reshape(2, 3, WIDTH, 1)
    copy, colors = np.zeros_like(texels), np.zeros((2, 3, WIDTH, 4), np.float32)
    images = [image_of(device, array, "RGB", channel) for array in (texels, copy)]
    (colors,) = device.call(device.kernel(source, OPTIONS), (WIDTH, 3, 2), None, *images, colors)
    masks = 2 ** np.array(widths) - 1
    fields = texels >> shifts & masks
    np.testing.assert_allclose(colors[..., :3], fields / masks, rtol=1.5 * 2**-23)
    assert (colors[..., 3] == 1).all()
    cl.enqueue_copy(device.queue, copy, images[1], origin=(0, 0, 0), region=(WIDTH, 3, 2))
    np.testing.assert_array_equal(copy >> shifts & masks, fields)


def test_depth_images_hold_scalars_and_others_may_be_read_as_halves(device):
    source = f"""{HEADER}
        kernel void k(read_write image2d_depth_t depth, read_write image2d_t color) {{
          int2 at = (int2)(get_global_id(0), get_global_id(1));
          half4 old = read_imageh(color, at);
          write_imageh(color, at, (half4)read_imagef(depth, at));
          write_imagef(depth, at, (float)old.x);
        }}"""
    depths, reds = np.random.default_rng(0).random((2, HEIGHT, WIDTH, 1), np.float32)
    images = image_of(device, depths, "DEPTH"), image_of(device, reds, "R")
    device.call(device.kernel(source, OPTIONS), (WIDTH, HEIGHT), None, *images)
    for image, expected in zip(images, (reds, depths)):
        texels = np.zeros_like(expected)
        cl.enqueue_copy(device.queue, texels, image, origin=(0, 0), region=(WIDTH, HEIGHT))
        np.testing.assert_array_equal(texels, expected.astype(np.float16))
