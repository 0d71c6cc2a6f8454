import pickle

import numpy as np
import pytest
import scipy.fft
import scipy.signal

import clsignal
from clsignal import design
from support import DISGUISES, assert_near, noise, wide

pytestmark = pytest.mark.usefixtures("native")

KERNEL = noise((3, 4), float)
SOS = scipy.signal.butter(3, 0.3, output="sos")


def each_image(function, x, *arguments):
    return np.array([function(image, KERNEL, *arguments) for image in x])


# How to make each transform for arrays of the shape (2, 6, 40), and its result.
TRANSFORMS = {
    "Fft": (
        lambda **k: clsignal.Fft((6, 40), norm="ortho", dtype=np.result_type(k["dtype"], 1j)),
        lambda x: np.fft.fft2(x, norm="ortho"),
    ),
    "RealFft": (
        lambda **k: clsignal.RealFft(64, frame=40, window=np.hanning(40), detect="power", **k),
        lambda x: abs(np.fft.rfft(x * np.hanning(40), 64)) ** 2,
    ),
    "Dct": (lambda **k: clsignal.Dct(40, type=3, **k), lambda x: scipy.fft.dct(x, 3)),
    "Dst": (lambda **k: clsignal.Dst(40, norm="forward", **k), lambda x: scipy.fft.dst(x, norm="forward")),
    "ChirpZ": (
        lambda **k: clsignal.ChirpZ(40, points=9, w=1j**0.1, a=1j, **k),
        lambda x: scipy.signal.czt(x, 9, 1j**0.1, 1j),
    ),
    "zoom": (
        lambda **k: clsignal.ChirpZ(40, band=(0.1, 0.2), endpoint=True, **k),
        lambda x: scipy.signal.zoom_fft(x, [0.1, 0.2], fs=1, endpoint=True),
    ),
    "Hilbert": (lambda **k: clsignal.Hilbert(40, detect="magnitude", **k), lambda x: abs(scipy.signal.hilbert(x))),
    "Convolution": (
        lambda **k: clsignal.Convolution(KERNEL, shape=(6, 40), edges="wrap", **k),
        lambda x: each_image(scipy.signal.convolve2d, x, "full", "wrap"),
    ),
    "Correlation": (
        lambda **k: clsignal.Correlation(KERNEL, shape=(6, 40), mode="valid", **k),
        lambda x: each_image(scipy.signal.correlate, x, "valid"),
    ),
    "FiltFilt of sections": (
        lambda **k: clsignal.FiltFilt(SOS, length=40, **k),
        lambda x: scipy.signal.sosfiltfilt(SOS, x),
    ),
    "FiltFilt of taps": (
        lambda **k: clsignal.FiltFilt(KERNEL[0], length=40, edges="even", pad=7, **k),
        lambda x: scipy.signal.filtfilt(KERNEL[0], 1, x, padtype="even", padlen=7),
    ),
}


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", TRANSFORMS)
def test_each_transform_on_any_memory(name, dtype):
    make, reference = TRANSFORMS[name]
    x = noise((2, 6, 40), dtype)
    transform = pickle.loads(pickle.dumps(make(dtype=dtype)))
    for disguise in DISGUISES.values():
        assert_near(transform.forward(disguise(x)), reference(wide(x)))
    assert transform.forward(x[:0]).shape == (0, *reference(x).shape[1:])


@pytest.mark.parametrize("disguise", [name for name in DISGUISES if name != "read-only"])
def test_in_place_and_back(disguise):
    x = noise((5, 24), np.complex64)
    memory, fft = DISGUISES[disguise](x), clsignal.Fft(24, dtype=x.dtype)
    assert fft.forward(memory, out=memory) is memory
    assert_near(memory, np.fft.fft(wide(x)))
    assert_near(fft.inverse(memory), x)
    assert_near(fft.forward(x[0]), np.fft.fft(wide(x[0])))


def test_refusals():
    with pytest.raises(TypeError, match="RealFft takes real"):
        clsignal.Fft(8, dtype=np.float32)
    with pytest.raises(ValueError, match="no inverse"):
        clsignal.Hilbert(8, dtype=float).inverse(np.ones(8))
    with pytest.raises(ValueError, match=r"last axes must have the shape \(8,\)"):
        clsignal.RealFft(8, dtype=float).forward(np.ones((8, 2)))
    with pytest.raises(ValueError, match="out has the shape"):
        clsignal.RealFft(8, dtype=float).forward(np.ones(8), out=np.empty(8, complex))
    with pytest.raises(NotImplementedError, match="native"):
        clsignal.SpectralFilter(8, spectrum="float2 spectrum() {}", dtype=np.complex64)


def test_a_new_kernel():
    convolution = clsignal.Convolution([1, 1], shape=3, dtype=float)
    convolution.set_kernel([1, -1])
    assert_near(convolution.forward([1, 2, 4]), np.array([1, 1, 2, -4]))


def test_peaks():
    maps = np.ones((2, 5, 20))
    maps[0, 2, 3], maps[1, 4, 10], maps[1, 1, 15] = 9, 8, 2
    peaks, found = clsignal.Peaks((5, 20), training=(0, 3), factor=4, max_peaks=1, dtype=float).process(maps)
    assert found == 2
    assert peaks.tolist() == [(0, 2, 3, 9, pytest.approx(4))]
    assert peaks.column[0] == 3


@pytest.mark.parametrize(
    ("kind", "edges"), [("lowpass", [0.1]), ("highpass", [0.1]), ("bandpass", [0.1, 0.2]), ("bandstop", [0.1, 0.2])]
)
def test_classical_designs_have_the_responses_of_scipy(kind, edges):
    frequencies, cutoff = np.linspace(0, 0.5, 50), np.squeeze(edges)
    for ours, theirs in [
        (getattr(design, f"butterworth_{kind}")(4, *edges), scipy.signal.butter(4, cutoff, kind, fs=1, output="sos")),
        (
            getattr(design, f"chebyshev1_{kind}")(4, 1, *edges),
            scipy.signal.cheby1(4, 1, cutoff, kind, fs=1, output="sos"),
        ),
    ]:
        assert_near(design.frequency_response(ours, frequencies), scipy.signal.freqz_sos(theirs, frequencies, fs=1)[1])


@pytest.mark.parametrize(
    ("filter", "gains"),
    [
        (design.kaiser_lowpass(0.1, transition=0.02), {0.09: 1, 0.11: 0}),
        (design.kaiser_highpass(0.1), {0.05: 0, 0.3: 1}),
        (design.kaiser_bandpass(0.1, 0.3, attenuation_db=100), {0.2: 1, 0.3: 0.5}),
        (design.resampling_taps(3, 2), {0: 3}),
        (design.root_raised_cosine(4, rolloff=0.5, symbols=40), {0: 2, 0.2: 0}),
        (design.equiripple(41, [(0, 0.1, 1, 1), (0.2, 0.5, 0, 1)]), {0.1: 1, 0.2: 0}),
        (design.make_window("hann", 8), {0: 4, 0.25: 0}),
        (design.notch(0.1, 30), {0: 1, 0.1: 0}),
        (design.peaking(0.1, 20, 1), {0: 1, 0.1: 10}),
        (design.low_shelf(0.1, 20), {0: 10, 0.5: 1}),
        (design.high_shelf(0.1, 20), {0: 1, 0.5: 10}),
        (design.deemphasis(100), {1 / (200 * np.pi): 0.5**0.5}),
    ],
)
def test_other_designs_have_their_gains(filter, gains):
    respond = scipy.signal.freqz_sos if filter.ndim == 2 else scipy.signal.freqz
    response = respond(filter, worN=np.array(list(gains), float), fs=1)[1]
    assert abs(response) == pytest.approx(list(gains.values()), abs=2e-3)
    assert_near(design.frequency_response(filter, list(gains)), response)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: clsignal.Fft((4, 8), window=np.ones((8, 4)), dtype=complex), ValueError, "window has the shape"),
        (lambda: clsignal.Stft(8, window=[], dtype=float), ValueError, "window has the shape"),
        (lambda: clsignal.Stft(8, window="hann", dtype=float), TypeError, "make_window"),
        (lambda: clsignal.Iir(scipy.signal.butter(5, 0.2), dtype=float), ValueError, "output='sos'"),
        (lambda: clsignal.FiltFilt(scipy.signal.butter(5, 0.2), length=99, dtype=float), ValueError, "output='sos'"),
        (lambda: design.butterworth_lowpass(4.0, 0.1), TypeError, "order is 4.0"),
        (lambda: clsignal.signal.welch(np.zeros(8, clsignal.cu8)), TypeError, "integer codes"),
        (lambda: clsignal.fft.fft(np.zeros(8, clsignal.ci16)), TypeError, "integer codes"),
    ],
)
def test_slips_are_named(make, error, words):
    with pytest.raises(error, match=words):
        make()
