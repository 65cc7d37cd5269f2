"""Fusion and graphs, as the fake driver sees them."""

import numpy as np
import pyopencl as cl
from test_fake_driver import calls, fake, on_fake  # noqa: F401

import harness

ADD = """kernel void k(global int* out, global const int* x, int n) {
  int i = get_global_id(0); if (i < n) out[i] = x[i] + 1; }"""
REVERSE = ADD.replace("x[i]", "x[n - 1 - i]")


def launch(kernel, out, x, count, argument=None):
    """With no event."""
    kernel.set_args(out, x, np.int32(argument or count))
    frame = fake().queue, kernel, 1, 0, harness.words(count), 0, 0, 0, 0
    assert harness.api("clEnqueueNDRangeKernel", *frame) == 0


def chain_of_temporaries():
    """They come to more than the card has."""
    kernel, count = fake().kernel(ADD), 6 << 20
    value = cl.Buffer(fake().context, 0, 4 * count)
    for _ in range(40):
        following = cl.Buffer(fake().context, 0, 4 * count)
        launch(kernel, following, value, count)
        value = following
    fake().queue.finish()


def test_released_temporaries_are_never_allocated(on_fake, calls, tmp_path):  # noqa: F811
    on_fake(chain_of_temporaries, WEFT_FUSION="eager")
    assert len(calls("launch")) == 1
    (fused,) = tmp_path.glob("cl_fused*.ptx")
    assert fused.read_text().count("ld.global") == fused.read_text().count("st.global") == 1


def reversals(counts, last_argument):
    kernel = fake().kernel(REVERSE)
    buffers = [cl.Buffer(fake().context, 0, 4096) for _ in range(2)]
    for count in counts:
        for _ in range(10):
            launch(kernel, *buffers, count)
            buffers.reverse()
        fake().queue.finish()
    for turn in range(10):
        launch(kernel, *buffers, counts[0], last_argument if turn == 9 else None)
        buffers.reverse()
    fake().queue.finish()


def test_a_sequence_that_recurs_is_replayed_as_a_graph(on_fake, calls):  # noqa: F811
    on_fake(reversals, [1000] * 6 + [999], 500, WEFT_FUSION="eager", WEFT_TIER="quick")
    assert calls("graph") == [(10,)] * 5
    assert len(calls("change")) == 20 and len(calls("launch")) == 80


def test_a_graph_is_changed_only_where_its_launches_differ(on_fake, calls):  # noqa: F811
    on_fake(reversals, [1000] * 6, 500, WEFT_FUSION="eager", WEFT_TIER="quick")
    assert len(calls("graph")) == 4 and len(calls("change")) == 1


def shrinking():
    kernel = fake().kernel(REVERSE)
    buffers = [cl.Buffer(fake().context, 0, 1 << 16) for _ in range(2)]
    for count in range(2600, 0, -1):
        launch(kernel, *buffers, count)
        buffers.reverse()
    fake().queue.finish()


def test_a_graph_takes_new_ranges(on_fake, calls):  # noqa: F811
    def launches_with(fusion):
        known = len(calls("launch")) if fusion == "eager" else 0
        on_fake(shrinking, WEFT_FUSION=fusion, WEFT_TIER="quick")
        return calls("launch")[known:]

    one_by_one = launches_with("off")
    assert launches_with("eager") == one_by_one and len(one_by_one) == 2600
    assert sum(length for (length,) in calls("graph")) > 2000
