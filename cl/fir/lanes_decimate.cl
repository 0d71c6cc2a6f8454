// A direct-form FIR filter on a CPU that computes only the outputs which decimation keeps.
//
// Each output is a dot product with the lanes along the taps. A strip of STRIP outputs shares each vector of taps.
// `taps` has a row for each part. A row is reversed, has zeros in front, and repeats each value IN_PARTS times.
// Expects: TAP_VECTORS, TAP_PARTS, FOLD_VECTORS (the vectors in each partial sum), STRIP, TILE (the outputs in a job,
// a multiple of STRIP), SCRATCH_VECTORS.
#include "stream/lanes_stream.cl"

#if !defined(TAP_VECTORS) || !defined(TAP_PARTS) || !defined(FOLD_VECTORS) || !defined(STRIP) || !defined(TILE)
#error "lanes_decimate.cl needs TAP_VECTORS, TAP_PARTS, FOLD_VECTORS, STRIP and TILE"
#endif

// The input frames under the padded taps.
#define WINDOW (TAP_VECTORS * FRAMES_PER_VECTOR)
// If the windows of neighbouring outputs leave a gap, the frames in the gap are not staged.
#define SPARSE (DECIMATION > WINDOW)
#define PITCH (SPARSE ? WINDOW : DECIMATION)

// Returns the sum of the even lanes and the sum of the odd lanes.
INLINE scalar2 fold_lanes(real x) {
#if LANES == 16
    const JOIN(SCALAR, 4) four = (x.lo + x.hi).lo + (x.lo + x.hi).hi;
#elif LANES == 8
    const JOIN(SCALAR, 4) four = x.lo + x.hi;
#else
    const real four = x;
#endif
    return four.lo + four.hi;
}

// Reduces the products to one output. products[0] is for the taps' real parts, and products[1] for any imaginary parts.
INLINE scalar2 finish_dot(const real* products) {
    const scalar2 re = fold_lanes(products[0]);
    const scalar2 im = TAP_PARTS == 2 ? fold_lanes(products[TAP_PARTS - 1]) : (scalar2)(0);
    if (IN_PARTS == 1) {
        return (scalar2)(re.x + re.y, im.x + im.y);
    }
    return TAP_PARTS == 2 ? re + (scalar2)(-im.y, im.x) : re;
}

INLINE void filter_strip(scalar2* results, global const scalar* window, global const real* taps) {
    unrolled_for (int s = 0; s < STRIP; ++s) {
        results[s] = -LITERAL(0.0);
    }
    for (size_t begin = 0; begin < TAP_VECTORS; begin += FOLD_VECTORS) {
        real sums[STRIP * TAP_PARTS];
        unrolled_for (int i = 0; i < STRIP * TAP_PARTS; ++i) {
            sums[i] = 0;
        }
        const size_t end = begin + FOLD_VECTORS < TAP_VECTORS ? begin + FOLD_VECTORS : TAP_VECTORS;
        for (size_t v = begin; v < end; ++v) {
            unrolled_for (int i = 0; i < STRIP * TAP_PARTS; ++i) {
                const real x = load_vector(window + i / TAP_PARTS * PITCH * IN_PARTS + v * LANES);
                sums[i] = taps[i % TAP_PARTS * TAP_VECTORS + v] * x + sums[i];
            }
        }
        unrolled_for (int s = 0; s < STRIP; ++s) {
            results[s] += finish_dot(sums + s * TAP_PARTS);
        }
    }
}

// Returns the input windows of `count` outputs, PITCH frames apart.
// Contiguous floating-point input is used in place. Other input is first copied to `staged`.
INLINE global const scalar* find_windows(global scalar* staged, const Stream* stream, uint channel, long position,
                                         long count) {
    const long frames = (count - 1) * DECIMATION + WINDOW;
    if (SPARSE) {
        for (long i = 0; i < count; ++i) {
            stage_samples(staged + i * WINDOW * IN_PARTS, stream, channel, position + i * DECIMATION, WINDOW);
        }
    } else if (IN_BITS == 0 && is_contiguous_input(stream, position, frames)) {
        return (global const scalar*)input_at(stream, channel, position);
    } else {
        stage_samples(staged, stream, channel, position, frames);
    }
    return staged;
}

kernel void decimate(STREAM_ARGS, global const real* restrict taps, global real* scratch) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    global scalar* staged = (global scalar*)(scratch + get_global_id(0) * SCRATCH_VECTORS);

    const long tiles = CEIL_DIV(outputs, TILE);
    const long end = share_start(tiles * CHANNELS, get_global_id(0) + 1);
    for (long job = share_start(tiles * CHANNELS, get_global_id(0)); job < end; ++job) {
        const uint channel = channel_of(job, tiles);
        const long start = tile_of(job, tiles) * TILE;
        const long count = min((long)TILE, outputs - start);
        const long position = first + start * DECIMATION - (WINDOW - 1);
        global const scalar* windows = find_windows(staged, &stream, channel, position, CEIL_DIV(count, STRIP) * STRIP);
        for (long done = 0; done < count; done += STRIP) {
            if (IN_STEP == 1 && DECIMATION <= 64) {
                prefetch_run(input_at(&stream, channel, first + (start + TILE + done) * DECIMATION),
                             STRIP * DECIMATION * IN_PARTS * sizeof(in_part));
            }
            scalar2 results[STRIP];
            filter_strip(results, windows + done * PITCH * IN_PARTS, taps);
            unrolled_for (int s = 0; s < STRIP; ++s) {
                if (done + s < count) {
                    put_sample(output_at(&stream, channel, 0, start + done + s), OUT_PARTS, results[s]);
                }
            }
        }
    }
    save_history(&stream);
}
