"""Which chains of launches are fused or tiled, and that their results are what they were."""

import functools
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest
from fusion_kit import GUARD, STRIDE, Arrays, observe, source_of
from numpy.testing import assert_array_equal

import harness

sys.path.append(str(harness.ROOT / "tests/spirv"))
from spirv_kit import from_source, kernel_of  # noqa: E402

pytestmark = pytest.mark.unchecked("checked launches are never fused")

f32 = np.float32
GROUPS = "int i = get_group_id(0) * get_local_size(0) + get_local_id(0); if (i >= n) return; BODY;"


def squares(kind, form, spirv_option=None):
    """A product and then a sum, which would round otherwise if they were contracted."""
    a = Arrays(kind, form=form)
    if spirv_option:
        a.kernel = functools.cache(
            lambda body: kernel_of(a.device, from_source(source_of(body, form), spirv_option))
        )
    for s in (0.3, 0.7):
        xx, yy = a.apply("x[i] * y[i]", a.dx), a.apply("x[i] * y[i]", a.dy)
        result = a.apply("x[i] * s", a.apply("x[i] + y[i]", xx, yy), s=s)
        del yy
        assert_array_equal(a.get(result), (a.x * a.x + a.y * a.y) * f32(s))
        assert_array_equal(a.get(xx), a.x * a.x)


@pytest.mark.parametrize("form", [GUARD, STRIDE, GROUPS], ids=["guard", "stride", "groups"])
def test_element_wise_launches_become_one_kernel(device, form):
    assert observe(squares, device.kind, form)[1] == [(4, 1), (4, 1)]


@pytest.mark.skipif(not shutil.which("clang-22"), reason="no Clang to make SPIR-V")
@pytest.mark.parametrize(("form", "option"), [(GUARD, "-O0"), (STRIDE, "-O2")], ids=["O0", "O2"])
def test_kernels_from_spirv_are_fused(device, form, option):
    assert observe(squares, device.kind, form, option)[1] == [(4, 1), (4, 1)]


def test_the_setting_turns_fusion_off():
    assert observe(squares, "cpu", GUARD, WEFT_FUSION="off")[1] == []


def expression(kind):
    a = Arrays(kind)
    x, y = (pyopencl.array.to_device(a.queue, values) for values in (a.x, a.y))
    for _ in range(2):
        got = (abs(x * y - x) * 2 + y * y).get()
    assert_array_equal(got, abs(a.x * a.y - a.x) * 2 + a.y * a.y)


def test_an_expression_of_pyopencl_arrays_becomes_one_kernel(device):
    assert observe(expression, device.kind)[1][-1] == (6, 1)


def picture(kind, expressions):
    """Each step reads one of two buffers and writes the other. Returns both."""
    device, (width, height) = harness.Device(kind), (101, 67)
    buffers = [device.put(harness.noise(seed, width * height)) for seed in (1, 2)]
    source = """kernel void k(global const uint* in, global uint* out, int w, int h) {
      int x = get_global_id(0), y = get_global_id(1), at = y * w + x;
      if (x < w && y < h) out[at] = %s; }"""
    for kernel in [device.kernel(source % expression) for expression in expressions]:
        device.launch(kernel, (112, 72), (16, 8), *buffers, np.int32(width), np.int32(height))
        buffers.reverse()
    return [device.get(buffer, np.uint32) for buffer in buffers]


POINT = "in[at] * 3 + 1"
BLUR = "in[max(y - 1, 0) * w + x] + in[at] + in[min(y + 1, h - 1) * w + min(x + 1, w - 1)]"
FLIP = "in[(h - 1 - y) * w + x]"


@pytest.mark.parametrize(
    ("expressions", "on_cpu", "on_gpu"),
    [
        ([POINT] * 3, [(3, 1)], [(3, 1)]),
        ([POINT, POINT, BLUR, POINT, POINT], [(5, 3)], [(3, 1), (2, 1)]),
        ([BLUR] * 4, [(4, 4)], []),
        ([POINT, POINT, FLIP, POINT], [(2, 1)], [(3, 1)]),
    ],
    ids=["points", "blur", "stencils", "flip"],
)
def test_near_neighbours_are_tiled_and_far_ones_end_a_chain(device, expressions, on_cpu, on_gpu):
    got, merges = observe(picture, device.kind, expressions, WEFT_THREADS=3)
    assert merges == (on_cpu if device.kind == "cpu" else on_gpu)
    assert_array_equal(got, observe(picture, device.kind, expressions, WEFT_FUSION="off")[0])


def smoothed(kind):
    a = Arrays(kind)
    scaled = a.apply("x[i] * s", a.apply("x[i] + y[i]", a.dx, a.dy), s=0.3)
    result = a.apply("x[i] * s", a.apply("x[i - (i > 0)] + x[i]", scaled), s=0.7)
    del scaled
    values = (a.x + a.y) * f32(0.3)
    assert_array_equal(a.get(result), (np.append(values[0], values[:-1]) + values) * f32(0.7))


def test_a_gpu_recomputes_a_released_temporary_for_each_neighbour(device):
    assert observe(smoothed, device.kind)[1] == [(4, 2 if device.kind == "cpu" else 1)]


def pair(second, form=GUARD, options=""):
    a = Arrays(form=form, options=options)
    a.get(a.apply(second, a.apply("x[i] * y[i]", a.dx), a.dy))


@pytest.mark.parametrize(
    "arguments",
    [
        ["x[n - 1 - i]"],
        ["x[(int)y[i]]"],
        ["atomic_xchg(out + i, x[i]); if (0) out[0] = 0"],
        ["x[i] + y[i]", GUARD, "-cl-fast-relaxed-math"],
        ["x[i] + y[i]", GUARD, "-cl-no-signed-zeros"],
        ["x[i] + y[i]", GUARD, "-cl-opt-disable"],
        ["out[i] = (s += x[i])", STRIDE],
        ["out[i] = i < 256 ? x[i] : out[i - 256]", STRIDE],
    ],
    ids=["reversal", "gather", "atomic", "fast-math", "zeros", "unoptimised", "sum", "recurrence"],
)
def test_a_doubtful_chain_is_left_alone(arguments):
    assert observe(pair, *arguments)[1] == []


def repeats():
    a = Arrays()
    out = a.device.put(a.x)
    for _ in range(5):
        a.apply("x[i] + y[i]", a.dx, a.dy, out=out)
    a.get(out)


def test_the_repetitions_of_a_benchmark_all_run():
    assert observe(repeats)[1] == []


def partly_written():
    a = Arrays()
    some = a.apply("if (x[i] > s) out[i] = 2", a.dx, s=0.5)
    result = a.apply("x[i] + y[i]", some, a.dy)
    del some
    assert_array_equal(a.get(result), np.where(a.x > 0.5, f32(2), f32(0)) + a.y)


def test_what_a_temporary_was_not_given_is_still_zero():
    assert observe(partly_written)[1] == [(2, 1)]


def written_at_the_edge_and_inside(kind):
    a = Arrays(kind)
    edges = "if (i == 0) out[i] = s; else if (i == n - 1) out[i] = 0; else out[i] = x[i] - y[i]"
    expected = np.concatenate([f32([7]), (a.x - a.y)[1:-1], f32([0])])
    assert_array_equal(a.get(a.apply("x[i] * s", a.apply(edges, a.dx, a.dy, 7), s=2)), expected * 2)
    kept = a.apply(edges, a.dx, a.dy, 7)
    assert_array_equal(a.get(a.apply("out[i] += s", a.dx, s=1, out=kept)), expected + 1)


def test_stores_by_different_work_items_reach_the_same_reader(device):
    assert observe(written_at_the_edge_and_inside, device.kind)[1] == [(2, 1), (2, 1)]


def read_in_halves():
    a = Arrays()
    head = a.apply("if (i < 16) out[i] = 1", a.dx)
    whole = a.apply("out[i] = x[i] + (i < 16 ? out[i] : 0)", a.dx, out=head)
    result = a.apply("i < 16 ? 0 : ((global ushort*)x)[2 * i + 1]", whole)
    del head, whole
    assert_array_equal(a.get(result)[16:], a.x.view(np.uint16)[33::2])


def test_a_store_stays_if_part_of_it_is_read_though_a_narrower_one_need_not():
    assert observe(read_in_halves)[1] != []


def size_after_a_long_index():
    a = Arrays(count=4096)
    mixing = "uint h = i; " + "h = h * 69069u + (h >> 9);" * 14
    twice = a.apply("x[i] * s", a.dx, s=2)
    result = a.apply(f"{{ {mixing} out[i] = x[h % 4096] + get_global_size(0); }}", a.dy)
    places = np.arange(4096, dtype=np.uint32)
    for _ in range(14):
        places = places * np.uint32(69069) + (places >> 9)
    assert_array_equal(a.get(result), a.y[places % 4096] + f32(4096))
    assert_array_equal(a.get(twice), a.x * 2)


def test_a_step_knows_its_range_though_its_addresses_are_too_hard_to_follow():
    assert observe(size_after_a_long_index)[1] == [(2, 1)]


def narrowed_in_the_next_step():
    a = Arrays()
    result = a.apply("(half)x[i]", a.apply("(i & 15) << 13", a.dx))
    steps = np.arange(a.count) & 15
    assert_array_equal(a.get(result), np.where(steps < 8, steps << 13, np.inf))


def test_an_integer_of_one_step_overflows_the_half_of_the_next():
    assert observe(narrowed_in_the_next_step)[1] == [(2, 1)]


def peak_kilobytes():
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1])


def pages_touched(keeps):
    """By six temporaries of 32 MiB, as a part of their size."""
    a = Arrays(count=8 << 20)
    a.kernel("out[i] = x[i] + y[i]")
    before, values = peak_kilobytes(), [a.dx]
    gate = cl.UserEvent(a.device.context)
    for _ in range(7):
        values = values[: 7 if keeps else 0] + [
            a.apply("x[i] + y[i]", values[-1], a.dy, after=[gate])
        ]
    gate.set_status(0)
    a.queue.finish()
    return (peak_kilobytes() - before) / (6 * 32 << 10)


def test_released_temporaries_take_no_memory():
    assert observe(pages_touched, False)[0] < 0.4 and observe(pages_touched, True)[0] > 0.8


def steps_until_fused():
    a = Arrays(count=1 << 20)
    state = a.device.put(np.zeros_like(a.x))
    for _ in range(400):
        for s in (3, -2, 5, -5):
            a.apply("out[i] += s", a.dx, s=s, out=state)
        a.queue.finish()
    assert_array_equal(a.get(state), 400)


def test_a_chain_that_recurs_is_fused_by_default():
    assert observe(steps_until_fused, WEFT_FUSION=None)[1] != []


def reversals(then_in_step):
    """The second kernel reads the first one's result backwards, over ever new ranges."""
    a = Arrays(count=1 << 20)
    first, second = (a.device.put(np.zeros_like(a.x)) for _ in range(2))
    for x, y, shrinkage in [(first, a.dx, 64)] * 60 + [(a.dx, first, 0)] * then_in_step:
        a.count -= shrinkage
        a.apply("x[i] * y[i]", a.dx, a.dy, out=first)
        a.apply("x[n - 1 - i] - y[i]", x, y, out=second)
        a.queue.finish()
    x, product = a.x[: a.count], (a.x * a.y)[: a.count]
    expected = x[::-1] - product if then_in_step else product[::-1] - x
    assert_array_equal(a.get(second)[: a.count], expected)


def test_kernels_that_often_could_not_be_fused_are_fused_once_they_can():
    assert observe(reversals, 0, WEFT_FUSION=None)[1] == []
    assert observe(reversals, 2000, WEFT_FUSION=None)[1] != []
