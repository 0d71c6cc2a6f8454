"""Tags, the end of a stream, restarts, buffers, and many blocks in one graph."""

import numpy as np
import pytest
from gnuradio import blocks, clsignal, filter, gr
from gnuradio.filter import pfb
from graphs import (
    add_sinks,
    assert_close,
    noise,
    run,
    sinks_after,
    source_of,
    tags_of,
    through,
    wait_until,
    with_change,
)

TAPS = np.hanning(25)[1:-1].tolist()
LONG_TAPS = (noise(5000, "f") / 70).tolist()
MARKS = [0, 1, 2, 3, 5, 6, 7, 4095, 4096, 4097, 8190, 8191, *range(10_000, 10_200)]

# Each block, with its output items for each input item, as a fraction.
RATES = {
    "fir": (lambda: clsignal.fir_filter_ccf(6, TAPS), 1, 6),
    "long fft filter": (lambda: clsignal.fft_filter_ccf(2, LONG_TAPS), 1, 2),
    "xlating": (lambda: clsignal.freq_xlating_fir_filter_ccf(3, TAPS, 1, 10), 1, 3),
    "interpolator": (lambda: clsignal.rational_resampler_ccf(7, 2, TAPS), 7, 2),
    "resampler": (lambda: clsignal.rational_resampler_ccf(3, 7, [1, 1, 1]), 3, 7),
    "channelizer": (lambda: clsignal.channelizer_ccf(6, TAPS, 2), 1, 3),
    "chain": (lambda: clsignal.chain("shift:1k lowpass:2k decimate:5 resample:up=5,down=6", 48e3), 1, 6),
    "spectra": (lambda: clsignal.chain("stft:64,hop=16", 48e3), 1, 16),
}


@pytest.mark.parametrize("name", RATES)
@pytest.mark.parametrize("most_items", [1, 5, 10_000_000])
def test_tags_and_samples_do_not_depend_on_the_calls(name, most_items):
    make, up, down = RATES[name]
    samples = noise(12_007)
    (sink,) = sinks_after(make(), samples, tags=MARKS, most_items=most_items)
    assert tags_of(sink) == [(mark, (2 * mark * up + down) // (2 * down)) for mark in MARKS]
    assert_close(np.array(sink.data()), through(make(), samples, most_items=1000))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("fir_filter_ccf", (6, TAPS)), ("fft_filter_ccf", (4, TAPS)), ("rational_resampler_ccf", (3, 2, TAPS))],
)
@pytest.mark.parametrize("delay", [0, 11])
def test_tags_are_where_the_original_puts_them(name, arguments, delay):
    def tags(module):
        block = getattr(module, name)(*arguments)
        block.declare_sample_delay(delay)
        return tags_of(sinks_after(block, noise(20_000), tags=MARKS)[0])

    assert tags(clsignal) == tags(filter)


@pytest.mark.parametrize(("name", "module"), [("pfb_channelizer_ccf", filter), ("channelizer_ccf", pfb)])
def test_each_channel_gets_each_tag_once(name, module):
    def tags(block):
        block.declare_sample_delay(2)
        return [tags_of(sink) for sink in sinks_after(block, noise(20_000), outputs=4, tags=MARKS)]

    got = tags(getattr(clsignal, name)(4, TAPS, 1))
    assert got == tags(getattr(module, name)(4, TAPS, 1))
    assert [len(of_channel) for of_channel in got] == [len(MARKS)] * 4


def test_the_tag_policy_can_be_turned_off():
    block = clsignal.fir_filter_ccf(2, TAPS)
    block.set_tag_propagation_policy(gr.TPP_DONT)
    assert tags_of(sinks_after(block, noise(100), tags=[4])[0]) == []


@pytest.mark.parametrize("count", [0, 1, 5, 6, 4096, 8191, 8193, 50_001])
def test_a_finite_stream_is_delivered_to_its_last_sample(count):
    samples = noise(count)
    assert len(through(clsignal.fir_filter_ccf(1, TAPS), samples)) == count
    assert len(through(clsignal.fft_filter_ccf(1, LONG_TAPS), samples)) == count
    assert len(through(clsignal.fir_filter_ccf(6, TAPS), samples)) == count // 6
    assert len(through(clsignal.chain("resample:44.1k", 48e3), samples)) == -(-count * 147 // 160)
    assert len(through(clsignal.chain("integrate:1000", 48e3), samples)) == -(-count // 1000)


def test_one_input_may_give_more_than_a_buffer_holds():
    samples = noise(5)
    got = through(clsignal.rational_resampler_ccf(20_000, 1, [1] * 20_000), samples)
    assert_close(got, np.repeat(samples, 20_000))


def test_output_does_not_wait_for_more_input():
    block = clsignal.fir_filter_ccf(10, TAPS)

    def expect_output(_graph):
        wait_until(lambda: block.nitems_written(0) == 3)

    assert len(with_change(block, noise(100), 35, expect_output)) == 10


@pytest.mark.parametrize("name", RATES)
def test_a_second_run_starts_afresh(name):
    graph, block, source = gr.top_block(), RATES[name][0](), source_of(noise(9001), tags=[50])
    graph.connect(source, block)
    (sink,) = add_sinks(graph, block)
    run(graph)
    first, first_tags = np.array(sink.data()), tags_of(sink)
    source.rewind()
    sink.reset()
    run(graph)
    assert_close(np.array(sink.data()), first)
    assert tags_of(sink) == first_tags


@pytest.mark.parametrize("name", ["fir", "xlating", "interpolator", "chain"])
def test_the_stream_continues_after_the_graph_is_reconfigured(name):
    def reconfigure(graph):
        graph.lock()
        graph.connect(source_of(noise(10)), blocks.null_sink(gr.sizeof_gr_complex))
        graph.unlock()

    samples, make = noise(9001), RATES[name][0]
    assert_close(with_change(make(), samples, 1001, reconfigure), through(make(), samples))


def test_many_blocks_in_one_graph():
    samples, graph = noise(20_000), gr.top_block()
    source, sinks = source_of(samples), []
    for branch in range(12):
        delays = [clsignal.fir_filter_ccf(1, [0] * branch + [1]) for _ in range(4)]
        graph.connect(source, *delays)
        sinks += add_sinks(graph, delays[-1])
    run(graph)
    for branch, sink in enumerate(sinks):
        assert_close(np.array(sink.data()), np.pad(samples, (4 * branch, 0))[: len(samples)])


def test_a_graph_may_split_and_join_round_a_long_fft():
    samples, graph = noise(5 * 16384), gr.top_block()
    source, adder = source_of(samples), blocks.add_cc()
    graph.connect(source, clsignal.chain("fft:16384 istft", 1e6), (adder, 0))
    graph.connect(source, (adder, 1))
    (sink,) = add_sinks(graph, adder)
    run(graph)
    assert_close(np.array(sink.data()), 2 * samples)


def calls_into(block, samples):
    """Returns the block's output, and the most items that the block's input buffer held."""
    graph, source = gr.top_block(), source_of(samples)
    graph.connect(source, block)
    (sink,) = add_sinks(graph, block)
    run(graph)
    return np.array(sink.data()), source.max_output_buffer(0)


def test_a_native_block_keeps_the_default_buffers():
    block = clsignal.fir_filter_ccf(4, TAPS, device="native")
    assert "on the calling thread" in block.describe()
    assert calls_into(block, noise(100))[1] == 8192


# Every call of these blocks runs on the OpenCL device, as the long calls on a GPU do.
def test_a_block_on_a_device_gets_larger_buffers_and_strands_nothing(monkeypatch):
    samples = noise(700_001)
    wanted = through(clsignal.freq_xlating_fir_filter_ccf(4, TAPS, 1, 10, device="native"), samples)
    monkeypatch.setenv("CLSIGNAL_KERNELS", "group")
    block = clsignal.freq_xlating_fir_filter_ccf(4, TAPS, 1, 10, device="cpu")
    assert "/group" in block.describe()
    got, buffer_items = calls_into(block, samples)
    assert buffer_items >= 1 << 19
    assert_close(got, wanted)


def test_an_unknown_device_is_named():
    with pytest.raises(RuntimeError, match="no such card"):
        clsignal.fir_filter_ccf(1, TAPS, device="no such card")
