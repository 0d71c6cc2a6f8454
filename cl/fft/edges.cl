// Extends arrays along one axis, for both families. host/fft/edges.hpp defines blocks, frames and baselines.
//
// A run is one vector of a frame's scalars. A frame that is narrower than a vector is repeated across the lanes.
// Expects: WIDTH (the scalars in a frame), PIECE (the frames in one job).
#include "common/samples.cl"
#include "common/shares.cl"

#if !defined(WIDTH) || !defined(PIECE)
#error "edges.cl needs WIDTH and PIECE"
#endif

// The values of fft::Baseline.
#define BASELINE_NONE 0
#define BASELINE_REMOVE 1
#define BASELINE_REMOVE_AGAIN 2
#define BASELINE_RESTORE 3

#define RUNS CEIL_DIV(WIDTH, LANES)
// On a GPU, each run of a frame is a job of its own.
#define RUNS_PER_JOB (LANES == 1 ? 1 : RUNS)

#if WIDTH >= LANES
INLINE real read_run(global const in_part* from, scalar zero_point) {
#if LANES == 1
    return NORMALISE((scalar)*from, zero_point);
#else
    return convert_parts(from, zero_point);
#endif
}

INLINE real load_baseline(global const scalar* from) { return load_vector(from); }
INLINE void write_run(global scalar* to, real run) { store_vector(to, run); }
#else
INLINE real read_run(global const in_part* from, scalar zero_point) {
    Lanes run;
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        run.lane[lane] = NORMALISE((scalar)from[lane % WIDTH], zero_point);
    }
    return run.all;
}

INLINE real load_baseline(global const scalar* from) {
    Lanes run;
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        run.lane[lane] = from[lane % WIDTH];
    }
    return run.all;
}

INLINE void write_run(global scalar* to, real values) {
    const Lanes run = {values};
    unrolled_for (int lane = 0; lane < WIDTH; ++lane) {
        to[lane] = run.lane[lane];
    }
}

// The whole frames in one vector.
#define PACKED (LANES / WIDTH)

INLINE real frames_backwards(real frames) {
    const Lanes from = {frames};
    Lanes to = from;
    unrolled_for (int lane = 0; lane < PACKED * WIDTH; ++lane) {
        to.lane[lane] = from.lane[(PACKED - 1 - lane / WIDTH) * WIDTH + lane % WIDTH];
    }
    return to.all;
}
#endif

// One run of every frame of a block. `sources` and `weights` hold an EdgeFrame for each frame beyond the ends.
typedef struct {
    global const in_part* runs;
    long length, first;
    global const uint* sources;
    global const scalar* weights;
    scalar zero_point;
} Column;

// A term of weight zero is not read, so that a NaN does not spread.
INLINE real weighted_run(const Column* column, long frame, scalar weight) {
    return weight == 0 ? splat(0) : weight * read_run(column->runs + frame * WIDTH, column->zero_point);
}

INLINE real extended_run(const Column* column, long frame) {
    if (frame >= 0 && frame < column->length) {
        return read_run(column->runs + frame * WIDTH, column->zero_point);
    }
    const long edge = frame - column->first - (frame < 0 ? 0 : column->length);
    global const scalar* weights = column->weights + 3 * edge;
    return weighted_run(column, column->sources[edge], weights[0]) + weighted_run(column, 0, weights[1]) +
           weighted_run(column, column->length - 1, weights[2]);
}

// Each block of output has `count` frames, which are the extended block's frames from `first` on.
kernel void extend(global const in_part* input, long in_offset, global scalar* output, long out_offset, long blocks,
                   long length, long first, long count, uint reversed, global const uint* sources,
                   global const scalar* weights, uint baseline, scalar gain, global scalar* baselines,
                   scalar zero_point) {
    const long pieces = CEIL_DIV(count, PIECE);
    const long origin = reversed ? first + count - 1 : first;
    const long step = reversed ? -1 : 1;
    FOR_EACH_JOB (job, blocks * pieces * (RUNS / RUNS_PER_JOB)) {
        const long piece = job / (RUNS / RUNS_PER_JOB);
        const long block = piece / pieces;
        const long start = (piece - block * pieces) * PIECE;
        const long end = min(start + PIECE, count);
        for (int run = 0; run < RUNS_PER_JOB; ++run) {
            // The last run overlaps the run before, so that no vector is partial.
            const long place = LANES == 1 ? job % RUNS : min(run * LANES, max(WIDTH - LANES, 0));
            const Column column = {
                input + in_offset + block * length * WIDTH + place, length, first, sources, weights, zero_point};
            global scalar* to = output + out_offset + block * count * WIDTH + place;

            real shift = 0;
            if (baseline == BASELINE_RESTORE) {
                shift = gain * (gain * load_baseline(baselines + 2 * block * WIDTH + place) +
                                load_baseline(baselines + (2 * block + 1) * WIDTH + place));
            } else if (baseline != BASELINE_NONE) {
                shift = -extended_run(&column, origin);
                if (start == 0) {
                    write_run(baselines + (2 * block + baseline - BASELINE_REMOVE) * WIDTH + place, -shift);
                }
            }

            for (long n = start; n < end;) {
                const long frame = origin + step * n;
#if WIDTH < LANES
                // The lanes after the last whole frame are overwritten by the next store.
                const long lowest = reversed ? frame - PACKED + 1 : frame;
                if ((end - n) * WIDTH >= LANES && lowest >= 0 && (length - lowest) * WIDTH >= LANES) {
                    const real frames = convert_parts(column.runs + lowest * WIDTH, zero_point);
                    store_vector(to + n * WIDTH, (reversed ? frames_backwards(frames) : frames) + shift);
                    n += PACKED;
                    continue;
                }
#endif
                write_run(to + n * WIDTH, extended_run(&column, frame) + shift);
                ++n;
            }
        }
    }
}
