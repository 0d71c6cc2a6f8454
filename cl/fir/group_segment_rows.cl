// The middle launch of fir/group_long_segments.cl: an FFT convolution of each row of a segment's matrix.
//
// A matrix has `rows` rows of FFT_SIZE points, so one program serves every segment size with that length of row.
// `responses` has a matrix for each impulse response, with bin r + c `rows` in row r and column c.
// The first input's bins stay in registers. The bins of any other input replace that input's row in `spectra`.
#include "fft/group_transform.cl"
#include "fir/matrix.cl"

// Each pointer is the start of one row.
struct hooks {
    global const scalar2 *spectrum, *response;
    global scalar2* to;
    size_t pitch;  // from the row of one input to the row of the next
    bool idle;
};

INLINE cplx load_hook(const struct hooks* hooks, uint index) {
    return hooks->idle ? zero() : broadcast(hooks->spectrum[index]);
}

// A work-item reads only bins that it has stored itself.
INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) {
    cplx sum = mul(value, broadcast(hooks->response[bin]));
    for (size_t input = 1; input < INPUTS && !hooks->idle; ++input) {
        const size_t at = input * hooks->pitch + bin;
        sum = add(sum, mul(broadcast(hooks->spectrum[at]), broadcast(hooks->response[at])));
    }
    return sum;
}

INLINE void store_hook(const struct hooks* hooks, uint index, cplx value) {
    if (!hooks->idle) {
        hooks->to[index] = (scalar2)(value.re, value.im);
    }
}

GROUP_KERNEL void convolve_rows(long first_job, long jobs, uint banks, uint rows, global scalar2* restrict spectra,
                                global const scalar2* restrict responses, global scalar2* restrict filtered,
                                global const scalar2* restrict twiddles) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const LocalIndex local_index = local_index_in(words, false);
    const uint line = (uint)get_group_id(0) * SLOTS + local_index.slot;
    const size_t job = line / rows, row = line % rows;
    const uint bank = DIAGONAL ? (uint)((first_job + (long)job) % banks) : 0;
    struct hooks hooks = {0, 0, 0, (size_t)rows * FFT_SIZE, (long)job >= jobs};

    cplx bins[POINTS];
    for (uint input = INPUTS; input-- > 0;) {
        hooks.spectrum = hooks.to = spectra + (job * INPUTS + input) * hooks.pitch + row * FFT_SIZE;
        load_samples(&hooks, bins, local_index);
        transform_points(bins, local_index, local_index, twiddles);
        if (input > 0) {
            store_bins(&hooks, bins, local_index);
        }
    }
    for (uint filter = 0; filter < FILTERS; ++filter) {
        hooks.response = responses + first_response(bank, filter) * hooks.pitch + row * FFT_SIZE;
        hooks.to = filtered + (job * FILTERS + filter) * hooks.pitch + row * FFT_SIZE;
        invert_and_store(&hooks, bins, local_index, twiddles);
    }
}
