"""The order of commands, their events and their callbacks."""

import ctypes
import threading
import time

import numpy as np
import pyopencl as cl
import pytest

from apikit import (
    COMPLETE,
    OUT_OF_ORDER,
    PROFILING,
    STEP,
    DestructorCallback,
    EventCallback,
    Status,
    Witness,
    address,
    made,
    ok,
    stepped,
)
from harness import api, noise, raises, words

u32 = np.uint32
FAILED = Status.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST


def test_arguments_are_those_at_the_time_of_the_enqueue(device):
    kernel, values, gate = device.kernel(STEP), noise(1, 100), cl.UserEvent(device.context)
    buffer = device.put(values)
    for addend in range(5):
        device.launch(kernel, 100, None, buffer, u32(addend), after=[gate])
    gate.set_status(COMPLETE)
    assert np.array_equal(device.get(buffer, u32), stepped(values, *range(5)))


def test_an_out_of_order_queue_runs_past_a_held_command(device):
    queue = cl.CommandQueue(device.context, properties=OUT_OF_ORDER)
    kernel, values, gate = device.kernel(STEP), noise(2, 64), cl.UserEvent(device.context)
    buffer = device.put(values)
    held = device.launch(kernel, 64, None, buffer, u32(1), queue=queue, after=[gate])
    device.launch(kernel, 64, None, buffer, u32(2), queue=queue).wait()
    marker = cl.enqueue_marker(queue)
    assert held.command_execution_status > COMPLETE
    assert marker.command_execution_status > COMPLETE
    gate.set_status(COMPLETE)
    marker.wait()
    assert np.array_equal(device.get(buffer, u32), stepped(values, 2, 1))


def test_a_barrier_holds_later_commands_and_a_marker_does_not(device):
    queue = cl.CommandQueue(device.context, properties=OUT_OF_ORDER)
    kernel, values, gate = device.kernel(STEP), noise(3, 64), cl.UserEvent(device.context)
    buffer = device.put(values)
    cl.enqueue_marker(queue, [gate])
    device.launch(kernel, 64, None, buffer, u32(1), queue=queue).wait()
    cl.enqueue_barrier(queue, [gate])
    device.launch(kernel, 64, None, buffer, u32(3), queue=queue)
    queue.flush()
    device.launch(kernel, 64, None, buffer, u32(2)).wait()
    gate.set_status(COMPLETE)
    queue.finish()
    assert np.array_equal(device.get(buffer, u32), stepped(values, 1, 2, 3))


def test_commands_wait_across_queues(device):
    queues = [cl.CommandQueue(device.context) for _ in range(3)]
    kernel, values, gate = device.kernel(STEP), noise(4, 5000), cl.UserEvent(device.context)
    buffer, last = device.put(values), gate
    for turn, which in enumerate(noise(5, 200, 3)):
        last = device.launch(
            kernel, 5000, None, buffer, u32(turn), queue=queues[which], after=[last]
        )
    gate.set_status(COMPLETE)
    last.wait()
    assert np.array_equal(device.get(buffer, u32), stepped(values, *range(200)))


def test_polling_alone_sees_a_command_complete(device):
    values = noise(6, 1 << 20)
    event = device.launch(device.kernel(STEP), values.size, None, device.put(values), u32(1))
    deadline = time.monotonic() + 30
    while event.command_execution_status != COMPLETE:
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_a_flushed_read_arrives_with_no_further_call(device):
    values = noise(7, 1 << 20) | 1
    buffer, found = device.put(values), np.zeros_like(values)
    ok("clEnqueueReadBuffer", device.queue, buffer, 0, 0, found.nbytes, address(found), 0, 0, 0)
    device.queue.flush()
    deadline = time.monotonic() + 30
    while not np.array_equal(found, values):
        assert time.monotonic() < deadline
        time.sleep(0.001)
    device.queue.finish()


@pytest.mark.parametrize("status", ["SUBMITTED", "RUNNING", "COMPLETE"])
def test_a_callback_is_told_the_status_that_it_awaited(device, status):
    awaited = getattr(cl.command_execution_status, status)
    gate = cl.UserEvent(device.context)
    event = cl.enqueue_marker(device.queue, [gate])
    early = Witness(event, awaited)
    gate.set_status(COMPLETE)
    assert early.wait() == [awaited]
    event.wait()
    assert Witness(event, awaited).wait() == [awaited]


def test_a_callback_may_enqueue_and_wait(device):
    values, done = noise(8, 64), threading.Event()
    buffer, found = device.put(values), np.zeros_like(values)

    @EventCallback
    def read(_event, _status, _data):
        cl.enqueue_copy(device.queue, found, buffer)
        done.set()

    event = device.launch(device.kernel(STEP), 64, None, buffer, u32(4))
    ok("clSetEventCallback", event, COMPLETE, read, None)
    assert done.wait(30)
    assert np.array_equal(found, stepped(values, 4))


def test_failure_follows_wait_lists_and_spares_the_queue(device):
    queue = cl.CommandQueue(device.context)
    kernel, values, gate = device.kernel(STEP), noise(9, 64), cl.UserEvent(device.context)
    buffer = device.put(values)
    first = device.launch(kernel, 64, None, buffer, u32(1), queue=queue, after=[gate])
    second = device.launch(kernel, 64, None, buffer, u32(2), queue=queue, after=[first])
    witness = Witness(second)
    gate.set_status(-77)
    assert api("clWaitForEvents", 1, words(second)) == FAILED
    assert witness.wait()[0] < 0
    assert first.command_execution_status < 0
    with raises(FAILED):
        cl.enqueue_copy(queue, np.empty_like(values), buffer, wait_for=[first])
    device.launch(kernel, 64, None, buffer, u32(3), queue=queue).wait()
    assert np.array_equal(device.get(buffer, u32), stepped(values, 3))


@pytest.mark.parametrize("properties", [0, OUT_OF_ORDER])
def test_a_failed_barrier_fails_only_what_names_it(device, properties):
    queue = cl.CommandQueue(device.context, properties=properties)
    kernel, values, gate = device.kernel(STEP), noise(9, 64), cl.UserEvent(device.context)
    buffer = device.put(values)
    barrier = cl.enqueue_barrier(queue, [gate])
    held = device.launch(kernel, 64, None, buffer, u32(1), queue=queue)
    naming = device.launch(kernel, 64, None, buffer, u32(2), queue=queue, after=[barrier])
    gate.set_status(-1)
    assert api("clWaitForEvents", 1, words(naming)) == FAILED
    held.wait()
    device.launch(kernel, 64, None, buffer, u32(3), queue=queue).wait()
    assert np.array_equal(device.get(buffer, u32), stepped(values, 1, 3))


@pytest.mark.parametrize("call", ["finish", "read"])
def test_a_command_that_did_not_run_is_reported_once_by_its_queue(device, call):
    queue, gate = cl.CommandQueue(device.context), cl.UserEvent(device.context)
    kernel, values = device.kernel(STEP), noise(9, 64)
    buffer = device.put(values)
    device.launch(kernel, 64, None, buffer, u32(1), queue=queue, after=[gate])
    device.launch(kernel, 64, None, buffer, u32(2), queue=queue)
    gate.set_status(-1)
    with raises(FAILED):
        queue.finish() if call == "finish" else cl.enqueue_copy(queue, values.copy(), buffer)
    queue.finish()
    assert np.array_equal(device.get(buffer, u32), stepped(values, 2))


def test_waiting_for_one_failure_does_not_hide_a_later_one(device):
    queue, kernel = cl.CommandQueue(device.context), device.kernel(STEP)
    gates, buffer = [cl.UserEvent(device.context) for _ in "ab"], device.put(noise(9, 64))
    first, second = (
        device.launch(kernel, 64, None, buffer, u32(1), queue=queue, after=[gate]) for gate in gates
    )
    for gate in gates:
        gate.set_status(-1)
    while second.command_execution_status >= 0:
        time.sleep(0.001)
    with raises(FAILED):
        first.wait()
    with raises(FAILED):
        queue.finish()


def test_releasing_an_unset_user_event_fails_its_dependents(cpu):
    gate, marker = made("clCreateUserEvent", cpu.context), words(0)
    ok("clEnqueueMarkerWithWaitList", cpu.queue, 1, words(gate), marker)
    ok("clReleaseEvent", gate)
    assert api("clWaitForEvents", 1, marker) == FAILED
    ok("clReleaseEvent", marker[0])


def test_a_user_event_is_set_once(cpu):
    gate = cl.UserEvent(cpu.context)
    assert api("clSetUserEventStatus", gate, 1) == Status.INVALID_VALUE
    gate.set_status(COMPLETE)
    assert api("clSetUserEventStatus", gate, -1) == Status.INVALID_OPERATION
    assert api("clSetUserEventStatus", cl.enqueue_marker(cpu.queue), 0) == Status.INVALID_EVENT


@pytest.mark.parametrize(("outcome", "result"), [(0, 0), (-5, FAILED)])
def test_a_chain_of_100000_events_needs_no_stack(cpu, outcome, result):
    queues = [cl.CommandQueue(cpu.context, properties=flags) for flags in (0, OUT_OF_ORDER)]
    gate = last = cl.UserEvent(cpu.context)
    for turn in range(100_000):
        last = cl.enqueue_marker(queues[turn // 1000 % 2], [last])
    results = []

    def start_and_wait():
        gate.set_status(outcome)
        results.append(api("clWaitForEvents", 1, words(last)))

    usual = threading.stack_size(256 << 10)
    thread = threading.Thread(target=start_and_wait)
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert results == [result]


def test_objects_may_be_released_while_their_command_waits(device):
    values, gate = noise(10, 4096), cl.UserEvent(device.context)
    queue, source, result = cl.CommandQueue(device.context), device.put(values), device.put(values)
    order = []
    callbacks = [DestructorCallback(lambda *_, name=name: order.append(name)) for name in "ab"]
    for callback in callbacks:
        ok("clSetMemObjectDestructorCallback", source, callback, None)

    device.launch(device.kernel(STEP), 4096, None, source, u32(5), queue=queue, after=[gate])
    copied = cl.enqueue_copy(queue, result, source)
    source.release()
    del queue
    assert order == []
    gate.set_status(COMPLETE)
    copied.wait()
    assert order == ["b", "a"]
    assert np.array_equal(device.get(result, u32), stepped(values, 5))


def test_profiling_times_are_in_order_and_on_the_hosts_clock(device):
    queue = cl.CommandQueue(device.context, properties=PROFILING)
    kernel, buffer, gate = (
        device.kernel(STEP),
        device.put(noise(11, 4096)),
        cl.UserEvent(queue.context),
    )
    before = device.device.host_timer()
    event = device.launch(kernel, 4096, None, buffer, u32(1), queue=queue, after=[gate])
    with raises(Status.PROFILING_INFO_NOT_AVAILABLE):
        event.get_profiling_info(cl.profiling_info.END)
    gate.set_status(COMPLETE)
    event.wait()
    profile = event.profile
    times = [before, profile.queued, profile.submit, profile.start, profile.end]
    assert times == sorted(times)
    assert profile.start < profile.end


def test_a_queue_that_does_not_profile_has_no_times(cpu):
    event = cl.enqueue_marker(cpu.queue)
    event.wait()
    with raises(Status.PROFILING_INFO_NOT_AVAILABLE):
        event.get_profiling_info(cl.profiling_info.START)


def test_a_native_kernel_gets_pointers_in_place_of_buffers(cpu):
    values = noise(12, 16)
    buffer = cpu.put(values)
    arguments = words(7, buffer, 99)

    @ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_size_t))
    def add(block):
        np.ctypeslib.as_array((ctypes.c_uint32 * 16).from_address(block[1]))[:] += (
            block[0] + block[2]
        )

    buffers, locations = (
        words(buffer, 0),
        words(*(ctypes.addressof(arguments) + at for at in (8, 16))),
    )
    ok("clEnqueueNativeKernel", cpu.queue, add, arguments, 24, 2, buffers, locations, 0, 0, 0)
    arguments[0] = 0
    assert np.array_equal(cpu.get(buffer, u32), values + u32(7))


def test_a_fault_on_a_device_reaches_a_program_that_takes_no_events(gpu):
    if not gpu.device.name.startswith("Simulated"):
        pytest.skip("a fault would spoil a real card for the other tests")
    queue = cl.CommandQueue(gpu.context)
    kernel = gpu.kernel("kernel void fault() {}", name="fault")
    ok("clEnqueueNDRangeKernel", queue, kernel, 1, None, words(1), None, 0, None, None)
    assert api("clFinish", queue) == Status.OUT_OF_RESOURCES
    assert api("clFinish", queue) == 0
