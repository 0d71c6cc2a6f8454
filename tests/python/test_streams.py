import copy
import pickle

import numpy as np
import pytest
import scipy.signal

import clsignal
from support import DISGUISES, assert_near, noise, wide

pytestmark = pytest.mark.usefixtures("native")

TAPS = scipy.signal.firwin(31, 0.2)
SOS = scipy.signal.butter(4, 0.2, output="sos")
MATRIX = noise((2, 3, 5), float)
HANN = scipy.signal.get_window("hann", 32)


def mixed(x, frequency):
    return x * np.exp(-2j * np.pi * frequency * np.arange(x.shape[-1]))


def stft_of(x):
    return scipy.signal.stft(x, nperseg=32, noverlap=20, boundary=None, padded=False, return_onesided=False)[2]


def csd_of(x):
    options = {"nperseg": 32, "detrend": False, "return_onesided": False}
    pairs = zip(*np.triu_indices(3), strict=True)
    return np.array([scipy.signal.csd(x[i], x[j], **options)[1] for i, j in pairs])[..., None]


# How to make each stream for three channels, and its output with the tail.
STREAMS = {
    "Fir": (
        lambda **k: clsignal.Fir(TAPS, decimation=3, channels=3, **k),
        lambda x: scipy.signal.upfirdn(TAPS, x, 1, 3),
    ),
    "OverlapSave": (
        lambda **k: clsignal.OverlapSave([TAPS, 1j * TAPS[:9]], channels=3, **k),
        lambda x: np.array([np.convolve(row, taps) for row in x for taps in (TAPS, np.pad(1j * TAPS[:9], (0, 22)))]),
    ),
    "MatrixFir": (
        lambda **k: clsignal.MatrixFir(MATRIX, **k),
        lambda x: np.array([sum(map(np.convolve, x, filters)) for filters in MATRIX]),
    ),
    "beamformer": (lambda **k: clsignal.MatrixFir(MATRIX[..., 0], **k), lambda x: MATRIX[..., 0] @ x),
    "diagonal": (
        lambda **k: clsignal.MatrixFir(MATRIX[0], diagonal=True, **k),
        lambda x: np.array(list(map(np.convolve, x, MATRIX[0]))),
    ),
    "Iir": (lambda **k: clsignal.Iir(SOS, channels=3, **k), lambda x: scipy.signal.sosfilt(SOS, x)),
    "Resampler": (
        lambda **k: clsignal.Resampler(TAPS, up=3, down=2, channels=3, **k),
        lambda x: scipy.signal.upfirdn(TAPS, x, 3, 2),
    ),
    "DownConverter": (
        lambda **k: clsignal.DownConverter(TAPS, frequency=[0.1, -0.3], decimation=4, channels=3, **k),
        lambda x: np.array([scipy.signal.upfirdn(TAPS, mixed(row, f), 1, 4) for row in x for f in (0.1, -0.3)]),
    ),
    "Channelizer": (
        lambda **k: clsignal.Channelizer(TAPS, channels=4, input_channels=3, **k),
        lambda x: np.array([scipy.signal.upfirdn(TAPS, mixed(row, k / 4), 1, 4) for row in x for k in range(4)]),
    ),
    "Stft": (lambda **k: clsignal.Stft(32, hop=12, window=HANN, channels=3, **k), stft_of),
    "Welch": (
        lambda **k: clsignal.Welch(32, rate=8, detrend="linear", channels=3, **k),
        lambda x: scipy.signal.welch(x, 8, nperseg=32, detrend="linear", return_onesided=False)[1][..., None],
    ),
    "CrossSpectra": (lambda **k: clsignal.CrossSpectra(32, channels=3, **k), csd_of),
}


def through(stream, x, cuts=(0, 1, 1, 100, 413)):
    return np.concatenate([*map(stream.process, np.split(x, cuts, axis=-1)), stream.flush()], axis=-1)


@pytest.mark.parametrize("layout", ["planar", "interleaved"])
@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("name", STREAMS)
def test_each_stream_in_ragged_calls(name, dtype, layout):
    make, reference = STREAMS[name]
    x = noise((3, 1000), dtype)
    stream = make(dtype=dtype, layout=layout)
    y = through(stream, x)
    assert y.dtype == stream.output_dtype
    assert_near(y, reference(wide(x)))


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("layout", ["planar", "interleaved"])
@pytest.mark.parametrize("name", STREAMS)
def test_a_long_call_in_pieces(name, layout):
    make, reference = STREAMS[name]
    x = noise((3, 1000), np.complex64)
    assert_near(through(make(dtype=x.dtype, layout=layout), x, cuts=()), reference(wide(x)))


@pytest.mark.parametrize("name", STREAMS)
def test_a_pickle_is_a_new_stream(name):
    make, reference = STREAMS[name]
    x = noise((3, 500), np.complex64)
    stream = make(dtype=x.dtype)
    stream.process(x[:, :77])
    for twin in pickle.loads(pickle.dumps(stream)), copy.deepcopy(stream):
        assert_near(through(twin, x), reference(wide(x)))


@pytest.mark.parametrize("channels", [(), (1,), (2,)])
def test_istft_inverts_stft(channels):
    x = noise((*channels, 1024))
    options = {"hop": 16, "window": np.hamming(64), "channels": max(channels, default=1), "dtype": x.dtype}
    spectra = clsignal.Stft(64, **options).process(x)
    assert spectra.shape == (*channels, 33, 61)
    assert_near(through(clsignal.Istft(64, **options), spectra, cuts=(5, 5)), x)


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("shape", [(700,), (3, 700), (40, 700)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.float16, np.int16, np.uint8, bool])
def test_any_memory_and_dtype(disguise, shape, dtype):
    x = noise(shape, dtype)
    fir = clsignal.Fir(TAPS, dtype=np.float32, channels=shape[0] if len(shape) > 1 else 1)
    assert_near(fir.process(DISGUISES[disguise](x)), scipy.signal.lfilter(TAPS, 1, wide(x)))


@pytest.mark.parametrize(
    ("dtype", "zero", "full_scale"),
    [
        (clsignal.ci16, 0, 32768),
        (clsignal.ci16.newbyteorder(), 0, 32768),
        (clsignal.ci8, 0, 128),
        (clsignal.cu8, 127.5, 128),
    ],
)
def test_complex_codes_are_scaled(dtype, zero, full_scale):
    codes = noise((50, 2), np.uint8).astype(dtype["re"])
    y = clsignal.Fir([1], dtype=dtype).process(codes.view(dtype)[:, 0])
    assert_near(y, (wide(codes) - zero) @ [1, 1j] / full_scale)


@pytest.mark.parametrize("layout", ["planar", "interleaved"])
def test_the_layout_of_the_stream_needs_no_copy(layout, monkeypatch):
    order = "C" if layout == "planar" else "F"
    x, out = np.asarray(noise((3, 500)), order=order), np.empty((3, 500), np.float32, order=order)
    x.flags.writeable = False
    monkeypatch.delattr(clsignal._arrays, "assign")
    assert clsignal.Fir(TAPS, dtype=x.dtype, channels=3, layout=layout).process(x, out=out) is out
    assert_near(out, scipy.signal.lfilter(TAPS, 1, x))


@pytest.mark.parametrize("disguise", [name for name in DISGUISES if name != "read-only"])
@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_out_of_any_memory_with_spare_room(disguise, dtype):
    x, out = noise((3, 100)), DISGUISES[disguise](np.full((3, 60), 7, dtype))
    y = clsignal.Fir(TAPS, dtype=x.dtype, channels=3, decimation=2).process(x, out=out)
    assert np.shares_memory(y, out)
    assert_near(y, scipy.signal.lfilter(TAPS, 1, x)[:, ::2], 1e-5)
    assert (out[:, 50:] == 7).all()


@pytest.mark.usefixtures("small_pieces")
def test_out_may_overlap_the_input():
    memory = noise(1200)
    expected = scipy.signal.lfilter(TAPS, 1, memory[:1000])
    assert_near(clsignal.Fir(TAPS, dtype=memory.dtype).process(memory[:1000], out=memory[200:]), expected)


@pytest.mark.parametrize(
    ("x", "out", "error", "words"),
    [
        (np.ones((10, 2)), None, ValueError, r"\(2, frames\)"),
        (np.ones(10), None, ValueError, "shape"),
        (1.0, None, ValueError, "shape"),
        (np.ones((2, 10), complex), None, TypeError, "complex128 to float32"),
        ([["a"], ["b"]], None, TypeError, "converted"),
        (np.ones((2, 10)), np.empty((2, 9)), ValueError, "out has the shape"),
        (np.ones((2, 10)), np.empty((2, 10), int), TypeError, "int64"),
        (np.ones((2, 10)), np.broadcast_to(0.0, (2, 10)), ValueError, "read-only"),
        (np.ones((2, 10)), [], TypeError, "out must be"),
    ],
)
def test_a_refused_call_changes_nothing(x, out, error, words):
    fir = clsignal.Fir([1, 1], dtype=np.float32, channels=2)
    fir.process([[1], [2]])
    with pytest.raises(error, match=words):
        fir.process(x, out=out)
    assert fir.flush().tolist() == [[1], [2]]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"decimation": 0}, ValueError, "decimation is 0"),
        ({"decimation": -2}, ValueError, "decimation is -2"),
        ({"decimation": 2.5}, TypeError, "decimation"),
        ({"method": "fast"}, ValueError, "method is 'fast'.*'direct'"),
        ({"dtype": np.int32}, TypeError, "dtype"),
        ({"dtype": None}, TypeError, "dtype"),
        ({"context": "native"}, TypeError, "context"),
        ({"taps": [[1, 2]]}, ValueError, "taps has the shape"),
        ({"taps": []}, ValueError, "taps"),
        ({"taps": [np.nan]}, ValueError, "finite"),
    ],
)
def test_bad_options_are_named(options, error, words):
    with pytest.raises(error, match=words):
        clsignal.Fir(**{"taps": TAPS, "dtype": np.float32, **options})


def test_floats_never_become_codes():
    with pytest.raises(TypeError, match="float64 to int16"):
        clsignal.Fir(TAPS, dtype=np.int16).process(np.ones(4))


def test_a_pickle_has_the_later_settings_and_its_own_taps():
    taps = np.array([1.0, 1.0])
    fir = clsignal.Fir(taps, dtype=float, context=clsignal.Context("native"))
    taps[:] = 9
    assert pickle.loads(pickle.dumps(fir)).process([1, 0]).tolist() == [1, 1]
    fir.set_taps([2, 3, 4], fade=100)
    assert pickle.loads(pickle.dumps(fir)).process([1, 0]).tolist() == [2, 3]
    resampler = clsignal.Resampler(ratio=1.5, max_drift=0.4, dtype=float)
    resampler.set_ratio(2)
    assert pickle.loads(pickle.dumps(resampler)).rate_ratio == pytest.approx(2)


@pytest.mark.parametrize("shape", [(300,), (2, 300)])
def test_the_state_of_an_iir_is_that_of_scipy(shape):
    x, zi = noise(shape, float), noise((2, *shape[:-1], 2), float, seed=1)
    iir = clsignal.Iir(SOS, dtype=float, channels=len(shape))
    iir.set_state(zi)
    y, zf = scipy.signal.sosfilt(SOS, x, zi=zi)
    assert_near(iir.process(x), y)
    assert_near(iir.state(), zf)


def test_queries_count_frames():
    fir = clsignal.Fir(TAPS, dtype=np.float32, channels=3, decimation=4)
    fir.start_at(9)
    assert (fir.rate_ratio, fir.delay, fir.history, fir.output_position) == (0.25, 15, 30, 3)
    assert (fir.output_frames(3), fir.input_frames_for(1), fir.max_output_frames(3)) == (0, 4, 1)
    assert (fir.output_channels, fir.bins, fir.device.name) == (3, 1, "native")
    assert fir.choices()[0].family == "native"
    assert fir.choices()[0].strategy in fir.describe()
    with pytest.raises(ValueError, match="frames"):
        fir.output_frames(2**63 - 1)
