"""gdb and perf, the real ones, on a program that runs a kernel."""

import re
import shutil
import sys
from pathlib import Path

import pytest

import harness

SOURCE = """\
typedef struct { int low, high; } Span;

int width_of(Span span) {
  int width = span.high - span.low;
  return width;
}

kernel void measure(global uint* io, int rounds) {
  local int tile[4];
  int item = get_global_id(0);
  float4 color = (float4)(1, 2, 3, item);
  Span span = {item, 3 * item};
  int squares[3] = {0, 1, item * item};
  tile[get_local_id(0)] = 10 + item;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint x = io[item] + width_of(span) + squares[item % 3] + color.w + tile[0];
  for (int i = 0; i < rounds; ++i) x = x * x + i;
  io[item] = x;
}
"""

SCRIPT = """
import sys, numpy as np, harness
source, options, rounds = sys.argv[1:]
d = harness.Device()
kernel = d.kernel(source, options, "measure")
d.call(kernel, 8, 4, np.arange(100, 108, dtype=np.uint32), np.int32(rounds))
"""


def under(tool, *args, options, rounds=1):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    program = [sys.executable, "-c", SCRIPT, SOURCE, options, rounds]
    settings = {"PYTHONPATH": Path(harness.__file__).parent, "WEFT_THREADS": 1}
    return harness.run(tool, *args, *program, settings=settings, check=False)


def gdb(options, *commands):
    commands = ["set debuginfod enabled off", "set breakpoint pending on", *commands]
    args = [word for command in commands for word in ("-ex", command)]
    done = under("gdb", "-nx", "-batch", *args, "--args", options=options)
    if "ptrace" in done.stderr:
        pytest.skip("this machine does not allow ptrace")
    return done.stdout + done.stderr


def test_gdb_stops_at_a_line_and_prints_variables():
    names = ["item", "rounds", "color", "span", "squares", "io[item]", "tile"]
    shown = gdb(
        "-g -cl-opt-disable",
        "tbreak measure",
        "run",
        "break 16 if item == 5",
        "continue",
        *(f"print {name}" for name in names),
        "break 5",
        "continue",
        "print width",
        "backtrace 2",
    )
    assert re.search(r"^16\s+uint x = io\[item\]", shown, re.MULTILINE), shown
    assert re.findall(r"^\$\d+ = (.*)", shown, re.MULTILINE) == [
        "5",
        "1",
        "{1, 2, 3, 5}",
        "{low = 5, high = 15}",
        "{0, 1, 25}",
        "105",
        "{14, 15, 16, 17}",
        "10",
    ], shown
    assert re.search(r"#0 +width_of .*\n#1 .*measure", shown), shown


def test_gdb_shows_the_arguments_at_a_breakpoint_on_the_kernels_name():
    shown = gdb("-g -cl-opt-disable", "break measure", "run", "print io[7]")
    assert re.search(r"measure \(io=0x[0-9a-f]+, rounds=1\) at \S+:8$", shown, re.MULTILINE), shown
    assert "$1 = 107" in shown, shown


def test_gdb_stops_at_a_line_of_a_vectorised_kernel():
    shown = gdb("-g", "tbreak measure", "run", "break 18", "continue")
    assert re.search(r"^18\s+io\[item\] = x;", shown, re.MULTILINE), shown


def test_perf_names_the_kernel(tmp_path):
    data = tmp_path / "perf.data"
    record = ["record", "--no-buildid-cache", "-e", "cpu-clock:u", "-F", 200, "-o", data, "--"]
    done = under("perf", *record, options="-g", rounds=100_000_000)
    if "perf_event" in done.stderr or "ermission" in done.stderr:
        pytest.skip("this machine does not allow perf")
    report = harness.run("perf", "report", "-i", data, "--stdio", "--sort", "symbol").stdout
    assert re.search(r"% +\[\.\] \S*measure", report), report
