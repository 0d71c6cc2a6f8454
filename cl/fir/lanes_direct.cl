// A direct-form FIR filter on a CPU, without decimation. Lanes run along time, and complex samples stay interleaved.
//
// A strip is SUMS vectors of output.
// Taps that are FRAMES_PER_VECTOR apart multiply the same input vector, for neighbouring output vectors.
// DEPTH such taps are therefore held in registers, and each input vector is loaded once for all of them.
// `taps` is reversed, with one row of `tap_count` values for each part.
// Expects: TAP_PARTS, SUMS, DEPTH, FOLDED (1 if there are several partial sums), TILE (the frames in a job, a multiple
// of STRIP).
#include "fir/lanes_banks.cl"
#include "fir/products.cl"

#if !defined(TAP_PARTS) || !defined(SUMS) || !defined(DEPTH) || !defined(FOLDED) || !defined(TILE)
#error "lanes_direct.cl needs TAP_PARTS, SUMS, DEPTH, FOLDED and TILE"
#endif

#define STRIP (SUMS * FRAMES_PER_VECTOR)
#define ROUND_TAPS (DEPTH * FRAMES_PER_VECTOR)
#define PREFETCH_STRIPS 8

typedef struct {
    global const scalar* values;
    long count;
    long fold;  // the taps in each partial sum, a multiple of ROUND_TAPS
} Taps;

// A burst of prefetches would stall the arithmetic, so each of the first FRAMES_PER_VECTOR taps issues an equal share.
INLINE void prefetch_share(const ReadAhead* ahead, long t) {
    if (t < FRAMES_PER_VECTOR) {
        prefetch_run(ahead->input + t * SUMS * ahead->input_rate, SUMS * ahead->input_rate);
        prefetch_run(ahead->output + t * SUMS * ahead->output_rate, SUMS * ahead->output_rate);
    }
}

// For each t from `begin` up to `end`, adds the products of the `depth` taps t, t + FRAMES_PER_VECTOR and so on.
// `sums` is [part of the taps][SUMS].
INLINE void add_taps(real* sums, global const scalar* window, Taps taps, long begin, long end, int depth,
                     const ReadAhead* ahead) {
    for (long t = begin; t < end; ++t) {
        prefetch_share(ahead, t);
        real held[TAP_PARTS][DEPTH];
        unrolled_for (int i = 0; i < depth * TAP_PARTS; ++i) {
            held[i % TAP_PARTS][i / TAP_PARTS] =
                (real)(taps.values[i % TAP_PARTS * taps.count + t + i / TAP_PARTS * FRAMES_PER_VECTOR]);
        }
        unrolled_for (int v = 0; v < SUMS + depth - 1; ++v) {
            const real x = load_vector(window + t * IN_PARTS + v * LANES);
            unrolled_for (int i = 0; i < depth * TAP_PARTS; ++i) {
                const int part = i % TAP_PARTS, s = v - i / TAP_PARTS;
                if (s >= 0 && s < SUMS) {
                    sums[part * SUMS + s] = held[part][i / TAP_PARTS] * x + sums[part * SUMS + s];
                }
            }
        }
    }
}

// Adds the products of the taps from `begin` up to `end` to `totals`.
INLINE void add_partial_sum(real* totals, global const scalar* window, Taps taps, long begin, long end,
                            const ReadAhead* ahead) {
    real sums[TAP_PARTS * SUMS];
    unrolled_for (int i = 0; i < TAP_PARTS * SUMS; ++i) {
        sums[i] = 0;
    }
    long round = begin;
    for (; round + ROUND_TAPS <= end; round += ROUND_TAPS) {
        add_taps(sums, window, taps, round, round + FRAMES_PER_VECTOR, DEPTH, ahead);
    }
    // The last round is incomplete. Each of its first taps is held with as many later taps as lie before `end`.
    unrolled_for (int depth = DEPTH; depth > 0; --depth) {
        add_taps(sums, window, taps, max(round, end - depth * FRAMES_PER_VECTOR),
                 min(round + FRAMES_PER_VECTOR, end - (depth - 1) * FRAMES_PER_VECTOR), depth, ahead);
    }
    unrolled_for (int i = 0; i < TAP_PARTS * SUMS; ++i) {
        totals[i] += sums[i];
    }
}

INLINE void filter_strip(global scalar* to, global const scalar* window, Taps taps, const ReadAhead* ahead) {
    real totals[TAP_PARTS * SUMS];
    // Adding to minus zero changes no value, so the compiler drops the addition for a single partial sum.
    unrolled_for (int i = 0; i < TAP_PARTS * SUMS; ++i) {
        totals[i] = -LITERAL(0.0);
    }
    if (FOLDED) {
        for (long begin = 0; begin < taps.count; begin += taps.fold) {
            add_partial_sum(totals, window, taps, begin, min(begin + taps.fold, taps.count), ahead);
        }
    } else {
        add_partial_sum(totals, window, taps, 0, taps.count, ahead);
    }
    for (long t = taps.count; t < FRAMES_PER_VECTOR; ++t) {
        prefetch_share(ahead, t);
    }
    unrolled_for (int s = 0; s < SUMS; ++s) {
        store_sums(to + s * FRAMES_PER_VECTOR * OUT_PARTS, totals[s], totals[(TAP_PARTS - 1) * SUMS + s]);
    }
}

kernel void direct(STREAM_ARGS, global const scalar* restrict taps, long tap_count, long fold_taps,
                   global real* scratch, long scratch_vectors) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    global scalar* staged_strip = (global scalar*)(scratch + get_global_id(0) * scratch_vectors);
    global scalar* staged_window = staged_strip + STRIP * OUT_PARTS;

    const long tiles = CEIL_DIV(outputs, TILE);
    const long end = share_start(tiles * CHANNELS, get_global_id(0) + 1);
    for (long job = share_start(tiles * CHANNELS, get_global_id(0)); job < end; ++job) {
        const uint channel = channel_of(job, tiles);
        const Taps filter = {taps + first_response(channel, 0) * TAP_PARTS * tap_count, tap_count, fold_taps};
        const long start = tile_of(job, tiles) * TILE;
        const long count = min((long)TILE, outputs - start);
        const long position = start - (tap_count - 1);
        const long window_frames = CEIL_DIV(count, STRIP) * STRIP + (tap_count - 1);

        global const scalar* window = staged_window;
        if (IN_BITS == 0 && is_contiguous_input(&stream, position, window_frames)) {
            window = (global const scalar*)input_at(&stream, channel, position);
        } else {
            stage_samples(staged_window, &stream, channel, position, window_frames);
        }
        for (long done = 0; done < count; done += STRIP) {
            global scalar* to = output_at(&stream, channel, 0, start + done);
            const bool in_place = OUT_STEP == 1 && done + STRIP <= count;
            const long later = start + done + (IN_BITS == 0 ? PREFETCH_STRIPS * STRIP : TILE);
            const ReadAhead ahead = {(global const char*)input_at(&stream, channel, later),
                                     (global const char*)(to + PREFETCH_STRIPS * STRIP * OUT_PARTS),
                                     IN_STEP == 1 ? IN_PARTS * sizeof(in_part) : 0,
                                     IN_STEP == 1 ? OUT_PARTS * sizeof(scalar) : 0};
            filter_strip(in_place ? to : staged_strip, window + done * IN_PARTS, filter, &ahead);
            for (long i = 0; !in_place && i < min((long)STRIP, count - done); ++i) {
                put_sample(to + i * OUT_STEP * OUT_PARTS, OUT_PARTS,
                           get_sample(staged_strip + i * OUT_PARTS, OUT_PARTS));
            }
        }
    }
    save_history(&stream);
}
