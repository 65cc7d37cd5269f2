"""What events, callbacks and the tools show of fused launches."""

import os
import re
import sys
import threading
import time

import numpy as np
import pyopencl as cl
import pytest
from fusion_kit import COMPLETE, Arrays, observe
from numpy.testing import assert_array_equal

import harness

pytestmark = pytest.mark.unchecked("checked launches are never fused")

ADD = "x[i] + y[i]"


def sums(a, count, **options):
    total = a.dx
    for _ in range(count):
        total = a.apply(ADD, total, a.dy, **options)
    return total


def summed(a, count):
    total = a.x
    for _ in range(count):
        total = total + a.y
    return total


def callbacks_in_order(kind):
    a, called, done = Arrays(kind), [], threading.Event()
    total = sums(a, 6)
    a.events[-1].set_callback(COMPLETE, lambda _: done.set())
    assert done.wait(30)
    assert [event.command_execution_status for event in a.events] == [COMPLETE] * 6
    for event in a.events:
        event.set_callback(cl.command_execution_status.RUNNING, called.append)
    assert_array_equal(a.get(total), summed(a, 6))
    while len(called) < 6:
        time.sleep(0.001)


def test_every_event_of_a_fused_chain_completes_and_calls_back(device):
    assert observe(callbacks_in_order, device.kind)[1] == [(6, 1)]


def polled(kind):
    a = Arrays(kind)
    total = sums(a, 4)
    while a.events[1].command_execution_status != COMPLETE:
        pass
    assert_array_equal(a.get(total), summed(a, 4))


def test_polling_gets_a_held_chain_going(device):
    assert observe(polled, device.kind)[1] == [(2, 1), (2, 1)]


def unprompted(turns):
    """The host makes no call at all while it waits for the results."""
    a = Arrays(count=1 << 16)
    seen = np.zeros_like(a.x)
    out = cl.Buffer(a.device.context, cl.mem_flags.USE_HOST_PTR, hostbuf=seen)
    for turn in range(1, turns + 1):
        a.apply(ADD, sums(a, turn), a.dy, out=out)
        while (seen != summed(a, turn + 1)).any():
            time.sleep(0.001)


def test_held_launches_run_with_no_flush():
    observe(unprompted, 4, WEFT_FUSION="on")
    assert observe(unprompted, 1)[1] == [(2, 1)]


def profiled(kind):
    a = Arrays(kind)
    a.queue = cl.CommandQueue(a.device.context, properties=2)
    a.get(sums(a, 3))
    return [time for event in a.events for time in (event.profile.start, event.profile.end)]


def test_launches_whose_times_can_be_asked_for_run_apart(device):
    times, merges = observe(profiled, device.kind)
    assert merges == [] and times == sorted(times) and times[0] < times[1]


def cancelled():
    a = Arrays()
    gate, out = cl.UserEvent(a.device.context), a.device.put(a.x)
    a.apply(ADD, a.dx, a.dy, out=out, after=[gate])
    a.apply(ADD, out, a.dy, out=out, after=a.events[:1])
    a.apply("x[i] * s", out, s=2, out=out)
    a.apply("x[i] * s", out, s=4, out=out)
    gate.set_status(-1)
    harness.api("clFinish", a.queue)
    assert_array_equal(a.get(out), a.x * 8)
    return [event.command_execution_status < 0 for event in a.events]


def test_a_failed_event_cancels_only_the_launches_that_wait_for_it():
    assert observe(cancelled)[0] == [True, True, False, False]


def forked():
    a = Arrays()
    total = sums(a, 3)
    if (child := os.fork()) == 0:
        os._exit(int((a.get(total) != summed(a, 3)).any()))
    assert os.waitpid(child, 0)[1] == 0
    assert_array_equal(a.get(total), summed(a, 3))


def test_both_sides_of_a_fork_finish_a_held_chain():
    assert observe(forked)[1] == [(3, 1), (3, 1)]


PROGRAM = f"""
import sys
sys.path[:0] = [{str(harness.ROOT / "tests")!r}, {str(harness.ROOT / "tests/fusion")!r}]
from fusion_kit import Arrays, source_of
a = Arrays(count=1 << 18)
bodies = dict(add="x[i] + y[i]", scale="x[i] * s", reverse="x[n - 1 - i]")
kernels = {{name: a.device.kernel(source_of("out[i] = " + body), "-Dk=" + name, name)
           for name, body in bodies.items()}}
a.kernel = lambda body: kernels[body.removeprefix("out[i] = ")]
for _ in range(20):
    a.get(a.apply("reverse", a.apply("scale", a.apply("add", a.dx))))
"""


def test_the_trace_names_what_was_fused():
    command = "trace", "--", sys.executable, "-c", PROGRAM
    summary = harness.run("weft", *command, settings={"WEFT_FUSION": "eager"}).stderr
    kernels = summary.strip().split("\n\n")[0].splitlines()[1:]
    counts = {row.split()[-1]: row.split()[1] for row in kernels}
    assert counts == {"fused[add+scale]": "20", "reverse": "20"}


def test_explain_tells_namesakes_in_a_chain_apart():
    program = PROGRAM.replace('"-Dk=" + name, name', '"", "k"')
    text = harness.run("weft", "explain", "--full", "--", sys.executable, "-c", program).stdout
    assert sorted(re.findall(r"^kernel (k #\d) for", text, re.M)) == ["k #1", "k #2", "k #3"]
    assert re.search(r"k #1, then k #2 \(.*\): fused", text)
    assert re.search(r"k #2, then k #3 \(.*\): not fused", text)


def test_explain_says_why_a_chain_is_not_fused():
    text = harness.run("weft", "explain", "--", sys.executable, "-c", PROGRAM).stdout
    assert "kernel add for" in text
    assert "add, then scale (" in text and "times): fused\n" in text
    assert "not fused: through 'x', the second may read what other work-items wrote" in text
