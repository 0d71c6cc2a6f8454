import os

import hypothesis
import pytest

import clsignal

# Each property's examples follow from its own source, so a run repeats exactly.
hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=25)
hypothesis.settings.load_profile("seeded")


@pytest.fixture
def native():
    """Runs the test's operators and functions on the native context, which compiles nothing."""
    with clsignal.use("native") as context:
        yield context


@pytest.fixture(scope="session")
def queue():
    import pyopencl

    os.environ.setdefault("PYOPENCL_CTX", "0")
    return pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))


@pytest.fixture
def small_pieces(monkeypatch):
    """Makes short calls take the paths of calls that are too long for one piece."""
    monkeypatch.setattr(clsignal._arrays, "PIECE", 300)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Runs the test in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
