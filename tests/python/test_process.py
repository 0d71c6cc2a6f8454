"""What the package does to its process: imports, runtimes, threads, signals and forks."""

import ctypes.util
import threading
from pathlib import Path

import numpy as np
import pytest

import clsignal
from support import run_python

LOADED = """
def loaded(name):
    return name in open("/proc/self/maps").read()
"""


def test_small_calls_need_neither_opencl_nor_scipy():
    run_python(
        LOADED
        + """
import sys
sys.modules["scipy"] = sys.modules["pyopencl"] = sys.modules["dask"] = None
import numpy as np
import clsignal
from clsignal import fft, signal

x = np.random.default_rng(0).standard_normal(1 << 20)
short, sos = x[:400], clsignal.design.butterworth_lowpass(4, 0.1)
arguments = {
    "lfilter": ([1], [1, 0.5, 0.2, 0.1], x), "filtfilt": ([1], [1, 0.5, 0.2, 0.1], x), "sosfilt": (sos, x),
    "sosfiltfilt": (sos, x), "decimate": (x, 2), "upfirdn": (short, x), "resample": (x, 2 << 20),
    "resample_poly": (x, 3, 2), "savgol_filter": (x, 5, 2), "zoom_fft": (short, 0.5), "czt": (short,),
    "istft": (short.reshape(5, -1),), "convolve2d": (short.reshape(20, -1),) * 2,
    "correlate2d": (short.reshape(20, -1),) * 2,
    **dict.fromkeys(["convolve", "correlate", "fftconvolve", "oaconvolve", "csd", "coherence"], (x, -x)),
}
for name in signal.__all__:
    getattr(signal, name)(*arguments.get(name, (x,)))
for name in fft.__all__:
    getattr(fft, name)(short.reshape(20, -1))
assert not hasattr(signal, "butter")
assert not loaded("libpocl") and not clsignal._context._Process.has_used_opencl
"""
    )


def test_without_a_runtime_the_default_is_native_with_one_warning(tmp_path):
    finished = run_python(
        """
        import warnings, numpy as np, clsignal
        warnings.simplefilter("always")
        assert clsignal.devices() == [] and clsignal.Context().device.name == "native"
        assert clsignal.Fir([1, 1], dtype=float).process([1, 2]).tolist() == [1, 3]
        assert clsignal.fft.fft(np.ones(1 << 21))[0] == 1 << 21
        try:
            clsignal.Context("gpu")
        except clsignal.NoDeviceError:
            print("refused")
        """,
        OCL_ICD_VENDORS=str(tmp_path),
        CLSIGNAL_DEVICE=None,
    )
    assert finished.stderr.count("NoOpenCLWarning") == 1
    assert finished.stdout == "refused\n"


@pytest.mark.parametrize(
    ("icd_folder", "library_folder"), [("pyopencl/.libs", "pyopencl/.libs"), ("etc/OpenCL/vendors", "lib")]
)
def test_a_runtime_from_pip_is_found(tmp_path, icd_folder, library_folder):
    """The system's PoCL stands in for the wheel's. The system's loader is told of no runtime."""
    ctypes.CDLL(ctypes.util.find_library("pocl"))
    library = next(
        line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines() if "libpocl.so" in line
    )
    for folder in icd_folder, library_folder, "none":
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    (tmp_path / icd_folder / "pip.icd").write_text("/where/it/was/built/libpip.so\n")
    (tmp_path / library_folder / "libpip.so").symlink_to(library)
    (tmp_path / icd_folder / "broken.icd").write_text("libbroken.so")
    (tmp_path / library_folder / "libbroken.so").touch()
    finished = run_python(
        f"""
        import sys, clsignal
        sys.prefix = {str(tmp_path)!r}
        sys.path.append(sys.prefix)
        assert [device.platform for device in clsignal.devices()] == ["Portable Computing Language"]
        """,
        OCL_ICD_VENDORS=None,
        OPENCL_VENDOR_PATH=str(tmp_path / "none"),
    )
    assert "cannot load the OpenCL runtime" in finished.stderr


def test_a_second_thread_runs_meanwhile_and_gets_an_error():
    fir = clsignal.Fir(np.ones(2000), method="direct", dtype=np.float32, context=clsignal.Context("native"))
    x, outputs = np.ones(1 << 22, np.float32), []

    def process():
        while not outputs:
            try:
                outputs.append(fir.process(x))
            except clsignal.BusyError:
                continue

    thread = threading.Thread(target=process)
    thread.start()
    refusals = 0
    while thread.is_alive():
        try:
            fir.output_frames(1)
        except clsignal.BusyError:
            refusals += 1
    # With the GIL held, this thread would have had a few turns at most.
    assert refusals > 1000
    assert np.array_equal(outputs[0], np.minimum(np.arange(1, x.size + 1), 2000))


def test_ctrl_c_ends_a_long_call():
    run_python(
        """
        import os, signal, threading, numpy as np, clsignal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        fir = clsignal.Fir(np.ones(64), decimation=4096, dtype=np.float32, context=clsignal.Context("native"))
        endless = np.broadcast_to(np.float32(1), 1 << 38)
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            fir.process(endless)
        except KeyboardInterrupt:
            assert 0 < fir.output_position < 1 << 22
            fir.reset()
            assert fir.process([3]).tolist() == [3]
        else:
            raise SystemExit("the call ran to its end")
        """
    )


def test_a_forked_child_computes_on_native():
    run_python(
        """
        import multiprocessing, numpy as np, pytest, clsignal
        x, sos = np.ones(1 << 21, np.float32), np.array([[1, 0, 0, 1, -0.5, 0]], np.float32)
        fresh, started = (clsignal.Iir(sos, dtype=x.dtype) for _ in range(2))
        assert started.process(x)[-1] == pytest.approx(2) == clsignal.signal.sosfilt(sos, x)[-1]
        assert started.device.name != "native"

        def child():
            assert clsignal.signal.sosfilt(sos, x)[-1] == pytest.approx(2) == fresh.process(x)[-1]
            assert fresh.device.name == clsignal.Context().device.name == "native"
            with pytest.raises(ValueError, match="forked.*reset"):
                started.process(x)
            started.reset()
            assert started.process(x)[0] == pytest.approx(1)
            with pytest.raises(NotImplementedError, match="spawn"):
                clsignal.Context("cpu")

        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
        assert process.exitcode == 0 and started.process(x)[0] == pytest.approx(2)
        """
    )
