"""clsignal.signal beside SciPy, on the paths that SciPy's own tests are too short or too tidy to reach."""

import inspect

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st

import clsignal
from clsignal import signal
from support import DISGUISES, assert_near, noise, wide

TAPS = scipy.signal.firwin(45, 0.3)
SOS = scipy.signal.ellip(5, 1, 50, 0.3, output="sos")
B, A = scipy.signal.butter(5, 0.3)


def like(x, coefficients):
    """Returns the coefficients in the precision of `x`, so that SciPy's rules keep that precision."""
    return coefficients.astype(np.float32 if x.dtype.char in "fF" else np.float64)


def along(x, axis, kernel):
    return np.moveaxis(like(x, kernel).reshape((1,) * (x.ndim - 1) + (-1,)), -1, axis)


def real(x):
    return x.real


CALLS = {
    "lfilter": lambda s, x, axis: s.lfilter(B, A, x, axis),
    "lfilter of taps": lambda s, x, axis: s.lfilter(like(x, TAPS), like(x, np.array([2])), x, axis),
    "lfilter of one pole": lambda s, x, axis: s.lfilter([0.1], [1, -0.9], x, axis),
    "sosfilt": lambda s, x, axis: s.sosfilt(like(x, SOS), x, axis),
    "filtfilt": lambda s, x, axis: s.filtfilt(B, A, x, axis, "even"),
    "filtfilt of taps": lambda s, x, axis: s.filtfilt(TAPS, 1, x, axis, padlen=50),
    "sosfiltfilt": lambda s, x, axis: s.sosfiltfilt(SOS, x, axis),
    "decimate": lambda s, x, axis: s.decimate(x, 3, axis=axis),
    "decimate by taps": lambda s, x, axis: s.decimate(x, 4, 31, "fir", axis, zero_phase=False),
    "convolve": lambda s, x, axis: s.convolve(x, along(x, axis, TAPS), "same"),
    "correlate": lambda s, x, axis: s.correlate(along(x, axis, TAPS[3:]), x, "valid"),
    "fftconvolve": lambda s, x, axis: s.fftconvolve(x, x[::-1], axes=axis),
    "oaconvolve": lambda s, x, axis: s.oaconvolve(x, along(x, axis, TAPS), axes=axis),
    "upfirdn": lambda s, x, axis: s.upfirdn(like(x, TAPS), x, 3, 7, axis, "antireflect"),
    "resample": lambda s, x, axis: s.resample(x, 100, axis=axis, window=("kaiser", 3)),
    "resample up": lambda s, x, axis: s.resample(x, 2 * x.shape[axis], axis=axis),
    "resample_poly": lambda s, x, axis: s.resample_poly(x, 10, 4, axis),
    "resample_poly of an even window": lambda s, x, axis: s.resample_poly(x, 2, 3, axis, like(x, TAPS[1:]), "line"),
    "welch": lambda s, x, axis: s.welch(x, 7, "hamming", 50, 10, 64, "linear", x.dtype.kind != "c", axis=axis),
    "median welch": lambda s, x, axis: s.welch(real(x), nperseg=20, axis=axis, average="median"),
    "periodogram": lambda s, x, axis: s.periodogram(real(x), 3, ("kaiser", 4), scaling="spectrum", axis=axis),
    "csd": lambda s, x, axis: s.csd(x, np.roll(x, 1, axis), nperseg=31, return_onesided=False, axis=axis),
    "coherence": lambda s, x, axis: s.coherence(real(x), real(x) ** 3, nperseg=32, axis=axis),
    "spectrogram": lambda s, x, axis: s.spectrogram(real(x), 5, nperseg=33, axis=axis),
    "stft": lambda s, x, axis: s.stft(real(x), 2, nperseg=30, noverlap=19, boundary="odd", axis=axis, scaling="psd"),
    "istft": lambda s, x, axis: s.istft(
        np.stack([x * 1j**k for k in range(9)]), time_axis=axis % x.ndim + 1, freq_axis=0
    )[1],
    "hilbert": lambda s, x, axis: s.hilbert(real(x), x.shape[axis] + 3, axis),
    "czt": lambda s, x, axis: s.czt(x, 20, np.exp(-0.01j), 1j, axis=axis),
    "zoom_fft": lambda s, x, axis: s.zoom_fft(x, [3, 4], 17, fs=20, endpoint=True, axis=axis),
    "savgol_filter": lambda s, x, axis: s.savgol_filter(real(x), 11, 3, 1, 0.5, axis),
    "even savgol_filter": lambda s, x, axis: s.savgol_filter(real(x), 8, 2, axis=axis, mode="mirror"),
}


def check_beside_scipy(call, x, axis=-1):
    before = x.copy()
    plain = np.array(x, x.dtype.newbyteorder("="))
    results = (
        call(module, each, axis) for module, each in ((signal, x), (scipy.signal, plain), (scipy.signal, wide(plain)))
    )
    for got, typed, want in zip(*(each if isinstance(each, tuple) else (each,) for each in results), strict=True):
        assert got.dtype == typed.dtype
        assert_near(got, want, 1e-4 if x.dtype.char in "fFh" else 1e-8)
    assert np.array_equal(x, before)


@pytest.mark.parametrize("name", CALLS)
@given(
    length=st.sampled_from([64, 257, 1000, 9001]),
    others=st.sampled_from([(), (1,), (3,), (2, 3), (20,)]),
    position=st.integers(0, 2),
    dtype=st.sampled_from("fdFDi"),
    disguise=st.sampled_from(list(DISGUISES)),
)
def test_any_axis_dtype_and_memory(name, length, others, position, dtype, disguise):
    axis = min(position, len(others))
    x = noise((*others[:axis], length, *others[axis:]), dtype)
    check_beside_scipy(CALLS[name], DISGUISES[disguise](x), axis)


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize(("shape", "axis"), [((2, 9000), 1), ((9000, 2), 0), ((11, 70), 1)])
@pytest.mark.parametrize("name", CALLS)
def test_in_pieces(name, shape, axis):
    check_beside_scipy(CALLS[name], noise(shape, float), axis)


@pytest.mark.parametrize("name", signal.__all__)
def test_the_signature_is_that_of_scipy(name):
    def parameters(module):
        return [(p.name, p.kind, p.default) for p in inspect.signature(getattr(module, name)).parameters.values()]

    assert parameters(signal) == parameters(scipy.signal)


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
@pytest.mark.parametrize(
    ("b", "a"),
    [
        (B, A),
        (TAPS, [1, 0.5]),
        ([1], A),
        (TAPS, [1]),
        ([1, 2], [2, -1]),
        ([1, 2, 1], [1, 0.1, 0.2]),
        ([1], [1, -1, 0, 0]),
        (B, A * 1j),
        scipy.signal.butter(9, 0.01),
    ],
)
def test_lfilter_carries_its_state(b, a, dtype):
    x, zi = noise((3, 9000), dtype), noise((3, max(len(a), len(b)) - 1), dtype, seed=1)
    for got, want in zip(signal.lfilter(b, a, x, zi=zi), scipy.signal.lfilter(b, a, x, zi=zi), strict=True):
        assert_near(got, want, 1e-9 if len(a) < 10 else 1e-1)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("boundary", ["fill", "wrap", "symm"])
@pytest.mark.parametrize(
    ("image", "kernel"),
    [((9, 8), (4, 3)), ((130, 50), (4, 5)), ((70, 80), (20, 21)), ((3, 4), (6, 6)), ((5, 1), (2, 1))],
)
@pytest.mark.parametrize("function", ["convolve2d", "correlate2d"])
def test_images(function, image, kernel, boundary, mode):
    # Where SciPy's correlate2d swaps its inputs, its result is wrongly conjugated.
    dtype = float if mode == "valid" and image < kernel else complex
    arguments = noise(image, dtype), noise(kernel, dtype, seed=1), mode, boundary, 2
    assert_near(getattr(signal, function)(*arguments), getattr(scipy.signal, function)(*arguments))


@pytest.mark.parametrize("largest", [100, 2**40])
def test_integer_convolutions_are_exact(largest):
    x, taps = (np.random.default_rng(0).integers(-largest, largest, size) for size in (3000, 300))
    assert np.array_equal(signal.convolve(x, taps), np.convolve(x, taps))


@pytest.mark.parametrize(
    "call",
    [
        lambda s, x: s.lfilter(scipy.signal.firwin(301, 0.1), 1, x),
        lambda s, x: s.filtfilt(scipy.signal.firwin(301, 0.1), 1, x),
        lambda s, x: s.convolve(x, TAPS),
        lambda s, x: s.savgol_filter(x, 201, 2),
        lambda s, x: s.sosfilt(SOS, x),
        lambda s, x: s.lfilter(B, A, x),
        lambda s, x: s.sosfilt(SOS, x, zi=np.full((3, 2), np.nan))[0],
        lambda s, x: s.convolve2d(x.reshape(200, -1), np.ones((4, 4))),
        lambda s, x: s.spectrogram(x)[2],
    ],
)
def test_a_nan_spreads_as_far_as_in_scipy(call):
    x = noise(20_000, float)
    x[12_345] = np.nan
    got, want = call(signal, x), call(scipy.signal, x)
    assert np.array_equal(np.isnan(got), np.isnan(want))
    assert_near(np.nan_to_num(got), np.nan_to_num(want))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: signal.filtfilt(B, A, x, method="gust"), NotImplementedError, "gust"),
        (lambda x: signal.welch(x, window=("chebwin", 80)), ValueError, "chebwin"),
        (lambda x: signal.welch(x, window=np.ones(8) * 1j), NotImplementedError, "complex windows"),
        (lambda x: signal.hilbert(x.astype(np.longdouble)), NotImplementedError, "float128"),
        (lambda x: signal.istft(x.reshape(5, -1), noverlap=0), ValueError, "overlap-add|NOLA"),
        (lambda x: signal.resample_poly(x, 65537, 2), ValueError, "up is 65537"),
        (lambda x: signal.savgol_filter(x * 1j, 5, 2), TypeError, "real"),
        (lambda x: signal.butterfly, AttributeError, "butterfly"),
    ],
)
def test_what_is_lacking_is_refused_by_name(call, error, words):
    with pytest.raises(error, match=words):
        call(noise(1000))


def test_a_long_array_runs_on_the_device(monkeypatch):
    monkeypatch.setattr(clsignal._plans, "LARGEST_NATIVE_CALL", 1 << 17)
    clsignal.clear_cache()
    for length in 1 << 17, 1 << 20:
        check_beside_scipy(CALLS["sosfilt"], noise(length))
    assert [key[1].device.name for key in clsignal._plans.cache.idle] == ["native", clsignal.devices()[0].name]


@pytest.mark.parametrize("order", [8, 16, 20, 64, 3000])
def test_a_comb_filter_of_any_order(order):
    b, a = scipy.signal.iircomb(50, 30, fs=50 * order, ftype="peak")
    x = noise(10_000, float)
    assert_near(signal.lfilter(b, a, x), scipy.signal.lfilter(b, a, x), 1e-9)


@pytest.mark.parametrize("dtype", [float, complex, int])
@pytest.mark.parametrize(("large", "small"), [((200_000,), (199_990,)), ((300, 300), (298, 297))])
def test_a_few_valid_lags_cost_no_full_convolution(large, small, dtype):
    x, template = 10**5 * noise(large, dtype), 10**5 * noise(small, dtype, seed=1)
    want = scipy.signal.correlate(x, template, "valid", "direct")
    assert_near(signal.correlate(x, template, "valid", "direct"), want)
    assert_near(signal.correlate(template, x, "valid", "direct"), np.flip(want).conj())


def test_a_recordings_own_length_compiles_nothing_on_a_cpu():
    clsignal.clear_cache()
    check_beside_scipy(lambda s, x, axis: s.hilbert(x), noise(1_500_000))
    [key] = clsignal._plans.cache.idle
    assert (key[1].device.name == "native") == (clsignal.devices()[0].kind == "cpu")
