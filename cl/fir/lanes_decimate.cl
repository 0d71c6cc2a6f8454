// A direct-form FIR filter on a CPU that computes only the outputs which decimation keeps.
//
// Each output is a dot product with the lanes along the taps. A strip of STRIP outputs shares each vector of taps.
// `taps` has a row for each part. A row is reversed, has zeros in front, and repeats each value IN_PARTS times.
// Expects: TAP_PARTS, STRIP, SPARSE (1 if the windows of neighbouring outputs leave a gap, which is not staged),
// UNROLLED_VECTORS (`tap_vectors` for a short filter, and otherwise 0).
#include "fir/lanes_banks.cl"

#if !defined(TAP_PARTS) || !defined(STRIP) || !defined(SPARSE) || !defined(UNROLLED_VECTORS)
#error "lanes_decimate.cl needs TAP_PARTS, STRIP, SPARSE and UNROLLED_VECTORS"
#endif

typedef struct {
    global const real* values;
    long vectors;  // in each row
    long fold;     // the vectors in each partial sum
} Taps;

// Returns the number of input frames under the padded taps.
INLINE long window_frames(Taps taps) { return taps.vectors * FRAMES_PER_VECTOR; }

// Returns the frames from the window of one output to the window of the next output, as find_windows() gives them.
INLINE long window_pitch(Taps taps) { return SPARSE ? window_frames(taps) : DECIMATION; }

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

INLINE void filter_strip(scalar2* results, global const scalar* window, Taps taps) {
    unrolled_for (int s = 0; s < STRIP; ++s) {
        results[s] = -LITERAL(0.0);
    }
    for (long begin = 0; begin < taps.vectors; begin += taps.fold) {
        real sums[STRIP * TAP_PARTS];
        unrolled_for (int i = 0; i < STRIP * TAP_PARTS; ++i) {
            sums[i] = 0;
        }
        // A call of min() would hide the constant length of an unrolled product from the compiler.
        const long end = begin + taps.fold < taps.vectors ? begin + taps.fold : taps.vectors;
        for (long v = begin; v < end; ++v) {
            unrolled_for (int i = 0; i < STRIP * TAP_PARTS; ++i) {
                const real x = load_vector(window + i / TAP_PARTS * window_pitch(taps) * IN_PARTS + v * LANES);
                sums[i] = taps.values[i % TAP_PARTS * taps.vectors + v] * x + sums[i];
            }
        }
        unrolled_for (int s = 0; s < STRIP; ++s) {
            results[s] += finish_dot(sums + s * TAP_PARTS);
        }
    }
}

// Returns the input windows of `count` outputs, window_pitch() frames apart.
// Contiguous floating-point input is used in place. Other input is first copied to `staged`.
INLINE global const scalar* find_windows(global scalar* staged, const Stream* stream, uint channel, long position,
                                         long count, long window) {
    const long frames = (count - 1) * DECIMATION + window;
    if (SPARSE) {
        for (long i = 0; i < count; ++i) {
            stage_samples(staged + i * window * IN_PARTS, stream, channel, position + i * DECIMATION, window);
        }
    } else if (IN_BITS == 0 && is_contiguous_input(stream, position, frames)) {
        return (global const scalar*)input_at(stream, channel, position);
    } else {
        stage_samples(staged, stream, channel, position, frames);
    }
    return staged;
}

// Writes a filter's `count` outputs from `start` on. A matrix has one `term` for each input, and sums them.
INLINE void filter_tile(const Stream* stream, uint bank, uint term, uint filter, long start, long count, long tile,
                        global const scalar* windows, Taps taps) {
    taps.values += (first_response(bank, filter) + term) * TAP_PARTS * taps.vectors;
    for (long done = 0; done < count; done += STRIP) {
        if (IN_STEP == 1 && DECIMATION <= 64 && filter == 0) {
            prefetch_run(input_at(stream, bank + term, stream->first + (start + tile + done) * DECIMATION),
                         STRIP * DECIMATION * IN_PARTS * sizeof(in_part));
        }
        scalar2 results[STRIP];
        filter_strip(results, windows + done * window_pitch(taps) * IN_PARTS, taps);
        unrolled_for (int s = 0; s < STRIP; ++s) {
            if (done + s < count) {
                global scalar* to = output_at(stream, bank, filter, start + done + s);
                put_sample(to, OUT_PARTS, term == 0 ? results[s] : results[s] + get_sample(to, OUT_PARTS));
            }
        }
    }
}

// A job is `tile` outputs, a multiple of STRIP.
kernel void decimate(STREAM_ARGS, global const real* restrict taps, long tap_vectors, long fold_vectors, long tile,
                     global real* scratch, long scratch_vectors) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    const Taps table = {taps, UNROLLED_VECTORS > 0 ? UNROLLED_VECTORS : tap_vectors,
                        UNROLLED_VECTORS > 0 ? UNROLLED_VECTORS : fold_vectors};
    const long window = window_frames(table);
    global scalar* staged = (global scalar*)(scratch + get_global_id(0) * scratch_vectors);

    const long tiles = CEIL_DIV(outputs, tile);
    FOR_EACH_JOB (job, tiles * BANKS) {
        const uint bank = bank_of(job, tiles);
        const long start = tile_in_bank(job, tiles) * tile;
        const long count = min(tile, outputs - start);
        const long position = first + start * DECIMATION - (window - 1);
        for (uint term = 0; term < INPUTS; ++term) {
            global const scalar* windows =
                find_windows(staged, &stream, bank + term, position, CEIL_DIV(count, STRIP) * STRIP, window);
            for (uint filter = 0; filter < FILTERS; ++filter) {
                filter_tile(&stream, bank, term, filter, start, count, tile, windows, table);
            }
        }
    }
    save_history(&stream);
}
