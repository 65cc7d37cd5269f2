"""`weft trace`, against the Trace Event format's description and a run's own profiling events."""

import collections
import json
import re
import sys
from decimal import Decimal

import pytest

from harness import run

# Prints its events' start and end, in nanoseconds.
PROGRAM = r"""
import sys, numpy, pyopencl as cl
kind = {"cpu": cl.device_type.CPU, "gpu": cl.device_type.GPU}[sys.argv[1]]
context = cl.Context(cl.get_platforms()[0].get_devices(kind)[:1])
one, other = (cl.CommandQueue(context, properties=2) for _ in range(2))
source = "kernel void grow(global int* x) { x[get_global_id(0)]++; } kernel void gr\u00f6sse() {}"
programs = [cl.Program(context, source).build() for _ in range(2)]
grow, odd = map(cl.Kernel, programs, ["grow", "gr\u00f6sse"])
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bytes(4000))
events = [grow(one, (1000,), None, buffer) for _ in range(3)]
events.append(cl.enqueue_nd_range_kernel(one, odd, (1,), None))
events.append(cl.enqueue_copy(other, numpy.empty(1000, "i4"), buffer, wait_for=events[2:3]))
one.finish()
print([[event.profile.start, event.profile.end] for event in events])
"""


class Trace:
    def __init__(self, folder, kind):
        path = folder / "a trace.json"
        self.run = run("weft", "trace", "-o", path, "--", sys.executable, "-c", PROGRAM, kind)
        self.events = json.loads(path.read_text(), parse_float=Decimal)["traceEvents"]
        self.slices = [event for event in self.events if event["ph"] == "X"]

    def of(self, *categories):
        return [event for event in self.slices if event["cat"] in categories]

    def enclosing(self, point):
        """The innermost slice that a flow event binds to."""
        around = [
            event
            for event in self.slices
            if track(event) == track(point) and event["ts"] <= point["ts"] <= end(event)
        ]
        return max(around, key=lambda event: event["ts"])

    def arrows(self, name):
        ends = collections.defaultdict(dict)
        for event in self.events:
            if event["ph"] in "sf" and event["name"] == name:
                ends[event["id"]][event["ph"]] = event
        assert all(
            pair["f"]["bp"] == "e" and pair["s"]["ts"] <= pair["f"]["ts"] for pair in ends.values()
        )
        return [(self.enclosing(pair["s"]), self.enclosing(pair["f"])) for pair in ends.values()]


def track(event):
    return event["pid"], event["tid"]


def end(event):
    return event["ts"] + event["dur"]


@pytest.fixture(scope="module")
def cpu_trace(tmp_path_factory):
    return Trace(tmp_path_factory.mktemp("trace"), "cpu")


def test_commands_have_the_times_of_their_profiling_events(device, tmp_path):
    trace = Trace(tmp_path, device.kind)
    found = {
        (1000 * event["ts"], 1000 * end(event)): event for event in trace.of("kernel", "command")
    }
    events = [found.pop(tuple(times)) for times in json.loads(trace.run.stdout)]
    assert [event["name"] for event in events] == ["grow"] * 3 + ["gr\u00f6sse", "read buffer"]
    assert events[-1]["args"] == {"bytes": 4000}
    assert not found


def test_events_have_the_fields_that_the_format_demands(cpu_trace):
    for event in cpu_trace.events:
        assert {"name", "cat", "ph", "ts", "pid", "tid"} <= event.keys()
        assert {"X": "dur", "M": "args", "s": "id", "f": "id"}[event["ph"]] in event


def test_slices_of_one_track_nest(cpu_trace):
    open_slices = collections.defaultdict(list)
    for event in sorted(cpu_trace.slices, key=lambda event: (event["ts"], -event["dur"])):
        stack = open_slices[track(event)]
        while stack and end(stack[-1]) <= event["ts"]:
            stack.pop()
        assert not stack or end(event) <= end(stack[-1])
        stack.append(event)


def test_each_queue_is_a_named_track(cpu, cpu_trace):
    names = {
        track(event): event["args"]["name"] for event in cpu_trace.events if event["ph"] == "M"
    }
    assert names[track(cpu_trace.of("kernel")[0])] == f"queue 1: {cpu.device.name}"
    assert names[track(cpu_trace.of("command")[0])] == f"queue 2: {cpu.device.name}"


def test_arrows_join_calls_to_commands_and_commands_to_their_waits(cpu_trace):
    calls = collections.Counter(
        (call["name"], command["name"]) for call, command in cpu_trace.arrows("enqueue")
    )
    assert calls["clEnqueueNDRangeKernel", "grow"] == 3
    assert calls["clEnqueueReadBuffer", "read buffer"] == 1
    assert cpu_trace.arrows("dependency") == [
        (cpu_trace.of("kernel")[2], cpu_trace.of("command")[0])
    ]


def test_arrows_follow_slices_in_the_file_as_perfetto_needs(cpu_trace):
    phases = "".join(event["ph"] for event in cpu_trace.events)
    assert phases.rindex("X") < phases.index("s")


def test_commands_that_seem_to_overlap_get_tracks_of_their_own(tmp_path):
    """Only a GPU's clock gives such times. So the program writes the records."""
    program = r"""
import os, struct
queue_kind, kernel_kind = 2, 5
records = [(queue_kind, 0, 0), (kernel_kind, 10, 21), (kernel_kind, 20, 30), (kernel_kind, 30, 40)]
with open(os.environ["WEFT_TRACE"], "ab") as timeline:
    for command, (kind, begin, end) in enumerate(records):
        timeline.write(struct.pack("4I5Q", kind, 1, 1, 1, begin, end, 1, command, 0) + b"x")
"""
    run("weft", "trace", "-o", tmp_path / "t.json", "--", sys.executable, "-c", program)
    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"]
    first, second, third = (track(event) for event in events if event["ph"] == "X")
    assert first == third != second
    assert {track(event) for event in events if event["ph"] == "M"} == {first, second}


def test_builds_and_cache_hits_appear(cpu_trace):
    names = [event["name"] for event in cpu_trace.of("build")]
    assert "cache hit: program" in names
    assert any("kernel grow" in name for name in names)


def test_the_summary_adds_up_each_kernel(cpu_trace):
    total, count = re.search(r"^ *(\S+) +(\d+) .* grow$", cpu_trace.run.stderr, re.M).groups()
    launches = [event for event in cpu_trace.of("kernel") if event["name"] == "grow"]
    assert int(count) == 3
    assert abs(Decimal(total) - sum(event["dur"] for event in launches) / 1000) <= 0.001


def test_kernels_that_share_a_name_are_told_apart_and_the_summary_stays_short():
    program = r"""
import pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue, buffer = cl.CommandQueue(context), cl.Buffer(context, 0, 4)
for value in (1, 2, 1, 1):
    source = "kernel void k(global int* x) { *x = %d; }" % value
    cl.Program(context, source).build().k(queue, (1,), None, buffer).wait()
"""
    summary = run("weft", "trace", "--", sys.executable, "-c", program).stderr
    counts = re.findall(r"^ *\S+ +(\d+) .*  (k #\d)$", summary, re.M)
    assert sorted(counts) == [("1", "k #2"), ("3", "k #1")]
    assert summary.count("cache hit") == 1
    assert sorted(re.findall(r"compiled kernel (k #\d)$", summary, re.M)) == ["k #1", "k #2"]


def test_the_cheapest_of_many_kernels_share_a_row():
    program = r"""
import os, struct
with open(os.environ["WEFT_TRACE"], "ab") as timeline:
    for n in range(1, 101):
        timeline.write(struct.pack("4I5Q", 5, 1, 1, 1, 0, 1000 * n, 1, n, n) + b"k")
"""
    rows = run("weft", "trace", "--", sys.executable, "-c", program).stderr.splitlines()[2:]
    assert len(rows) == 20 and rows[0].endswith("k #100")
    assert rows[-1].split() == ["3.321", "81", "41.0", "81.0", "81", "others"]


@pytest.mark.parametrize(
    ("symbol", "shown"),
    [
        (
            "_ZTSZZZ4mainENKUlvE_clEvENKUlRN4sycl3_V17handlerEE_clES3_EUlNS1_7nd_itemILi1EEEE_",
            "main::{lambda()#1}::{lambda(handler&)#1}::{lambda(nd_item<1>)#1}",
        ),
        (f"_ZTSN4deep5space4SortIfN4deep4LessIN4deep90{'x' * 90}EEEEE", "Sort<float, Less<...> >"),
        ("_ZTSZN4sycl3_V16detail6ReduceIS99_", "detail::Reduce<...>"),  # It cannot be demangled.
    ],
    ids=["lambda", "long", "obscure"],
)
def test_a_cxx_name_is_cut_to_a_line(symbol, shown):
    program = f"""
import os, struct
with open(os.environ["WEFT_TRACE"], "ab") as timeline:
    timeline.write(struct.pack("4I5Q", 5, {len(symbol)}, 1, 1, 0, 1000, 1, 1, 1) + b"{symbol}")
"""
    summary = run("weft", "trace", "--", sys.executable, "-c", program).stderr
    assert summary.endswith(f"  {shown}\n")


def test_names_stay_text(tmp_path):
    """OpenCL C cannot spell such a name, though SPIR-V can. So the program writes the record."""
    program = r"""
import os, struct
name = b'a"b\\c\033[2J\n'
kernel_record = struct.pack("4I5Q", 5, len(name), 1, 1, 1000, 2000, 1, 1, 0) + name
with open(os.environ["WEFT_TRACE"], "ab") as timeline:
    timeline.write(kernel_record + kernel_record[:-1])
"""
    done = run("weft", "trace", "-o", tmp_path / "t.json", "--", sys.executable, "-c", program)
    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"]
    assert [event["name"] for event in events if event["cat"] == "kernel"] == ['a"b\\c\033[2J\n']
    assert "\033" not in done.stderr


def test_a_program_that_crashes_keeps_its_trace_and_its_status(tmp_path):
    program = PROGRAM + "import os; os.kill(os.getpid(), 9)"
    words = [sys.executable, "-c", program, "cpu"]
    done = run("weft", "trace", "-o", tmp_path / "t.json", "--", *words, check=False)
    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"]
    assert done.returncode == 128 + 9
    assert sum(event["cat"] == "kernel" for event in events) == 4


def test_a_bad_output_is_refused_before_the_program_runs(tmp_path):
    output = tmp_path / "no/such.json"
    done = run("weft", "trace", "-o", output, "--", "touch", tmp_path / "ran", check=False)
    assert done.returncode == 1
    assert str(output) in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_program_that_cannot_start_leaves_no_file(tmp_path):
    done = run("weft", "trace", "-o", tmp_path / "t.json", "--", tmp_path / "absent", check=False)
    assert done.returncode != 0
    assert not list(tmp_path.iterdir())
