"""Compiles kernels to PTX, which needs no card."""

import pytest

import harness


@pytest.fixture
def compile_kernel(tmp_path):
    """Returns the compiler's output, with PTX on stdout and remarks on stderr."""

    def run(source, *options):
        (tmp_path / "k.cl").write_text(source)
        compiler = harness.BUILD / "lib/weft/weft-compiler"
        return harness.run(compiler, tmp_path / "k.cl", "--target=sm_80", "--emit=asm", *options)

    return run


@pytest.fixture
def ptx(compile_kernel):
    return lambda source, *options: compile_kernel(source, *options).stdout
