"""`weft info`, `weft run` and `weft selftest`."""

import sys

import pytest

import harness

LIST_PLATFORMS = "import pyopencl; print([platform.name for platform in pyopencl.get_platforms()])"
NOTHING_SET = {"OCL_ICD_VENDORS": None, "OCL_ICD_FILENAMES": None}


def test_selftest_passes(device):
    assert (
        "21 of 21 checks passed" in harness.run("weft", "selftest", "--device", device.kind).stdout
    )


def test_info_describes_the_device(cpu):
    text = harness.run("weft", "info", settings={**NOTHING_SET, "WEFT_THREADS": 3}).stdout
    assert "Platform: Weft" in text and f"Device 0: {cpu.device.name}" in text
    assert "WEFT_THREADS=3" in text and "cl_khr_fp64" in text


def test_run_makes_weft_the_only_platform():
    done = harness.run(
        "weft", "run", "--", sys.executable, "-c", LIST_PLATFORMS, settings=NOTHING_SET
    )
    assert done.stdout == "['Weft']\n"


@pytest.mark.parametrize("dashes", [["--"], []])
def test_run_passes_arguments_and_status_through_untouched(dashes):
    words = ["a b", "", "[1,2]", "--help", "info", "--", "$HOME"]
    script = "import sys; print(sys.argv[1:]); sys.exit(7)"
    done = harness.run("weft", "run", *dashes, sys.executable, "-c", script, *words, check=False)
    assert (done.stdout, done.returncode) == (f"{words}\n", 7)


@pytest.mark.parametrize(
    "args, status, cause",
    [
        (["run", "--", "no-such-program"], 1, "cannot run no-such-program: No such file"),
        (["run"], 2, "program to run"),
        (["run", "--oops", "true"], 2, "--oops"),
        (["knit"], 2, "knit"),
        ([], 2, "selftest"),
    ],
)
def test_a_bad_command_line_is_explained(args, status, cause):
    done = harness.run("weft", *args, check=False)
    assert done.returncode == status and cause in done.stderr


def test_programs_prefer_weft_straight_from_the_build_folder():
    done = harness.run("weft-fractal", "--size", 1, "-o", "/dev/null", settings=NOTHING_SET)
    assert done.stderr.startswith("Running on Weft: ")
