// A matrix or a bank of short direct-form FIR filters on a CPU, such as a beamformer. The lanes run along time.
//
// A job transposes a tile of frames into rows of scratch, filters the rows, and transposes the results back.
// The sums of BLOCK filters for a strip of SUMS vectors stay in registers, so each input vector feeds BLOCK filters.
// `taps` is [filter][input][tap], with the last tap first.
// Expects: TAP_PARTS, BLOCK, SUMS, TILE_VECTORS (a multiple of SUMS), LEAD_VECTORS (which hold the frames before the
// tile), ONE_TAP (1 if `tap_count` is 1).
#include "fir/lanes_banks.cl"
#include "fir/lanes_frames.cl"
#include "fir/products.cl"

#if !defined(BLOCK) || !defined(SUMS) || !defined(TILE_VECTORS) || !defined(LEAD_VECTORS) || !defined(ONE_TAP)
#error "lanes_matrix.cl needs BLOCK, SUMS, TILE_VECTORS, LEAD_VECTORS and ONE_TAP"
#endif

#define TILE (TILE_VECTORS * LANES)
#define STRIP (SUMS * LANES)
// An odd pitch spreads the rows over the cache's sets.
#define IN_PITCH ((LEAD_VECTORS + TILE_VECTORS) | 1)
#define OUT_PITCH (TILE_VECTORS | 1)
#define BLOCKS CEIL_DIV(FILTERS, BLOCK)

typedef struct {
    global const scalar* values;
    long count;
    long fold;  // the inputs in each partial sum
} Taps;

// Fills one vector of each input row with the frames from `position` on.
INLINE void load_inputs(global real* rows, const Stream* stream, long position) {
    if (position >= 0 && position + 2 * LANES <= stream->frames) {
        for (uint input = 0; input < INPUTS; input += IN_STEP) {
            load_frames(rows + (size_t)input * IN_PARTS * IN_PITCH, IN_PITCH, input_at(stream, input, position),
                        IN_STEP * IN_PARTS, stream->zero_point);
        }
        return;
    }
    for (uint i = 0; i < INPUTS * LANES; ++i) {
        const scalar2 sample = sample_at(stream, i / LANES, position + i % LANES);
        global scalar* to = (global scalar*)(rows + (size_t)(i / LANES) * IN_PARTS * IN_PITCH) + i % LANES;
        to[0] = sample.x;
        if (IN_PARTS == 2) {
            to[IN_PITCH * LANES] = sample.y;
        }
    }
}

// Writes one vector of each output row to the outputs from `index` on.
INLINE void store_outputs(const Stream* stream, long index, global const real* rows) {
    if (index + LANES <= stream->outputs) {
        for (uint filter = 0; filter < FILTERS; filter += OUT_STEP) {
            store_frames(output_at(stream, 0, filter, index), rows + (size_t)filter * OUT_PARTS * OUT_PITCH, OUT_PITCH,
                         OUT_STEP * OUT_PARTS);
        }
        return;
    }
    for (long i = 0; i < (stream->outputs - index) * FILTERS; ++i) {
        const uint filter = (uint)(i % FILTERS);
        global const scalar* from = (global const scalar*)(rows + (size_t)filter * OUT_PARTS * OUT_PITCH) + i / FILTERS;
        put_sample(output_at(stream, 0, filter, index + i / FILTERS), OUT_PARTS,
                   (scalar2)(from[0], from[(OUT_PARTS - 1) * OUT_PITCH * LANES]));
    }
}

// Adds one input's terms to the `sums` of a block of filters. `window` is the oldest sample under the strip.
INLINE void add_input(cplx* sums, global const scalar* window, global const scalar* taps, long tap_count) {
    for (long t = 0; t < tap_count; ++t) {
        cplx samples[SUMS];
        unrolled_for (int s = 0; s < SUMS; ++s) {
            global const scalar* from = window + t + s * LANES;
            samples[s] = make_cplx(load_vector(from), load_vector(from + (IN_PARTS - 1) * IN_PITCH * LANES));
        }
        unrolled_for (int f = 0; f < BLOCK; ++f) {
            global const scalar* tap = taps + (f * INPUTS * tap_count + t) * TAP_PARTS;
            unrolled_for (int s = 0; s < SUMS; ++s) {
                sums[f * SUMS + s] = add_product(sums[f * SUMS + s], tap[0], tap[TAP_PARTS - 1], samples[s]);
            }
        }
    }
}

// Prefetches one signal's share of the strip at `position`. Interleaved signals divide the strip's memory among them.
INLINE void prefetch_input(const Stream* stream, uint input, long position) {
    global const in_part* share =
        IN_STEP == 1 ? input_at(stream, input, position) : input_at(stream, 0, position) + input * STRIP * IN_PARTS;
    prefetch_run(share, STRIP * IN_PARTS * sizeof(in_part));
}

INLINE void prefetch_output(const Stream* stream, uint filter, long index) {
    global const scalar* share = OUT_STEP == 1 ? output_at(stream, 0, filter, index)
                                               : output_at(stream, 0, 0, index) + filter * STRIP * OUT_PARTS;
    prefetch_run(share, STRIP * OUT_PARTS * sizeof(scalar));
}

// Computes a strip of the filters from `first_filter` on. The strip at position `later` is prefetched meanwhile.
INLINE void filter_block(global real* results, global const scalar* windows, Taps taps, uint first_filter,
                         const Stream* stream, long later) {
    for (long begin = 0; begin < INPUTS; begin += taps.fold) {
        cplx sums[BLOCK * SUMS];
        unrolled_for (int i = 0; i < BLOCK * SUMS; ++i) {
            sums[i] = zero();
        }
        for (long input = begin; input < min(begin + taps.fold, (long)INPUTS); ++input) {
            if (first_filter == 0) {
                prefetch_input(stream, (uint)input, later);
            }
            add_input(sums, windows + input * IN_PARTS * IN_PITCH * LANES,
                      taps.values + (first_response(0, first_filter) + input) * taps.count * TAP_PARTS, taps.count);
        }
        unrolled_for (int i = 0; i < BLOCK * SUMS; ++i) {
            global real* to = results + (size_t)(first_filter + i / SUMS) * OUT_PARTS * OUT_PITCH + i % SUMS;
            if (i % SUMS == 0 && begin == 0) {
                prefetch_output(stream, first_filter + i / SUMS, later);
            }
            to[0] = begin == 0 ? sums[i].re : to[0] + sums[i].re;
            if (OUT_PARTS == 2) {
                to[OUT_PITCH] = begin == 0 ? sums[i].im : to[OUT_PITCH] + sums[i].im;
            }
        }
    }
}

kernel void matrix(STREAM_ARGS, global const scalar* restrict taps, long tap_count, long fold_inputs,
                   global real* scratch) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    const Taps table = {taps, ONE_TAP ? 1 : tap_count, fold_inputs};
    const size_t input_vectors = INPUTS * IN_PARTS * IN_PITCH;
    global real* rows = scratch + get_global_id(0) * (input_vectors + FILTERS * OUT_PARTS * OUT_PITCH);
    global real* results = rows + input_vectors;

    FOR_EACH_JOB (job, CEIL_DIV(outputs, TILE)) {
        const long start = job * TILE;
        const long vectors = min((long)TILE_VECTORS, CEIL_DIV(outputs - start, STRIP) * SUMS);
        for (long v = 0; v < LEAD_VECTORS + vectors; ++v) {
            load_inputs(rows + v, &stream, start + (v - LEAD_VECTORS) * LANES);
        }
        for (long v = 0; v < vectors; v += SUMS) {
            global const scalar* windows = (global const scalar*)(rows + LEAD_VECTORS + v) - (table.count - 1);
            // The last block overlaps the block before, if BLOCK does not divide FILTERS.
            for (uint block = 0; block < BLOCKS; ++block) {
                filter_block(results + v, windows, table, min(block * BLOCK, (uint)(FILTERS - BLOCK)), &stream,
                             start + 2 * TILE + v * LANES);
            }
        }
        for (long v = 0; v < vectors; ++v) {
            store_outputs(&stream, start + v * LANES, results + v);
        }
    }
    save_history(&stream);
}
