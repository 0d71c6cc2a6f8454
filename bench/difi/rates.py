"""Measures how fast `clsignal run --difi` takes DIFI into a down-converter, from a capture and over loopback.

Usage: python bench/difi/rates.py capture|loopback [--command build/bin/clsignal] [--help for more]
Every rate counts the bits of the samples only, and every time is that of the whole command.
"""

import argparse
import os
import re
import signal
import socket
import statistics
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

RATE_HZ = 1_000_000_000
TAPS = 128
DECIMATION = 16
OUI = 0x6A621E
PROLOGUE = struct.Struct(">IIIIIQ")
START_S = 1_700_000_000
PICOSECONDS = 10**12


@dataclass(frozen=True)
class Stream:
    """A stream that repeats one payload of noise."""

    bits: int
    payload: bytes

    @property
    def samples_per_packet(self) -> int:
        return 4 * len(self.payload) // self.bits

    def data_header(self, index: int) -> bytes:
        words = (PROLOGUE.size + len(self.payload)) // 4
        seconds, fraction = divmod(index * self.samples_per_packet * PICOSECONDS // RATE_HZ, PICOSECONDS)
        return PROLOGUE.pack(0x18E00000 | index % 16 << 16 | words, 0, OUI, 0, START_S + seconds, fraction)

    def context(self) -> bytes:
        packet = bytearray(PROLOGUE.pack(0x49E0001B, 0, OUI, 1, START_S, 0).ljust(108, b"\0"))
        struct.pack_into(">Q", packet, 76, RATE_HZ << 20)
        struct.pack_into(">I", packet, 100, 0xA0000000 | (self.bits - 1) * 0x41)
        return bytes(packet)


def pcap_record(datagram: bytes) -> bytes:
    loopback = socket.inet_aton("127.0.0.1")
    udp = struct.pack(">4H", 50000, 4991, 8 + len(datagram), 0)
    ip = struct.pack(">BxH4xBB2x4s4s", 0x45, 28 + len(datagram), 64, socket.IPPROTO_UDP, loopback, loopback)
    frame = bytes(12) + b"\x08\x00" + ip + udp + datagram
    return struct.pack("<8xII", len(frame), len(frame)) + frame


def write_capture(path: Path, stream: Stream, packets: int) -> None:
    with path.open("wb") as file:
        file.write(struct.pack("<IHH8xII", 0xA1B2C3D4, 2, 4, 65535, 1) + pcap_record(stream.context()))
        for index in range(packets):
            file.write(pcap_record(stream.data_header(index) + stream.payload))


def down_converter(folder: Path) -> list[str]:
    """Returns the steps, with a low-pass filter of a fixed length."""
    offsets = np.arange(TAPS) - (TAPS - 1) / 2
    np.savetxt(folder / "taps.txt", np.sinc(offsets / DECIMATION) * np.kaiser(TAPS, 6) / DECIMATION)
    return ["shift:123M", f"filter:{folder / 'taps.txt'}", f"decimate:{DECIMATION}"]


def device_option(options: argparse.Namespace) -> list[str]:
    return ["--device", options.device] if options.device else []


def check_used(report: str, packets: int) -> bool:
    return re.search(rf"\b{packets} data packets used, 0 lost", report) is not None


def run_checked(words: list[str], packets: int | None = None) -> None:
    report = subprocess.run(words, check=True, capture_output=True, text=True).stderr
    if packets is not None and not check_used(report, packets):
        raise SystemExit(f"the command did not use all {packets} packets:\n{report}")


def copy_file(path: Path) -> None:
    block = bytearray(1 << 19)
    with path.open("rb", buffering=0) as file:
        while file.readinto(block):
            pass


def median_seconds(jobs: dict[str, Callable[[], None]], rounds: int) -> dict[str, float]:
    """The jobs take turns, after one round that warms them up."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(values[1:]) for name, values in times.items()}


def measure_capture(options: argparse.Namespace, stream: Stream, folder: Path) -> str:
    packets = options.megabytes * 10**6 // len(stream.payload)
    capture = folder / "capture.pcap"
    write_capture(capture, stream, packets)
    # The same number of samples, of the type that DIFI's unpack to, and with no packets around them.
    raw = folder / ("raw.ci8" if stream.bits <= 8 else "raw.ci16")
    raw_packet = os.urandom(stream.samples_per_packet * (2 if stream.bits <= 8 else 4))
    with raw.open("wb") as file:
        file.writelines(raw_packet for _ in range(packets))
    run = [options.command, "run", *device_option(options)]
    steps = down_converter(folder)
    jobs: dict[str, Callable[[], None]] = {
        "capture": partial(run_checked, [*run, str(capture), os.devnull, "--difi", *steps], packets),
        "raw samples": partial(run_checked, [*run, str(raw), os.devnull, "--rate", str(RATE_HZ), *steps]),
        "packets alone": partial(run_checked, [options.command, "info", str(capture), "--difi"], packets),
        "plain read": partial(copy_file, capture),
    }
    seconds = median_seconds(jobs, options.rounds)
    raw.unlink()
    return ", ".join(f"{name} {8e-9 * packets * len(stream.payload) / value:.1f}" for name, value in seconds.items())


def send_paced(stream: Stream, port: int, packets: int, seconds: float) -> float:
    """Sends bursts of about 256 kB, and returns the time that all of them took."""
    burst = 256_000 // len(stream.payload)
    packet = bytearray(PROLOGUE.size) + stream.payload
    headers = [stream.data_header(index) for index in range(packets)]
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.connect(("127.0.0.1", port))
        sender.send(stream.context())
        start = time.perf_counter()
        for first in range(0, packets, burst):
            if (wait := start + seconds * first / packets - time.perf_counter()) > 0:
                time.sleep(wait)
            for header in headers[first : first + burst]:
                packet[: PROLOGUE.size] = header
                sender.send(packet)
        return time.perf_counter() - start


def is_loss_free(options: argparse.Namespace, stream: Stream, folder: Path, gigabits: float) -> bool:
    """A run also fails if the sender falls 2% behind, or if the command still has a backlog of 0.1 s at the end."""
    packets = int(gigabits * 1e9 * options.seconds / 8 / len(stream.payload))
    words = [options.command, "run", "udp://127.0.0.1:0", os.devnull, "--difi", *device_option(options)]
    with subprocess.Popen([*words, *down_converter(folder)], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr is not None
            port = int(re.findall(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[0])
            sending_s = send_paced(stream, port, packets, options.seconds)
        finally:
            process.send_signal(signal.SIGINT)
        stop = time.perf_counter()
        report = process.stderr.read()
    backlog_s = time.perf_counter() - stop
    faults = {
        f"the sender reached only {gigabits * options.seconds / sending_s:.1f}": sending_s > 1.02 * options.seconds,
        "".join(re.findall(r"\d+ dropped by the socket", report)): not check_used(report, packets),
        f"a backlog of {backlog_s:.2f} s": backlog_s > 0.1,
    }
    if found := [text for text, is_found in faults.items() if is_found]:
        print(f"  at {gigabits:g} Gbit/s: {', '.join(found)}")
    return not found


def measure_loopback(options: argparse.Namespace, stream: Stream, folder: Path) -> str:
    results = []
    for gigabits in options.rates:
        clean_runs = sum(is_loss_free(options, stream, folder, gigabits) for _ in range(options.rounds))
        results.append(f"{gigabits:g} without loss in {clean_runs} of {options.rounds} runs")
    return ", ".join(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=["capture", "loopback"])
    parser.add_argument("--command", default="build/bin/clsignal")
    parser.add_argument("--device", default="", help="by default, the command chooses")
    parser.add_argument("--bits", type=int, nargs="+", default=[8, 12, 16])
    parser.add_argument("--payload", type=int, default=8928, help="the bytes of samples in a packet")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--folder", default="/dev/shm", help="where the captures go")
    parser.add_argument("--megabytes", type=int, default=4000, help="the size of the samples in a capture")
    parser.add_argument("--rates", type=float, nargs="+", default=[4, 6, 8, 10], help="the Gbit/s to try over loopback")
    parser.add_argument("--seconds", type=float, default=5, help="the length of a run over loopback")
    options = parser.parse_args()
    measure = measure_capture if options.source == "capture" else measure_loopback
    for bits in options.bits:
        # A payload holds whole samples and whole words.
        stream = Stream(bits, os.urandom(options.payload - options.payload % (4 * bits)))
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            result = measure(options, stream, Path(folder))
        print(f"{bits} bits, {len(stream.payload)} bytes a packet, in Gbit/s: {result}", flush=True)


if __name__ == "__main__":
    main()
