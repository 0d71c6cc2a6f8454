// The cascade in `lanes` kernels. A work-item keeps the states of VECTORS vectors of signals in its scratch memory.
// Expects: VECTORS, and the defines of iir/spans.cl.
#include "common/shares.cl"
#include "iir/spans.cl"

#ifndef VECTORS
#error "lanes_cascade.cl needs VECTORS"
#endif

typedef union {
    SectionState all;
    scalar rows[4][LANES];
} StoredState;

// This work-item's states. Those of vector v start at v * SECTIONS.
INLINE global StoredState* own_states(global scalar* scratch) {
    return (global StoredState*)scratch + get_global_id(0) * VECTORS * SECTIONS;
}

// Gives one lane the state at the start of a span. An idle lane gets zeros.
INLINE void start_lane(const Pass* pass, global StoredState* states, int lane, bool is_idle, long span, long signal) {
    for (int section = 0; section < SECTIONS; ++section) {
        unrolled_for (int row = 0; row < 4; ++row) {
            states[section].rows[row][lane] = is_idle ? 0 : starting_state(pass, span, signal, section, row);
        }
    }
}

INLINE void finish_lane(const Pass* pass, global const StoredState* states, int lane, long span, long signal) {
    for (int section = 0; section < SECTIONS; ++section) {
        unrolled_for (int row = 0; row < 4; ++row) {
            save_state(pass, span, signal, section, row, states[section].rows[row][lane]);
        }
    }
}

// Returns the output for one frame of one vector of signals.
INLINE real filter_frame(const Pass* pass, global StoredState* states, real frame) {
    for (int section = 0; section < SECTIONS; ++section) {
        SectionState state = states[section].all;
        frame = filter_one_frame(pass->sections + section, &state, frame);
        states[section].all = state;
    }
    return frame;
}

// A tile's arithmetic has this many steps for each vector of signals.
#define STEPS (SECTIONS * TILE / 4)

// The including kernel's share of prefetches for one step, which it spreads through the arithmetic.
typedef struct ReadAhead ReadAhead;
INLINE void read_ahead(const ReadAhead* ahead, uint step);

// Filters TILE frames of one vector of signals in place. The frames are `pitch` apart.
INLINE void filter_tile(const Pass* pass, global StoredState* states, real* frames, size_t pitch,
                        const ReadAhead* ahead) {
    for (uint section = 0; section < SECTIONS; ++section) {
        SectionState state = states[section].all;
        for (uint step = 0; step < TILE / 4; ++step) {
            read_ahead(ahead, section * (TILE / 4) + step);
            filter_four_frames(pass->sections + section, &state, frames + 4 * step * pitch, pitch);
        }
        states[section].all = state;
    }
}
