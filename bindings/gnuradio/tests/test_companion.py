"""The definitions for GNU Radio Companion, the example, and the manual's programs."""

import itertools
import os
import re
import runpy
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import yaml
from gnuradio import clsignal, filter
from graphs import assert_close, noise, run, through

MODULE = Path(__file__).parent.parent


def compile_flowgraph(path, folder):
    subprocess.run(["grcc", "--output", folder, path], check=True, env={**os.environ, "HOME": str(folder)})


def test_the_example_demodulates_a_station(tmp_path):
    time = np.arange(600_000) / 2.4e6
    station = np.exp(2j * np.pi * -450e3 * time + 1j * 37.5e3 / 1000 * np.sin(2 * np.pi * 1000 * time))
    neighbour = np.exp(2j * np.pi * 300e3 * time)
    codes = np.round((60 * (station + neighbour)).view(float) + 127.5)
    codes.astype(np.uint8).tofile(tmp_path / "fm.cu8")
    compile_flowgraph(MODULE / "examples/fm_receiver.grc", tmp_path)
    subprocess.run([sys.executable, "fm_receiver.py", "--offset=-450k"], cwd=tmp_path, check=True, timeout=60)

    with wave.open(str(tmp_path / "audio.wav")) as file:
        assert (file.getframerate(), file.getnframes()) == (48_000, 12_000)
        audio = np.frombuffer(file.readframes(12_000), np.int16)[2400:-2400] / 32768
    amplitudes = np.abs(np.fft.rfft(audio)) * 2 / len(audio)
    de_emphasis = abs(1 / (1 + 2j * np.pi * 1000 * 75e-6))
    assert abs(amplitudes[150] / (0.5 * de_emphasis) - 1) < 0.02
    assert np.delete(amplitudes, 150).max() < 0.005


def test_every_definition_makes_its_block_and_follows_a_variable(tmp_path):
    taps = "[1, 2, 3 * scale]"
    series = {
        "fir_filter": {"decim": "2", "taps": taps},
        "fft_filter": {"taps": taps},
        "freq_xlating_fir_filter": {"taps": taps, "center_freq": "scale", "samp_rate": "10"},
        "rational_resampler": {"interp": "3", "decim": "2", "taps": taps},
        "chain": {"steps": '"gain:%s" % scale', "samp_rate": "10"},
        "channelizer": {"nchans": "2", "taps": taps, "ch_map": "[scale - 1]"},
        "fft": {"fft_size": "1", "window": "[scale]"},
    }
    assert {f"clsignal_{name}.block.yml" for name in series} == {path.name for path in (MODULE / "grc").iterdir()}
    states = {"coordinate": [0, 0], "rotation": 0, "state": "enabled"}
    nodes = [
        ("source", "blocks_vector_source_x", {"repeat": "False"}),
        *((name, f"clsignal_{name}", parameters) for name, parameters in series.items()),
        ("sink", "blocks_vector_sink_x", {}),
        ("scale", "variable", {"value": "1"}),
    ]
    flowgraph = {
        "options": {"parameters": {"id": "every_block", "generate_options": "no_gui"}, "states": states},
        "blocks": [
            {"name": f"the_{name}" if kind != "variable" else name, "id": kind, "parameters": values, "states": states}
            for name, kind, values in nodes
        ],
        "connections": [[f"the_{a[0]}", "0", f"the_{b[0]}", "0"] for a, b in itertools.pairwise(nodes[:-1])],
        "metadata": {"file_format": 1},
    }
    (tmp_path / "every_block.grc").write_text(yaml.safe_dump(flowgraph))
    compile_flowgraph(tmp_path / "every_block.grc", tmp_path)

    samples = noise(1000)
    graph = runpy.run_path(str(tmp_path / "every_block.py"))["every_block"]()
    graph.the_source.set_data(samples.tolist(), [])
    graph.set_scale(2)
    run(graph)
    for block in [
        filter.fir_filter_ccf(2, [1, 2, 6]),
        filter.fir_filter_ccf(1, [1, 2, 6]),
        filter.freq_xlating_fir_filter_ccf(1, [1, 2, 6], 2, 10),
        clsignal.rational_resampler_ccf(3, 2, [1, 2, 6]),
    ]:
        samples = through(block, samples).astype(np.complex64)
    upper_channel = through(clsignal.channelizer_ccf(2, [1, 2, 6]), samples, outputs=2)[1]
    assert_close(np.array(graph.the_sink.data()), 4 * upper_channel, 1e-3)


def test_the_manuals_programs_run(tmp_path):
    programs = re.findall(r"```py\n(.*?)```", (MODULE.parent.parent / "docs/gnuradio.md").read_text(), re.DOTALL)
    assert programs
    for program in programs:
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, timeout=60)
