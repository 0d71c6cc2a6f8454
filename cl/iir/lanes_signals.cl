// A recursive filter on a CPU, for interleaved frames of at least a vector. Each lane takes one signal.
// A job is one span of a band of VECTORS neighbouring vectors.
// Expects: the defines of iir/lanes_cascade.cl, with one plane.
#include "iir/lanes_cascade.cl"

#define BAND (VECTORS * LANES)
#define BANDS CEIL_DIV(WIDTH, BAND)

// Each vector of signals prefetches its own next tile.
struct ReadAhead {
    global const in_part* input;
    global const scalar* output;
};

INLINE void read_ahead(const ReadAhead* ahead, uint step) {
    unrolled_for (uint i = 0; i < CEIL_DIV(TILE, STEPS); ++i) {
        const size_t frame = STEPS <= TILE ? step * CEIL_DIV(TILE, STEPS) + i : step * TILE / STEPS;
        PREFETCH(ahead->input + frame * WIDTH);
        PREFETCH(ahead->output + frame * WIDTH);
    }
}

// Loads the `count` parts from `offset` on. The other lanes are zero.
INLINE real load_signals(const Pass* pass, long offset, int count) {
    if (WIDTH % LANES == 0 || count == LANES) {
        return convert_parts(pass->input + offset, pass->zero_point);
    }
    Lanes parts;
    parts.all = 0;
    for (int lane = 0; lane < WIDTH % LANES; ++lane) {
        parts.lane[lane] = read_part(pass, offset + lane);
    }
    return parts.all;
}

INLINE void store_signals(const Pass* pass, long offset, int count, real values) {
    if (WIDTH % LANES == 0 || count == LANES) {
        store_vector(pass->output + offset, values);
        return;
    }
    Lanes parts;
    parts.all = values;
    for (int lane = 0; lane < WIDTH % LANES; ++lane) {
        pass->output[offset + lane] = parts.lane[lane];
    }
}

// Filters `frames` frames, at most a tile, of the `count` signals from `offset` on.
INLINE void filter_vector(const Pass* pass, global StoredState* states, long offset, int count, long frames) {
    if (frames < TILE) {
        for (long at = offset; at < offset + frames * WIDTH; at += WIDTH) {
            store_signals(pass, at, count, filter_frame(pass, states, load_signals(pass, at, count)));
        }
        return;
    }
    real tile[TILE];
    for (long frame = 0; frame < TILE; ++frame) {
        tile[frame] = load_signals(pass, offset + frame * WIDTH, count);
    }
    const ReadAhead ahead = {pass->input + offset + TILE * WIDTH, pass->output + offset + TILE * WIDTH};
    filter_tile(pass, states, tile, 1, &ahead);
    for (long frame = 0; pass->is_final_pass && frame < TILE; ++frame) {
        store_signals(pass, offset + frame * WIDTH, count, tile[frame]);
    }
}

kernel void filter_spans(SPAN_ARGS, global scalar* scratch) {
    align_stack();
    const Pass pass = THIS_PASS;
    global StoredState* states = own_states(scratch);
    FOR_EACH_JOB (job, pass.spans * BANDS) {
        const long span = job / BANDS, first = job % BANDS * BAND;
        const int signals = (int)min(WIDTH - first, (long)BAND);
        for (int i = 0; i < BAND; ++i) {
            start_lane(&pass, states + i / LANES * SECTIONS, i % LANES, i >= signals, span, first + i);
        }
        const long end = frames_in_span(&pass, span);
        for (long frame = skipped_frames; frame < end; frame += TILE) {
            const long offset = (span * span_frames + frame) * WIDTH + first;
            for (int i = 0; i < signals; i += LANES) {
                filter_vector(&pass, states + i / LANES * SECTIONS, offset + i, min(signals - i, LANES), end - frame);
            }
        }
        for (int i = 0; i < signals; ++i) {
            finish_lane(&pass, states + i / LANES * SECTIONS, i % LANES, span, first + i);
        }
    }
}
