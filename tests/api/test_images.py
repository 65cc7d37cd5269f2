"""Images as the host sees them: transfers, fills and maps."""

import ctypes

import numpy as np
import pyopencl as cl
import pytest

from apikit import (
    DEPTH,
    WORDS,
    Flags,
    Status,
    address,
    image_arguments,
    made,
    new_image,
    ok,
    refusal,
)
from harness import api, noise, words

u8, u32 = np.uint8, np.uint32
Order, Channel, Type = cl.channel_order, cl.channel_type, cl.mem_object_type

# The shape as NumPy has it, and as cl_image_desc does: width, height, depth and layers.
SHAPES = {
    "1d": (Type.IMAGE1D, (1, 1, 37), (37, 0, 0, 0)),
    "1d_array": (Type.IMAGE1D_ARRAY, (1, 6, 37), (37, 0, 0, 6)),
    "2d": (Type.IMAGE2D, (1, 6, 37), (37, 6, 0, 0)),
    "2d_array": (Type.IMAGE2D_ARRAY, (4, 6, 37), (37, 6, 0, 4)),
    "3d": (Type.IMAGE3D, (4, 6, 37), (37, 6, 4, 0)),
}


def read(device, image, shape, dtype=u32):
    found = np.empty(shape, dtype)
    whole = (words(0, 0, 0), words(*shape[2::-1]))
    ok("clEnqueueReadImage", device.queue, image, 1, *whole, 0, 0, address(found), 0, 0, 0)
    return found


def inner_region(shape):
    """A region that touches no edge where that can be: its origin, its size and its slices."""
    origin = [1 if side > 2 else 0 for side in shape]
    size = [side - 2 * start for side, start in zip(shape, origin)]
    slices = tuple(slice(start, start + count) for start, count in zip(origin, size))
    return words(*origin[::-1]), words(*size[::-1]), slices


@pytest.mark.parametrize("flags", [Flags.COPY_HOST_PTR, Flags.USE_HOST_PTR])
@pytest.mark.parametrize("name", SHAPES)
def test_padded_host_memory_gives_the_same_texels(device, name, flags):
    kind, shape, sizes = SHAPES[name]
    padded = noise(1, (shape[0], shape[1] + 2, shape[2] + 3))
    row, layer = padded.strides[1], padded.strides[0]
    pitches = (row, {"1d_array": row, "2d_array": layer, "3d": layer}.get(name, 0))
    image = new_image(device.context, kind, sizes, flags=flags, host=padded, pitches=pitches)
    assert np.array_equal(read(device, image, shape), padded[:, : shape[1], : shape[2]])


@pytest.mark.parametrize(
    ("name", "given", "reported"),
    [
        ("1d", (0, 0), (148, 0)),
        ("1d_array", (0, 0), (148, 148)),
        ("1d_array", (160, 320), (160, 320)),
        ("2d", (0, 0), (148, 0)),
        ("2d", (200, 0), (200, 0)),
        ("2d_array", (200, 0), (200, 1200)),
        ("3d", (0, 1480), (148, 1480)),
    ],
)
def test_queries_report_the_pitches_that_were_given_or_implied(device, name, given, reported):
    kind, _, sizes = SHAPES[name]
    host = noise(5, 2000)
    image = new_image(
        device.context, kind, sizes, flags=Flags.COPY_HOST_PTR, host=host, pitches=given
    )
    assert (image.row_pitch, image.slice_pitch) == reported


@pytest.mark.parametrize("name", SHAPES)
def test_a_region_goes_through_a_buffer_and_a_copy_unchanged(device, name):
    kind, shape, sizes = SHAPES[name]
    texels = noise(2, shape)
    source = new_image(device.context, kind, sizes, flags=Flags.COPY_HOST_PTR, host=texels)
    middle, last = (new_image(device.context, kind, sizes) for _ in range(2))
    buffer = cl.Buffer(device.context, 0, texels.nbytes + 8)
    origin, size, slices = inner_region(shape)
    corner = words(0, 0, 0)
    ok("clEnqueueCopyImageToBuffer", device.queue, source, buffer, origin, size, 8, 0, 0, 0)
    ok("clEnqueueCopyBufferToImage", device.queue, buffer, middle, 8, corner, size, 0, 0, 0)
    ok("clEnqueueCopyImage", device.queue, middle, last, corner, origin, size, 0, 0, 0)
    wanted = np.zeros_like(texels)
    wanted[slices] = texels[slices]
    assert np.array_equal(read(device, last, shape), wanted)


def test_a_map_has_the_pitches_that_it_reports(device):
    kind, shape, sizes = SHAPES["3d"]
    texels = noise(3, shape)
    image = new_image(device.context, kind, sizes, flags=Flags.COPY_HOST_PTR, host=texels)
    origin, size, slices = inner_region(shape)
    row, layer = words(0), words(0)
    pointer = made(
        "clEnqueueMapImage", device.queue, image, 1, 3, origin, size, row, layer, 0, 0, 0
    )
    memory = (ctypes.c_char * (layer[0] * size[2])).from_address(pointer)
    view = np.ndarray(texels[slices].shape, u32, memory, strides=(layer[0], row[0], 4))
    assert np.array_equal(view, texels[slices])
    view[:] = texels[slices] = 7
    ok("clEnqueueUnmapMemObject", device.queue, image, pointer, 0, 0, 0)
    assert np.array_equal(read(device, image, shape), texels)


@pytest.mark.parametrize(
    ("texel", "colour", "stored"),
    [
        ((Order.RGBA, Channel.UNORM_INT8), np.float32([0.5, 2, -1, np.nan]), u8([128, 255, 0, 0])),
        (
            (Order.BGRA, Channel.SNORM_INT8),
            np.float32([1, -2, 0, 0.5]),
            np.int8([0, -127, 127, 64]),
        ),
        ((Order.sRGBA, Channel.UNORM_INT8), np.float32([0.5, 0, 1, 0.5]), u8([188, 0, 255, 128])),
        (
            (Order.RA, Channel.SIGNED_INT16),
            np.int32([-99999, 1, 2, 99999]),
            np.int16([-32768, 32767]),
        ),
        ((Order.A, Channel.UNSIGNED_INT8), u32([1, 2, 3, 300]), u8([255])),
        ((Order.RG, Channel.HALF_FLOAT), np.float32([0.1, 1e9, 0, 0]), np.float16([0.1, np.inf])),
        ((DEPTH, Channel.UNORM_INT16), np.float32([0.25]), np.uint16([16384])),
        ((Order.RGB, Channel.UNORM_SHORT_565), np.float32([1, 0, 0.5, 0]), np.uint16([0xF810])),
        ((Order.RGB, Channel.UNORM_INT_101010), np.float32([0, 1, 0, 0]), u32([0xFFC00])),
    ],
)
def test_a_fill_converts_its_colour(cpu, texel, colour, stored):
    image = new_image(cpu.context, Type.IMAGE2D, (3, 2, 0, 0), texel)
    ok(
        "clEnqueueFillImage",
        cpu.queue,
        image,
        address(colour),
        words(0, 0, 0),
        words(3, 2, 1),
        0,
        0,
        0,
    )
    assert (read(cpu, image, (1, 2, 3, stored.size), stored.dtype) == stored).all()


def test_an_image_of_a_buffer_shares_its_bytes(device):
    texels = noise(4, (6, 64))
    buffer = device.put(texels)
    image = new_image(
        device.context, Type.IMAGE2D, (50, 6, 0, 0), pitches=(256, 0), parent=buffer.int_ptr
    )
    cl.enqueue_fill_buffer(device.queue, buffer, u32(9), 256, 256)
    texels[1] = 9
    assert np.array_equal(read(device, image, (1, 6, 50))[0], texels[:, :50])


@pytest.mark.parametrize(
    ("sizes", "texel", "status"),
    [
        ((0, 4, 0, 0), WORDS, Status.INVALID_IMAGE_SIZE),
        ((1 << 20, 4, 0, 0), WORDS, Status.INVALID_IMAGE_SIZE),
        ((4, 4, 0, 0), (Order.RGB, Channel.UNORM_INT8), Status.INVALID_IMAGE_FORMAT_DESCRIPTOR),
        ((4, 4, 0, 0), (Order.RG, Channel.UNORM_SHORT_565), Status.INVALID_IMAGE_FORMAT_DESCRIPTOR),
        ((4, 4, 0, 0), (Order.BGRA, Channel.FLOAT), Status.IMAGE_FORMAT_NOT_SUPPORTED),
        (
            (4, 4, 0, 0),
            (Order.RGB, Channel.SIGNED_INT8 + 99),
            Status.INVALID_IMAGE_FORMAT_DESCRIPTOR,
        ),
        ((4, 4, 0, 0), (Order.Rx, Channel.FLOAT), Status.IMAGE_FORMAT_NOT_SUPPORTED),
    ],
)
def test_a_bad_image_is_refused(cpu, sizes, texel, status):
    assert refusal(*image_arguments(cpu.context, Type.IMAGE2D, sizes, texel)) == status


def test_a_region_outside_the_image_is_refused(cpu):
    image, colour = new_image(cpu.context, Type.IMAGE2D, (4, 4, 0, 0)), words(0, 0)
    for origin, size in [((1, 0, 0), (4, 1, 1)), ((0, 0, 1), (1, 1, 1)), ((0, 0, 0), (4, 4, 0))]:
        status = api(
            "clEnqueueFillImage", cpu.queue, image, colour, words(*origin), words(*size), 0, 0, 0
        )
        assert status == Status.INVALID_VALUE
