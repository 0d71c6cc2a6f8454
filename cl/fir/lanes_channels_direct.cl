// A direct-form FIR filter of many interleaved channels on a CPU. The lanes run across the channels.
//
// A frame is WIDTH scalars, and a column is LANES of them. No sample ever changes its lane.
// A strip is SUMS consecutive frames of one column.
// Up to DEPTH taps are held in registers, and each input vector is loaded once for all of them.
// `taps` is [tap][part], with the last tap first. A DIAGONAL matrix has a whole frame of values for each of those.
// Expects: TAP_PARTS, SUMS, DEPTH (a power of two), TILE (the frames in a job, a multiple of SUMS).
#include "fir/lanes_banks.cl"
#include "fir/products.cl"

#if !defined(TAP_PARTS) || !defined(SUMS) || !defined(DEPTH) || !defined(TILE)
#error "lanes_channels_direct.cl needs TAP_PARTS, SUMS, DEPTH and TILE"
#endif

#define WIDTH (CHANNELS * IN_PARTS)
#define COLUMNS CEIL_DIV(WIDTH, LANES)
#define OUT_WIDTH (CHANNELS * OUT_PARTS)
#define PREFETCH_ROWS CEIL_DIV(SUMS, 4)

// Returns the first scalar of a column. The last column overlaps the column before, if LANES does not divide WIDTH.
INLINE size_t column_start(size_t column) { return min(column * LANES, (size_t)(WIDTH - LANES)); }

// Copies and converts `count` frames from `position` on.
INLINE void stage_frames(global scalar* to, const Stream* stream, long position, long count) {
    for (long frame = position; frame < position + count; ++frame, to += WIDTH) {
        if (frame >= 0 && frame < stream->frames) {
            for (size_t column = 0; column < COLUMNS; ++column) {
                const size_t start = column_start(column);
                store_vector(to + start, convert_parts(input_at(stream, 0, frame) + start, stream->zero_point));
            }
        } else {
            for (uint channel = 0; channel < CHANNELS; ++channel) {
                put_sample(to + channel * IN_PARTS, IN_PARTS, sample_at(stream, channel, frame));
            }
        }
    }
}

// Adds the products of `depth` taps from tap t on. `sums` is [part of the taps][SUMS].
INLINE void add_taps(real* sums, global const scalar* window, global const scalar* taps, long t, int depth) {
    real held[DEPTH * TAP_PARTS];
    unrolled_for (int i = 0; i < DEPTH * TAP_PARTS; ++i) {
        if (i < depth * TAP_PARTS) {
            held[i] = DIAGONAL ? load_vector(taps + (t * TAP_PARTS + i) * WIDTH) : (real)(taps[t * TAP_PARTS + i]);
        }
    }
    unrolled_for (int frame = 0; frame < SUMS + DEPTH - 1; ++frame) {
        if (frame < SUMS + depth - 1) {
            const real x = load_vector(window + (t + frame) * WIDTH);
            unrolled_for (int i = 0; i < DEPTH * TAP_PARTS; ++i) {
                const int part = i % TAP_PARTS, s = frame - i / TAP_PARTS;
                if (i < depth * TAP_PARTS && s >= 0 && s < SUMS) {
                    sums[part * SUMS + s] = held[i] * x + sums[part * SUMS + s];
                }
            }
        }
    }
}

// Computes a strip, and stores its first `count` frames. The prefetches are spread over the first taps.
INLINE void filter_strip(global scalar* to, long count, global const scalar* window, global const scalar* taps,
                         long tap_count, ReadAhead* ahead) {
    real sums[TAP_PARTS * SUMS];
    unrolled_for (int i = 0; i < TAP_PARTS * SUMS; ++i) {
        sums[i] = 0;
    }
    long t = 0;
    int prefetched = 0;
    for (; t + DEPTH <= tap_count; t += DEPTH) {
        if (prefetched < SUMS) {
            read_ahead(ahead, PREFETCH_ROWS);
            prefetched += PREFETCH_ROWS;
        }
        add_taps(sums, window, taps, t, DEPTH);
    }
    for (; prefetched < SUMS; prefetched += PREFETCH_ROWS) {
        read_ahead(ahead, PREFETCH_ROWS);
    }
    unrolled_for (int depth = DEPTH / 2; depth > 0; depth /= 2) {
        if (t + depth <= tap_count) {
            add_taps(sums, window, taps, t, depth);
            t += depth;
        }
    }
    unrolled_for (int s = 0; s < SUMS; ++s) {
        if (s < count) {
            store_sums(to + s * OUT_WIDTH, sums[s], sums[(TAP_PARTS - 1) * SUMS + s]);
        }
    }
}

kernel void channels_direct(STREAM_ARGS, global const scalar* restrict taps, long tap_count, global scalar* scratch,
                            long scratch_scalars) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    global scalar* staged = scratch + get_global_id(0) * scratch_scalars;

    FOR_EACH_JOB (job, CEIL_DIV(outputs, TILE)) {
        const long start = job * TILE;
        const long count = min((long)TILE, outputs - start);
        const long position = start - (tap_count - 1);
        const long window_frames = CEIL_DIV(count, SUMS) * SUMS + (tap_count - 1);

        global const scalar* window = staged;
        if (IN_BITS == 0 && position >= 0 && position + window_frames <= frames) {
            window = (global const scalar*)input_at(&stream, 0, position);
        } else {
            stage_frames(staged, &stream, position, window_frames);
        }
        for (long done = 0; done < count; done += SUMS) {
            // Together, the columns of a strip prefetch the frames of a later strip, in the order of their addresses.
            const long later = start + done + 2 * SUMS;
            ReadAhead ahead = {(global const char*)input_at(&stream, 0, IN_BITS == 0 ? later : later + TILE),
                               (global const char*)output_at(&stream, 0, 0, later), LANES * sizeof(in_part),
                               OUT_PARTS / IN_PARTS * sizeof(real)};
            for (size_t column = 0; column < COLUMNS; ++column) {
                const size_t offset = column_start(column);
                filter_strip(output_at(&stream, 0, 0, start + done) + offset * (OUT_PARTS / IN_PARTS), count - done,
                             window + done * WIDTH + offset, DIAGONAL ? taps + offset : taps, tap_count, &ahead);
            }
        }
    }
    save_history(&stream);
}
