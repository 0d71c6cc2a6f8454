// Welch's method on a GPU: transforms the frames of a row (spectrum/rows.cl), and sums their powers in registers.
// Only the row's sums are written, for spectrum/group_average.cl.
//
// A work-group holds SLOTS transforms. SHARING neighbouring slots take the frames of one row of one channel in turn.
// With interleaved channels, neighbouring work-items take neighbouring channels, so that their loads coalesce.
// Two real frames a and b share one FFT of a + i b. The sum of their powers in bin k is then the mean of that FFT's
// powers in bin k and in bin FFT_SIZE - k.
// Expects: SHARING (a power of two), ACROSS, BINS, ROTATION (the bins by which the output is shifted), and the defines
// of spectrum/segments.cl, whose PITCH is here the scalars of one channel in a row. HALVES must be 1.
#include "fft/group_transform.cl"
#include "spectrum/group_samples.cl"
#include "spectrum/rows.cl"

#if !defined(SHARING) || !defined(ACROSS) || !defined(BINS) || !defined(ROTATION) || HALVES != 1
#error "group_power_sums.cl needs SHARING, ACROSS, BINS, ROTATION and whole planes"
#endif

#define FRAMES_PER_TRANSFORM (IN_PARTS == 1 ? 2 : 1)
// The work-items of a transform that add the others' shares of a trend.
#define COLLECTORS (ITEMS < 16 ? ITEMS : 16)

struct hooks {
    Segment segments[FRAMES_PER_TRANSFORM];
    Trend trends[FRAMES_PER_TRANSFORM];
    int present;  // the frames that exist, at the end of a row
    scalar scale;
};

INLINE cplx frame_point(const struct hooks* hooks, int frame, uint index) {
    const bool exists = frame < hooks->present && (FOLDED == FFT_SIZE || index < FOLDED);
    return exists ? prepared_at(hooks->segments + frame, hooks->trends + frame, index) : zero();
}

INLINE cplx load_hook(const struct hooks* hooks, uint index) {
    const cplx point = frame_point(hooks, 0, index);
    return IN_PARTS == 1 ? make_cplx(point.re, frame_point(hooks, FRAMES_PER_TRANSFORM - 1, index).re) : point;
}

// The bins are never inverted, nor stored one by one.
INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) { return (void)hooks, (void)bin, value; }
INLINE void store_hook(const struct hooks* hooks, uint index, cplx value) { (void)hooks, (void)index, (void)value; }

// Returns the sum of `share` over the work-items of one transform. The whole work-group must call it.
INLINE scalar total_of(LocalIndex local_index, scalar share) {
    barrier(CLK_LOCAL_MEM_FENCE);
    local_index.words[local_index.item] = share;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_index.item < COLLECTORS) {
        for (uint other = local_index.item + COLLECTORS; other < ITEMS; other += COLLECTORS) {
            share += local_index.words[other];
        }
        local_index.words[local_index.item] = share;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    scalar total = 0;
    unrolled_for (int collector = 0; collector < COLLECTORS; ++collector) {
        total += local_index.words[collector];
    }
    return total;
}

INLINE cplx complex_total_of(LocalIndex local_index, cplx share) {
    const scalar real_part = total_of(local_index, share.re);
    return make_cplx(real_part, IN_PARTS == 2 ? total_of(local_index, share.im) : 0);
}

INLINE void fit_trends(struct hooks* hooks, LocalIndex local_index) {
    unrolled_for (int frame = 0; frame < FRAMES_PER_TRANSFORM; ++frame) {
        const Segment* segment = hooks->segments + frame;
        Trend trend = {zero(), zero(), zero()};
#if DETREND != DETREND_NONE
        if (frame < hooks->present) {
            trend = fit_trend(segment, samples_at(segment, 0, zero()), local_index.item, ITEMS);
        }
        trend.level = complex_total_of(local_index, trend.level);
#else
        (void)segment, (void)local_index;
#endif
#if DETREND == DETREND_LINEAR
        trend.slope = complex_total_of(local_index, trend.slope);
#endif
        hooks->trends[frame] = trend;
    }
}

INLINE void add_powers(scalar* powers, const struct hooks* hooks, LocalIndex local_index,
                       global const scalar2* twiddles) {
    cplx points[POINTS];
    load_samples(hooks, points, local_index);
    transform_points(points, local_index, local_index, twiddles);
    unrolled_for (int p = 0; p < POINTS; ++p) {
        const cplx bin = scaled(hooks->scale, points[p]);
        powers[p] += bin.re * bin.re + bin.im * bin.im;
    }
}

// Adds the powers of each row's slots through local memory, and writes the work-group's rows.
// `spectra` counts the rows of all channels.
INLINE void write_rows(global scalar* output, long spectra, const scalar* powers, local scalar* words,
                       LocalIndex local_index) {
    barrier(CLK_LOCAL_MEM_FENCE);
    unrolled_for (int p = 0; p < POINTS; ++p) {
        if (holds_point(local_index.item, p, LAST_RADIX)) {
            local_index.words[element_of(local_index.item, p, LAST_RADIX)] = powers[p];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = (uint)get_local_id(0); i < SLOTS / SHARING * BINS; i += ITEMS * SLOTS) {
        const long spectrum = (long)get_group_id(0) * (SLOTS / SHARING) + i / BINS;
        const uint bin = (i % BINS + FFT_SIZE - ROTATION) % FFT_SIZE;
        scalar sum = 0;
        for (uint slot = i / BINS * SHARING; slot < (i / BINS + 1) * SHARING; ++slot) {
            local const scalar* plane = words + slot * EXCHANGE_WORDS;
            sum += IN_PARTS == 1 ? plane[bin] / 2 + plane[(FFT_SIZE - bin) % FFT_SIZE] / 2 : plane[bin];
        }
        if (spectrum < spectra) {
            output[spectrum * PITCH + i % BINS] = sum;
        }
    }
}

GROUP_KERNEL void sum_powers(global const in_part* restrict input, long in_offset, long in_pitch, scalar zero_point,
                             global const scalar* window, scalar scale_re, global const scalar2* twiddles, ROW_ARGS,
                             global scalar* restrict output) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const LocalIndex local_index = local_index_in(words, ACROSS);
    const long job = (long)get_group_id(0) * SLOTS + local_index.slot;
    const long channel = job / SHARING % CHANNELS, row = job / SHARING / CHANNELS;
    const long start = row < rows ? FIRST_FRAME_OF(row) : 0, end = row < rows ? FIRST_FRAME_OF(row + 1) : 0;

    scalar powers[POINTS];
    unrolled_for (int p = 0; p < POINTS; ++p) {
        powers[p] = 0;
    }
    // Every slot makes the same turns, because of the barriers.
    for (long turn = 0; turn < min(frames_per_row, frames); turn += SHARING * FRAMES_PER_TRANSFORM) {
        const long frame = start + turn + job % SHARING * FRAMES_PER_TRANSFORM;
        struct hooks hooks;
        hooks.present = (int)clamp(end - frame, 0L, (long)FRAMES_PER_TRANSFORM);
        hooks.scale = scale_re;
        unrolled_for (int i = 0; i < FRAMES_PER_TRANSFORM; ++i) {
            const Segment segment = SEGMENT_OF(frame + i, channel);
            hooks.segments[i] = segment;
        }
        fit_trends(&hooks, local_index);
        add_powers(powers, &hooks, local_index, twiddles);
    }
    write_rows(output, rows * CHANNELS, powers, words, local_index);
}
