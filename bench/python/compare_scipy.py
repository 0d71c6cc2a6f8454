"""Times clsignal.signal and clsignal.fft beside SciPy, and prints the tables of docs/performance.md.

Each result is first checked against SciPy's in double precision. The two libraries then take turns.
Every call allocates its output, as a user's call does.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import scipy.fft
import scipy.signal
from numpy.typing import NDArray

import clsignal

Call = Callable[[Any, NDArray[Any]], Any]
"""Calls one function of a module, SciPy's or clsignal's, on a signal."""

SOS = {dtype: scipy.signal.butter(8, 0.2, output="sos").astype(dtype) for dtype in "fd"}
TAPS = {dtype: scipy.signal.firwin(257, 0.2).astype(dtype) for dtype in "fd"}
B, A = scipy.signal.butter(4, 0.2)

HEADLINE: dict[str, Call] = {
    "sosfilt": lambda signal, x: signal.sosfilt(SOS[x.dtype.char], x),
    "sosfiltfilt": lambda signal, x: signal.sosfiltfilt(SOS[x.dtype.char], x),
    "oaconvolve": lambda signal, x: signal.oaconvolve(x, TAPS[x.dtype.char]),
    "resample_poly": lambda signal, x: signal.resample_poly(x, 160, 147),
    "welch": lambda signal, x: signal.welch(x)[1],
    "stft": lambda signal, x: signal.stft(x)[2],
    "hilbert": lambda signal, x: signal.hilbert(x),
}
OTHERS: dict[str, Call] = {
    "lfilter, FIR": lambda signal, x: signal.lfilter(TAPS[x.dtype.char], TAPS[x.dtype.char][128:129], x),
    "lfilter, order 4": lambda signal, x: signal.lfilter(B, A, x),
    "filtfilt, order 4": lambda signal, x: signal.filtfilt(B, A, x),
    "decimate": lambda signal, x: signal.decimate(x, 4),
    "convolve": lambda signal, x: signal.convolve(x, TAPS[x.dtype.char]),
    "correlate, with itself": lambda signal, x: signal.correlate(x, x),
    "convolve2d, 5 by 5": lambda signal, x: signal.convolve2d(
        x.reshape(-1, 8 if x.size < 9999 else 1024), x[:25].reshape(5, 5)
    ),
    "upfirdn": lambda signal, x: signal.upfirdn(TAPS[x.dtype.char], x, 3, 2),
    "resample": lambda signal, x: signal.resample(x, x.size * 3 // 2),
    "periodogram": lambda signal, x: signal.periodogram(x)[1],
    "coherence": lambda signal, x: signal.coherence(x, x[::-1] + x)[1],
    "spectrogram": lambda signal, x: signal.spectrogram(x)[2],
    "zoom_fft": lambda signal, x: signal.zoom_fft(x, [0.1, 0.2], 500),
    "savgol_filter": lambda signal, x: signal.savgol_filter(x, 31, 3),
}
# The function, the array's shape, and the other arguments.
TRANSFORMS: list[tuple[str, tuple[int, ...], dict[str, int]]] = [
    ("fft", (1000,), {}),
    ("fft", (1 << 16,), {}),
    ("fft", (1 << 22,), {}),
    ("fft", (256, 1024), {}),
    ("fft", (4096, 1024), {}),
    ("fft", (1024, 4096), {"axis": 0}),
    ("fft", (100, 10007), {}),
    ("fft2", (2048, 2048), {}),
    ("rfft", (1000,), {}),
    ("rfft", (1 << 22,), {}),
    ("rfft", (4096, 1024), {}),
    ("irfft", (4096, 513), {}),
    ("rfft2", (512, 512), {}),
    ("dct", (4096, 1024), {}),
]


def noise(shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    real, imaginary = np.random.default_rng(1).standard_normal((2, *shape))
    return np.asarray(real + 1j * imaginary if dtype in "FD" else real, dtype)


def seconds_per_call(call: Callable[[], Any], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        call()
    return (time.perf_counter() - start) / calls


def compare(call: Call, ours: Any, theirs: Any, x: NDArray[Any], rounds: int) -> tuple[float, float]:
    """Returns SciPy's time over clsignal's, and clsignal's time in seconds. Each is a median."""
    expected = call(theirs, x.astype(np.promote_types(x.dtype, np.float64)))
    error = np.linalg.norm(call(ours, x) - expected) / np.linalg.norm(expected)
    if not error < 1e-4:
        sys.exit(f"WRONG: the relative error is {error:.1e}")
    calls = [lambda: call(ours, x), lambda: call(theirs, x)]
    bursts = [math.ceil(0.005 / min(seconds_per_call(each, 1) for _ in range(2))) for each in calls]
    timings = [
        [seconds_per_call(each, burst) for each, burst in zip(calls, bursts, strict=True)] for _ in range(rounds)
    ]
    our_time, their_time = map(statistics.median, zip(*timings, strict=True))
    return their_time / our_time, our_time


def print_table(header: list[str], rows: Iterable[tuple[str, list[tuple[float, float]]]]) -> None:
    print(f"| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    ratios = []
    for name, cells in rows:
        times = (f"{time * 1e6:.0f} µs" if time < 1e-3 else f"{time * 1e3:.1f} ms" for _, time in cells)
        print(
            f"| {name} |",
            *(f"{ratio:.1f} ({time}) |" for (ratio, _), time in zip(cells, times, strict=True)),
            flush=True,
        )
        ratios.append([ratio for ratio, _ in cells])
    print(
        "| **geometric mean** |",
        *(f"**{statistics.geometric_mean(column):.1f}** |" for column in zip(*ratios, strict=True)),
    )
    print()


def signal_table(calls: dict[str, Call], samples: int, rounds: int) -> None:
    signals = [noise((length,), dtype) for length in (samples, 1000) for dtype in "fd"]
    print_table(
        ["Function", *(f"{x.size} samples, {x.dtype}" for x in signals)],
        (
            (name, [compare(call, clsignal.signal, scipy.signal, x, rounds) for x in signals])
            for name, call in calls.items()
        ),
    )


def fft_table(samples: int, rounds: int) -> None:
    def row(name: str, shape: tuple[int, ...], arguments: dict[str, int]) -> tuple[str, list[tuple[float, float]]]:
        def call(fft: Any, x: NDArray[Any]) -> Any:
            return getattr(fft, name)(x, workers=-1, **arguments)

        label = ", ".join([name, " by ".join(map(str, shape)), *(f"{key} {value}" for key, value in arguments.items())])
        dtypes = "FD" if name.startswith(("fft", "irfft")) else "fd"
        return label, [compare(call, clsignal.fft, scipy.fft, noise(shape, dtype), rounds) for dtype in dtypes]

    print_table(["Transform", "Single", "Double"], (row(*each) for each in TRANSFORMS if math.prod(each[1]) <= samples))


FIRST_CALLS: dict[str, Call] = {
    **HEADLINE,
    "fft": lambda _, x: clsignal.fft.fft(x),
    "rfft": lambda _, x: clsignal.fft.rfft(x),
    "dct": lambda _, x: clsignal.fft.dct(x),
}


def first_call_table(rounds: int) -> None:
    """Times one call in a new process whose caches of compiled programs are empty."""

    def milliseconds(name: str, length: int) -> float:
        with tempfile.TemporaryDirectory() as empty:
            caches = dict.fromkeys(["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CLSIGNAL_CACHE_DIR"], empty)
            command = [sys.executable, __file__, "--first-call", name, "--samples", str(length)]
            return 1e3 * float(subprocess.check_output(command, env=os.environ | caches))

    lengths = [1000, 1_000_003, 1 << 20]
    print("| First call, ms |", *(f"{length} samples |" for length in lengths), f"\n|{' --- |' * 4}")
    for name in FIRST_CALLS:
        medians = (statistics.median(milliseconds(name, length) for _ in range(min(rounds, 3))) for length in lengths)
        print(f"| {name} |", *(f"{median:.1f} |" for median in medians), flush=True)


def main() -> None:
    tables = ["signal", "others", "fft", "first"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(tables)}; all by default")
    parser.add_argument("--samples", type=int, default=1 << 22, help="the length of a long call")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--first-call", choices=FIRST_CALLS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.first_call:
        x = noise((options.samples,), "f")
        print(seconds_per_call(lambda: FIRST_CALLS[options.first_call](clsignal.signal, x), 1))
        return
    for table in options.tables or tables:
        if table not in tables:
            parser.error(f"there is no table '{table}'")
        if table == "first":
            first_call_table(options.rounds)
        elif table == "fft":
            fft_table(options.samples, options.rounds)
        else:
            signal_table(HEADLINE if table == "signal" else OTHERS, options.samples, options.rounds)


if __name__ == "__main__":
    main()
