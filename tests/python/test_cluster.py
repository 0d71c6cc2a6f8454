"""clsignal.dask on a cluster of two worker processes on 127.0.0.1."""

import contextlib
import os
import signal
from pathlib import Path

import dask
import dask.array
import distributed
import numpy as np
import scipy.signal

import clsignal
import clsignal.dask
from support import assert_near, noise, wide

TAPS = scipy.signal.firwin(301, 0.05)


@contextlib.contextmanager
def cluster(folder, environment, **options):
    environment = {"TMPDIR": str(folder), **environment}
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            worker_dashboard_address="127.0.0.1:0",
            local_directory=str(folder),
            env=environment,
            **options,
        ) as workers,
        distributed.Client(workers) as client,
    ):
        yield client


def test_workers_take_a_device_each_and_survive_a_kill(tmp_path):
    marker = tmp_path / "killed"

    def kill_one_worker_once(block, block_id=None):
        if block_id == (0, 9) and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    def device_of_worker():
        return clsignal.dask.worker_context().device.index

    sizes = (5000, 7, 0, 120, 1, 9000, 299, 40_000, 3, 2570, 150, 150, 42_700)
    x = noise((2, sum(sizes)), np.complex64)
    recording = dask.array.from_array(x, chunks=(2, sizes)).map_blocks(kill_one_worker_once, meta=x[:, :0])
    with clsignal.use("native"):
        converter = clsignal.DownConverter(TAPS, frequency=0.1234, decimation=7, channels=2, dtype=x.dtype)
        converted = clsignal.dask.apply(converter, recording)
        power = clsignal.dask.welch(recording, nperseg=512, return_onesided=False)[1]

    # PoCL shows the CPU as two devices, which stand in for two GPUs.
    with cluster(tmp_path, {"POCL_DEVICES": "pthread pthread", "CLSIGNAL_DEVICE": "cpu"}) as client:
        before = client.run(device_of_worker)
        converted, power = dask.compute(converted, power)
        client.wait_for_workers(2)
        after = client.run(device_of_worker)

    assert marker.exists()
    assert before.keys() != after.keys()
    assert len(set(before.values())) == 2
    assert set(after.values()) == set(before.values())
    mixed = x * np.exp(-2j * np.pi * 0.1234 * np.arange(x.shape[1]))
    assert_near(converted, scipy.signal.lfilter(TAPS, 1, mixed)[:, ::7])
    assert_near(power, scipy.signal.welch(wide(x), nperseg=512, return_onesided=False)[1])


def test_a_recording_of_ten_times_a_workers_memory(tmp_path):
    """The file is sparse. A burst of noise straddles the end of each chunk."""
    memory_limit, chunk = 320 << 20, 1 << 21
    frames = 10 * memory_limit // clsignal.ci16.itemsize
    path, burst = tmp_path / "recording.sigmf-data", noise((800, 2), np.int16)
    with open(path, "wb") as file:
        for end in range(chunk, frames, chunk):
            file.seek(4 * (end - 400))
            file.write(burst.tobytes())
        file.truncate(4 * frames)

    def read_chunk(block_id=None):
        return np.array(np.memmap(path, clsignal.ci16, "r", offset=4 * chunk * block_id[0], shape=chunk))

    def peak_memory():
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) << 10

    recording = dask.array.map_blocks(
        read_chunk, chunks=((chunk,) * (frames // chunk),), meta=np.empty(0, clsignal.ci16)
    )
    fir = clsignal.Fir(TAPS, decimation=16, dtype=clsignal.ci16, context=clsignal.Context("native"))
    energy = (abs(clsignal.dask.apply(fir, recording)) ** 2).sum(dtype=float)
    with cluster(tmp_path, {}, memory_limit=memory_limit) as client:
        before = client.run(os.getpid)
        total = energy.compute()
        assert client.run(os.getpid) == before
        assert max(client.run(peak_memory).values()) < memory_limit

    one_burst = scipy.signal.upfirdn(TAPS, burst @ [1, 1j] / 32768, 1, 16)
    np.testing.assert_allclose(total, (frames // chunk - 1) * np.sum(abs(one_burst) ** 2), rtol=1e-5)
