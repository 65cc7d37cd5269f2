"""weft-fractal's pictures, against NumPy and MPFR."""

import io
import os
import pty
import resource
import signal
import subprocess
import time

import gmpy2
import numpy as np
import pytest
from PIL import Image

import harness

FRACTAL = harness.BUILD / "bin/weft-fractal"

# A point near the boundary, whose neighbourhood has detail at least as fine as 1e-30.
SEAHORSE = ("-0.743643887037158704752191506114774", "0.131825904205311970493132056385139")


def draw(*args):
    return np.array(Image.open(io.BytesIO(harness.run(FRACTAL, *args, text=False).stdout)))


def escape_steps(z, c, limit):
    z, c = np.broadcast_arrays(z, c)
    steps = np.zeros(z.shape, np.int64)
    for _ in range(limit):
        inside = z.real**2 + z.imag**2 <= 4
        z = np.where(inside, z * z + c, z)
        steps += inside
    return steps


def plane(width, height, centre, zoom):
    y, x = np.mgrid[:height, :width]
    return centre + ((x - width / 2) - 1j * (y - height / 2)) * 3.5 / zoom / min(width, height)


@pytest.mark.parametrize("size", [1, 97, 300])
def test_default_view_follows_its_definition(device, size):
    y, x = np.mgrid[:size, :size]
    c = (-2.5 + 3.5 * x / size) + (-1.75 + 3.5 * y / size) * 1j
    picture = draw("--size", size, "--iterations", 100, "--device", device.kind)
    assert np.mean(picture != escape_steps(0j, c, 100) * 255 // 100) < 0.001


def test_many_iterations_do_not_overflow_the_grey_level():
    assert draw("--size", 1, "--centre", "0,0", "--zoom", 100, "--iterations", 20_000_000) == 255


@pytest.mark.parametrize("precision", ["float", "double", "perturbation"])
@pytest.mark.parametrize("julia", [None, -0.8 + 0.156j])
def test_every_precision_draws_the_same_view(precision, julia):
    points = plane(75, 50, -0.6 + 0.45j, 3)
    expected = escape_steps(points, julia, 51) if julia else escape_steps(0j, points, 51)
    picture = draw(
        *("--size", "75x50", "--centre=-0.6,0.45", "--zoom", 3, "--iterations", 51),
        *("--precision", precision, *(["--julia=-0.8,0.156"] if julia else [])),
    )
    assert np.mean(picture != expected * 5) < 0.002


@pytest.mark.parametrize(
    "centre, zoom, limit, julia",
    [
        (("0", "1"), "1e8", 255, False),
        (("0", "1"), "1e100", 510, False),
        (("0", "1"), "1e280", 1020, False),
        (("0", "1"), "1e100", 510, True),
        (SEAHORSE, "1e20", 12750, False),
    ],
)
def test_deep_zooms_agree_with_mpfr(device, centre, zoom, limit, julia):
    picture = draw(
        *("--size", 32, "--centre=" + ",".join(centre), "--zoom", zoom, "--iterations", limit),
        *("--device", device.kind, *(["--julia", "0,1"] if julia else [])),
    )
    samples = [(x, y) for x in range(1, 32, 5) for y in range(2, 32, 5)]
    expected = []
    with gmpy2.local_context(precision=int(3.33 * np.log10(float(zoom))) + 100):
        middle = gmpy2.mpc(gmpy2.mpfr(centre[0]), gmpy2.mpfr(centre[1]))
        for x, y in samples:
            point = middle + gmpy2.mpc(x - 16, 16 - y) * 3.5 / 32 / gmpy2.mpfr(zoom)
            z, c = (point, gmpy2.mpc(0, 1)) if julia else (gmpy2.mpc(0), point)
            steps = 0
            while steps < limit and gmpy2.norm(z) <= 4:
                z, steps = z * z + c, steps + 1
            expected.append(steps * 255 // limit)
    assert len(set(expected)) > 2, "the view has no detail"
    assert sum(picture[y, x] != level for (x, y), level in zip(samples, expected)) <= 1


def test_supersampling_averages_a_finer_picture():
    fine = escape_steps(0j, plane(80, 80, -0.75 + (-1 + 1j) * 3.5 / 160, 1), 51)
    expected = fine.reshape(40, 2, 40, 2).sum((1, 3)) * 5 // 4
    assert np.mean(draw("--size", 40, "--iterations", 51, "--supersample", 2) != expected) < 0.01


def test_smooth_colours_have_no_bands_and_leave_the_set_black():
    outside = draw("--size", "400x1", "--centre", "1,0.5", "--zoom", 2000, "--palette", "ember")
    assert np.abs(np.diff(outside[0].astype(int), axis=0)).max() <= 2
    assert len(np.unique(outside[0], axis=0)) > 10
    inside = draw("--size", 4, "--centre", "0,0", "--zoom", 20, "--palette", "ember")
    assert not inside.any()


@pytest.mark.parametrize("palette", ["counts", "ocean"])
@pytest.mark.parametrize("name", ["a b.png", "a.BMP"])
def test_every_format_holds_the_same_pixels(tmp_path, palette, name):
    args = ("--size", "45x31", "--iterations", 60, "--palette", palette)
    harness.run(FRACTAL, *args, "-o", tmp_path / name)
    expected = Image.fromarray(draw(*args)).convert("RGB")
    assert np.array_equal(Image.open(tmp_path / name).convert("RGB"), expected)


def test_a_large_picture_is_never_held_whole():
    command = [FRACTAL, "--size", "16384", "--iterations", "2"]
    harness.run(FRACTAL, "--size", 16, "--iterations", 2, text=False)  # Fills the cache.
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        header = child.stdout.readline() + child.stdout.readline()
        for _ in range(250):
            assert len(child.stdout.read(2**20)) == 2**20
        status = open(f"/proc/{child.pid}/status").read()
        child.kill()
    assert header == b"P5\n16384 16384\n"
    assert int(status.split("VmHWM:")[1].split()[0]) < 100_000


@pytest.fixture
def old_file(tmp_path):
    """A file that must come through the test as it was, with nothing left beside it."""
    file = tmp_path / "old.pgm"
    file.write_text("precious")
    yield file
    assert file.read_text() == "precious"
    assert list(tmp_path.iterdir()) == [file]


def test_ctrl_c_stops_it_and_keeps_the_old_file(old_file):
    with subprocess.Popen(
        [FRACTAL, "--size", "32768", "-o", old_file],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        assert b"Running on" in child.stderr.readline()
        time.sleep(0.2)
        child.send_signal(signal.SIGINT)
        assert child.wait(10) == -signal.SIGINT


def test_a_failed_write_names_the_cause_and_keeps_the_old_file(old_file):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    args = ("--size", 2000, "--iterations", 2, "-o", old_file)
    done = harness.run(FRACTAL, *args, check=False, preexec_fn=limit_files)
    assert done.returncode == 1 and "old.pgm: File too large" in done.stderr


@pytest.mark.parametrize(
    "args, cause",
    [
        (["--size", "0"], "from 1 to 1000000"),
        (["--size=-5"], "from 1 to 1000000"),
        (["--size", "640x"], "from 1 to 1000000"),
        (["--iterations", "1e3"], "not a whole number"),
        (["--centre", "0.5"], "RE,IM"),
        (["--centre", "1,nan"], "not a number"),
        (["--zoom", "1e-100"], "give 1e100"),
        (["--zoom", "1e50", "--iterations", "100000000"], "at most 5000000 iterations"),
        (["--palette", "plaid"], "ember"),
        (["--palette", "ember"], "PGM holds no colour"),
        (["--device", "abacus"], "no device matches 'abacus'"),
        (["--platform", "abacus"], "no platform matches 'abacus'"),
        (["-o", "/no/such/folder.png"], "No such file or directory"),
        (["-o", "/dev/full", "--iterations", "2"], "No space left on device"),
    ],
)
def test_bad_input_is_named(old_file, args, cause):
    done = harness.run(FRACTAL, "-o", old_file, *args, check=False)
    assert done.returncode in (1, 2) and cause in done.stderr


def test_a_terminal_gets_a_progress_bar_but_no_binary(tmp_path):
    screen, terminal = pty.openpty()
    refused = harness.run(FRACTAL, "--size", 8, check=False, stdout=terminal)
    assert refused.returncode == 1 and "terminal" in refused.stderr
    command = [FRACTAL, "--size", "8", "--iterations", "9", "-o", tmp_path / "a.png"]
    subprocess.run(command, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    while b"100%" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)
    assert b"Running on Weft" in shown


def test_the_plain_loop_that_it_is_timed_against_draws_the_same_picture():
    baseline = Image.open(io.BytesIO(harness.run("fractal-baseline", 128, 100, text=False).stdout))
    assert np.mean(draw("--size", 128, "--iterations", 100) != np.array(baseline)) < 0.001
