"""A pytest plugin that puts clsignal's functions in the place of SciPy's, before SciPy's tests import them.

A case counts only if it calls one of those functions. The plugin writes the outcome of each such case to a file.
"""

import functools
import json
import math
import random
import time

import numpy as np
import pytest
import scipy.fft
import scipy.fft._pocketfft.realtransforms
import scipy.signal
from scipy._lib._array_api import xp_capabilities_table

import clsignal

# The tests import the functions from these modules.
MODULES = {
    clsignal.signal: [scipy.signal],
    clsignal.fft: [scipy.fft, scipy.fft._pocketfft, scipy.fft._pocketfft.realtransforms],
}
called = set()
outcomes = {}


def pytest_addoption(parser):
    parser.addoption("--clsignal-kernels", help="a kernel family of the default device, or native")
    parser.addoption("--clsignal-report", help="the JSON file for the outcomes")
    parser.addoption("--clsignal-sample", type=int, default=0, help="the most cases of each test function")
    parser.addoption("--clsignal-seconds", type=float, default=0, help="skips every call after this time")
    parser.addoption("--clsignal-seed", type=int, default=0)


def recording(function, context, config):
    @functools.wraps(function)
    def stand_in(*arguments, **keywords):
        # Some cases loop over so many sizes that their compiles alone would take minutes.
        if time.monotonic() > getattr(config, "clsignal_deadline", math.inf):
            pytest.skip("out of time")
        called.add(function.__name__)
        with clsignal.use(context):
            return function(*arguments, **keywords)

    return stand_in


def pytest_configure(config):
    kernels = config.getoption("clsignal_kernels")
    context = clsignal.Context("native") if kernels == "native" else clsignal.Context(kernels=kernels)
    for ours, modules in MODULES.items():
        for name in ours.__all__:
            stand_in = recording(getattr(ours, name), context, config)
            xp_capabilities_table[stand_in] = xp_capabilities_table[getattr(modules[0], name)]
            # Worker processes find a function by these names.
            stand_in.__module__ = modules[0].__name__
            for module in modules:
                setattr(module, name, stand_in)


def pytest_collection_modifyitems(config, items):
    most, draw = config.getoption("clsignal_sample"), random.Random(config.getoption("clsignal_seed"))
    cases = {}
    for item in items:
        cases.setdefault(item.nodeid.partition("[")[0], []).append(item)
    items[:] = [item for each in cases.values() for item in (draw.sample(each, most) if 0 < most < len(each) else each)]
    if config.getoption("clsignal_seconds"):
        draw.shuffle(items)
        config.clsignal_deadline = time.monotonic() + config.getoption("clsignal_seconds")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    called.clear()
    try:
        return (yield)
    finally:
        item.has_called_clsignal = bool(called)


def mismatch_of(failure):
    """Returns the precision of the arrays whose comparison failed, and their largest difference over their peak."""
    frames = [entry.locals for entry in failure.traceback if "numpy/testing" in str(entry.path)]
    if failure.type is not AssertionError or not frames:
        return None
    # The first two arguments of each of NumPy's assertions are the arrays.
    got, want = (np.asarray(value) for value in list(frames[0].values())[:2])
    if got.dtype.kind not in "fc" or (want.ndim > 0 and got.shape != want.shape):
        return None
    is_single = any(each.dtype.char in "efF" for each in (got, want))
    return "single" if is_single else "double", float(abs(got - want).max()) / (float(abs(want).max()) or 1)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.when == "call" and getattr(item, "has_called_clsignal", False) and not report.skipped:
        error = f"{call.excinfo.typename}: {call.excinfo.value}" if report.failed and call.excinfo else ""
        name = "/".join(item.path.parts[-3:]) + "::" + item.nodeid.partition("::")[2]
        outcomes[name] = {
            "passed": report.passed,
            "error": error[:600],
            "mismatch": mismatch_of(call.excinfo) if error else None,
        }
    return report


def pytest_sessionfinish(session):
    with open(session.config.getoption("clsignal_report"), "w", encoding="utf-8") as report:
        json.dump(outcomes, report)
