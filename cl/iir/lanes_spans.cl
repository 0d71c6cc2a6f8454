// A recursive filter on a CPU, for frames that are narrower than a vector. Each lane takes one strip.
// A tile of every strip is transposed, so that vector r holds part r of each strip's tile.
// Expects: the defines of iir/lanes_cascade.cl, with VECTORS equal to WIDTH.
#include "iir/lanes_cascade.cl"

// Where each lane's strip starts. The lanes from `busy` on are idle, and read the first lane's input.
typedef struct {
    long from[LANES], to[LANES];
    int busy;
} Strips;

INLINE Strips strips_from(const Pass* pass, long first, int busy) {
    Strips strips;
    strips.busy = busy;
    for (int lane = 0; lane < LANES; ++lane) {
        const long strip = lane < busy ? first + lane : first;
        strips.from[lane] = strip_start(pass, strip, pass->in_pitch);
        strips.to[lane] = strip_start(pass, strip, pass->out_pitch);
    }
    return strips;
}

// Each vector of signals prefetches TILE parts of every strip's next tile.
struct ReadAhead {
    global const in_part* input;
    global const scalar* output;
    const Strips* strips;
};

#define LINE_PARTS (uint)(CACHE_LINE / sizeof(scalar))
#define LINES (LANES * CEIL_DIV(TILE, LINE_PARTS))

INLINE void read_ahead(const ReadAhead* ahead, uint step) {
    unrolled_for (uint i = 0; i < CEIL_DIV(LINES, STEPS); ++i) {
        const uint line = STEPS <= LINES ? step * CEIL_DIV(LINES, STEPS) + i : step * LINES / STEPS;
        const uint lane = line % LANES, part = line / LANES * LINE_PARTS;
        PREFETCH(ahead->input + ahead->strips->from[lane] + part);
        PREFETCH(ahead->output + ahead->strips->to[lane] + part);
    }
}

INLINE void load_tile(const Pass* pass, const Strips* strips, long frame, real* tile) {
    for (int part = 0; part < TILE * WIDTH; part += LANES) {
        real square[LANES];
        unrolled_for (int lane = 0; lane < LANES; ++lane) {
            global const in_part* from = pass->input + frame * WIDTH + part + strips->from[lane];
            square[lane] = convert_parts(from, pass->zero_point);
        }
        transpose(square);
        unrolled_for (int row = 0; row < LANES; ++row) {
            tile[part + row] = square[row];
        }
    }
}

INLINE void store_tile(const Pass* pass, const Strips* strips, long frame, const real* tile) {
    for (int part = 0; part < TILE * WIDTH; part += LANES) {
        real square[LANES];
        unrolled_for (int row = 0; row < LANES; ++row) {
            square[row] = tile[part + row];
        }
        transpose(square);
        unrolled_for (int lane = 0; lane < LANES; ++lane) {
            if (lane < strips->busy) {
                store_vector(pass->output + frame * WIDTH + part + strips->to[lane], square[lane]);
            }
        }
    }
}

// Filters the frames from `frame` up to `end` in every busy lane.
INLINE void filter_strips(const Pass* pass, const Strips* strips, global StoredState* states, long frame, long end) {
    for (; frame + TILE <= end; frame += TILE) {
        real tile[TILE * WIDTH];
        load_tile(pass, strips, frame, tile);
        for (int signal = 0; signal < WIDTH; ++signal) {
            const long next = (frame + TILE) * WIDTH + signal * TILE;
            const ReadAhead ahead = {pass->input + next, pass->output + next, strips};
            filter_tile(pass, states + signal * SECTIONS, tile + signal, WIDTH, &ahead);
        }
        if (pass->is_final_pass) {
            store_tile(pass, strips, frame, tile);
        }
    }
    // Only the final pass has frames beyond its whole tiles.
    for (long part = frame * WIDTH; part < end * WIDTH; ++part) {
        Lanes parts;
        for (int lane = 0; lane < LANES; ++lane) {
            parts.lane[lane] = read_part(pass, strips->from[lane] + part);
        }
        parts.all = filter_frame(pass, states + part % WIDTH * SECTIONS, parts.all);
        for (int lane = 0; lane < strips->busy; ++lane) {
            pass->output[strips->to[lane] + part] = parts.lane[lane];
        }
    }
}

kernel void filter_spans(SPAN_ARGS, global scalar* scratch) {
    align_stack();
    const Pass pass = THIS_PASS;
    global StoredState* states = own_states(scratch);
    FOR_EACH_JOB (job, CEIL_DIV(pass.spans * PLANES, LANES)) {
        const long first = job * LANES;
        int busy = (int)min(pass.spans * PLANES - first, (long)LANES);
        for (int i = 0; i < LANES * WIDTH; ++i) {
            const long index = first * WIDTH + i;
            start_lane(&pass, states + i % WIDTH * SECTIONS, i / WIDTH, i / WIDTH >= busy, index / SIGNALS,
                       index % SIGNALS);
        }
        // The highest lanes may hold the last span, which ends first. The other lanes then go on without them.
        for (long frame = skipped_frames; busy > 0;) {
            const long end = frames_in_span(&pass, (first + busy - 1) / PLANES);
            const Strips strips = strips_from(&pass, first, busy);
            filter_strips(&pass, &strips, states, frame, end);
            frame = end;
            while (busy > 0 && frames_in_span(&pass, (first + busy - 1) / PLANES) == end) {
                --busy;
                for (int signal = 0; signal < WIDTH; ++signal) {
                    const long index = (first + busy) * WIDTH + signal;
                    finish_lane(&pass, states + signal * SECTIONS, busy, index / SIGNALS, index % SIGNALS);
                }
            }
        }
    }
}
