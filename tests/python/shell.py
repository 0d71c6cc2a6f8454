"""Runs the command `clsignal` as a user would, in the test's own folder, and makes the files that it reads."""

import json
import os
import shlex
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np

import support

COMMAND = os.environ.get("CLSIGNAL_COMMAND", str(Path(__file__).parents[2] / "build/bin/clsignal"))
TONE = 0.5 * np.exp(2j * np.pi * np.arange(64) / 8)


def arguments(line):
    return [COMMAND, *shlex.split(line)]


def attempt(line, piped=b""):
    return subprocess.run(arguments(line), input=piped, capture_output=True, timeout=120, check=False)


def run(line, piped=b""):
    """Runs a command that must succeed, and returns its notices."""
    done = attempt(line, piped)
    assert done.returncode == 0, done.stderr.decode()
    return done.stderr.decode()


def refusal(line, piped=b""):
    """Runs a command that must fail and leave no file, and returns its message."""
    before = set(os.listdir())
    done = attempt(line, piped)
    assert done.returncode in (1, 2), done
    assert set(os.listdir()) == before
    return done.stderr.decode()


def result(source, rest="", piped=b""):
    """Returns the samples that `clsignal run` makes of a source, with no steps unless `rest` has some."""
    run(f"run {source} result.npy {rest}", piped)
    return np.load("result.npy")


def info(line, piped=b""):
    done = attempt(f"info --json {line}", piped)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def peak_memory(line):
    """Returns the command's peak memory, in KiB."""
    script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    script += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    return int(subprocess.check_output([sys.executable, "-c", script, *arguments(line)]))


def save(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))
    return name


def noise(shape, dtype=np.float64):
    """Noise that stays within full scale."""
    return support.noise(shape, dtype) / 8


def codes(samples, dtype="<i2", full_scale=2**15):
    return np.round(np.ascontiguousarray(samples).view(np.float64) * full_scale).astype(dtype).tobytes()


def chunk(name, body, length=None):
    return name + struct.pack("<I", len(body) if length is None else length) + body + bytes(len(body) % 2)


def wav(*chunks, rate=48000, channels=1):
    """A WAV file of 16-bit samples, with these chunks after its format."""
    form = struct.pack("<HHIIHH", 1, channels, rate, 2 * rate * channels, 2 * channels, 16)
    return chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", form) + b"".join(chunks))


def assert_close(actual, expected, tolerance=1e-9):
    assert actual.shape == np.shape(expected)
    assert np.abs(actual - expected).max() <= tolerance * np.abs(expected).max()
