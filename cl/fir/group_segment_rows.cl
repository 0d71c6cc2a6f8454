// The middle launch of fir/group_long_segments.cl: an FFT convolution of each row of a segment's matrix.
//
// A matrix has `rows` rows of FFT_SIZE points, so one program serves every segment size with that length of row.
// `responses` has a matrix for each filter, with bin r + c `rows` in row r and column c.
// Expects: FILTERS.
#include "fft/group_transform.cl"

#ifndef FILTERS
#error "group_segment_rows.cl needs FILTERS"
#endif

// Each pointer is the start of one row.
struct hooks {
    global const scalar2 *spectrum, *response;
    global scalar2* filtered;
    bool idle;
};

INLINE cplx load_hook(const struct hooks* hooks, uint index) {
    return hooks->idle ? zero() : broadcast(hooks->spectrum[index]);
}

INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) {
    return mul(value, broadcast(hooks->response[bin]));
}

INLINE void store_hook(const struct hooks* hooks, uint index, cplx value) {
    if (!hooks->idle) {
        hooks->filtered[index] = (scalar2)(value.re, value.im);
    }
}

GROUP_KERNEL void convolve_rows(long jobs, uint rows, global const scalar2* restrict spectra,
                                global const scalar2* restrict responses, global scalar2* restrict filtered,
                                global const scalar2* restrict twiddles) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const LocalIndex local_index = local_index_in(words, false);
    const uint line = (uint)get_group_id(0) * SLOTS + slot_of_item(false);
    const size_t job = line / rows, row = line % rows;
    struct hooks hooks = {spectra + (size_t)line * FFT_SIZE, responses + row * FFT_SIZE,
                          filtered + (job * FILTERS * rows + row) * FFT_SIZE, (long)job >= jobs};

    cplx bins[POINTS];
    load_samples(&hooks, bins, local_index);
    transform_points(bins, local_index, local_index, twiddles);
    for (uint filter = 0; filter < FILTERS; ++filter) {
        invert_and_store(&hooks, bins, local_index, twiddles);
        hooks.response += (size_t)rows * FFT_SIZE;
        hooks.filtered += (size_t)rows * FFT_SIZE;
    }
}
