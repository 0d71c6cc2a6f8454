"""Retuning and new taps while a graph runs, by call and by message."""

import numpy as np
import pmt
import pytest
from gnuradio import blocks, clsignal, gr
from graphs import assert_close, finish, noise, post, source_of, through, wait_until, with_change

SAMPLES = noise(12_000)
CHANGE_AT = 6001


def taps_of(count, seed):
    return noise(count, "f", seed).tolist()


def spliced(before, after, position):
    return np.concatenate([before[..., :position], after[..., position:]], axis=-1)


def oscillator(cycles_before, cycles_after, first_phase=0.0):
    steps = np.where(np.arange(len(SAMPLES)) < CHANGE_AT, cycles_before, cycles_after)
    return np.exp(-2j * np.pi * (first_phase + np.cumsum(steps) - steps))


FREQUENCY_MESSAGES = [
    pmt.from_double(-20.0),
    pmt.from_long(-20),
    pmt.cons(pmt.intern("freq"), pmt.from_double(-20)),
    pmt.cons(pmt.to_pmt({"source": "a scanner"}), pmt.from_double(-20)),
    pmt.to_pmt({"gain": 3.0, "freq": -20.0}),
]


@pytest.mark.parametrize("message", [None, *FREQUENCY_MESSAGES], ids=str)
def test_a_retune_keeps_the_phase(message):
    taps = taps_of(21, 2)
    block = clsignal.freq_xlating_fir_filter_ccf(4, taps, 13, 100)

    def retune(_graph):
        if message is None:
            block.set_center_freq(-20)
        else:
            post(block, "freq", message)
        wait_until(lambda: block.center_freq() == -20)

    wanted = np.convolve(SAMPLES * oscillator(0.13, -0.2, first_phase=0.13 * 10), taps)[: len(SAMPLES) : 4]
    assert_close(with_change(block, SAMPLES, CHANGE_AT, retune), wanted)


# Each block from its taps, with its outputs, and the output items that precede the change.
FILTERS = {
    "fir": (lambda taps: clsignal.fir_filter_ccf(4, taps), 1, 1501),
    "fft filter": (lambda taps: clsignal.fft_filter_ccc(1, taps), 1, 6001),
    "xlating": (lambda taps: clsignal.freq_xlating_fir_filter_ccf(4, taps, 25, 100), 1, 1501),
    "resampler": (lambda taps: clsignal.rational_resampler_ccf(3, 2, taps), 1, (6001 - 13) * 3 // 2),
    "channelizer": (lambda taps: clsignal.channelizer_ccf(6, taps, 2), 6, 2000),
}


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("count", [17, 41, 99])
@pytest.mark.parametrize("by_message", [False, True])
def test_new_taps_of_any_length_act_on_the_kept_history(name, count, by_message):
    make, outputs, position = FILTERS[name]
    old, new = taps_of(41, 2), taps_of(min(count, 41), 3)
    padded = new + [0.0] * (count - len(new))
    block = make(old)

    def change(_graph):
        before = block.taps()
        if by_message:
            post(block, "taps", pmt.init_f32vector(count, padded))
        else:
            block.set_taps(padded)
        wait_until(lambda: block.taps() != before)

    before, after = (through(make(taps), SAMPLES, outputs=outputs) for taps in (old, new + [0] * (41 - len(new))))
    assert_close(with_change(block, SAMPLES, CHANGE_AT, change, outputs=outputs), spliced(before, after, position))


@pytest.mark.parametrize(
    "message",
    [
        pmt.init_c32vector(2, [1, 2]),
        pmt.init_f64vector(2, [1, 2]),
        pmt.cons(pmt.to_pmt({"source": "a PDU"}), pmt.init_f32vector(2, [1, 2])),
        pmt.dict_add(pmt.make_dict(), pmt.intern("taps"), pmt.init_c64vector(2, [1, 2])),
    ],
    ids=["c32", "f64", "PDU", "dictionary"],
)
def test_each_form_of_a_message_with_taps(message):
    block = clsignal.fir_filter_ccf(1, [1])
    post(block, "taps", message)
    assert_close(through(block, SAMPLES), np.convolve(SAMPLES, [1, 2])[:-1])


def test_a_wrong_message_is_logged_and_changes_nothing(capfd):
    block = clsignal.freq_xlating_fir_filter_ccf(1, [1], 0, 1)
    for message in pmt.intern("text"), pmt.PMT_NIL, pmt.to_pmt({"gain": 1.0}), pmt.from_double(float("inf")):
        post(block, "freq", message)
        post(block, "taps", message)
    post(block, "taps", pmt.init_c32vector(1, [1j]))
    assert_close(through(block, SAMPLES), SAMPLES)
    assert "".join(capfd.readouterr()).count("is ignored") == 9


@pytest.mark.parametrize("letter", ["c", "f"])
def test_a_new_window(letter):
    samples, window = noise(6400, letter), taps_of(64, 2)
    make = getattr(clsignal, f"fft_v{letter}c")
    block = make(64, True, [])

    def change(_graph):
        assert not block.set_window([1, 2])
        assert block.set_window(window)

    windowed = np.fft.fft(samples.reshape(-1, 64) * window).ravel()
    wanted = spliced(np.fft.fft(samples.reshape(-1, 64)).ravel(), windowed, 640)
    assert_close(with_change(block, samples, 640, change), wanted)
    block = make(64, True, [])
    post(block, "window", pmt.init_f32vector(64, window))
    assert_close(through(block, samples), windowed)


@pytest.mark.parametrize("by_message", [False, True])
def test_a_chain_takes_new_values(by_message):
    old, new = "shift:13 lowpass:9 decimate:4 gain:2", "shift:-20 lowpass:10 decimate:4 gain:3"
    block = clsignal.chain(old, 100)

    def change(_graph):
        if by_message:
            post(block, "steps", pmt.intern(new))
        else:
            block.set_steps(new)
        wait_until(lambda: block.steps() == new)

    mixed = (SAMPLES * oscillator(0.13, -0.2)).astype(np.complex64)
    before, after = (through(clsignal.chain(steps.split(" ", 1)[1], 100), mixed) for steps in (old, new))
    assert_close(with_change(block, SAMPLES, CHANGE_AT, change), spliced(before, after, 1501))


@pytest.mark.parametrize(
    "steps", ["shift:2 lowpass:9 decimate:2", "shift:2 lowpass:9,order=2 decimate:4", "shift:2 lowpass:9", "shift:99"]
)
def test_a_chain_refuses_other_changes_and_stays_as_it_was(steps):
    old = "shift:13 lowpass:9 decimate:4"
    block = clsignal.chain(old, 100)
    with pytest.raises(ValueError, match=r"running pipeline|half the rate"):
        block.set_steps(steps)
    assert block.steps() == old
    assert_close(through(block, SAMPLES), through(clsignal.chain(old, 100), SAMPLES))


class PhaseWatch(gr.sync_block):
    """Records the extremes of the phase step and of the magnitude, from sample to sample."""

    def __init__(self):
        super().__init__("phase watch", [np.complex64], None)
        self.last = np.empty(0, np.complex64)
        self.extremes = []

    def work(self, inputs, _outputs):
        samples = np.concatenate([self.last, inputs[0]])[max(0, 100 - self.nitems_read(0)) :]
        if len(samples) > 1:
            steps, magnitudes = np.angle(samples[1:] / samples[:-1]), np.abs(samples)
            self.extremes.append([steps.min(), steps.max(), magnitudes.min(), magnitudes.max()])
        self.last = inputs[0][-1:].copy()
        return len(inputs[0])


# The input is constant, so the output is the oscillator. Any jump would be a step beyond the frequencies in use.
def test_a_thousand_retunes_while_four_blocks_run():
    rate, lowest, highest, decimation = 1e6, 1000, 2000, 4
    taps = [1 / 15] * 15
    steps = f"shift:{lowest} lowpass:100k,transition=50k decimate:{decimation}"
    tuners = [clsignal.freq_xlating_fir_filter_ccf(decimation, taps, lowest, rate) for _ in range(2)]
    tuners += [clsignal.chain(steps, rate) for _ in range(2)]
    graph, watches = gr.top_block(), [PhaseWatch() for _ in tuners]
    source, stop = source_of(np.ones(4096, np.complex64), repeats=True), blocks.head(gr.sizeof_gr_complex, 1 << 62)
    graph.connect(source, stop)
    for tuner, watch in zip(tuners, watches, strict=True):
        graph.connect(stop, tuner, watch)
    graph.start()
    try:
        for hz in np.random.default_rng(1).uniform(lowest, highest, 1000):
            taken = [tuner.nitems_read(0) for tuner in tuners]
            for tuner in tuners[0], tuners[2]:
                tuner.set_center_freq(hz)
            for tuner in tuners[1], tuners[3]:
                post(tuner, "freq", pmt.from_double(hz))
            wait_until(lambda taken=taken: all(t.nitems_read(0) > n for t, n in zip(tuners, taken, strict=True)))
        wait_until(lambda: tuners[1].center_freq() == hz and tuners[3].steps() == tuners[2].steps())
    finally:
        stop.set_length(0)
        finish(graph)
    for watch in watches:
        least_step, _, least_magnitude, _ = np.min(watch.extremes, axis=0)
        _, most_step, _, most_magnitude = np.max(watch.extremes, axis=0)
        hz_per_step = -rate / decimation / (2 * np.pi)
        margin = 0.2 * (highest - lowest)
        assert lowest - margin < most_step * hz_per_step < lowest + margin
        assert highest - margin < least_step * hz_per_step < highest + margin
        assert 0.99 < least_magnitude <= most_magnitude < 1.01
