"""`clsignal run`: each step against SciPy, and what is refused."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import signal
from scipy.io import wavfile

from shell import assert_close, attempt, noise, peak_memory, refusal, result, run, save

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.filterwarnings("ignore:Chunk")]

FM = "--rate 2.4M shift:300k lowpass:100k decimate:10 fm:75k deemphasis:75us resample:48k"
TAPS = signal.firwin(301, 0.1)
WEIGHTS = np.array([[1, -1], [0.5, 2], [0, 3]])


def mixed_down(x, frequency):
    return x * np.exp(-2j * np.pi * frequency * np.arange(x.shape[-1]))


def kaiser_lowpass(cutoff, transition, attenuation, rate):
    length, beta = signal.kaiserord(attenuation, 2 * transition / rate)
    return signal.firwin(length | 1, cutoff, window=("kaiser", beta), fs=rate)


def fm_capture(seconds):
    t = np.arange(int(2.4e6 * seconds)) / 2.4e6
    audio = 0.5 * np.sin(2 * np.pi * 1000 * t) + 0.3 * np.sin(2 * np.pi * 5000 * t)
    station = 0.4 * np.exp(2j * np.pi * (300e3 * t + 75e3 * np.cumsum(audio) / 2.4e6))
    neighbour = 0.4 * np.exp(2j * np.pi * -200e3 * t)
    return np.round((station + neighbour).view(float) * 128 + 127.5).astype(np.uint8)


# Two seconds are long enough for the native path to use several cores.
@pytest.mark.parametrize(("device", "seconds"), [("", 2), ("--device cpu", 0.5)])
def test_wide_band_fm_matches_scipy(device, seconds):
    capture = fm_capture(seconds)
    capture.tofile("fm.cu8")
    run(f"run fm.cu8 audio.wav {FM} {device}")
    rate, audio = wavfile.read("audio.wav")

    # The command's low-pass has 605 taps, and its de-emphasis is documented to follow the analogue magnitude.
    x = mixed_down(((capture - 127.5) / 128).view(complex), 300e3 / 2.4e6)
    x = signal.oaconvolve(x, signal.firwin(605, 100e3, window=("kaiser", 8), fs=2.4e6))[: len(x) : 10]
    x = np.angle(x * np.conj(np.r_[0, x[:-1]])) * 240e3 / (2 * np.pi * 75e3)
    x = signal.lfilter(*signal.bilinear(1, [75e-6, 1], 240e3), x)
    expected = signal.resample_poly(x, 1, 5, window=kaiser_lowpass(22.8e3, 2.4e3, 102, 240e3))
    assert rate == 48000
    assert len(audio) == len(expected) == 48000 * seconds
    tones = np.abs(np.fft.rfft(audio[4800:9600])), np.abs(np.fft.rfft(expected[4800:9600]))
    assert_close(*tones, 1e-3)
    assert_close(audio[100:-100], expected[100:-100], 0.03)


def test_an_eeg_envelope_matches_scipy():
    t = np.arange(40_000) / 1000
    alpha = (1 + 0.5 * np.sin(2 * np.pi * 0.3 * t)) * np.sin(2 * np.pi * 10 * t)
    x = np.array([alpha + 300, 2 * alpha]) + 5 * np.sin(2 * np.pi * 50 * t) + noise((2, 40_000))
    np.savetxt("eeg.csv", x.T, delimiter=",", header="Fp1,Fp2", comments="")
    steps = "--rate 1k notch:50 bandpass:8:12,order=4,zero-phase=yes"
    band = signal.butter(4, [8, 12], "bandpass", fs=1000, output="sos")
    filtered = signal.sosfiltfilt(band, signal.lfilter(*signal.iirnotch(50, 30, 1000), x))
    assert_close(result("eeg.csv", steps).T, filtered, 1e-7)
    # scipy.signal.hilbert wraps round, so the reference is padded with the zeros that the command takes at the ends.
    expected = np.abs(signal.hilbert(filtered, 160_000))[:, :40_000]
    envelope = result("eeg.csv", steps + " envelope").T
    assert envelope.shape == expected.shape
    assert_close(envelope[:, 3000:-3000], expected[:, 3000:-3000], 1e-3)


def spectra(x, size, hop, window="hann"):
    weights = signal.get_window(window, size)
    return np.fft.fft(np.lib.stride_tricks.sliding_window_view(x, size, axis=-1)[:, ::hop] * weights) / weights.sum()


def as_frames(values):
    """Puts channels by frames by bins into the order of the command's output."""
    return np.concatenate(values, axis=-1).T


def butter(kind, edges):
    return signal.butter(3, edges, kind, fs=1000, output="sos")


def fir(x):
    return signal.lfilter(TAPS, 1, x)


STEPS = {
    "shift:-125": lambda x: mixed_down(x, -0.125),
    "filter:taps.npy": fir,
    "shift:130 filter:taps.npy decimate:3": lambda x: fir(mixed_down(x, 0.13))[:, ::3],
    "shift:130 filter:taps.npy decimate:5 decimate:4": lambda x: fir(mixed_down(x, 0.13))[:, ::20],
    "filter:taps.npy,zero-phase=yes gain:2": lambda x: 2 * signal.filtfilt(TAPS, 1, x),
    "lowpass:100,order=3": lambda x: signal.sosfilt(butter("low", 100), x),
    "highpass:100,order=3,zero-phase=yes": lambda x: signal.sosfiltfilt(butter("high", 100), x),
    "bandstop:50:90,order=3": lambda x: signal.sosfilt(butter("stop", [50, 90]), x),
    "lowpass:80,order=4,ripple=1": lambda x: signal.lfilter(*signal.cheby1(4, 1, 80, fs=1000), x),
    "notch:60,q=10": lambda x: signal.lfilter(*signal.iirnotch(60, 10, 1000), x),
    "matrix:weights.csv": lambda x: WEIGHTS @ x,
    "decimate:7": lambda x: x[:, ::7],
    "resample:up=3,down=7": lambda x: signal.resample_poly(x, 3, 7, axis=-1),
    "filter:taps.npy resample:up=2 filter:taps.npy": lambda x: fir(signal.resample_poly(fir(x), 2, 1, axis=-1)),
    "channelize:4,taps=taps.npy": lambda x: np.array([fir(mixed_down(c, k / 4))[::4] for c in x for k in range(4)]),
    "gain:-6dB real": lambda x: x.real * 10**-0.3,
    "fm:250": lambda x: np.angle(x * np.conj(np.pad(x, ((0, 0), (1, 0)))[:, :-1])) * (np.arange(4000) > 0) * 2 / np.pi,
    "magnitude": abs,
    "envelope": abs,
    "power integrate:100ms": lambda x: (abs(x) ** 2).reshape(2, -1, 100).mean(-1),
    "filter:taps.npy integrate:40": lambda x: fir(x).reshape(2, -1, 40).mean(-1),
    "power-db": lambda x: 20 * np.log10(abs(x)),
    "window:16 fft:16": lambda x: as_frames(spectra(x, 16, 16) * 8),
    "stft:32,hop=8,window=hamming": lambda x: as_frames(spectra(x, 32, 8, "hamming")),
    "stft:32,window=hamming gain:2 istft": lambda x: 2 * x,
    "real fft:20 istft": np.real,
    "real welch:64": lambda x: signal.welch(x.real, 1000, nperseg=64, detrend=False)[1].reshape(-1, 1),
    "cross-spectra:16,detrend=constant": lambda x: np.concatenate(
        [signal.csd(x[a], x[b], 1000, nperseg=16, return_onesided=False)[1] for a, b in ((0, 0), (0, 1), (1, 1))]
    )[:, None],
    "map:square.cl,output=real": lambda x: x.real * x.imag,
}


@pytest.mark.parametrize("steps", STEPS)
def test_steps_match_scipy(steps):
    x = noise((2, 4000), complex)
    np.save("x.npy", x.T)
    np.save("taps.npy", TAPS)
    np.savetxt("weights.csv", WEIGHTS, delimiter=",")
    save("square.cl", "double2 map(double2 v, ulong n, global const double* data) { return (double2)(v.x * v.y, 0); }")
    assert_close(result("x.npy", f"--rate 1k {steps}").T, STEPS[steps](x))


@pytest.mark.parametrize(
    ("step", "gains_db"),
    [
        ("bandstop:100:200", {20: 0, 150: None, 300: 0}),
        ("peaking:100,gain=6dB,q=2", {1: 0, 100: 6}),
        ("lowshelf:100,gain=-12", {0: -12, 100: -6, 499: 0}),
        ("highshelf:100,gain=12", {0: 0, 100: 6, 499: 12}),
        ("analytic", {20: 6.02, 480: 6.02, -20: None}),
    ],
)
def test_a_step_s_response(step, gains_db):
    np.save("impulse.npy", np.eye(1, 20_000, 10_000)[0])
    response = np.abs(np.fft.fft(result("impulse.npy", f"--rate 1k {step}")))
    for hz, gain_db in gains_db.items():
        level = 20 * np.log10(response[20 * hz])
        assert level < -79 if gain_db is None else abs(level - gain_db) < 0.01


def test_agc_brings_any_level_to_its_rms():
    np.save("x.npy", np.sin(np.arange(20_000.0)) * np.repeat([1e-3, 10], 10_000))
    y = result("x.npy", "--rate 1k agc:0.5,time=200ms")
    assert np.allclose([y[5000:10_000].std(), y[15_000:].std()], 0.5, rtol=0.01)


def test_spectra_in_a_file_turn_back_into_samples():
    x = noise(4000)
    np.save("x.npy", x)
    run("run x.npy bins.npy stft:32,window=hamming")
    assert_close(result("bins.npy", "istft:32,window=hamming"), x)


def test_a_long_file_in_pieces_equals_the_same_file_from_a_pipe():
    x = noise(5_000_000, "f4")
    x.tofile("x.f32")
    steps = "--rate 1M --device native shift:123k lowpass:40k decimate:7 window:100 fm:5k"
    assert_close(result("x.f32", steps).view("f4") ** 2, result("-", f"--format f32 {steps}", x.tobytes()) ** 2, 1e-2)


def test_zero_phase_over_many_blocks_and_on_a_short_recording():
    x = noise((700_000, 3), "f4") + 100
    np.save("x.npy", x)
    expected = signal.sosfiltfilt(butter("band", [10, 40]), x.astype(float), axis=0)
    assert_close(result("x.npy", "--rate 1k bandpass:10:40,order=3,zero-phase=yes"), expected, 1e-4)
    np.save("taps.npy", TAPS)
    for length in (1, 2, 50):
        np.save("x.npy", x[:length, 0].astype(float))
        expected = signal.filtfilt(TAPS, 1, x[:length, 0].astype(float), padlen=length - 1)
        assert_close(result("x.npy", "filter:taps.npy,zero-phase=yes"), expected)


@pytest.mark.parametrize(
    ("steps", "sizes"), [(FM, (10**8, 10**9)), ("--rate 1M lowpass:100k,order=2,zero-phase=yes", (10**7, 5 * 10**7))]
)
def test_memory_does_not_grow_with_the_recording(steps, sizes):
    peaks = []
    for size in sizes:
        with open("zeros.cu8", "wb") as file:
            file.truncate(size)
        peaks.append(peak_memory(f"run zeros.cu8 /dev/null {steps}"))
    assert peaks[1] < 1.1 * peaks[0]


def test_rate_and_centre_reach_the_output():
    save("g1_433.92M_250k.cu8", bytes(2000))
    run("run g1_433.92M_250k.cu8 out.sigmf-meta shift:-20k lowpass:10k decimate:5 resample:44.1k")
    metadata = json.loads(Path("out.sigmf-meta").read_text())
    assert metadata["global"]["core:sample_rate"] == 44100
    assert metadata["captures"][0]["core:frequency"] == 433.9e6
    assert "rename the file" in run("run g1_433.92M_250k.cu8 g1_433.92M_250k.cf32 shift:1k")


def test_describe_gives_each_step_s_rate_delay_and_kernel_and_writes_nothing():
    save("fm.cu8", bytes(2000))
    text = attempt(f"run fm.cu8 audio.wav {FM} --describe").stdout.decode()
    for line in (
        r"lowpass:100k +2.4 MHz +1 x cf32 +125.8 us +overlap-save/native",
        r"decimate:10 +240 kHz ",
        r"fm:75k +240 kHz +1 x f32 .*/native",
        r"resample:48k +48 kHz +1 x f32 +0 s .*/native",
    ):
        assert re.search(line, text), text
    assert not Path("audio.wav").exists()


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("lowpas:1k", "there is no step 'lowpas'; the nearest is 'lowpass'"),
        ("lowpass:1k,ordr=2", "has no key 'ordr'; the nearest is 'order'"),
        ("lowpass", "must be written as lowpass:HZ"),
        ("lowpass:1k,zero-phase", "as in zero-phase=yes"),
        ("real:1", "must be written as real"),
        ("lowpass:1k order=2", "join each KEY=VALUE"),
        ("lowpass:1k,order=2,order=3", "twice"),
        ("lowpass:1,5k", "must be a positive frequency"),
        ("lowpass:1k,order=2,transition=9", "does not go with an order"),
        ("lowpass:1k,zero-phase=maybe", "one of: no, yes"),
        ("lowpass:1k decimate:10 lowpass:3k", "must be below half the rate, 2400 Hz"),
        ("fm:5k", "takes complex samples"),
        ("deemphasis:75", "such as 75us"),
        ("decimate:2.5", "whole number"),
        ("fft:8 fft:8", "takes samples in time"),
        ("istft", "needs an stft"),
        ("stft:8,shift=yes", "stft:8,shift=yes: "),
        ("welch:8 lowpass:1", "no sample rate"),
    ],
)
def test_a_wrong_step_is_refused_before_any_sample_is_read(steps, cause):
    assert cause in refusal(f"run udp://127.0.0.1:0 out.npy --format f32 --rate 48k {steps}")


def test_a_forgotten_output_and_too_short_an_input_are_refused():
    np.save("x.npy", noise((100, 2)))
    assert "OUT is missing" in refusal("run x.npy lowpass:100 gain:2 --rate 1k")
    assert "too few for one spectrum" in refusal("run x.npy out.npy welch:128")


def test_a_matrix_of_whole_numbers_swaps_channels_and_drops_their_names():
    save("swap.csv", "0,1\n1,0\n")
    save("in.csv", "a,b\n1,2\n")
    done = attempt("run in.csv - --out-format csv matrix:swap.csv")
    assert done.stdout == b"channel_0,channel_1\n2.0,1.0\n"


def test_an_unknown_command_names_the_nearest():
    assert "the nearest is 'spectrum'" in refusal("specturm a b")
    assert "the nearest is 'search'" in refusal("nr serach a")


def test_the_help_and_the_manual_list_the_same_steps():
    listed = re.findall(r"^  ([a-z][a-z-]*)(?:\[?:\S+)? {2,}", attempt("run --help").stdout.decode(), re.MULTILINE)
    manual = (Path(__file__).parents[2] / "docs/run.md").read_text()
    assert len(listed) > 30
    assert [name for name in listed if not re.search(rf"`{name}[`:\[]", manual)] == []
