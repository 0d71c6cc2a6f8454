from concurrent.futures import ThreadPoolExecutor

import numpy as np
import scipy.signal

import clsignal
from clsignal import _plans, fft, signal
from support import assert_near, noise


def test_the_cache_is_bounded_in_plans_and_in_bytes(monkeypatch):
    clsignal.clear_cache()
    for length in range(1, 2 * _plans.MOST_PLANS):
        fft.fft(np.ones(length))
    assert sum(map(len, _plans.cache.idle.values())) == _plans.MOST_PLANS
    monkeypatch.setattr(_plans, "MOST_BYTES", 1 << 20)
    for length in 1 << 16, 1 << 17:
        fft.fft(np.ones(length))
    assert sum(map(len, _plans.cache.idle.values())) == 1


def test_a_plan_is_made_once(monkeypatch):
    x = noise(500)
    first = signal.hilbert(x)
    monkeypatch.setattr(_plans, "SAMPLE_TYPES", None)
    assert np.array_equal(signal.hilbert(x), first)


def test_a_shared_filter_plan_gives_the_bytes_of_a_new_one():
    x, taps = noise(5000), noise(300, float)
    clsignal.clear_cache()
    fresh = signal.lfilter(taps, 1, x)
    clsignal.clear_cache()
    signal.lfilter(np.ones(300), 1, x)
    assert np.array_equal(signal.lfilter(taps, 1, x), fresh)


def test_threads_share_the_cache(monkeypatch):
    monkeypatch.setattr(_plans, "MOST_PLANS", 3)

    def filter_and_check(seed):
        x, taps = noise(20_000, float, seed), noise(10 + seed % 3, float, seed)
        assert_near(signal.lfilter(taps, 1, x), scipy.signal.lfilter(taps, 1, x))
        assert_near(fft.rfft(x[: 1000 + seed % 2]), np.fft.rfft(x[: 1000 + seed % 2]))

    with ThreadPoolExecutor(8) as pool:
        assert len(list(pool.map(filter_and_check, range(200)))) == 200
    assert _plans.cache.plans == sum(map(len, _plans.cache.idle.values())) <= 3
