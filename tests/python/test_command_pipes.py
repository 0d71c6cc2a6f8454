"""Pipes, live sources and signals."""

import os
import re
import select
import signal
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from shell import COMMAND, arguments, chunk, codes, noise, refusal, result, run, save, wav

pytestmark = pytest.mark.usefixtures("folder")

SAMPLES = np.round(noise(5000) * 2**15) / 2**15


def start(line):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(arguments(line), bufsize=0, **pipes)


def read_within(stream, count, seconds):
    received = b""
    deadline = time.monotonic() + seconds
    while len(received) < count and select.select([stream], [], [], max(0, deadline - time.monotonic()))[0]:
        received += stream.read(count - len(received)) or pytest.fail("the command has ended")
    return received


@pytest.mark.parametrize("length", [0, 100, 10_000, 0x7FFFF000, 0xFFFFFFFF])
def test_a_piped_wav_is_read_to_its_end_whatever_length_it_states(length):
    content = wav(chunk(b"data", codes(SAMPLES), length), chunk(b"LIST", b"INFOx") if length == 10_000 else b"")
    assert np.array_equal(result("-", "--format wav", content), SAMPLES)
    assert np.array_equal(result(save("x.wav", content)), SAMPLES)


def test_two_wav_files_in_one_pipe_are_refused():
    assert "a second WAV file" in refusal("run - out.npy", 2 * wav(chunk(b"data", codes(SAMPLES))))


def test_a_piped_wav_goes_on_beyond_the_placeholder_of_sox():
    save("header", wav(chunk(b"data", b"", 0x7FFFF000), channels=1024))
    script = f"(cat header; head -c {2**31 + 2**20} /dev/zero) | {COMMAND} run - - --channel 0 | wc -c"
    assert int(subprocess.check_output(["bash", "-c", script])) == 4 * (2**31 + 2**20) // 2048


# The first block also waits for the process to start. The best of several later blocks counts, since tests share cores.
@pytest.mark.parametrize(
    ("options", "header", "block"),
    [
        ("", wav(chunk(b"data", b"", 0x7FFFF000)), bytes(960)),
        ("", wav(chunk(b"data", b"", 0)), bytes(960)),
        ("--format i16 --rate 48k", b"", bytes(960)),
        ("--format csv --rate 48k", b"volts\n", b"0.5\n" * 480),
    ],
    ids=["placeholder", "zero", "raw", "csv"],
)
def test_a_live_source_is_not_held_back(options, header, block):
    with start(f"filter - - --lowpass 4k --out-format f32 {options}") as process:
        process.stdin.write(header)
        delays = []
        for _ in range(4):
            process.stdin.write(block)
            sent = time.monotonic()
            assert len(read_within(process.stdout, 1920, 20)) == 1920
            delays.append(time.monotonic() - sent)
        assert min(delays) < 0.2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_a_pipe_keeps_the_recording(number):
    with start("run - out.npy --format i16 --rate 48k") as process:
        # More than a pipe holds, so the command has begun to read by the time that this returns.
        process.stdin.write(codes(SAMPLES) * 300)
        process.send_signal(number)
        assert process.wait(20) == 0
    assert np.array_equal(np.load("out.npy"), np.tile(SAMPLES, 300))


def test_a_hang_up_keeps_a_udp_recording():
    with start("run udp://127.0.0.1:0 out.npy --format i16 --channels 2 --rate 48k gain:2") as process:
        port = int(re.search(rb"127.0.0.1:(\d+)", process.stderr.readline())[1])
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            sender.sendto(codes(SAMPLES), ("127.0.0.1", port))
        process.send_signal(signal.SIGHUP)
        assert process.wait(20) == 0
    assert np.array_equal(np.load("out.npy"), 2 * SAMPLES.reshape(-1, 2))


@pytest.mark.parametrize("name", ["out.wav", "out.sigmf-meta", "out.sigmf"])
def test_a_kill_leaves_no_file(name):
    with start(f"run - {name} --format i16 --rate 48k") as process:
        process.stdin.write(bytes(4 << 20))
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert os.listdir() == []


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-", "2> >(exit)"])
def test_an_unwritable_standard_error_does_not_stop_the_result(redirection):
    save("in.i16", codes(SAMPLES) + b"x")
    assert "left out" in run("run in.i16 expected.f32")
    subprocess.run(["bash", "-c", f"(sleep 0.05; {COMMAND} run in.i16 out.f32) {redirection}"], check=True)
    assert Path("out.f32").read_bytes() == Path("expected.f32").read_bytes()
