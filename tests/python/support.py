"""Signals, comparisons and array layouts for the tests. The references are SciPy and NumPy in double precision."""

import os
import subprocess
import sys
import textwrap

import numpy as np


def noise(shape, dtype=np.float32, seed=0):
    real, imaginary = np.random.default_rng(seed).standard_normal((2, *np.atleast_1d(shape)))
    kind = np.dtype(dtype).kind
    return (real + 1j * imaginary if kind == "c" else real if kind == "f" else 20 * abs(real)).astype(dtype)


def wide(x):
    return x.astype(np.promote_types(x.dtype, np.float64))


def assert_near(got, want, tolerance=None):
    """Checks the shape and the relative L2 error, by default against the precision of `got`."""
    assert got.shape == want.shape
    if tolerance is None:
        tolerance = 2e-5 if got.dtype.char in "fF" else 1e-10
    assert np.linalg.norm(np.ravel(got - want)) <= tolerance * np.linalg.norm(np.ravel(want))


def _misaligned(x):
    memory = np.empty(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    memory[...] = x
    return memory


def _read_only(x):
    copy = x.copy()
    copy.flags.writeable = False
    return copy


DISGUISES = {
    "packed": np.copy,
    "fortran": np.asfortranarray,
    "every other": lambda x: np.repeat(x, 2, axis=-1)[..., ::2],
    "reversed": lambda x: np.flip(np.flip(x).copy()),
    "other byte order": lambda x: x.astype(x.dtype.newbyteorder()),
    "misaligned": _misaligned,
    "read-only": _read_only,
}
"""Each function returns the same values in another kind of memory."""


def run_python(source, **environment):
    """Runs a program in a new process, and returns the finished process. A variable that is None is removed."""
    variables = {name: value for name, value in (os.environ | environment).items() if value is not None}
    command = [sys.executable, "-c", textwrap.dedent(source)]
    finished = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300, check=False)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished
