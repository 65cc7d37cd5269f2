"""Whatever happens to the compiler's process, the host carries on and nothing is left behind."""

import concurrent.futures
import contextlib
import ctypes
import os
import resource
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyopencl as cl
from building import (
    WRITE_VALUE,
    build,
    compiler_processes,
    compute,
    failure_log,
    logged,
    try_build,
    value_from,
    value_of,
)

import harness

CRASH = "#pragma clang __debug crash\n"


def slow_source(count):
    """Each 10,000 functions keep the compiler busy for a good part of a second."""
    functions = [f"int f{n}(int x) {{ return x * {n} + 1; }}\n" for n in range(count)]
    return "".join(functions) + WRITE_VALUE


def test_a_crash_is_a_failed_build_and_the_next_one_works(cpu):
    assert "signal" in failure_log(cpu, CRASH)
    assert value_of(cpu, WRITE_VALUE, "-DVALUE=701") == 701


def test_a_fatal_error_in_llvm_becomes_the_log(cpu, capfd):
    assert "llvm_fatal_error" in failure_log(cpu, "#pragma clang __debug llvm_fatal_error\n")
    assert capfd.readouterr().err == ""
    assert value_of(cpu, WRITE_VALUE, "-DVALUE=702") == 702


def test_a_compiler_killed_while_idle_is_replaced(cpu):
    assert value_of(cpu, WRITE_VALUE, "-DVALUE=703") == 703
    assert (victims := compiler_processes())
    for victim in victims:
        os.kill(victim, signal.SIGKILL)
    assert value_of(cpu, WRITE_VALUE, "-DVALUE=704") == 704


def wait_for_compiler():
    while not (found := compiler_processes()):
        time.sleep(0.001)
    return found[0]


def environment_of_compiler():
    value_of(harness.Device(), WRITE_VALUE, "-DVALUE=760")
    return Path(f"/proc/{wait_for_compiler()}/environ").read_bytes().split(b"\0")


def test_the_compiler_has_none_of_the_hosts_ld_variables(tmp_path):
    settings = {"LD_LIBRARY_PATH": tmp_path, "OLD_HABIT": "kept"}
    variables = harness.in_new_process(environment_of_compiler, settings=settings)
    assert b"OLD_HABIT=kept" in variables
    assert not [each for each in variables if each.startswith(b"LD_")]


def kill_in_mid_build():
    device = harness.Device()
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        result = pool.submit(value_of, device, slow_source(10_000), "-DVALUE=f2(3)")
        victim = wait_for_compiler()
        time.sleep(0.05)
        os.kill(victim, signal.SIGKILL)
        return result.result()


def test_a_build_whose_compiler_is_killed_is_tried_again():
    assert harness.in_new_process(kill_in_mid_build) == 7


def run_out_of_memory():
    device = harness.Device()
    value_of(device, WRITE_VALUE, "-DVALUE=705")
    resource.prlimit(wait_for_compiler(), resource.RLIMIT_DATA, (32 << 20, 32 << 20))
    return failure_log(device, slow_source(100_000), "-DVALUE=0"), compute(706)


def test_running_out_of_memory_is_a_failed_build():
    log, next_value = harness.in_new_process(run_out_of_memory)
    assert "out of memory" in log
    assert next_value == 706


def report_compiler_and_keep_it_busy():
    device = harness.Device()
    concurrent.futures.ThreadPoolExecutor(1).submit(try_build, device, slow_source(200_000))
    print(wait_for_compiler(), flush=True)
    signal.pause()


def test_a_killed_host_leaves_no_process_and_no_file(tmp_path):
    here = Path(__file__)
    script = f"import {here.stem}; {here.stem}.report_compiler_and_keep_it_busy()"
    paths = f"{here.parent}:{here.parent.parent}"
    environment = harness.environment({"PYTHONPATH": paths, "TMPDIR": tmp_path})
    command = [sys.executable, "-B", "-c", script]
    with subprocess.Popen(command, env=environment, cwd=tmp_path, stdout=subprocess.PIPE) as host:
        compiler = int(host.stdout.readline())
        host.kill()
    deadline = time.monotonic() + 30
    while is_running(compiler):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert not list(tmp_path.iterdir())


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def close_a_pipe_after_building():
    reading, writing = os.pipe()
    os.set_inheritable(writing, True)
    compute(707)
    os.close(writing)
    return bool(compiler_processes()) and select.select([reading], [], [], 0)[0] == [reading]


def test_the_compiler_holds_none_of_the_hosts_descriptors():
    assert harness.in_new_process(close_a_pipe_after_building)


def build_while_ignoring_children():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return failure_log(harness.Device(), CRASH), compute(708)


def test_the_host_may_reap_children_and_die_of_sigpipe():
    log, value = harness.in_new_process(build_while_ignoring_children)
    assert "did not finish" in log and value == 708


def children_after_a_build():
    compute(714)
    own, reaped = os.fork() or os._exit(0), []
    with contextlib.suppress(ChildProcessError):
        while True:
            reaped.append(os.wait()[0])
    return reaped == [own] and bool(compiler_processes())


def test_a_host_that_waits_for_all_its_children_does_not_wait_for_the_compiler():
    assert harness.in_new_process(children_after_a_build)


def zombies_of_a_host_that_adopts_orphans():
    set_child_subreaper = 36
    ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0)
    failure_log(harness.Device(), CRASH)
    with contextlib.suppress(ChildProcessError):
        return os.wait()


def test_a_host_that_adopts_the_compiler_is_left_no_zombie():
    assert harness.in_new_process(zombies_of_a_host_that_adopts_orphans) is None


def build_with_no_standard_streams():
    device = harness.Device()
    for descriptor in range(3):
        os.close(descriptor)
    first = value_of(device, WRITE_VALUE, "-DVALUE=709")
    ctypes.CDLL(None).write(1, b"stray output", 12)
    return first, value_of(device, WRITE_VALUE, "-DVALUE=710")


def test_the_host_may_have_closed_its_standard_streams():
    assert harness.in_new_process(build_with_no_standard_streams) == (709, 710)


def build_on_both_sides_of_a_fork():
    device = harness.Device()
    try_build(device, WRITE_VALUE, "-DVALUE=711")
    child = os.fork()
    name = f"kernel_of_{os.getpid()}"
    programs = [try_build(device, f"kernel void {name}_{n}() {{}}")[1] for n in range(10)]
    names = [program.get_info(cl.program_info.KERNEL_NAMES) for program in programs]
    is_right = names == [f"{name}_{n}" for n in range(10)]
    if child == 0:
        os._exit(0 if is_right else 1)
    return is_right, os.waitpid(child, 0)[1]


def test_parent_and_child_of_a_fork_each_get_their_own_answers():
    assert harness.in_new_process(build_on_both_sides_of_a_fork) == (True, 0)


def test_threads_build_at_once(cpu):
    def build_and_run(value):
        return value_of(cpu, WRITE_VALUE, f"-DVALUE={value}")

    values = [720 + number % 12 for number in range(24)]
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert list(pool.map(build_and_run, values)) == values


def log_of_first_build():
    return failure_log(harness.Device(), WRITE_VALUE, "-DVALUE=712")


def test_a_missing_compiler_is_named(tmp_path):
    library = shutil.copy(harness.LIBRARY, tmp_path)
    settings = {"OCL_ICD_VENDORS": library, "OCL_ICD_FILENAMES": library}
    log = harness.in_new_process(log_of_first_build, settings=settings)
    assert f"cannot start {tmp_path}/weft/weft-compiler" in log


def launch_while_compilers_fail(flag):
    """The kernel sees its group, so nothing is compiled before its launch."""
    device = harness.Device()
    program = build(device, WRITE_VALUE, "-DVALUE=761+get_local_id(0)")
    flag.touch()
    while victims := compiler_processes():
        with contextlib.suppress(ProcessLookupError):
            os.kill(victims[0], signal.SIGKILL)
    return value_from(device, program)


def test_a_kernel_that_fails_to_compile_is_tried_at_width_1(tmp_path):
    library, flag = shutil.copy(harness.LIBRARY, tmp_path), tmp_path / "failing"
    stand_in = tmp_path / "weft/weft-compiler"
    stand_in.parent.mkdir()
    stand_in.write_text(f"""#!/bin/sh
        [ -e "{flag}" ] && ! grep -q "trying the scalar tier" "{tmp_path}/log" && exit 1
        exec "{harness.BUILD}/lib/weft/weft-compiler" "$@"
    """)
    stand_in.chmod(0o755)
    settings = {"OCL_ICD_VENDORS": library, "OCL_ICD_FILENAMES": library}
    value, log = logged(launch_while_compilers_fail, flag, folder=tmp_path, settings=settings)
    assert value == 761 and "compiled kernel k (scalar)" in log


def compute_after_leaving():
    harness.Device()
    os.chdir("/")
    return compute(713)


def test_the_compiler_is_found_through_a_relative_link(tmp_path):
    (tmp_path / "link.so").symlink_to(harness.LIBRARY)
    settings = {"OCL_ICD_VENDORS": "./link.so", "OCL_ICD_FILENAMES": "./link.so"}
    assert harness.in_new_process(compute_after_leaving, settings=settings, cwd=tmp_path) == 713
