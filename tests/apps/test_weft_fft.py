"""weft-fft's transforms, against NumPy's conventions and FFTW's accuracy."""

import ctypes

import numpy as np
import pytest

import harness


@pytest.fixture
def transform(tmp_path):
    def run(array, *args):
        np.save(tmp_path / "in.npy", array)
        harness.run("weft-fft", "transform", *args, tmp_path / "in.npy", "-o", tmp_path / "out.npy")
        return np.load(tmp_path / "out.npy")

    return run


def noise(shape, dtype):
    random = np.random.default_rng(1)
    values = random.uniform(-1, 1, shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * random.uniform(-1, 1, shape)
    return values.astype(dtype)


def error(values, expected):
    assert values.shape == expected.shape
    return float(np.sqrt(np.sum(np.abs(values - expected) ** 2) / np.sum(np.abs(expected) ** 2)))


def fftw(signals):
    """FFTW's transform of each row, in the rows' own precision."""
    suffix = {np.complex64: "f", np.complex128: "", np.clongdouble: "l"}[signals.dtype.type]
    library = ctypes.CDLL(f"libfftw3{suffix}.so.3")
    plan_many = library[f"fftw{suffix}_plan_many_dft"]
    plan_many.restype = ctypes.c_void_p
    spectra = np.empty_like(signals)
    batch, length = signals.shape
    forward, estimate = -1, 64
    rows = [(ctypes.c_void_p(array.ctypes.data), None, 1, length) for array in (signals, spectra)]
    lengths = ctypes.byref(ctypes.c_int(length))
    plan = ctypes.c_void_p(plan_many(1, lengths, batch, *rows[0], *rows[1], forward, estimate))
    library[f"fftw{suffix}_execute"](plan)
    library[f"fftw{suffix}_destroy_plan"](plan)
    return spectra


def test_verify_passes(device):
    # The longer radix-2 plans differ only in the number of stages, and take a while to compile.
    longest = 65536 if device.kind == "gpu" else 128
    lines = harness.run("weft-fft", "verify", "--max-size", longest, "--device", device.kind).stdout
    assert lines.count("ok    radix-2") == 2 * longest.bit_length() and "FAIL" not in lines


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("length", [3, 17, 37, 256, 840, 1009, 4096, 2 * 3**10, 2**17])
def test_error_is_within_twice_fftws(transform, device, dtype, length):
    signals = noise((max(20_000 // length, 1), length), dtype)
    exact = fftw(signals.astype(np.clongdouble))
    spectra = transform(signals, "--device", device.kind)
    assert spectra.dtype == dtype
    assert error(spectra, exact) <= 2 * error(fftw(signals), exact)


@pytest.mark.parametrize(
    "shape, dtype, args, reference",
    [
        ((2, 3, 20), "c16", "", np.fft.fft),
        ((20,), "f8", "", np.fft.fft),
        ((5, 41), "c8", "--inverse", np.fft.ifft),
        ((3, 1), "f8", "--real", np.fft.rfft),
        ((3, 2), "f8", "--real", np.fft.rfft),
        ((3, 100), "f4", "--real", np.fft.rfft),
        ((3, 45), "f8", "--real", np.fft.rfft),
        ((3, 51), "c8", "--real --inverse", np.fft.irfft),
        ((3, 23), "c16", "--real --inverse --length 45", lambda x: np.fft.irfft(x, 45)),
        ((2, 48, 20), "c8", "--2d", np.fft.fft2),
        ((37, 6), "c16", "--2d --inverse", np.fft.ifft2),
        ((4800, 3), "c8", "--2d", np.fft.fft2),
        ((2, 12, 74), "f8", "--2d --real", np.fft.rfft2),
        ((2, 12, 38), "c16", "--2d --real --inverse", np.fft.irfft2),
    ],
)
def test_it_keeps_numpys_conventions(transform, device, shape, dtype, args, reference):
    array = noise(shape, dtype)
    result, expected = transform(array, *args.split(), "--device", device.kind), reference(array)
    assert result.dtype.kind == expected.dtype.kind
    assert result.real.dtype == array.real.dtype
    assert error(result, expected) < 5 * np.finfo(dtype).eps


@pytest.mark.parametrize("dtype", [">f8", ">c8", "f2", "i2", ">u4", "i8", "?"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_every_kind_of_npy_file_is_read(transform, dtype, order):
    array = np.array(harness.noise(2, (2, 3, 20), 5), dtype, order=order)
    assert error(transform(array), np.fft.fft(array)) < 1e-6


def test_source_prints_the_kernel_that_was_asked_for(cpu):
    source = harness.run("weft-fft", "source", "--size", 8, "--radix", 2).stdout
    assert source.count("butterfly2(v)") == 3
    assert len(cpu.build(source).all_kernels()) == 1


def test_bench_reports_a_checked_speed_for_each_library():
    for library in ("weft-fft", "FFTW"):
        args = ("bench", "--size", 64, "--points", 4096, "--only", library)
        names, row = map(str.split, harness.run("weft-fft", *args).stdout.splitlines()[1:])
        assert names == ["size", "batch", library] and row[:2] == ["64", "64"]
        assert float(row[2]) >= 0
