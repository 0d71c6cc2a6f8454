// Overlap-save on a GPU in one kernel, for segments that fit local memory.
// ITEMS work-items take one segment from load to store, and a work-group holds SLOTS segments.
// The spectra of all the inputs of a matrix stay in registers.
// Consecutive segments belong to consecutive channels.
// Expects: ACROSS (1 if neighbouring work-items take neighbouring segments, so that interleaved channels coalesce).
#include "fft/group_transform.cl"
#include "fir/group_segments.cl"

#ifndef ACROSS
#error "group_overlap_save.cl needs ACROSS"
#endif

struct hooks {
    Segment segment;
    uint input, filter;
};

INLINE cplx load_hook(const struct hooks* hooks, uint index) {
    return load_from_segment(&hooks->segment, hooks->input, index, false);
}

INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) { return (void)hooks, (void)bin, value; }

INLINE void store_hook(const struct hooks* hooks, uint index, cplx sample) {
    store_to_segment(&hooks->segment, hooks->filter, index, sample);
}

// A checked load that is converted at once would keep the next load from starting.
// Integer samples therefore get a second copy of the loads, without checks. The copy would cost floats many registers.
INLINE void load_segment(struct hooks hooks, cplx* points, LocalIndex local_index) {
    if (IN_BITS > 0 && is_inside(&hooks.segment)) {
        hooks.segment.inside = true;
        load_samples(&hooks, points, local_index);
        return;
    }
    load_samples(&hooks, points, local_index);
    if (reaches_history(&hooks.segment)) {
        unrolled_for (int p = 0; p < POINTS; ++p) {
            if (holds_point(local_index.item, p, FIRST_RADIX)) {
                const uint index = element_of(local_index.item, p, FIRST_RADIX);
                points[p] = add(points[p], load_from_segment(&hooks.segment, hooks.input, index, true));
            }
        }
    }
}

// Sums the products of each input's bins with that input's response. A response is divided by FFT_SIZE.
INLINE void sum_products(cplx* sums, const cplx* bins, global const scalar2* responses, LocalIndex local_index) {
    unrolled_for (int p = 0; p < POINTS; ++p) {
        sums[p] = zero();
        if (holds_point(local_index.item, p, LAST_RADIX)) {
            global const scalar2* response = responses + element_of(local_index.item, p, LAST_RADIX);
            sums[p] = mul(bins[p], broadcast(*response));
            unrolled_for (int i = 1; i < INPUTS; ++i) {
                sums[p] = add(sums[p], mul(bins[i * POINTS + p], broadcast(response[i * FFT_SIZE])));
            }
        }
    }
}

// The tables are not `restrict`, which would let a compiler load them several barriers early and fill the registers.
GROUP_KERNEL void overlap_save(STREAM_ARGS, global const scalar2* responses, global const scalar2* twiddles,
                               uint overlap) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const Stream stream = STREAM_FROM_ARGS;
    const LocalIndex local_index = local_index_in(words, ACROSS);
    const long job = (long)get_group_id(0) * SLOTS + local_index.slot;
    struct hooks hooks = {segment_of(&stream, job, overlap), 0, 0};

    cplx bins[INPUTS * POINTS];
    unrolled_for (uint i = 0; i < INPUTS; ++i) {
        hooks.input = i;
        load_segment(hooks, bins + i * POINTS, local_index);
        transform_points(bins + i * POINTS, local_index, local_index, twiddles);
    }
    for (hooks.filter = 0; hooks.filter < FILTERS; ++hooks.filter) {
        cplx sums[POINTS];
        sum_products(sums, bins, responses + first_response(hooks.segment.bank, hooks.filter) * FFT_SIZE, local_index);
        invert_and_store(&hooks, sums, local_index, twiddles);
    }
    save_history(&stream);
}
