"""Buffers and images in a context that has the CPU and GPUs, against a model in NumPy."""

import numpy as np
import pyopencl as cl
import pytest

from apikit import COMPLETE, STEP, Flags, stepped
from harness import noise

u32 = np.uint32
COUNT = 2048


class Everywhere:
    """A context of all the platform's devices, with a queue for each."""

    def __init__(self, platform):
        self.context = cl.Context(platform.get_devices())
        self.queues = [cl.CommandQueue(self.context, device) for device in self.context.devices]
        self.kernel = cl.Kernel(cl.Program(self.context, STEP).build(), "k")

    def step(self, queue, buffer, addend, after=None):
        self.kernel.set_args(buffer, u32(addend))
        return cl.enqueue_nd_range_kernel(
            queue, self.kernel, (buffer.size // 4,), None, None, after
        )

    def get(self, queue, buffer, after=None):
        found = np.empty(buffer.size // 4, u32)
        cl.enqueue_copy(queue, found, buffer, wait_for=after)
        return found


@pytest.fixture
def everywhere(gpu):
    return Everywhere(gpu.device.platform)


@pytest.mark.parametrize("flags", [0, Flags.COPY_HOST_PTR, Flags.USE_HOST_PTR])
def test_random_commands_on_random_ranges_and_devices(everywhere, flags):
    random = np.random.default_rng(flags)
    model = noise(1, COUNT) if flags else np.zeros(COUNT, u32)
    whole = cl.Buffer(everywhere.context, flags, model.nbytes, model.copy() if flags else None)
    last = None
    for turn in range(300):
        queue = everywhere.queues[random.integers(len(everywhere.queues))]
        first = 32 * int(random.integers(COUNT // 32))
        count = int(random.integers(1, COUNT - first + 1))
        part, expected = whole.get_sub_region(4 * first, 4 * count), model[first : first + count]
        match random.integers(5):
            case 0:
                last = [everywhere.step(queue, part, turn, last)]
                expected[:] = stepped(expected, turn)
            case 1:
                last = [cl.enqueue_fill_buffer(queue, part, u32(turn), 0, part.size, last)]
                expected[:] = turn
            case 2:
                both = cl.map_flags.READ | cl.map_flags.WRITE
                view, _ = cl.enqueue_map_buffer(queue, part, both, 0, (count,), u32, wait_for=last)
                assert np.array_equal(view, expected)
                view[::2] = expected[::2] = turn
                last = [view.base.release(queue)]
            case 3:
                last = [cl.enqueue_migrate_mem_objects(queue, [part], turn % 2, last)]
            case 4:
                assert np.array_equal(everywhere.get(queue, part, last), expected)
    assert np.array_equal(everywhere.get(everywhere.queues[0], whole, last), model)


def test_devices_write_different_parts_of_a_buffer_at_once(everywhere):
    values, gate = noise(2, (len(everywhere.queues), COUNT)), cl.UserEvent(everywhere.context)
    whole = cl.Buffer(everywhere.context, Flags.COPY_HOST_PTR, hostbuf=values)
    events = [
        everywhere.step(queue, whole.get_sub_region(4 * COUNT * row, 4 * COUNT), row, [gate])
        for row, queue in enumerate(everywhere.queues)
    ]
    gate.set_status(COMPLETE)
    wanted = np.concatenate([stepped(line, row) for row, line in enumerate(values)])
    assert np.array_equal(everywhere.get(everywhere.queues[-1], whole, events), wanted)


def test_data_follows_the_order_of_running_not_of_enqueuing(everywhere):
    values, gate = noise(3, COUNT), cl.UserEvent(everywhere.context)
    buffer = cl.Buffer(everywhere.context, Flags.COPY_HOST_PTR, hostbuf=values)
    late = everywhere.step(everywhere.queues[0], buffer, 2, [gate])
    everywhere.step(everywhere.queues[-1], buffer, 1).wait()
    gate.set_status(COMPLETE)
    found = everywhere.get(everywhere.queues[-1], buffer, [late])
    assert np.array_equal(found, stepped(values, 1, 2))


def test_filling_part_of_an_image_keeps_what_another_device_wrote(everywhere):
    texels = noise(4, (20, 30))
    kind = cl.ImageFormat(cl.channel_order.R, cl.channel_type.UNSIGNED_INT32)
    image = cl.Image(everywhere.context, Flags.COPY_HOST_PTR, kind, (30, 20), hostbuf=texels)
    for column, queue in enumerate(everywhere.queues):
        colour = np.full(4, column, u32)
        cl.enqueue_fill_image(queue, image, colour, (5 * column, 2), (3, 10)).wait()
        texels[2:12, 5 * column : 5 * column + 3] = column
    found = np.empty_like(texels)
    cl.enqueue_copy(everywhere.queues[0], found, image, origin=(0, 0), region=(30, 20))
    assert np.array_equal(found, texels)


def test_each_device_has_its_own_program_variables(everywhere):
    source = "global uint count = 40; kernel void k(global uint* x) { *x = ++count; }"
    kernel = cl.Kernel(cl.Program(everywhere.context, source).build("-cl-std=CL3.0"), "k")
    buffer = cl.Buffer(everywhere.context, 0, 4)
    for wanted in (41, 42):
        for queue in everywhere.queues:
            kernel(queue, (1,), None, buffer)
            assert everywhere.get(queue, buffer)[0] == wanted
