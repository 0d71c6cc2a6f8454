import pickle

import numpy as np
import pytest
import scipy.signal

import clsignal
from support import assert_near, noise, wide

pytestmark = pytest.mark.usefixtures("native")

TAPS = scipy.signal.firwin(21, 0.2)
SOS = scipy.signal.butter(2, 0.2, output="sos")
X = noise((2, 960), np.complex64)
PHASOR = np.exp(-0.2j * np.pi * np.arange(960))


def lowpass(x):
    return scipy.signal.lfilter(TAPS, 1, x)


@pytest.mark.parametrize(
    ("steps", "reference"),
    [
        (lambda c: c.shift(0.1).filter(TAPS, decimation=2).real(), lambda x: lowpass(x * PHASOR)[:, ::2].real),
        (lambda c: c.down_convert(TAPS, frequency=0.1, decimation=2), lambda x: lowpass(x * PHASOR)[:, ::2]),
        (lambda c: c.matrix([[1, 2j]]).iir(SOS).gain(3), lambda x: 3 * scipy.signal.sosfilt(SOS, [[1, 2j]] @ x)),
        (lambda c: c.resample(TAPS, up=2), lambda x: scipy.signal.upfirdn(TAPS, x, 2)[:, :1920]),
        (lambda c: c.channelize(TAPS, channels=1), lowpass),
        (
            lambda c: c.window(np.hanning(8)).fft(8).detect("power").integrate(120),
            lambda x: (abs(np.fft.fft(x.reshape(2, -1, 8) * np.hanning(8))) ** 2).mean(axis=1)[..., None],
        ),
        (lambda c: c.stft(8, window=[1] * 8).istft(8, window=[1] * 8), lambda x: x[:, :-4]),
        (
            lambda c: c.welch(16, averages=119),
            lambda x: scipy.signal.welch(x, nperseg=16, detrend=False, return_onesided=False)[1][..., None],
        ),
        (lambda c: c.fm_demodulate(0.5), lambda x: np.pad(np.angle(x[:, 1:] / x[:, :-1]), [(0, 0), (1, 0)]) / np.pi),
        (lambda c: c.then(clsignal.Fir(TAPS, dtype=X.dtype, channels=2)), lowpass),
    ],
)
def test_steps(steps, reference):
    chain = steps(clsignal.chain(X.dtype, channels=2))
    for pipeline in chain.build(), pickle.loads(pickle.dumps(chain.build(block_size=100, fuse=False))):
        assert_near(pipeline.process(X), reference(wide(X)))


def test_agc_reaches_its_level():
    y = clsignal.chain(float).agc(level=3, time_constant=10).build().process(np.full(500, 0.01))
    assert y[-1] == pytest.approx(3)


def test_branches_share_their_steps_after_a_pickle():
    trunk = clsignal.chain(X.dtype).filter(TAPS)
    pipeline = pickle.loads(pickle.dumps(clsignal.join(trunk.gain(2), trunk.iir(SOS)).merge(align=False).build()))
    assert_near(pipeline.process(X[0]), np.array([2 * lowpass(X[0]), scipy.signal.sosfilt(SOS, lowpass(X[0]))]))
    assert sum("21 real taps" in choice.problem for choice in pipeline.choices()) == 1


def test_named_steps_keep_their_settings_in_a_pickle():
    pipeline = (
        clsignal.chain(X.dtype).shift(0.3).named("tuner").filter([1]).named("lowpass").gain(1).named("volume").build()
    )
    pipeline.step("tuner").set_frequency(0.1)
    pipeline.step("lowpass").set_taps(TAPS)
    pipeline.step("volume").set_gain(2)
    for each in pipeline, pickle.loads(pickle.dumps(pipeline)):
        assert_near(each.process(X[0]), 2 * lowpass(X[0] * PHASOR))
    with pytest.raises(ValueError, match="bass"):
        pipeline.step("bass")


def test_a_misspelt_option_is_named():
    with pytest.raises(TypeError, match=r"no option 'decimate'.*decimation"):
        clsignal.chain(float).filter(TAPS, decimate=2).build()
