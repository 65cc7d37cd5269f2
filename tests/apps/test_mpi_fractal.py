"""The MPI example, with Open MPI on loopback."""

import pytest

import harness

EXAMPLE = harness.BUILD / "bin/weft-fractal-mpi"

pytestmark = pytest.mark.skipif(not EXAMPLE.exists(), reason="MPI is not installed")


def mpirun(ranks, *args, **options):
    return harness.run(
        *("mpirun", "--allow-run-as-root", "--oversubscribe", "--host", f"localhost:{ranks}"),
        *("--mca", "pml", "ob1", "--mca", "btl", "tcp,self"),
        *("--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo"),
        *("-n", ranks, EXAMPLE, *args),
        **options,
    )


@pytest.mark.parametrize("ranks, size", [(3, "201x131"), (3, "40x2")])
def test_ranks_draw_the_same_picture_as_one_process(tmp_path, ranks, size):
    view = ("--size", size, "--iterations", 300, "--palette", "moss")
    harness.run("weft-fractal", *view, "-o", tmp_path / "alone.png")
    mpirun(ranks, *view, "-o", tmp_path / "ranks.png")
    assert (tmp_path / "ranks.png").read_bytes() == (tmp_path / "alone.png").read_bytes()


def test_a_failure_on_one_rank_ends_the_job():
    done = mpirun(2, "-o", "/no/such/folder.png", check=False)
    assert done.returncode != 0 and "No such file or directory" in done.stderr


def test_ranks_that_start_on_an_empty_cache_build_the_program_once(tmp_path):
    settings = {"XDG_CACHE_HOME": tmp_path, "WEFT_LOG": "info"}
    done = mpirun(3, "--size", 48, "--iterations", 9, "-o", tmp_path / "a.png", settings=settings)
    assert done.stderr.count("Running on Weft") == 3
    assert done.stderr.count("building program") == 1
