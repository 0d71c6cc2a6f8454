import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest
import scipy.fft
import scipy.signal

import clsignal
from support import assert_near, noise, wide

TAPS = scipy.signal.firwin(15, 0.2).astype(np.float32)
SOS = scipy.signal.butter(2, 0.2, output="sos").astype(np.float32)
X = noise((3, 64))


def on_host(y, queue):
    assert isinstance(y, pyopencl.array.Array)
    assert y.queue == queue
    return y.get()


def test_a_stream_moves_to_the_arrays_queue_and_takes_any_view(queue):
    x = pyopencl.array.to_device(queue, X)
    fir = clsignal.Fir(TAPS, dtype=np.float32, channels=2, context=None)
    pieces = [fir.process(x[1:, :20]), fir.process(x[1:, 20:20]), fir.process(x[1:, 20:]), fir.flush()]
    assert_near(np.concatenate([on_host(y, queue) for y in pieces], axis=1), scipy.signal.upfirdn(TAPS, X[1:]))

    out = pyopencl.array.zeros(queue, (4, 70), np.float32)
    fir.process(x[1:], out=out[2:])
    expected = np.zeros((4, 70))
    expected[2:, :64] = scipy.signal.lfilter(TAPS, 1, X[1:])
    assert_near(out.get(), expected)
    with pytest.raises(TypeError, match="out must be"):
        fir.process(x[1:], out=np.empty((2, 64)))


def test_events_order_the_call_between_queues(queue):
    other = cl.CommandQueue(queue.context)
    fir = clsignal.Fir(TAPS, dtype=np.float32, channels=2, context=clsignal.Context.from_queue(other))
    x, gate, late = pyopencl.array.zeros(queue, (2, 64), np.float32), cl.UserEvent(queue.context), X[:2].copy()
    writer = cl.CommandQueue(queue.context)
    x.finish()
    x.add_event(cl.enqueue_copy(writer, x.data, late, wait_for=[gate], is_blocking=False))
    y = fir.process(x)
    assert y.events[-1].command_execution_status != cl.command_execution_status.COMPLETE
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert_near(y.get(), scipy.signal.lfilter(TAPS, 1, late))


def test_an_array_of_another_context_is_refused(queue):
    x = pyopencl.array.to_device(queue, X[0])
    with pytest.raises(ValueError, match="another OpenCL context"):
        clsignal.Fir(TAPS, dtype=np.float32, context=clsignal.Context()).process(x)
    with pytest.raises(NotImplementedError, match="native"):
        clsignal.Fir(TAPS, dtype=np.float32, context=clsignal.Context("native")).process(x)
    with clsignal.use("native"):
        fir = clsignal.Fir(TAPS, dtype=np.float32)
    fir.process(X[0])
    with pytest.raises(ValueError, match="reset"):
        fir.process(x)


@pytest.mark.parametrize(
    "call",
    [
        lambda fft, x: fft.fft(x[1:]),
        lambda fft, x: fft.fft(x.T[::-2], n=64, axis=0),
        lambda fft, x: fft.hfft(fft.ihfft(x)),
    ],
)
def test_ffts_stay_on_the_device(queue, call):
    assert_near(on_host(call(clsignal.fft, pyopencl.array.to_device(queue, X)), queue), call(scipy.fft, wide(X)))


@pytest.mark.parametrize(
    "call",
    [
        lambda signal, x: signal.sosfilt(SOS, x.T, axis=0),
        lambda signal, x: signal.oaconvolve(x[1:], TAPS[None], "same"),
        lambda signal, x: signal.resample_poly(x[2], 3, 2),
        lambda signal, x: signal.welch(x, nperseg=16)[1],
        lambda signal, x: signal.stft(x, nperseg=16)[2],
        lambda signal, x: signal.decimate(x, 3, 2, zero_phase=False),
    ],
)
def test_signal_functions_stay_on_the_device(queue, call):
    got = call(clsignal.signal, pyopencl.array.to_device(queue, X))
    assert_near(on_host(got, queue), call(scipy.signal, wide(X)))


def test_a_function_that_needs_the_host_says_so(queue):
    with pytest.raises(NotImplementedError, match="savgol_filter takes no PyOpenCL array"):
        clsignal.signal.savgol_filter(pyopencl.array.to_device(queue, X), 5, 2)


def test_own_functions_share_their_data(queue):
    source = "float2 map(float2 value, ulong index, global const float* data) { return value * data[0]; }"
    factor = pyopencl.array.to_device(queue, np.float32([0, 2]))[1:]
    chain = clsignal.chain(np.float32)
    assert_near(chain.map(source, real=True, data=[5]).build().process(X[0]), 5 * X[0])
    pipeline = chain.map(source, real=True, data=factor).build()
    factor.set(np.float32([3]))
    assert_near(pipeline.process(X[0]), 3 * X[0])
    with pytest.raises(clsignal.DeviceError, match="undeclared"):
        chain.map(source.replace("data[0]", "missing")).build()
