// Loads and stores that put LANES interleaved channels side by side, one channel in each lane.
// A scalar algorithm then processes those channels at once, with no transposition.
#include "common/runs.cl"
#include "stream/lanes_stream.cl"

#define CHANNEL_GROUPS CEIL_DIV(CHANNELS, LANES)

// The last group overlaps the group before, unless LANES divides CHANNELS.
INLINE uint first_channel_of(uint group) { return min(group * LANES, (uint)(CHANNELS - LANES)); }

// A sample in each lane is one row of scratch if the samples are real, and two rows if they are complex.
INLINE cplx get_rows(global const real* rows, int parts) { return make_cplx(rows[0], rows[parts - 1]); }

INLINE void put_rows(global real* rows, int parts, cplx samples) {
    rows[0] = samples.re;
    if (parts == 2) {
        rows[1] = samples.im;
    }
}

// Loads `count` frames from `position` on, of the channels from `channel` on. A frame takes IN_PARTS rows.
static inline void load_channels(global real* rows, const Stream* stream, uint channel, long position, long count) {
    for (long frame = 0; frame < count; ++frame) {
        cplx samples;
        if (position + frame >= 0 && position + frame < stream->frames) {
            samples = convert_run(input_at(stream, channel, position + frame), stream->zero_point);
        } else {
            Run run = as_run(zero());
            for (int lane = 0; lane < LANES; ++lane) {
                set_lane(&run, lane, sample_at(stream, channel + lane, position + frame));
            }
            samples = run.all;
        }
        put_rows(rows + frame * IN_PARTS, IN_PARTS, samples);
    }
}

// Stores `count` outputs from `index` on, which take OUT_PARTS rows each. Outputs outside the call are dropped.
INLINE void store_channels(const Stream* stream, uint channel, long index, global const real* rows, long count) {
    const long end = min(count, stream->outputs - index);
    for (long i = max(-index, 0L); i < end; ++i) {
        store_run(output_at(stream, channel, 0, index + i), OUT_PARTS, get_rows(rows + i * OUT_PARTS, OUT_PARTS));
    }
}
