// Overlap-save on a GPU for segments that exceed local memory: a four-step FFT in three launches, with no reordering.
//
// A segment is a matrix with rows of ROW_SIZE samples.
// PHASE 0 transforms the columns and applies the twiddles.
// PHASE 1 transforms each row, multiplies the row by each filter's response, and inverts the row's transform.
// PHASE 2 removes the twiddles and inverts the columns' transform.
// `spectra` holds a matrix for each job of the launch, and `filtered` holds a matrix for each job and filter.
// `responses` holds bin r + c SEGMENT_SIZE / ROW_SIZE in row r and column c.
// Expects: PHASE, ROW_SIZE.
#include "fft/group_transform.cl"
#include "fft/roots.cl"
#include "fir/group_segments.cl"

#if !defined(PHASE) || !defined(ROW_SIZE)
#error "group_long_segments.cl needs PHASE and ROW_SIZE"
#endif

#define ON_COLUMNS (PHASE != 1)
#define LINES (SEGMENT_SIZE / FFT_SIZE)

struct hooks {
    Segment segment;
    uint filter, line;
    bool idle;
    global scalar2 *spectra, *filtered;  // this job's matrices
    global const scalar2 *responses, *roots;
};

INLINE size_t offset_of(const struct hooks* hooks, uint filter, uint index) {
    return (size_t)filter * SEGMENT_SIZE +
           (ON_COLUMNS ? index * ROW_SIZE + hooks->line : hooks->line * ROW_SIZE + index);
}

INLINE cplx twiddled(const struct hooks* hooks, uint row, cplx value) {
    return mul(value, root_of_unity(hooks->roots, row * hooks->line));
}

// The inverse FFT of the columns is a forward FFT, with the real and imaginary parts swapped before and after.
INLINE cplx load_hook(const struct hooks* hooks, uint index) {
    if (hooks->idle) {
        return zero();
    }
    if (PHASE == 0) {
        return load_from_segment(&hooks->segment, (uint)offset_of(hooks, 0, index));
    }
    if (PHASE == 1) {
        return broadcast(hooks->spectra[offset_of(hooks, 0, index)]);
    }
    return twiddled(hooks, index, swap_parts(broadcast(hooks->filtered[offset_of(hooks, hooks->filter, index)])));
}

INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) {
    return mul(value, broadcast(hooks->responses[offset_of(hooks, hooks->filter, bin)]));
}

INLINE void store_hook(const struct hooks* hooks, uint index, cplx value) {
    if (hooks->idle) {
        return;
    }
    if (PHASE == 0) {
        value = twiddled(hooks, index, value);
        hooks->spectra[offset_of(hooks, 0, index)] = (scalar2)(value.re, value.im);
    } else if (PHASE == 1) {
        hooks->filtered[offset_of(hooks, hooks->filter, index)] = (scalar2)(value.re, value.im);
    } else {
        store_to_segment(&hooks->segment, hooks->filter, (uint)offset_of(hooks, 0, index), swap_parts(value));
    }
}

GROUP_KERNEL void long_segments(STREAM_ARGS, global const scalar2* restrict responses, long first_job, long jobs,
                                global scalar2* restrict spectra, global scalar2* restrict filtered,
                                global const scalar2* restrict twiddles, global const scalar2* restrict roots,
                                uint overlap) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const Stream stream = STREAM_FROM_ARGS;
    const LocalIndex local_index = local_index_in(words, ON_COLUMNS);
    const long line = (long)get_group_id(0) * SLOTS + slot_of_item(ON_COLUMNS);
    const uint matrices = PHASE == 2 ? FILTERS : 1;
    const long job = line / LINES / matrices;
    struct hooks hooks = {segment_of(&stream, first_job + job, overlap),
                          (uint)(line / LINES % matrices),
                          (uint)(line % LINES),
                          job >= jobs,
                          spectra + job * SEGMENT_SIZE,
                          filtered + job * FILTERS * SEGMENT_SIZE,
                          responses,
                          roots};

    cplx bins[POINTS];
    load_samples(&hooks, bins, local_index);
    transform_points(bins, local_index, local_index, twiddles);
    if (ON_COLUMNS) {
        store_bins(&hooks, bins, local_index);
    } else {
        for (hooks.filter = 0; hooks.filter < FILTERS; ++hooks.filter) {
            invert_and_store(&hooks, bins, local_index, twiddles);
        }
    }
    if (PHASE == 0 && first_job == 0) {
        save_history(&stream);
    }
}
