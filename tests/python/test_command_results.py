"""Results that would surprise, and the parts of a picture that options choose."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from scipy import signal
from scipy.io import wavfile

from shell import assert_close, noise, refusal, run, save

pytestmark = pytest.mark.usefixtures("folder")


def tone(hz, rate, count):
    return np.exp(2j * np.pi * hz / rate * np.arange(count))


def level_db(x, hz, rate):
    window = signal.get_window(("kaiser", 20), len(x))
    return 20 * np.log10(abs(np.vdot(tone(hz, rate, len(x)), x * window)) / window.sum())


@pytest.mark.parametrize(
    ("band", "passed"),
    [("10k:20k", (15e3, -15e3)), ("10k:20k --one-sided", (15e3,)), ("-20k:-10k", (-15e3,)), ("-5k:20k", (15e3, 0))],
)
@pytest.mark.parametrize("extra", ["", "--zero-phase"])
def test_a_band_pass_on_iq_names_its_mirror_or_passes_one_side(band, passed, extra):
    np.save("x.npy", sum(tone(hz, 100e3, 20_000) for hz in (15e3, -15e3, 0)))
    notices = run(f"filter x.npy out.npy --rate 100k --bandpass {band} {extra}")
    assert ("mirror band, from -20 kHz to -10 kHz" in notices and "--one-sided" in notices) == (band == "10k:20k")
    for hz in (15e3, -15e3, 0):
        level = level_db(np.load("out.npy")[2000:-2000], hz, 100e3)
        assert abs(level) < 0.01 if hz in passed else level < -79


@pytest.mark.parametrize(
    ("options", "lowest", "highest"),
    [("--up 160 --down 147", -25, -18), ("--to 48k", -300, -100), ("--up 160 --down 147 --quality best", -300, -139)],
)
def test_the_spur_of_a_resampler_depends_on_its_quality(options, lowest, highest):
    np.save("x.npy", tone(20e3, 44100, 20_000))
    run(f"resample x.npy out.npy --rate 44.1k {options}")
    assert lowest < level_db(np.load("out.npy")[2000:-2000], 20e3 - 44100, 48e3) < highest


@pytest.mark.parametrize(("rate", "to"), [(8e6, 44100), (44101, 48000), (48000, 47999.123)])
def test_resampling_takes_any_rate(rate, to):
    count = int(rate / 10)
    np.save("x.npy", tone(1000, rate, count).real)
    run(f"resample x.npy out.npy --rate {rate} --to {to}")
    y = np.load("out.npy")
    assert len(y) == np.ceil(count * to / rate)
    assert_close(y[300:-300], tone(1000, to, len(y)).real[300:-300], 1e-4)


@pytest.mark.parametrize(
    ("line", "warns"),
    [
        ("filter x.cf32 out.cf32 --lowpass 300k --decimate 10", True),
        ("filter x.cf32 out.cf32 --lowpass 120k --decimate 10", False),
        ("filter x.cf32 out.cf32 --bandpass 500k:700k --one-sided --decimate 10", False),
        ("filter x.cf32 out.cf32 --highpass 300k --decimate 2", True),
        ("filter x.cf32 out.cf32 --taps mean.txt --decimate 4", False),
        ("filter x.cf32 out.cf32 --taps mean.txt --decimate 10", True),
        ("run x.cf32 out.cf32 decimate:2", True),
        ("run x.cf32 out.cf32 lowpass:100k,order=6 shift:1M decimate:5 decimate:2", False),
        ("run x.cf32 out.f32 lowpass:100k decimate:10 fm:75k decimate:5", True),
    ],
)
def test_decimation_warns_of_aliases(line, warns):
    save("x.cf32", bytes(80_000))
    save("mean.txt", "1 1 1 1")
    assert ("will alias" in run(f"{line} --rate 2.4M")) == warns


def test_a_long_delay_is_reported_and_zero_phase_removes_it():
    x = tone(10, 1000, 60_000).imag * np.hanning(60_000)
    np.save("x.npy", x)
    assert "delay the output by 12.6 s" in run("filter x.npy out.npy --rate 1k --bandpass 1:40")
    assert run("filter x.npy out.npy --rate 1k --bandpass 1:40 --zero-phase") == ""
    assert_close(np.load("out.npy"), x, 1e-3)


def test_float_sound_beyond_full_scale_gets_a_warning_whose_gain_works():
    np.save("x.npy", np.array([0.5, -1.0], "f4"))
    save("one", "1")
    assert run("filter x.npy out.wav --rate 8k --taps one") == ""
    assert "a gain of -6.1dB" in run("filter x.npy out.wav --rate 8k --taps one --gain 2")
    assert wavfile.read("out.wav")[1].tolist() == [1, -2]
    assert run("run out.wav quiet.wav gain:-6.1dB") == ""


def spectrum(options):
    notices = run(f"spectrum x.npy out.csv --rate 1k {options}")
    return np.loadtxt("out.csv", delimiter=",", skiprows=1), notices


def test_a_spectrum_comes_from_the_clean_segments_with_a_count():
    x = noise((300_000, 2))
    x[:1000, 0] = np.nan
    x[[5000, 5003, 5100, 131_071, 299_999], 0] = np.inf
    np.save("x.npy", x)
    table, notices = spectrum("--size 64")
    with np.errstate(invalid="ignore"):
        powers = signal.spectrogram(x.T, 1000, "hann", 64, 32, detrend=False)[2]
    clean = np.isfinite(powers).all(axis=1)
    for channel in range(2):
        assert_close(table[:, 1 + channel], 10 * np.log10(powers[channel][:, clean[channel]].mean(-1)), 1e-6)
    assert f"1005 samples that are NaN or infinite, so {(~clean).sum()} of its {clean.size} segments" in notices
    np.save("x.npy", np.full(100, np.nan))
    assert "in every segment" in refusal("spectrum x.npy out.png")


def test_ranges_and_a_channel_choose_what_is_analysed():
    x = noise((8000, 2))
    np.save("x.npy", x)
    table, _ = spectrum("--size 100 --time-range 2:5s --frequency-range 95:205 --channel 1")
    frequencies, powers = signal.welch(x[2000:5000, 1], 1000, nperseg=100, detrend=False)
    assert_close(table, np.c_[frequencies, 10 * np.log10(powers)][10:21], 1e-6)
    assert "from 0 to 500 Hz" in refusal("spectrum x.npy out.png --rate 1k --frequency-range 1k:2k")
    assert "lasts 8 s" in refusal("spectrum x.npy out.png --rate 1k --time-range 9:10")
    assert "requires --plot" in refusal("filter x.npy y.npy --rate 1k --lowpass 9 --log-frequency")


def pixels(name):
    """Decodes an RGB picture whose rows are not filtered, as libpng's fast mode writes them."""
    content = Path(name).read_bytes()
    width, height = struct.unpack(">II", content[16:24])
    stream, at = b"", 8
    while at < len(content):
        length, kind = struct.unpack(">I4s", content[at : at + 8])
        stream += content[at + 8 : at + 8 + length] if kind == b"IDAT" else b""
        at += length + 12
    rows = np.frombuffer(zlib.decompress(stream), np.uint8).reshape(height, -1)
    assert not rows[:, 0].any()
    return rows[:, 1:].reshape(height, width, 3).astype(int)


@pytest.mark.parametrize(
    ("options", "fraction"),
    [
        ("", 0.2),
        ("--frequency-range 90:130", 0.25),
        ("--log-frequency --frequency-range 1:400", np.log(100) / np.log(400)),
    ],
)
def test_a_tone_lies_where_the_axis_says(options, fraction):
    np.save("x.npy", tone(100, 1000, 200_000).real + noise(200_000))
    run(f"spectrum x.npy out.png --rate 1k {options}")
    waterfall = pixels("out.png")[330:800, 92:1112].sum(axis=(0, 2))
    assert abs(np.flatnonzero(waterfall > waterfall.max() - 1000).mean() + 2 - 1024 * fraction) < 3


def test_the_level_range_sets_the_colours():
    np.save("x.npy", noise(20_000))
    for levels, brightness in (("-200:-150", range(500, 766)), ("50:60", range(200))):
        run(f"spectrum x.npy out.png --rate 1k --level-range {levels}")
        assert pixels("out.png")[500, 500].sum() in brightness


def test_before_and_after_show_a_tone_at_one_height():
    np.save("x.npy", tone(1000, 64_000, 100_000) + noise(100_000, complex) / 100)
    run("filter x.npy out.npy --rate 64k --lowpass 3k --decimate 8 --plot out.png --level-range -100:0")
    chart = pixels("out.png")[457:800, 92:1200]
    blue = chart[..., 2] - chart[..., 0] > 60
    grey = (chart.max(axis=2) < 200) & ~blue
    top = np.flatnonzero(blue.any(axis=1))[0]
    # A tone of power 1 has the density 1 / (1.5 bins), and a bin is 62.5 Hz wide.
    assert abs((top + 2) / 3.5 - 10 * np.log10(1.5 * 62.5)) < 1
    assert not grey[: top - 2].any()
