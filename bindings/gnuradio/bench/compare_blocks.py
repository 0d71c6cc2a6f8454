"""Times each replacement against GNU Radio's own block, in flowgraphs with default buffers.

A graph is a file source that repeats 2 MiB of noise, the block, and null sinks. The two graphs of a row take turns.
Before any timing, the row's two blocks must agree on the same noise.
"""

import argparse
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from gnuradio import blocks, clsignal, fft, filter, gr
from gnuradio.filter import pfb

Block = Any
Maker = Callable[[], list[Block]]

ROUNDS = 11
SECONDS_PER_RUN = 0.15


@dataclass
class Row:
    """Two series of blocks that compute the same."""

    name: str
    original: Maker
    replacement: Maker
    is_real: bool = False
    vlen: int = 1
    outputs: int = 1


def low_pass(count: int, cutoff: float) -> list[float]:
    time_axis = np.arange(count) - (count - 1) / 2
    return list(2 * cutoff * np.sinc(2 * cutoff * time_axis) * np.hamming(count))


def same_name(name: str, label: str, *arguments: Any, module: Any = filter, **shape: Any) -> Row:
    return Row(
        f"{name}, {label}",
        lambda: [getattr(module, name)(*arguments)],
        lambda: [getattr(clsignal, name)(*arguments)],
        is_real=name.split("_")[-1][:2] in ("ff", "vf"),
        **shape,
    )


def filter_rows() -> list[Row]:
    rows = [
        same_name(name, f"{count} taps, decimation {decimation}", decimation, low_pass(count, 0.4 / decimation))
        for name, count, decimation in [
            ("fir_filter_ccf", 15, 1),
            ("fir_filter_ccf", 63, 1),
            ("fir_filter_ccf", 63, 4),
            ("fir_filter_ccf", 241, 10),
            ("fir_filter_ccf", 1001, 50),
            ("fir_filter_fff", 63, 1),
            ("fir_filter_fff", 241, 10),
            ("fft_filter_ccf", 255, 1),
            ("fft_filter_ccf", 1023, 8),
            ("fft_filter_ccf", 4095, 1),
            ("fft_filter_ccf", 32767, 1),
            ("fft_filter_fff", 1023, 1),
        ]
    ]
    band_pass = list(low_pass(127, 0.1) * np.exp(0.7j * np.arange(127)))
    rows.append(same_name("fir_filter_ccc", "127 taps, decimation 4", 4, band_pass))
    rows.append(same_name("fft_filter_ccc", "127 taps, decimation 1", 1, band_pass))
    for count, decimation in (63, 4), (241, 4), (241, 10), (1001, 50):
        taps = low_pass(count, 0.4 / decimation)
        label = f"{count} taps, decimation {decimation}"
        rows.append(same_name("freq_xlating_fir_filter_ccf", label, decimation, taps, 125e3, 1e6))
    return rows


def multirate_rows() -> list[Row]:
    rows = [
        same_name(f"rational_resampler_{types}", f"{up}/{down}", up, down)
        for types, up, down in [("ccf", 3, 2), ("ccf", 1, 5), ("ccf", 4, 1), ("fff", 160, 147)]
    ]
    for channels, oversampling in (8, 1), (8, 2), (64, 1):
        taps = low_pass(12 * channels, 0.5 / channels)
        label = f"{channels} channels, oversampling {oversampling}"
        rows.append(same_name("channelizer_ccf", label, channels, taps, oversampling, module=pfb, outputs=channels))
    arguments = 8, low_pass(96, 1 / 16), 1
    rows.append(
        Row(
            "pfb_channelizer_ccf, 8 channels, after stream_to_streams",
            lambda: [blocks.stream_to_streams(gr.sizeof_gr_complex, 8), filter.pfb_channelizer_ccf(*arguments)],
            lambda: [blocks.stream_to_streams(gr.sizeof_gr_complex, 8), clsignal.pfb_channelizer_ccf(*arguments)],
            outputs=8,
        )
    )
    return rows


def fft_rows() -> list[Row]:
    rows = []
    for size in 64, 1024, 8192, 65536:
        label = f"{size} points, window and shift"
        rows.append(same_name("fft_vcc", label, size, True, list(np.hanning(size)), True, module=fft, vlen=size))
    rows.append(same_name("fft_vcc", "1024 points", 1024, True, [], module=fft, vlen=1024))
    rows.append(same_name("fft_vcc", "1024 points, inverse", 1024, False, [], module=fft, vlen=1024))
    rows.append(same_name("fft_vfc", "1024 points, window", 1024, True, list(np.hanning(1024)), module=fft, vlen=1024))
    return rows


def chain_rows(label: str, rate: float, centre: float, low_pass_step: str, decimation: int) -> list[Row]:
    """A tune, filter and decimate chain, in each of the ways in which GNU Radio's users build one."""
    steps = f"shift:{centre} {low_pass_step} decimate:{decimation}"
    impulse_response = collect([clsignal.chain(low_pass_step, rate)], np.eye(1, 4000, dtype=np.complex64)[0])
    taps = list(np.real(impulse_response[: 2 * np.argmax(np.abs(impulse_response)) + 1]))
    phase_step = -2 * np.pi * centre / rate
    originals: dict[str, Maker] = {
        "freq_xlating_fir_filter": lambda: [filter.freq_xlating_fir_filter_ccf(decimation, taps, centre, rate)],
        "rotator and fir_filter": lambda: [blocks.rotator_cc(phase_step), filter.fir_filter_ccf(decimation, taps)],
        "rotator and fft_filter": lambda: [blocks.rotator_cc(phase_step), filter.fft_filter_ccf(decimation, taps)],
    }
    label = f"chain {label}, {len(taps)} taps, decimation {decimation}"
    return [
        Row(f"{label}, against {name}", make, lambda: [clsignal.chain(steps, rate)]) for name, make in originals.items()
    ]


def all_rows() -> list[Row]:
    def copy() -> list[Block]:
        return [blocks.copy(gr.sizeof_gr_complex)]

    return [
        Row("GNU Radio's copy on both sides, which shows the scheduler's limit", copy, copy),
        *filter_rows(),
        *multirate_rows(),
        *fft_rows(),
        *chain_rows("A", 1e6, 40e3, "lowpass:50k,transition=15k,attenuation=60", 4),
        *chain_rows("B", 2.4e6, 300e3, "lowpass:100k", 10),
        *chain_rows("C", 2.4e6, 300e3, "lowpass:100k,transition=40k,attenuation=60", 10),
    ]


def connect(graph: Block, series: list[Block]) -> None:
    for source, sink in itertools.pairwise(series):
        for port in range(max(1, sink.input_signature().min_streams())):
            graph.connect((source, port), (sink, port))


def item_bytes(block: Block) -> int:
    return int(block.output_signature().sizeof_stream_item(0))


def collect(series: list[Block], noise: np.ndarray, vlen: int = 1, outputs: int = 1) -> np.ndarray:
    """Returns the samples on the first output port."""
    graph = gr.top_block()
    is_complex = item_bytes(series[-1]) == vlen * gr.sizeof_gr_complex
    sink = (blocks.vector_sink_c if is_complex else blocks.vector_sink_f)(vlen)
    source = (blocks.vector_source_c if np.iscomplexobj(noise) else blocks.vector_source_f)(noise, False, vlen)
    connect(graph, [source, *series, sink])
    for port in range(1, outputs):
        graph.connect((series[-1], port), blocks.null_sink(item_bytes(series[-1])))
    graph.run()
    return np.array(sink.data())


def agrees(row: Row, noise: np.ndarray) -> bool:
    """The outputs must be equal but for one constant phase, in which GNU Radio's own ways of tuning differ."""
    wanted, got = (collect(make(), noise, row.vlen, row.outputs) for make in (row.original, row.replacement))
    count = min(len(wanted), len(got)) * 9 // 10
    wanted, got = wanted[:count], got[:count]
    phase = np.exp(1j * np.angle(np.vdot(got, wanted)))
    return count > 0 and bool(np.linalg.norm(got * phase - wanted) < 1e-2 * np.linalg.norm(wanted))


def samples_per_second(series: list[Block], row: Row, noise: np.ndarray, path: str, buffer_samples: int) -> float:
    graph = gr.top_block()
    source = blocks.file_source(noise.itemsize * row.vlen, path, True)
    if buffer_samples > 0:
        source.set_min_output_buffer(buffer_samples // row.vlen)
    connect(graph, [source, *series])
    for port in range(row.outputs):
        graph.connect((series[-1], port), blocks.null_sink(item_bytes(series[-1])))
    graph.start()
    time.sleep(SECONDS_PER_RUN / 5)
    first, started = source.nitems_written(0), time.perf_counter()
    time.sleep(SECONDS_PER_RUN)
    last, ended = source.nitems_written(0), time.perf_counter()
    graph.stop()
    graph.wait()
    return float((last - first) * row.vlen / (ended - started))


def measure(row: Row, noise: np.ndarray, buffer_samples: int) -> str:
    if not agrees(row, noise):
        return f"| {row.name} | WRONG | | |"
    with tempfile.NamedTemporaryFile() as file:
        noise.tofile(file.name)
        rounds = [
            [
                samples_per_second(make(), row, noise, file.name, buffer_samples)
                for make in (row.original, row.replacement)
            ]
            for _ in range(ROUNDS)
        ]
    original, replacement = (statistics.median(rates) / 1e6 for rates in zip(*rounds, strict=True))
    ratio = statistics.median(ours / theirs for theirs, ours in rounds)
    return f"| {row.name} | {original:.0f} | {replacement:.0f} | {ratio:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="run only the rows whose names hold one of these")
    parser.add_argument("--buffer", type=int, default=0, help="the samples in the source's buffer, if not the default")
    options = parser.parse_args()
    gr.logging().set_default_level(gr.log_levels.warn)
    noise = np.random.default_rng(1).standard_normal(1 << 19, dtype=np.float32)
    print("| Block | GNU Radio, MS/s | clsignal, MS/s | Ratio |\n| --- | --- | --- | --- |")
    for row in all_rows():
        if not options.parts or any(part in row.name for part in options.parts):
            print(measure(row, noise if row.is_real else noise.view(np.complex64), options.buffer), flush=True)


if __name__ == "__main__":
    main()
