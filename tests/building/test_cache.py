"""The disk cache: what it saves, and that no state of it changes a result."""

import concurrent.futures
import os
import resource
import shutil
import signal
import stat
import subprocess
import time

import pyopencl as cl
import pytest
from building import WRITE_VALUE, build, compiled_variants, compute, logged, value_of

import harness

STARTED = "started the compiler"


def entries(folder):
    return sorted((folder / "cache").glob("*.weft"))


@pytest.fixture(scope="module")
def filled_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filled")
    value, log = logged(compute, 17, folder=folder)
    assert value == 17 and STARTED in log
    return folder


@pytest.fixture
def filled(filled_once, tmp_path):
    """A folder whose cache holds what compute(17) needs."""
    shutil.copytree(filled_once / "cache", tmp_path / "cache")
    return tmp_path


def test_a_cached_program_starts_no_process(filled):
    value, log = logged(compute, 17, folder=filled)
    assert value == 17 and STARTED not in log


def test_the_cache_is_private_to_its_user(filled_once):
    for path in (filled_once / "cache", *(filled_once / "cache").iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def flip_a_bit(data):
    return data[:-20] + bytes([data[-20] ^ 1]) + data[-19:]


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"", id="emptied"),
        pytest.param(lambda data: data[: len(data) // 2], id="truncated"),
        pytest.param(flip_a_bit, id="one bit"),
    ],
)
def test_damaged_entries_are_made_again(filled, damage):
    sound = {path: path.read_bytes() for path in entries(filled)}
    for path, data in sound.items():
        path.write_bytes(damage(data))
    value, log = logged(compute, 17, folder=filled)
    assert value == 17 and "cache hit" not in log
    value, log = logged(compute, 17, folder=filled)
    assert value == 17 and "started the compiler" not in log
    assert set(entries(filled)) == set(sound)


def test_an_entry_under_another_name_is_not_used(filled):
    first, second = entries(filled)
    first.rename(filled / "spare")
    second.rename(first)
    (filled / "spare").rename(second)
    value, log = logged(compute, 17, folder=filled)
    assert value == 17 and "cache hit" not in log


def give_away(path):
    if os.geteuid() != 0:
        pytest.skip("only root can give a file away")
    os.chown(path, 12345, 12345)


@pytest.mark.parametrize("expose", [give_away, lambda path: path.chmod(0o666)])
def test_what_another_user_could_have_written_is_not_loaded(filled, expose):
    for path in entries(filled):
        expose(path)
    value, log = logged(compute, 17, folder=filled)
    assert value == 17 and "cache hit" not in log


def test_nothing_is_stored_in_a_folder_that_others_can_write(tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache").chmod(0o777)
    assert logged(compute, 17, folder=tmp_path)[0] == 17
    assert not list((tmp_path / "cache").iterdir())
    summary = harness.run("weft", "cache", settings={"WEFT_CACHE_DIR": tmp_path / "cache"}).stdout
    assert "Nothing is stored" in summary


def test_no_home_is_needed():
    settings = {"HOME": None, "XDG_CACHE_HOME": "/proc/nowhere", "PATH": ""}
    assert harness.in_new_process(compute_with, settings) == 17


def compute_with(variables):
    # Set only now, as PyOpenCL needs a cache of its own to be imported.
    __import__("pyopencl.invoker")
    for name, value in variables.items():
        os.environ.pop(name) if value is None else os.environ.update({name: value})
    return compute(17)


def large_source(number):
    """Its entry in the cache takes about 100 kB."""
    return f'#define VALUE "{number}{"x" * 100_000}"[*out]\n' + WRITE_VALUE


def build_with_small_files():
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    device = harness.Device()
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, resource.RLIM_INFINITY))
    return build(device, large_source(0)).get_info(cl.program_info.KERNEL_NAMES)


def test_a_limit_on_file_size_does_not_end_the_host():
    assert harness.in_new_process(build_with_small_files, stdout=subprocess.DEVNULL) == "k"


@pytest.mark.parametrize("mount_options", ["ro", "noexec", "size=4k"])
def test_the_file_system_may_be_read_only_noexec_or_full(tmp_path, mount_options):
    mount = f"mount -t tmpfs -o mode=700,{mount_options} weft \"$0\""
    unshare = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if subprocess.run([*unshare, mount, tmp_path], capture_output=True).returncode != 0:
        pytest.skip("cannot mount a file system in a namespace of its own")
    selftest = [harness.BUILD / "bin/weft-fractal", "--size", "8", "--iterations", "50"]
    expected = harness.run(*selftest, text=False).stdout
    twice = mount + ' && "$@" && "$@"'
    settings = {"WEFT_CACHE_DIR": tmp_path}
    done = harness.run(*unshare, twice, tmp_path, *selftest, settings=settings, text=False)
    assert done.stdout == expected * 2


def build_large_programs(count):
    device = harness.Device()
    for number in range(count):
        build(device, large_source(number))


def test_the_cache_keeps_within_its_limit(tmp_path):
    settings = {"WEFT_CACHE_MB": 1}
    logged(build_large_programs, 30, folder=tmp_path, settings=settings)
    total = sum(path.stat().st_size for path in (tmp_path / "cache").iterdir())
    assert 500_000 < total <= 1 << 20


def build_twice(source):
    device = harness.Device()
    for _ in range(2):
        build(device, source)


def test_a_source_that_tells_the_time_is_not_cached(tmp_path):
    _, log = logged(build_twice, "constant char built[] = __TIME__;", folder=tmp_path)
    assert log.count("building program") == 2


def compute_in_step(meeting, rank, ranks):
    device = harness.Device()
    (meeting / str(rank)).touch()
    while len(list(meeting.iterdir())) < ranks:
        time.sleep(0.002)
    return [value_of(device, WRITE_VALUE, f"-DVALUE={value}") for value in range(5)]


def test_ranks_on_a_cold_cache_compile_each_kernel_once(tmp_path):
    ranks = 4
    (tmp_path / "meeting").mkdir()

    def run_rank(rank):
        (folder := tmp_path / str(rank)).mkdir()
        arguments = (tmp_path / "meeting", rank, ranks)
        settings = {"WEFT_CACHE_DIR": tmp_path / "cache"}
        return logged(compute_in_step, *arguments, folder=folder, settings=settings)

    with concurrent.futures.ThreadPoolExecutor(ranks) as pool:
        results, logs = zip(*pool.map(run_rank, range(ranks)))
    assert list(results) == [list(range(5))] * ranks
    assert "".join(logs).count("building program") == 5
    assert compiled_variants("".join(logs)) == ["quick"] * 5


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="needs two instruction sets")
def test_unlike_processors_share_programs_but_not_code(filled):
    if "avx2" not in open("/proc/cpuinfo").read():
        pytest.skip("needs two instruction sets")
    value, log = logged(compute, 17, folder=filled, settings={"WEFT_ISA": "sse4"})
    assert value == 17
    assert "building program" not in log and compiled_variants(log) == ["quick"]


@pytest.mark.unchecked("a checked program has a copy of its source in the cache")
def test_weft_cache_shows_and_clears_only_its_own_files(filled):
    def weft_cache(*words):
        settings = {"WEFT_CACHE_DIR": filled / "cache"}
        return harness.run("weft", "cache", *words, settings=settings).stdout

    bystander = filled / "cache" / ("0" * 32)
    bystander.write_text("not Weft's")
    assert weft_cache("location") == f"{filled}/cache\n"
    assert "in 2 entries" in weft_cache("size")
    assert "in 2 entries" in weft_cache("clear")
    assert "in 0 entries" in weft_cache()
    assert bystander.exists() and not entries(filled)
