"""Runs the Python programs of the README, the manual and examples/, and the contract's if it is at hand."""

import os
import re
import runpy
from pathlib import Path

import pytest

import clsignal
import clsignal.dask
from support import run_python

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROGRAMS = {
    f"{page.name}-{number}": program
    for page in PAGES
    for number, program in enumerate(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_manuals_programs(name, tmp_path, monkeypatch):
    """Each program checks its own result."""
    assert "assert" in PROGRAMS[name]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "program.py").write_text(PROGRAMS[name], "utf-8")
    run_python("import runpy; runpy.run_path('program.py', run_name='__main__')")


def test_the_example_draws_its_plot(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", ["spectrogram.py", str(tmp_path / "plot.png")])
    runpy.run_path(str(ROOT / "examples/spectrogram.py"), run_name="__main__")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_contract():
    if "CLSIGNAL_TEST_DATA" not in os.environ:
        pytest.skip("CLSIGNAL_TEST_DATA is not set")
    assert "bins" in runpy.run_path(os.path.join(os.environ["CLSIGNAL_TEST_DATA"], "contract/bindings/consumer.py"))


def test_every_public_name_has_a_docstring():
    for module in clsignal, clsignal.dask, clsignal.design, clsignal.fft, clsignal.nr, clsignal.signal:
        for name in module.__all__:
            assert getattr(module, name).__doc__ or name in ("ci16", "ci8", "cu8"), name
