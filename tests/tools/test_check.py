"""`weft check` on the corpus of planted faults, and on programs that misuse the API."""

import functools
import json
import re
import sys
import textwrap
from pathlib import Path

import pytest
from pyopencl import device_type

import harness

HERE = Path(__file__).resolve().parent
ONE_THREAD = {"WEFT_THREADS": 1}
PRELUDE = """
import numpy as np, pyopencl as cl, harness
d = harness.Device()
"""


def planted_faults(path):
    """For each kernel, the (word, kind, line) of each FAULT or NOTE since the one before."""
    kernels, faults, name = {}, set(), None
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if match := re.match(r"KERNEL\((\w+)\)", line):
            name = match[1]
        if match := re.search(r"// (FAULT|NOTE) (\S+)", line):
            faults.add((match[1], match[2], number))
        if name and line.endswith("}") and not line.startswith(" "):
            kernels[name], faults, name = faults, set(), None
    return kernels


CORPUS = [
    (path, kernel, faults)
    for path in sorted(HERE.glob("corpus/*.cl"))
    for kernel, faults in planted_faults(path).items()
]


def check(*words, options=("--json",), settings=None):
    settings = {"PYTHONPATH": HERE.parent, **(settings or {})}
    return harness.run("weft", "check", *options, "--", *words, check=False, settings=settings)


def check_script(script, **how):
    return check(sys.executable, "-c", PRELUDE + textwrap.dedent(script), **how)


def findings_of(done):
    report = json.loads(done.stdout[done.stdout.index('{"exit_status"') :])
    assert report["exit_status"] == 0, done.stderr
    assert done.returncode == bool(report["findings"])
    assert all(found["severity"] == "fault" for found in report["findings"])
    assert all(found["severity"] != "fault" for found in report["notes"])
    return report["findings"] + report["notes"]


@functools.cache
def corpus_findings(path, threads):
    done = check(sys.executable, HERE / "run_corpus.py", path, settings={"WEFT_THREADS": threads})
    return findings_of(done)


def places_of(findings):
    return {
        ("FAULT" if found["severity"] == "fault" else "NOTE", found["kind"], side["line"])
        for found in findings
        for side in found["work_items"]
    }


def only_finding(file, kernel):
    findings = corpus_findings(HERE / "corpus" / file, 1)
    (finding,) = [finding for finding in findings if finding["kernel"] == kernel]
    return finding


@pytest.mark.parametrize(("path", "kernel", "faults"), CORPUS, ids=[case[1] for case in CORPUS])
def test_exactly_the_planted_faults_are_reported(path, kernel, faults):
    findings = [finding for finding in corpus_findings(path, 1) if finding["kernel"] == kernel]
    assert places_of(findings) == faults


def test_several_threads_raise_no_false_alarm():
    assert corpus_findings(HERE / "corpus/correct.cl", 4) == []


@pytest.mark.parametrize("settings", [{"WEFT_TIER": "scalar"}, {"WEFT_FACTS": "none"}], ids=str)
@pytest.mark.parametrize("file", ["races.cl", "newer_features.cl", "unset.cl", "notes.cl"])
def test_other_variants_find_the_same(file, settings):
    path = HERE / "corpus" / file
    done = check(sys.executable, HERE / "run_corpus.py", path, settings=ONE_THREAD | settings)
    assert places_of(findings_of(done)) == set().union(*planted_faults(path).values())


def test_random_kernels_that_set_their_variables_have_no_fault_but_their_divisions():
    script = """
        from kernelgen.campaign import open_variants, try_seed
        from kernelgen.dice import AVOIDED
        from kernelgen.variants import cpu_variants
        with open_variants(cpu_variants()[1:2], harness.LIBRARY) as variants:
            for seed in range(12):
                assert try_seed(seed, variants, 1, {"unset": AVOIDED}) is None
        """
    settings = {"PYTHONPATH": f"{HERE.parent}:{HERE.parent}/random"}
    done = check_script(script, options=("--json", "--allow-leaks"), settings=settings)
    findings = findings_of(done)
    kinds = {found["kind"] for found in findings if found["severity"] == "fault"}
    assert findings and kinds <= {"division-by-zero"}


def test_groups_that_would_share_a_gang_keep_their_own_fences():
    done = check_script("""
        k = d.kernel('''kernel void k(global int* parts, global int* count) {
            parts[get_global_id(0)] = 1;
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            if (atomic_inc(count) != 7) return;
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            for (int i = 0; i < 8; ++i) count[1] += parts[i];
        }''')
        assert d.call(k, 8, 2, np.zeros(8, np.int32), np.zeros(2, np.int32))[1][1] == 8
        """)
    assert findings_of(done) == []


def test_a_report_names_the_line_the_work_item_the_argument_and_the_offset():
    finding = only_finding("bounds.cl", "global_read_before_the_start")
    assert (finding["object"], finding["offset"], finding["count"]) == ("in", -4, 1)
    (side,) = finding["work_items"]
    assert side["source"].startswith("out[GID] = in[GID - one];")
    assert (side["action"], side["global_id"]) == ("read", [0, 0, 0])


def test_a_place_is_reported_once_with_a_count():
    assert only_finding("bounds.cl", "write_to_a_read_only_buffer")["count"] == 128


def test_a_race_shows_both_sides():
    sides = only_finding("races.cl", "a_byte_of_anothers_int")["work_items"]
    assert sorted(side["global_id"][0] for side in sides) == [5, 6]


def test_an_unset_variable_is_named():
    finding = only_finding("unset.cl", "set_on_one_path")
    assert finding["message"].endswith("depends on private 'value', which was never set")
    assert finding["count"] == 64


def test_notes_stand_apart_and_fail_only_a_strict_run():
    words = (sys.executable, HERE / "run_corpus.py", HERE / "corpus/notes.cl")
    words += ("signed_hash", "all_raise_one_flag")
    done = check(*words, options=())
    assert done.returncode == 0
    assert "may not elsewhere:\n\noverflow in kernel signed_hash" in done.stderr
    assert "no faults found; 1 unportable operation; 1 benign race" in done.stderr
    assert check(*words, options=("--strict",)).returncode == 1


@pytest.mark.parametrize(("distance", "kind"), [(16, "lock-step"), (32, "race")])
def test_lock_step_holds_only_among_32_work_items(distance, kind):
    (finding,) = findings_of(
        check_script(f"""
        k = d.kernel('''kernel void k(global int* out) {{
            volatile local int tile[64];
            int i = get_local_id(0);
            tile[i] = i;
            if (i == 63) *out = tile[i - {distance}];
        }}''')
        d.call(k, 64, 64, np.zeros(1, np.int32))
        """)
    )
    assert finding["kind"] == kind


def test_every_way_of_writing_a_buffer_counts_and_only_for_its_bytes():
    (finding,) = findings_of(
        check_script("""
        whole, four = cl.Buffer(d.context, 0, 4096), np.ones(4, np.int32)
        k = d.kernel('''kernel void k(global int* p, global int* sum) {
            for (int i = 0; i < 24; ++i) *sum += p[i];
        }''')
        cl.enqueue_copy(d.queue, whole, four, dst_offset=1024)
        cl.enqueue_fill_buffer(d.queue, whole, four, 1040, 16)
        cl.enqueue_copy(d.queue, whole, d.put(four), dst_offset=1056, byte_count=16)
        mapped, _ = cl.enqueue_map_buffer(d.queue, whole, cl.map_flags.WRITE, 1072, 4, np.int32)
        mapped.base.release(d.queue)
        set_one = d.kernel("kernel void k(global int* p) { p[get_global_id(0)] = 1; }")
        d.launch(set_one, 4, None, whole, offset=276)
        d.launch(k, 1, None, whole.get_sub_region(1024, 1024), d.put(four)).wait()
        """)
    )
    assert (finding["kind"], finding["offset"], finding["count"]) == ("uninitialized", 64, 4)


def test_the_bad_access_is_left_out_and_the_program_goes_on():
    done = check_script(
        """
        host = np.full(64, 7, np.int32)
        whole = d.put(host)
        k = d.kernel('''kernel void k(global int* part) {
            int i = get_global_id(0);
            part[i] = part[i + 32] + 1;
        }''')
        for _ in range(3):
            d.launch(k, 40, 8, whole.get_sub_region(0, 128), offset=0).wait()
        print(*d.get(whole, np.int32)[30:34])
        """,
        options=(),
    )
    assert (done.returncode, done.stdout) == (1, "1 1 7 7\n")
    assert "write of 4 bytes at offset 128 of global 'part', which has 128 bytes" in done.stderr
    assert "(24 times)" in done.stderr and "(120 times)" in done.stderr
    assert "program.cl:3: " in done.stderr and "2 faults found" in done.stderr


def test_work_items_are_named_in_offset_and_uneven_ranges():
    (finding,) = findings_of(
        check_script("""
        k = d.kernel('''kernel void k(global int* out) {
            if (get_global_id(0) == 16 && get_global_id(1) == 24) out[1] = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
        }''', "-cl-std=CL3.0")
        d.call(k, (7, 5), (4, 3), np.zeros(1, np.int32), offset=(10, 20))
        """)
    )
    (side,) = finding["work_items"]
    assert [side[key] for key in ("global_id", "group_id", "local_id")] == [
        [16, 24, 0],
        [1, 1, 0],
        [2, 1, 0],
    ]


def test_coordinates_outside_an_image_are_reported_unless_a_sampler_clamps():
    (finding,) = findings_of(
        check_script("""
        form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
        a, b = (cl.Image(d.context, cl.mem_flags.READ_WRITE, form, (8, 8)) for _ in range(2))
        k = d.kernel('''kernel void k(read_only image2d_t from, write_only image2d_t to) {
            const sampler_t clamped = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(to, at, read_imagef(from, clamped, convert_float2(at)));
        }''')
        d.launch(k, (9, 8), None, a, b).wait()
        """)
    )
    assert finding["message"] == "coordinate 8 in image 'to', whose extent is 8"
    assert finding["count"] == 8


def test_a_pointer_into_shared_memory_is_held_to_its_allocation():
    (finding,) = findings_of(
        check_script("""
        block = cl.csvm_empty(d.context, 16, np.int32)
        k = d.kernel("kernel void k(global int* middle) { middle[(int)get_global_id(0) - 9] = 1; }")
        d.launch(k, 17, None, cl.SVM(block[8:])).wait()
        """)
    )
    assert (finding["offset"], finding["count"]) == (-36, 1)


def test_a_pointer_inside_a_struct_is_held_to_its_allocation():
    findings = findings_of(
        check_script("""
        block = cl.csvm_empty(d.context, 16, np.int32)
        k = d.kernel('''typedef struct { long range[1]; global int* middle; } Captures;
            kernel void k(Captures c) {
              c.middle[get_global_id(0) / c.range[0]] = get_global_id(0);
            }
        ''', "-cl-std=CL3.0")
        d.launch(k, 18, None, np.array([2, block[8:].ctypes.data]).tobytes()).wait()
        """)
    )
    counts = {found["kind"]: found["count"] for found in findings}
    assert counts == {"race": 8, "out-of-bounds": 2}


def test_misuse_of_the_api_is_put_in_words():
    (finding,) = findings_of(
        check_script("""
        k = d.kernel("kernel void k(int forgotten) {}")
        with harness.raises(cl.status_code.INVALID_KERNEL_ARGS):
            d.launch(k, 1, None)
        """)
    )
    assert finding["kind"] == "api"
    assert finding["message"].startswith("clEnqueueNDRangeKernel: argument 0 (forgotten)")


def test_to_probe_for_an_extension_is_no_misuse():
    """PyOpenCL asks every device for NVIDIA's compute capability before it builds."""
    script = """
        with harness.raises(cl.status_code.INVALID_VALUE):
            d.device.compute_capability_major_nv
        """
    assert findings_of(check_script(script)) == []


def test_objects_left_at_exit_are_counted_unless_that_is_allowed():
    script = """
        for _ in range(3):
            harness.create("clCreateBuffer", d.context, 0, 64, None)
        """
    (finding,) = findings_of(check_script(script))
    assert (finding["kind"], finding["object"], finding["count"]) == ("leak", "cl_mem", 3)
    assert findings_of(check_script(script, options=("--json", "--allow-leaks"))) == []


def test_a_program_that_asks_for_a_gpu_is_checked_too():
    done = check_script("assert cl.get_platforms()[0].get_devices(cl.device_type.GPU)")
    assert findings_of(done) == []


def test_a_program_that_goes_by_the_type_of_a_device_can_be_checked():
    script = "import pyopencl as cl; print(cl.get_platforms()[0].get_devices()[0].type)"
    done = check(sys.executable, "-c", script, settings={"WEFT_CPU_TYPE": "gpu"})
    assert findings_of(done) == [] and int(done.stdout.split()[0]) & device_type.GPU


def test_findings_survive_a_crash_and_the_status_is_the_programs():
    done = check_script(
        """
        import os
        d.call(d.kernel("kernel void k(global int* p) { p[1] = 0; }"), 1, 1, np.zeros(1, np.int32))
        os.kill(os.getpid(), 9)
        """,
        options=(),
    )
    assert done.returncode == 137
    assert "out-of-bounds in kernel k" in done.stderr


def test_source_text_stays_text(tmp_path):
    script = r"""
        source = b'kernel void k(global int* p) { p[1] = 0; } // "\x1b[2J\\ caf\xe9'
        d.call(d.kernel(source, "-w"), 1, 1, np.zeros(1, np.int32))
        """
    report = tmp_path / "a report.json"
    check_script(script, options=("--json", "-o", report))
    (finding,) = json.loads(report.read_text())["findings"]
    assert finding["work_items"][0]["source"].endswith('// "\x1b[2J\\ café')
    assert "\x1b" not in check_script(script, options=()).stderr


def test_a_program_without_opencl_is_not_called_clean():
    assert "nothing was checked" in check("true").stderr


def test_a_missing_program_is_named():
    done = check("no-such-program")
    assert done.returncode == 1 and "cannot run no-such-program" in done.stderr


def test_a_checked_run_of_pytest_fails_only_an_unmarked_fault(tmp_path):
    (tmp_path / "test_sample.py").write_text(
        textwrap.dedent("""
        import numpy as np, pytest
        def write_at(cpu, index):
            kernel = cpu.kernel(f"kernel void k(global int* p) {{ p[{index}] = 0; }}")
            cpu.call(kernel, 1, 1, np.zeros(1, np.int32))
        def test_unmarked(cpu): write_at(cpu, 1)
        def test_correct(cpu): write_at(cpu, 0)
        @pytest.mark.faulty("out-of-bounds")
        def test_marked(cpu): write_at(cpu, 1)
        """)
    )
    command = [sys.executable, "-m", "pytest", "-p", "conftest", "--checked", "-rE"]
    done = harness.run(*command, cwd=tmp_path, settings={"PYTHONPATH": HERE.parent}, check=False)
    assert re.findall(r"^ERROR \S+::(\w+)", done.stdout, re.MULTILINE) == ["test_unmarked"]
    assert "out-of-bounds: write of 4 bytes at offset 4" in done.stdout
