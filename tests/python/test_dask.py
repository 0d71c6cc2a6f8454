import dask
import dask.array
import numpy as np
import pytest
import scipy.signal
from hypothesis import given, settings
from hypothesis import strategies as st

import clsignal
import clsignal.dask
from support import assert_near, noise, wide
from test_streams import SOS, STREAMS, TAPS

NATIVE = clsignal.Context("native")
X = noise((3, 1500), np.complex64)
ACCUMULATOR = [[1, 0, 0, 1, -1, 0]]


def receiver(**arguments):
    tuner = (
        clsignal.chain(channels=3, **arguments).shift(0.123).filter(TAPS, decimation=3).iir(SOS).agc(time_constant=8)
    )
    return (
        clsignal.join(tuner.resample(up=2, down=3), tuner.gain(2).resample(up=2, down=3)).merge().integrate(5).build()
    )


OPERATORS = {name: make for name, (make, _) in STREAMS.items()} | {
    "any ratio": lambda **k: clsignal.Resampler(ratio=0.7071, channels=3, **k),
    "sparse spectra": lambda **k: clsignal.Stft(16, hop=100, channels=3, **k),
    "series of averages": lambda **k: clsignal.Welch(16, averages=7, channels=3, **k),
    "accumulator": lambda **k: clsignal.Iir(ACCUMULATOR, channels=3, **k),
    "accumulator in a chain": lambda **k: clsignal.chain(channels=3, **k).filter(TAPS).iir(ACCUMULATOR).build(),
    "resynthesis": lambda **k: (
        clsignal.chain(channels=3, **k)
        .stft(32, hop=8, window=np.hamming(32))
        .istft(32, hop=8, window=np.hamming(32))
        .build()
    ),
    "receiver": receiver,
}
# Cuts may coincide or lie side by side, which gives empty chunks and chunks that are shorter than any filter.
CUTS = st.lists(st.integers(0, 1500) | st.integers(700, 710), max_size=8)


@pytest.fixture(autouse=True)
def _one_thread():
    with dask.config.set(scheduler="synchronous"), clsignal.use(NATIVE):
        yield


def chunked(x, cuts):
    sizes = np.diff([0, *sorted(min(cut, x.shape[-1]) for cut in cuts), x.shape[-1]])
    return dask.array.from_array(x, chunks=(*(2,) * (x.ndim - 1), tuple(sizes.tolist())))


@pytest.mark.parametrize("name", OPERATORS)
@settings(max_examples=6)
@given(cuts=CUTS)
def test_any_chunking_equals_one_call(name, cuts):
    operator = OPERATORS[name](dtype=X.dtype, context=NATIVE)
    want = operator.process(X)
    result = clsignal.dask.apply(operator, chunked(X, cuts))
    assert (result.shape, result.dtype) == (want.shape, want.dtype)
    assert_near(result.compute(), want)


def test_spectra_as_input():
    spectra, istft = noise((9, 200), np.complex64), clsignal.Istft(16, hop=4, dtype=np.float32, context=NATIVE)
    assert_near(clsignal.dask.apply(istft, chunked(spectra, [1, 2, 90])).compute(), istft.process(spectra))


@pytest.mark.parametrize("shape", [(300,), (2, 300)])
def test_a_nan_stays_in_the_state_of_an_accumulator(shape):
    x = noise(shape, float)
    x.flat[110] = np.nan
    iir = clsignal.Iir(ACCUMULATOR, channels=len(shape), dtype=float, context=NATIVE)
    np.testing.assert_allclose(clsignal.dask.apply(iir, chunked(x, [100, 150, 200])).compute(), x.cumsum(-1), atol=1e-9)


@settings(max_examples=10)
@given(cuts=CUTS, noverlap=st.sampled_from([None, 0, 49, -30]))
def test_welch_and_csd_equal_those_of_scipy(cuts, noverlap):
    x, options = X.real, {"fs": 3, "nperseg": 50, "nfft": 64}
    # SciPy refuses gaps between segments, so the reference closes them.
    kept = np.arange(1500) % 80 < 50 if noverlap == -30 else slice(None)
    reference = options | {"noverlap": noverlap and max(noverlap, 0)}
    frequencies, power = clsignal.dask.welch(chunked(x, cuts).T, noverlap=noverlap, axis=0, **options)
    want = scipy.signal.welch(wide(x[:, kept]).T, axis=0, **reference)
    assert_near(frequencies, want[0])
    assert_near(power.compute(), want[1])
    cross = clsignal.dask.csd(chunked(x, cuts), chunked(X.imag, [40]), noverlap=noverlap, **options)[1]
    assert_near(cross.compute(), scipy.signal.csd(wide(x[:, kept]), wide(X.imag[:, kept]), **reference)[1])


@pytest.mark.parametrize(
    "make",
    [
        lambda **k: clsignal.Welch(64, decibels=True, **k),
        lambda **k: clsignal.CrossSpectra(16, taps=np.hamming(64), **k),
        lambda **k: clsignal.CrossSpectra(20, hop=7, **k),
    ],
)
def test_the_average_of_an_operator_equals_its_flush(make):
    codes = noise((3, 1500, 2), np.int8).view(clsignal.ci8)[..., 0]
    operator = make(dtype=clsignal.ci8, channels=3, context=NATIVE)
    operator.process(codes)
    assert_near(clsignal.dask.average(operator, chunked(codes, [5, 6, 700])).compute(), operator.flush()[..., 0])


def test_refusals_come_before_any_task():
    x, fir = chunked(X.real, [100]), clsignal.Fir(TAPS, dtype=np.float32)
    with pytest.raises(ValueError, match="shape"):
        clsignal.dask.apply(fir, x)
    with pytest.raises(ValueError, match="unknown sizes"):
        clsignal.dask.apply(fir, x[0][x[0] > 0])
    with pytest.raises(TypeError, match="Dask array"):
        clsignal.dask.apply(fir, X[0])
    with pytest.raises(TypeError, match="stream"):
        clsignal.dask.apply(clsignal.Dct(8, dtype=float), x)
    with pytest.raises(NotImplementedError, match="median"):
        clsignal.dask.welch(x, average="median")
