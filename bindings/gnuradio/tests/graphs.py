"""Builds and runs the tests' flowgraphs."""

import threading
import time

import numpy as np
import pmt
from gnuradio import blocks, gr

DTYPES = {"c": np.complex64, "f": np.float32, "s": np.int16}
PATIENCE_S = 60


def noise(count, letter="c", seed=1):
    values = np.random.default_rng(seed).standard_normal((count, 2))
    if letter == "c":
        return (values @ [1, 1j]).astype(np.complex64)
    return (values[:, 0] * (1000 if letter == "s" else 1)).astype(DTYPES[letter])


def tag_at(offset):
    return gr.python_to_tag({"offset": offset, "key": pmt.intern("mark"), "value": pmt.from_long(offset)})


def source_of(samples, vlen=1, tags=(), repeats=False):
    letter = {np.dtype(dtype): letter for letter, dtype in DTYPES.items()}[samples.dtype]
    return getattr(blocks, f"vector_source_{letter}")(samples.tolist(), repeats, vlen, [tag_at(n) for n in tags])


def run(graph, most_items=10_000_000):
    """Runs the graph to its end, and fails if the graph stalls."""
    graph.start(most_items)
    finish(graph)


def finish(graph):
    waiter = threading.Thread(target=graph.wait, daemon=True)
    waiter.start()
    waiter.join(PATIENCE_S)
    if waiter.is_alive():
        graph.stop()
        raise AssertionError("the flowgraph did not end")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "the flowgraph stalled"
        time.sleep(0.0002)


def add_sinks(graph, block, letter="c", outputs=1):
    vlen = block.output_signature().sizeof_stream_item(0) // np.dtype(DTYPES[letter]).itemsize
    sinks = [getattr(blocks, f"vector_sink_{letter}")(vlen) for _ in range(outputs)]
    for port, sink in enumerate(sinks):
        graph.connect((block, port), sink)
    return sinks


def sinks_after(block, samples, letter="c", outputs=1, tags=(), most_items=10_000_000):
    """Runs samples through the block. A block with several inputs gets the samples through stream_to_streams."""
    graph = gr.top_block()
    inputs = block.input_signature().min_streams()
    source = source_of(samples, block.input_signature().sizeof_stream_item(0) // samples.itemsize, tags)
    if inputs > 1:
        splitter = blocks.stream_to_streams(samples.itemsize, inputs)
        graph.connect(source, splitter)
        source = splitter
    for port in range(inputs):
        graph.connect((source, port), (block, port))
    sinks = add_sinks(graph, block, letter, outputs)
    run(graph, most_items)
    return sinks


def through(block, samples, letter="c", outputs=1, **options):
    """Returns the block's output, with a row for each port if there are several."""
    rows = np.array([sink.data() for sink in sinks_after(block, samples, letter, outputs, **options)])
    return rows if outputs > 1 else rows[0]


def tags_of(sink):
    """Returns the input offset and the output offset of each tag."""
    return sorted((pmt.to_long(tag.value), tag.offset) for tag in sink.tags())


def assert_close(got, wanted, tolerance=1e-5):
    assert got.shape == wanted.shape
    assert wanted.size > 0
    assert np.linalg.norm(got - wanted) <= tolerance * np.linalg.norm(wanted)


class Feed(gr.sync_block):
    """A source that gives only the samples that the test has released, so that a change falls on a known sample."""

    def __init__(self, samples):
        super().__init__("feed", None, [samples.dtype])
        self.samples = samples
        self.released = 0
        self.given = 0

    def work(self, _inputs, outputs):
        given = self.given
        count = min(len(outputs[0]), self.released - given)
        outputs[0][:count] = self.samples[given : given + count]
        self.given += count
        if count == 0:
            time.sleep(0.0005)
        return -1 if given == len(self.samples) else count


def with_change(block, samples, position, change, letter="c", outputs=1):
    """Like through(), but calls `change` with the graph when the block has taken exactly `position` samples."""
    graph, feed = gr.top_block(), Feed(samples)
    vlen = block.input_signature().sizeof_stream_item(0) // samples.itemsize
    graph.connect(feed, *([blocks.stream_to_vector(samples.itemsize, vlen)] if vlen > 1 else []), block)
    sinks = add_sinks(graph, block, letter, outputs)
    feed.released = position
    graph.start()
    try:
        wait_until(lambda: block.nitems_read(0) * vlen == position)
        wait_until(lambda: all(sink.nitems_read(0) == block.nitems_written(0) > 0 for sink in sinks))
        change(graph)
    finally:
        feed.released = len(samples)
        finish(graph)
    rows = np.array([sink.data() for sink in sinks])
    return rows if outputs > 1 else rows[0]


def post(block, port, message):
    block.to_basic_block()._post(pmt.intern(port), message)
