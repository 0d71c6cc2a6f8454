// The store of a vector of consecutive outputs, for the multirate kernels of the `lanes` family.
#include "common/runs.cl"
#include "stream/stream.cl"

// Stores LANES outputs of one output channel from `index` on. Outputs after the end of the call are dropped.
INLINE void store_outputs(const Stream* stream, uint channel, uint filter, long index, cplx outputs) {
    global scalar* to = output_at(stream, channel, filter, index);
    if (OUT_STEP == 1 && index + LANES <= stream->outputs) {
        store_run(to, OUT_PARTS, outputs);
        return;
    }
    const Run run = as_run(outputs);
    for (int lane = 0; lane < LANES && index + lane < stream->outputs; ++lane) {
        put_sample(to + lane * OUT_STEP * OUT_PARTS, OUT_PARTS, get_lane(&run, lane));
    }
}
