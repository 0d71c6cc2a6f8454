// A matrix of single taps on a GPU, which is a beamformer.
//
// A work-group takes ITEMS frames and BLOCK filters. Each work-item keeps the BLOCK sums of one frame in registers.
// Interleaved frames pass through local memory, BLOCK signals at a time, so that loads and stores are coalesced.
// `taps` is [filter][input].
// Expects: ITEMS, BLOCK, TAP_PARTS.
#include "fir/matrix.cl"
#include "fir/products.cl"
#include "stream/group_stream.cl"

#if !defined(ITEMS) || !defined(BLOCK)
#error "group_weights.cl needs ITEMS and BLOCK"
#endif

#define BLOCKS CEIL_DIV(FILTERS, BLOCK)
// The inputs in a round, and the filters in a full block.
#define ROUND_INPUTS (INPUTS < BLOCK ? INPUTS : BLOCK)
#define BLOCK_FILTERS (FILTERS < BLOCK ? FILTERS : BLOCK)
// Local memory has a plane for each part. An odd pitch between the frames avoids bank conflicts.
#define FRAME_PITCH (BLOCK | 1)
#define PLANE (ITEMS * FRAME_PITCH)

// Returns the frame (x) and the signal (y) of the i-th sample in memory, in a tile of so many signals.
INLINE uint2 place_of(uint i, uint signals, bool is_planar) {
    return is_planar ? (uint2)(i % ITEMS, i / ITEMS) : (uint2)(i / signals, i % signals);
}

INLINE void stage_inputs(local scalar* planes, const Stream* stream, long start, uint first_input) {
    unrolled_for (uint step = 0; step < ROUND_INPUTS; ++step) {
        const uint2 place = place_of(step * ITEMS + (uint)get_local_id(0), ROUND_INPUTS, IN_STEP == 1);
        const long position = stream->first + (start + place.x) * DECIMATION;
        const uint input = first_input + place.y;
        const scalar2 sample = input < INPUTS ? sample_at(stream, input, position) : (scalar2)(0);
        planes[place.x * FRAME_PITCH + place.y] = sample.x;
        if (IN_PARTS == 2) {
            planes[PLANE + place.x * FRAME_PITCH + place.y] = sample.y;
        }
    }
}

// Adds the terms of a round's inputs as one partial sum. The weights of a filter past the last are the last filter's.
INLINE void add_round(cplx* totals, local const scalar* frame, global const scalar* taps, uint first_filter,
                      uint first_input) {
    unrolled_for (uint f = 0; f < BLOCK_FILTERS; ++f) {
        const size_t response = first_response(0, min(first_filter + f, (uint)(FILTERS - 1))) + first_input;
        cplx sum = zero();
        unrolled_for (uint i = 0; i < ROUND_INPUTS; ++i) {
            if (INPUTS % ROUND_INPUTS == 0 || first_input + i < INPUTS) {
                const scalar2 weight = get_sample(taps + (response + i) * TAP_PARTS, TAP_PARTS);
                sum = add_product(sum, weight.x, weight.y, make_cplx(frame[i], frame[(IN_PARTS - 1) * PLANE + i]));
            }
        }
        totals[f] = add(totals[f], sum);
    }
}

INLINE void store_block(const Stream* stream, long start, uint first_filter, const cplx* totals, local scalar* planes) {
    const uint item = (uint)get_local_id(0);
    unrolled_for (uint f = 0; f < BLOCK_FILTERS; ++f) {
        planes[item * FRAME_PITCH + f] = totals[f].re;
        if (OUT_PARTS == 2) {
            planes[PLANE + item * FRAME_PITCH + f] = totals[f].im;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    unrolled_for (uint step = 0; step < BLOCK_FILTERS; ++step) {
        const uint2 place = place_of(step * ITEMS + item, BLOCK_FILTERS, OUT_STEP == 1);
        local const scalar* from = planes + place.x * FRAME_PITCH + place.y;
        if (start + place.x < stream->outputs && first_filter + place.y < FILTERS) {
            put_sample(output_at(stream, 0, first_filter + place.y, start + place.x), OUT_PARTS,
                       (scalar2)(from[0], from[(OUT_PARTS - 1) * PLANE]));
        }
    }
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void weights(STREAM_ARGS,
                                                                       global const scalar* restrict taps) {
    local scalar planes[OUT_PARTS * PLANE];
    const Stream stream = STREAM_FROM_ARGS;
    const uint first_filter = (uint)(get_group_id(0) % BLOCKS) * BLOCK;
    const long start = (long)(get_group_id(0) / BLOCKS) * ITEMS;

    cplx totals[BLOCK_FILTERS];
    unrolled_for (uint f = 0; f < BLOCK_FILTERS; ++f) {
        totals[f] = zero();
    }
    for (uint first_input = 0; first_input < INPUTS; first_input += ROUND_INPUTS) {
        stage_inputs(planes, &stream, start, first_input);
        barrier(CLK_LOCAL_MEM_FENCE);
        add_round(totals, planes + get_local_id(0) * FRAME_PITCH, taps, first_filter, first_input);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    store_block(&stream, start, first_filter, totals, planes);
    save_history(&stream);
}
