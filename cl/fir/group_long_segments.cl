// Overlap-save on a GPU for segments that exceed local memory: a four-step FFT in three launches, with no reordering.
//
// A segment is a matrix with FFT_SIZE rows of ROW_SIZE samples.
// 1. `forward_columns` transforms the columns and applies the twiddles.
// 2. fir/group_segment_rows.cl convolves each row with each filter.
// 3. `inverse_columns` removes the twiddles and inverts the columns' transform.
// `spectra` holds a matrix for each job and input, and `filtered` holds a matrix for each job and filter.
// Neighbouring work-items take the same column of NEIGHBOURS consecutive matrices, and then neighbouring columns.
// The accesses to interleaved channels then coalesce, as do those to each matrix.
// Expects: SEGMENT_SIZE, NEIGHBOURS.
#include "fft/group_transform.cl"
#include "fft/roots.cl"
#include "fir/group_segments.cl"

#if !defined(SEGMENT_SIZE) || !defined(NEIGHBOURS)
#error "group_long_segments.cl needs SEGMENT_SIZE and NEIGHBOURS"
#endif

#define ROW_SIZE (SEGMENT_SIZE / FFT_SIZE)

struct hooks {
    Segment segment;
    uint signal;  // the input of a forward transform, or the filter of an inverse transform
    uint column;
    bool inverse, idle;
    global scalar2* matrix;
    global const scalar2* roots;
};

INLINE cplx twiddled(const struct hooks* hooks, uint row, cplx value) {
    return mul(value, root_of_unity(hooks->roots, row * hooks->column));
}

// The inverse FFT of the columns is a forward FFT, with the real and imaginary parts swapped before and after.
INLINE cplx load_hook(const struct hooks* hooks, uint row) {
    const uint index = row * ROW_SIZE + hooks->column;
    if (hooks->idle) {
        return zero();
    }
    if (hooks->inverse) {
        return twiddled(hooks, row, swap_parts(broadcast(hooks->matrix[index])));
    }
    const cplx point = load_from_segment(&hooks->segment, hooks->signal, index, false);
    return add(point, load_from_segment(&hooks->segment, hooks->signal, index, true));
}

INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) { return (void)hooks, (void)bin, value; }

INLINE void store_hook(const struct hooks* hooks, uint row, cplx value) {
    const uint index = row * ROW_SIZE + hooks->column;
    if (hooks->idle) {
        return;
    }
    if (hooks->inverse) {
        store_to_segment(&hooks->segment, hooks->signal, index, swap_parts(value));
    } else {
        value = twiddled(hooks, row, value);
        hooks->matrix[index] = (scalar2)(value.re, value.im);
    }
}

INLINE void transform_columns(const Stream* stream, long first_job, long jobs, uint overlap, global scalar2* matrices,
                              global const scalar2* twiddles, global const scalar2* roots, local scalar* words,
                              bool inverse) {
    const LocalIndex local_index = local_index_in(words, true);
    const long line = (long)get_group_id(0) * SLOTS + local_index.slot;
    const long matrix = line / (NEIGHBOURS * ROW_SIZE) * NEIGHBOURS + line % NEIGHBOURS;
    const uint matrices_per_job = inverse ? FILTERS : INPUTS;
    const long job = matrix / matrices_per_job;
    const struct hooks hooks = {segment_of(stream, first_job + job, overlap),
                                (uint)(matrix % matrices_per_job),
                                (uint)(line / NEIGHBOURS % ROW_SIZE),
                                inverse,
                                job >= jobs,
                                matrices + matrix * SEGMENT_SIZE,
                                roots};
    cplx bins[POINTS];
    load_samples(&hooks, bins, local_index);
    transform_points(bins, local_index, local_index, twiddles);
    store_bins(&hooks, bins, local_index);
}

GROUP_KERNEL void forward_columns(STREAM_ARGS, long first_job, long jobs, uint overlap,
                                  global scalar2* restrict spectra, global const scalar2* restrict twiddles,
                                  global const scalar2* restrict roots) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const Stream stream = STREAM_FROM_ARGS;
    transform_columns(&stream, first_job, jobs, overlap, spectra, twiddles, roots, words, false);
    if (first_job == 0) {
        save_history(&stream);
    }
}

GROUP_KERNEL void inverse_columns(STREAM_ARGS, long first_job, long jobs, uint overlap,
                                  global scalar2* restrict filtered, global const scalar2* restrict twiddles,
                                  global const scalar2* restrict roots) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const Stream stream = STREAM_FROM_ARGS;
    transform_columns(&stream, first_job, jobs, overlap, filtered, twiddles, roots, words, true);
}
