"""Each replacement against GNU Radio's own block."""

import os
import runpy
from pathlib import Path

import numpy as np
import pytest
from gnuradio import clsignal, fft, filter
from gnuradio.filter import pfb
from graphs import assert_close, noise, through

LENGTH = 30_011


def taps_of(count, letter):
    return (noise(count, letter, seed=2) / np.sqrt(count)).tolist()


def both(name, *arguments, length=LENGTH):
    """Returns the outputs of the replacement and of the original."""
    letters = name[-3:]
    samples = noise(length, letters[0]) * (1000 if letters[1] == "s" else 1)
    return [through(getattr(module, name)(*arguments), samples, letters[1]) for module in (clsignal, filter)]


def assert_agree(got, wanted, tolerance=1e-5):
    if np.issubdtype(wanted.dtype, np.integer):
        assert got.shape == wanted.shape
        assert np.abs(got - wanted).max() <= 1
        assert np.mean(got != wanted) < 0.01
    else:
        assert_close(got, wanted, tolerance)


@pytest.mark.parametrize("letters", ["ccc", "ccf", "fcc", "fff", "fsf", "scc"])
@pytest.mark.parametrize(("decimation", "count"), [(1, 1), (1, 300), (4, 31), (7, 200), (5000, 64)])
def test_fir_filter(letters, decimation, count):
    assert_agree(*both(f"fir_filter_{letters}", decimation, taps_of(count, letters[2])))


def test_whole_results_are_not_truncated_to_the_integer_below():
    samples = np.append(np.round(1000 * noise(9000, "f")), [1e6, -1e6, np.nan]).astype(np.float32)
    got = through(clsignal.fir_filter_fsf(1, [1] + [0] * 400), samples, "s")
    assert got.tolist() == [*samples[:-3], 32767, -32768, 0]


def test_a_filter_may_get_its_taps_later():
    for block in clsignal.fir_filter_ccf(1, []), clsignal.freq_xlating_fir_filter_ccf(1, [], 0, 1):
        assert through(block, noise(10)).tolist() == [0] * 10
        block.set_taps([2])
        assert_close(through(block, noise(10)), 2 * noise(10))


@pytest.mark.parametrize("letters", ["ccc", "ccf", "fff"])
@pytest.mark.parametrize(("decimation", "count"), [(1, 129), (3, 500), (1, 5000), (2, 5000)])
def test_fft_filter_also_gives_the_last_block(letters, decimation, count):
    taps = taps_of(count, letters[2])
    got, wanted = both(f"fft_filter_{letters}", decimation, taps, 1)
    assert_close(got[: len(wanted)], wanted)
    assert_close(got, np.convolve(noise(LENGTH, letters[0]), taps)[::decimation][: LENGTH // decimation])


# The original's rotator is in single precision, so its phase drifts.
@pytest.mark.parametrize("letters", ["ccc", "ccf", "fcc", "fcf", "scc", "scf"])
@pytest.mark.parametrize(("decimation", "count", "hz"), [(1, 16, 1234.5), (4, 31, -11e3), (10, 600, 60e3)])
def test_freq_xlating_fir_filter(letters, decimation, count, hz):
    taps = taps_of(count, letters[2])
    assert_close(*both(f"freq_xlating_fir_filter_{letters}", decimation, taps, hz, 48e3), tolerance=5e-3)


def test_freq_xlating_fir_filter_does_not_drift():
    samples, taps, cycles = noise(LENGTH), taps_of(30, "f"), 0.2345
    mixed = samples * np.exp(-2j * np.pi * cycles * (np.arange(LENGTH) + 29 / 2))
    got = through(clsignal.freq_xlating_fir_filter_ccf(3, taps, cycles, 1), samples)
    assert_close(got, np.convolve(mixed, taps)[::3][: LENGTH // 3])


# The original may read past the input that has arrived, so this input is short enough to arrive at once.
# At the end of a stream, the original stops a few outputs early or late.
@pytest.mark.parametrize("letters", ["ccc", "ccf", "fcc", "fff", "fsf", "scc"])
@pytest.mark.parametrize(("up", "down", "count"), [(3, 2, 31), (2, 5, 20), (1, 4, 9), (4, 1, 16), (4, 6, 50)])
def test_rational_resampler(letters, up, down, count):
    got, wanted = both(f"rational_resampler_{letters}", up, down, taps_of(count, letters[2]), length=4001)
    assert len(got) == -(-(4001 - (count - 1) // up) * up // down)
    shared = min(len(got), len(wanted)) - 2 * up
    assert shared > len(got) - 20
    assert_agree(got[:shared], wanted[:shared])


@pytest.mark.parametrize(("up", "down", "count"), [(3, 2, 31), (4, 1, 16), (1, 9, 200)])
def test_rational_resampler_over_many_calls(up, down, count):
    samples, taps = noise(LENGTH), taps_of(count, "f")
    upsampled = np.kron(samples, np.eye(1, up)[0])
    wanted = np.convolve(upsampled, taps)[(count - 1) // up * up : len(upsampled) : down]
    assert_close(through(clsignal.rational_resampler_ccf(up, down, taps), samples), wanted)


def test_rational_resampler_takes_the_two_rates_as_its_ratio():
    samples, taps = noise(4000), taps_of(3001, "f")
    got, wanted = (
        through(module.rational_resampler_ccf(2000, 100_000, taps), samples) for module in (clsignal, filter)
    )
    assert len(got) == 80
    assert_close(got[: len(wanted)], wanted)


@pytest.mark.parametrize("fractional_bw", [0.0, 0.25, 0.45])
def test_rational_resampler_designs_the_originals_filter(fractional_bw):
    for up, down in [(up, down) for up in range(1, 8) for down in range(1, 12)] + [(160, 147), (48, 250)]:
        ours, theirs = (module.rational_resampler_fff(up, down, [], fractional_bw) for module in (clsignal, filter))
        assert (ours.interpolation(), ours.decimation()) == (theirs.interpolation(), theirs.decimation())
        padding = -len(ours.taps()) % ours.interpolation()
        assert_close(np.pad(ours.taps(), (0, padding)), np.array(theirs.taps()))


# The original leaves out the last frames of a stream.
@pytest.mark.parametrize("name", ["pfb_channelizer_ccf", "channelizer_ccf"])
@pytest.mark.parametrize(
    ("channels", "oversampling"), [(1, 1), (4, 1), (6, 2), (6, 3), (6, 1.5), (5, 5), (8, 8 / 3), (32, 1)]
)
def test_channelizer(name, channels, oversampling):
    samples, taps = noise(960 * 20), taps_of(7 * channels + 3, "f")
    original = getattr(filter if name.startswith("pfb") else pfb, name)(channels, taps, oversampling)
    replacement = getattr(clsignal, name)(channels, taps, oversampling)
    for block in original, replacement:
        block.set_channel_map([(3 * port + 1) % channels for port in range(channels)])
    got, wanted = (np.atleast_2d(through(block, samples, outputs=channels)) for block in (replacement, original))
    assert got.shape == (channels, len(samples) // round(channels / oversampling))
    assert wanted.shape[1] > 0.9 * got.shape[1]
    assert_close(got[:, : wanted.shape[1]], wanted)
    assert replacement.taps() == original.taps()


def test_channelizer_with_the_default_taps_and_unconnected_outputs():
    samples = noise(8000)
    wanted = through(pfb.channelizer_ccf(4), samples, outputs=4)
    assert_close(through(clsignal.channelizer_ccf(4), samples, outputs=2)[:, : wanted.shape[1]], wanted[:2])
    block = clsignal.channelizer_ccf(4)
    block.set_channel_map([3])
    assert block.channel_map() == [3]
    assert_close(through(block, samples)[: wanted.shape[1]], wanted[3])


@pytest.mark.parametrize("letter", ["c", "f"])
@pytest.mark.parametrize("forward", [True, False])
@pytest.mark.parametrize("shift", [True, False])
@pytest.mark.parametrize(("size", "has_window"), [(1, False), (15, True), (15, False), (1024, True), (10_000, False)])
def test_fft(letter, forward, shift, size, has_window):
    samples = noise(7 * size, letter)
    window = taps_of(size, "f") if has_window else []
    got = through(getattr(clsignal, f"fft_v{letter}c")(size, forward, window, shift), samples)
    if letter == "f" and shift and not forward and size % 2 == 1:
        # Here the original loses the last element of each vector, so its complex block is the reference.
        samples, letter = samples.astype(np.complex64), "c"
    assert_close(got, through(getattr(fft, f"fft_v{letter}c")(size, forward, window, shift), samples))


def test_the_originals_keywords_and_getters():
    taps = [0.5, 0.25]
    assert clsignal.fir_filter_ccf(decimation=2, taps=taps).taps() == taps
    assert clsignal.fir_filter_scc(2, np.array([1j, 2])).taps() == [1j, 2]
    assert clsignal.fft_filter_fff(decimation=2, taps=taps, nthreads=3).nthreads() == 3
    tuner = clsignal.freq_xlating_fir_filter_ccf(decimation=2, taps=taps, center_freq=5, sampling_freq=100)
    assert (tuner.center_freq(), tuner.decimation()) == (5, 2)
    assert clsignal.rational_resampler_ccc(interpolation=6, decimation=4, taps=[], fractional_bw=0).decimation() == 2
    assert clsignal.pfb_channelizer_ccf(numchans=2, taps=taps, oversample_rate=1).channel_map() == [0, 1]
    assert clsignal.fft_vcc(fft_size=8, forward=True, window=[], shift=True, nthreads=2).nthreads() == 2


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: clsignal.fir_filter_ccf(0, [1]), "decimation is 0"),
        (lambda: clsignal.fft_filter_fff(1, [1j]), "takes real taps"),
        (lambda: clsignal.freq_xlating_fir_filter_ccf(1, [1], 5, 0), "sampling_freq is 0"),
        (lambda: clsignal.freq_xlating_fir_filter_ccf(1, [1], float("nan"), 1), "center_freq is nan"),
        (lambda: clsignal.rational_resampler_ccf(0, 1), "interpolation is 0"),
        (lambda: clsignal.rational_resampler_ccf(2, 1, [], 0.5), "fractional_bw is 0.5"),
        (lambda: clsignal.rational_resampler_ccf(1_000_003, 2), "limit of each is 65536"),
        (lambda: clsignal.pfb_channelizer_ccf(8, [1], 3), "oversample_rate is 3"),
        (lambda: clsignal.channelizer_ccf(4, [1]).set_channel_map([4]), "channels are 0 to 3"),
        (lambda: clsignal.fft_vcc(8, True, [1, 1]), "window has 2 weights"),
        (lambda: clsignal.fft_vcc(-1, True, []), "fft_size is -1"),
    ],
)
def test_a_wrong_argument_is_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


@pytest.mark.skipif("CLSIGNAL_TEST_DATA" not in os.environ, reason="CLSIGNAL_TEST_DATA is not set")
def test_the_contract():
    results = runpy.run_path(str(Path(os.environ["CLSIGNAL_TEST_DATA"], "contract/bindings/flowgraph.py")))
    assert_close(results["got"], results["want"], 1e-3)
