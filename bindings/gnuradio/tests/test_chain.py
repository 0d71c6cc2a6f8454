"""The chain block against the command whose steps it runs."""

import subprocess

import numpy as np
import pytest
from gnuradio import blocks, clsignal, gr
from graphs import add_sinks, assert_close, noise, run, through

RATE = 240e3


def command_output(folder, samples, steps, *options):
    np.save(folder / "in.npy", samples)
    subprocess.run(
        ["clsignal", "run", folder / "in.npy", folder / "out.npy", "--rate", str(RATE), *options, *steps.split()],
        check=True,
    )
    return np.load(folder / "out.npy")


@pytest.mark.parametrize(
    ("letters", "steps"),
    [
        ("cc", "shift:30k lowpass:10k decimate:10"),
        ("cc", "resample:44.1k gain:-6dB"),
        ("cc", "resample:100000.5"),
        ("cc", "stft:256 istft"),
        ("cf", "welch:128"),
        ("cf", "welch:128,averages=10 power-db"),
        ("cf", "envelope integrate:100"),
        ("fc", "shift:10k lowpass:5k,order=4 agc"),
        ("sf", "notch:1k highpass:3k"),
    ],
)
def test_the_output_is_that_of_the_command(tmp_path, letters, steps):
    samples = noise(20_003, letters[0])
    block = clsignal.chain(steps, RATE, {"c": "cf32", "f": "f32", "s": "i16"}[letters[0]])
    got, wanted = through(block, samples, letters[1]), command_output(tmp_path, samples, steps).ravel()
    assert_close(got, wanted[: len(samples)] if "istft" in steps else wanted, 1e-4)


def test_each_channel_may_have_a_port(tmp_path):
    samples = noise(8000)
    wanted = command_output(tmp_path, samples, "channelize:8")
    assert_close(through(clsignal.chain("channelize:8", RATE, outputs=8), samples, outputs=8), wanted.T)
    assert_close(through(clsignal.chain("channelize:8", RATE), samples), wanted.ravel())
    pairs = through(clsignal.chain("channelize:8", RATE, outputs=4), samples, outputs=4)
    assert_close(pairs[1], wanted[:, 2:4].ravel())


def test_each_input_is_a_channel(tmp_path):
    (tmp_path / "a difference.txt").write_text("1 -1\n")
    samples = noise(9000, "f")
    block = clsignal.chain(f'"matrix:{tmp_path}/a difference.txt" gain:2', RATE, "f32", inputs=2)
    assert_close(through(block, samples, "f"), 2 * (samples[::2] - samples[1::2]))
    assert block.steps() == f'"matrix:{tmp_path}/a difference.txt" gain:2'


def test_unsigned_bytes_are_centred():
    graph, block = gr.top_block(), clsignal.chain("", RATE, "cu8")
    graph.connect(blocks.vector_source_b([255, 0, 127, 128], False, 2), block)
    (sink,) = add_sinks(graph, block)
    run(graph)
    assert_close(np.array(sink.data()), np.array([127.5 - 127.5j, -0.5 + 0.5j]) / 128)


def test_own_opencl_runs_on_a_device(tmp_path):
    source = "float2 map(float2 value, ulong index, global const float* data) { return value.yx; }"
    (tmp_path / "swap.cl").write_text(source)
    samples = noise(5000)
    assert_close(through(clsignal.chain(f"map:{tmp_path}/swap.cl", RATE), samples), 1j * samples.conj())


def test_the_output_rate():
    assert clsignal.chain("lowpass:10k decimate:10 resample:16k", RATE).output_rate() == 16e3
    assert clsignal.chain("welch:64", RATE).output_rate() == 0


def test_the_commands_notices_go_to_the_log(capfd):
    clsignal.chain("decimate:4", RATE)
    clsignal.chain("lowpass:100", 1000)
    log = "".join(capfd.readouterr())
    assert "the output will alias" in log
    assert "delay the output" in log
    assert "zero-phase" not in log


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: clsignal.chain("lopass:1k", RATE), "the nearest is 'lowpass'"),
        (lambda: clsignal.chain("lowpass:1k,zero-phase=yes", RATE), "needs the whole recording"),
        (lambda: clsignal.chain("filter:missing.txt", RATE), "missing.txt"),
        (lambda: clsignal.chain('"filter:a b', RATE), "not closed"),
        (lambda: clsignal.chain("gain:2", 0), "sample rate is 0"),
        (lambda: clsignal.chain("gain:2", RATE, "c64"), "input_type is 'c64'"),
        (lambda: clsignal.chain("gain:2", RATE, inputs=0), "inputs is 0"),
        (lambda: clsignal.chain("channelize:8", RATE, outputs=3), "must divide the number of output channels, 8"),
        (lambda: clsignal.chain("gain:2", RATE).set_center_freq(1), "no shift step"),
    ],
)
def test_a_mistake_is_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
