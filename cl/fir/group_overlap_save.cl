// Overlap-save on a GPU in one kernel, for segments that fit local memory.
// ITEMS work-items take one segment from load to store, and a work-group holds SLOTS segments.
#include "fft/group_transform.cl"
#include "fir/group_segments.cl"

struct hooks {
    Segment segment;
    uint filter;
    global const scalar2* responses;  // each filter's spectrum, divided by FFT_SIZE
};

INLINE cplx load_hook(const struct hooks* hooks, uint index) { return load_from_segment(&hooks->segment, index); }

INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) {
    return mul(value, broadcast(hooks->responses[(size_t)hooks->filter * FFT_SIZE + bin]));
}

INLINE void store_hook(const struct hooks* hooks, uint index, cplx sample) {
    store_to_segment(&hooks->segment, hooks->filter, index, sample);
}

GROUP_KERNEL void overlap_save(STREAM_ARGS, global const scalar2* restrict responses,
                               global const scalar2* restrict twiddles, uint overlap) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const Stream stream = STREAM_FROM_ARGS;
    const LocalIndex local_index = local_index_in(words, false);
    const long job = (long)get_group_id(0) * SLOTS + slot_of_item(false);
    struct hooks hooks = {segment_of(&stream, job, overlap), 0, responses};

    cplx bins[POINTS];
    if (is_inside(&hooks.segment)) {
        hooks.segment.inside = true;
        load_samples(&hooks, bins, local_index);
    } else {
        load_samples(&hooks, bins, local_index);
    }
    transform_points(bins, local_index, local_index, twiddles);
    for (hooks.filter = 0; hooks.filter < FILTERS; ++hooks.filter) {
        invert_and_store(&hooks, bins, local_index, twiddles);
    }
    save_history(&stream);
}
