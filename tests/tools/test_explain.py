"""`weft explain` on files and on runs."""

import re
import sys
from pathlib import Path

import pytest

import harness

SOURCE = """\
#include "factor.h"

kernel void scale(global float* out, global const float* in, global const int* where, int n) {
  int i = get_global_id(0);
  float near = in[i];
  float far = in[where[i]];
  if (n > 3) {
    out[n + i] = near;
  }
  while (far > near) {
    far *= FACTOR;
  }
  out[i] = far;
}

kernel void exchange(global float* io) {
  local float tile[64];
  float own = io[get_global_id(0)];
  tile[get_local_id(0)] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  io[get_global_id(0)] = own * tile[0];
}
"""


@pytest.fixture
def source(tmp_path):
    """As an editor on Windows saves it, in a folder whose name needs quoting."""
    folder = tmp_path / "my kernels"
    folder.mkdir()
    (folder / "factor.h").write_text("#ifndef FACTOR\n#define FACTOR 0.5f\n#endif\n")
    path = folder / "scale.cl"
    path.write_bytes(b"\xef\xbb\xbf" + SOURCE.replace("\n", "\r\n").encode())
    return path


def explain(*args, **options):
    return harness.run("weft", "explain", *args, **options)


def remarks_on(listing, code):
    return re.search(re.escape(code) + r".*\n((?: +: .*\n)*)", listing)[1]


def test_each_line_shows_what_became_of_it(source):
    listing = explain(source, "--target", "avx2", "--local-size", "64").stdout
    assert f"{source}:" in listing and "    5 |   float near = in[i];" in listing
    assert "contiguous" in remarks_on(listing, "near = in[i]")
    assert "gather" in remarks_on(listing, "in[where[i]]")
    assert "uniform branch" in remarks_on(listing, "if (n > 3)")
    assert "divergent" in remarks_on(listing, "while (far > near)")
    assert "barrier" in remarks_on(listing, "barrier(")
    assert "try: " in listing


@pytest.mark.parametrize("target", ["avx2", "sm_90"])
def test_the_compilers_own_bookkeeping_gets_no_remark(source, target):
    listing = explain(source, "--target", target).stdout
    assert "store" not in remarks_on(listing, "barrier(")
    assert remarks_on(listing, "int i = get_global_id(0)") == ""


def test_a_gpu_is_explained_without_one(source):
    listing = explain(source, "--target", "sm_90", "--kernel", "exchange").stdout
    assert "kernel exchange for sm_90" in listing and "kernel scale" not in listing
    assert "registers" in listing and "100% occupancy" in listing
    listing = explain(source, "--target", "sm_90", "--kernel", "scale").stdout
    assert "load: coalesced" in remarks_on(listing, "near = in[i]")
    assert "may not be coalesced" in remarks_on(listing, "in[where[i]]")
    assert "divergent" in remarks_on(listing, "while (far > near)")


@pytest.mark.parametrize(
    ("target", "sign"),
    [("avx2", "%ymm"), ("avx512", "%zmm"), ("neon", ".4s"), ("sm_90", ".target sm_90")],
)
def test_emit_prints_only_the_code_for_any_target(source, target, sign):
    code = explain(source, "--target", target, "--emit", "asm").stdout
    assert sign in code and "kernel scale for" not in code


def test_options_reach_the_build(source):
    code = explain(source, "--options=-DFACTOR=0.375f", "--emit", "ir", "--kernel", "scale").stdout
    assert "3.750000e-01" in code


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--target", "z80"], "avx512"),
        (["--kernel", "absent"], "no kernel named absent"),
        (["--options=-DFACTOR=;"], "scale.cl:11:"),
        (["--local-size", "64,65"], "at most 4096"),
        (["--local-size", ""], "no size"),
        (["--", "true"], "either"),
    ],
)
def test_bad_input_is_named(source, args, cause):
    done = explain(source, *args, check=False)
    assert done.returncode != 0 and cause in done.stderr and done.stdout == ""


def test_options_may_be_empty(source):
    assert "kernel scale for" in explain("--options=", source).stdout


def test_code_that_the_preprocessor_removed_is_not_listed(source):
    dead = "#if 0\n  never();\n#else\n  out[i] = far;\n#endif\n"
    source.write_text(SOURCE.replace("  out[i] = far;\n", dead))
    listing = explain(source).stdout
    assert "out[i] = far;" in listing and "never" not in listing


PROGRAM = """
import numpy as np, harness
d = harness.Device()
program = d.build('''
kernel void unused(void) {}
kernel void brief(global uint* io) { io[get_global_id(0)] += 1; }
kernel void lengthy(global uint* io) {
  uint x = io[get_global_id(0)];
  for (int i = 0; i < 30000; ++i)
    x += io[512 + x % 512] + i;
  io[get_global_id(0)] = x;
}
#define TINY(name) kernel void name(global uint* io) { io[get_global_id(0)] = 1; }
TINY(a) TINY(b) TINY(c)''')
for kernel in (program.brief, program.lengthy, program.brief, program.a, program.b, program.c):
    d.call(kernel, 512, 32, np.ones(1024, np.uint32))
"""


def explain_program(*args):
    settings = {"PYTHONPATH": Path(harness.__file__).parent}
    return explain(*args, "--", sys.executable, "-c", PROGRAM, settings=settings).stdout


def test_a_run_is_summed_up_in_a_screenful():
    lines = explain_program().splitlines()
    assert len(lines) < 40 and any(" other kernels took " in line for line in lines)
    assert lines[0].startswith("kernel lengthy")
    dearest = next(index for index, line in enumerate(lines) if "program.cl:" in line)
    assert "program.cl:7: x += io[" in lines[dearest]
    assert "gather" in lines[dearest + 1] and "try: " in lines[dearest + 2]
    plain = [index for index, line in enumerate(lines) if line.lstrip().startswith("about ")]
    assert plain and all("try: " in lines[index + 1] for index in plain)


def test_a_kernel_without_lanes_says_why(source):
    source.write_text("""kernel void k(global int* io) {
      local int own[1];
      own[io[0]] = io[get_group_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      io[get_group_id(0)] = own[0];
    }""")
    assert "width 1: each group has one work-item" in explain(source, "--local-size", "1").stdout


def test_a_loop_that_strides_over_the_range_gets_no_advice(source):
    source.write_text("""kernel void k(global int* io, int n) {
      for (int i = get_global_id(0); i < n; i += get_global_size(0)) io[i] += 1;
    }""")
    listing = explain(source, "--target", "avx2").stdout
    assert "leave within a few turns" in listing and "try: " not in listing


def test_a_runs_kernels_come_hottest_first():
    listing = explain_program("--full")
    headings = re.findall(r"^kernel (\w+) .* in (\d+) launch", listing, re.MULTILINE)
    assert len(headings) == 5 and headings[0] == ("lengthy", "1") and ("brief", "2") in headings
    assert "contiguous" in remarks_on(listing, "io[get_global_id(0)] = x;")


def test_a_program_that_caches_its_binaries_is_explained_after_it_has_run(tmp_path):
    script = """
import pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
program = cl.Program(context, "kernel void k(global int* x) { x[get_global_id(0)] = 7; }").build()
program.k(cl.CommandQueue(context), (64,), None, cl.Buffer(context, 0, 256)).wait()
"""
    settings = {"PYOPENCL_NO_CACHE": None, "XDG_CACHE_HOME": tmp_path}
    harness.run(sys.executable, "-c", script, settings=settings)
    assert list(tmp_path.glob("pyopencl/**/binary"))
    assert "] = 7;" in explain("--", sys.executable, "-c", script, settings=settings).stdout
