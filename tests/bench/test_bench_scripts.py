"""The scripts that compare implementations and draw the result."""

from xml.etree import ElementTree

import pytest

import harness

COMPARE, CHART = harness.ROOT / "bench/compare", harness.ROOT / "bench/chart"
HEADING = "workload\timplementation\tsteady_ms\tcold_ms\n"

# Stands in for weft-bench. The library's name is its time, and "wrong" fails the check.
PROGRAM = """#!/bin/sh
[ $# = 0 ] && exec echo hello triad overhead_launch
seconds=$(cat "$OCL_ICD_VENDORS"/only.icd)
[ "$seconds" = wrong ] && { echo "failed: element 7" >&2; exit 1; }
echo "$seconds 1"
"""


@pytest.fixture
def compare(tmp_path):
    program = tmp_path / "stand in"
    program.write_text(PROGRAM)
    program.chmod(0o755)
    return lambda *words: harness.run(COMPARE, "--program", program, *words, check=False)


def test_ratio_is_against_the_best_of_the_others(compare):
    last = compare("weft=0.002", "slow=0.02", "quick=0.008").stdout.splitlines()[-1]
    assert last.startswith("weft: kernels 4.00x") and last.endswith("0 failed")


def test_wrong_result_fails_the_subject_and_disqualifies_another(compare):
    assert compare("weft=wrong", "other=0.008").returncode == 1
    done = compare("weft=0.002", "broken=wrong", "other=0.004")
    assert done.returncode == 0 and "kernels 2.00x" in done.stdout and "element 7" in done.stdout


def test_saved_times_serve_a_later_comparison(compare, tmp_path):
    compare("weft=0.004", "other=0.006", "--save", tmp_path / "times.tsv")
    assert "kernels 3.00x" in compare("weft=0.002", "--against", tmp_path / "times.tsv").stdout


def test_pattern_that_matches_nothing_is_an_error(compare):
    done = compare("weft=0.002", "--only", "absent")
    assert done.returncode == 1 and "no workload matches 'absent'" in done.stderr


def test_chart_shows_wins_and_losses_and_keeps_names_as_text(tmp_path):
    rows = "<a>\tweft\t1\t1\n<a>\tother\t8\t1\nb\tweft\t2\t1\nb\tother\t1\t1\n"
    (tmp_path / "times.tsv").write_text(HEADING + rows, encoding="utf-8-sig", newline="\r\n")
    svg = ElementTree.fromstring(harness.run(CHART, tmp_path / "times.tsv").stdout)
    assert {"<a>", "8.0×", "0.50×", "Geometric mean of 2 kernels: 2.00×"} <= set(svg.itertext())
    widths = {bar.get("class"): bar.get("width") for bar in svg.findall("{*}rect")}
    assert float(widths["win"]) == pytest.approx(3 * float(widths["loss"]))


@pytest.mark.parametrize(
    "text, cause",
    [("a,b,c,d\n", "separated by tabs"), (HEADING + "a\tweft\tsoon\t1\n", "line 2")],
)
def test_chart_names_what_is_wrong_with_a_file(tmp_path, text, cause):
    (tmp_path / "times.tsv").write_text(text)
    done = harness.run(CHART, tmp_path / "times.tsv", check=False)
    assert done.returncode == 1 and cause in done.stderr and not done.stdout
