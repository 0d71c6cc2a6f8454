// Prepares the segments of many channels for one batch of FFTs: converts, detrends, weights and folds them.
//
// Prepared sample n is the sum over k of window[n + k FOLDED] times the detrended sample n + k FOLDED.
// Only a polyphase bank has more than one term. Each prepared segment is a row of PITCH samples.
// The including kernel decides whether the lanes of a `cplx` hold several times or several channels.
// Expects: SIZE (the samples in a segment), FOLDED (the samples after folding), HOP, CHANNELS, PITCH,
// IN_STEP (samples from one time to the next), DETREND (one of the DETREND_ values below).
#include "common/runs.cl"
#include "common/samples.cl"

#if !defined(SIZE) || !defined(FOLDED) || !defined(HOP) || !defined(CHANNELS) || !defined(PITCH) || \
    !defined(IN_STEP) || !defined(DETREND)
#error "segments.cl needs SIZE, FOLDED, HOP, CHANNELS, PITCH, IN_STEP and DETREND"
#endif

#define DETREND_NONE 0
#define DETREND_CONSTANT 1
#define DETREND_LINEAR 2

// The terms in each partial sum. Two levels of sums keep the rounding error of a long segment small.
#define PARTIAL_SUM 256

// `in_pitch` is the samples from one channel to the next. The segment of a frame and a channel goes to the row
// frame * frame_rows + channel * channel_rows.
#define SEGMENT_ARGS                                                                                     \
    global const in_part *restrict input, long in_offset, long in_pitch, long frames, scalar zero_point, \
        global const scalar *restrict window, global scalar *restrict output, long frame_rows, long channel_rows

#define SEGMENT_OF(frame, channel) \
    { input + (in_offset + (channel)*in_pitch + (frame)*HOP * IN_STEP) * IN_PARTS, zero_point, window }
#define ROW_OF(frame, channel) (output + ((frame)*frame_rows + (channel)*channel_rows) * PITCH * IN_PARTS)

typedef struct {
    global const in_part* samples;
    scalar zero_point;
    global const scalar* window;
} Segment;

// The trend is pivot + level + slope * time, where time 0 is the segment's centre.
// The pivot is the segment's first sample. Subtracting it first keeps a large offset out of the sums.
typedef struct {
    cplx pivot, level, slope;
} Trend;

// The including kernel defines these three. A lane that lies beyond the segment's end gets `fill`.
INLINE cplx samples_at(const Segment* segment, uint n, cplx fill);
INLINE real weights_at(const Segment* segment, uint n);
INLINE real indices_at(uint n);

INLINE global const in_part* address_of(const Segment* segment, uint n) {
    return segment->samples + (size_t)n * IN_STEP * IN_PARTS;
}

INLINE real times_at(uint n) { return indices_at(n) - (scalar)(SIZE - 1) / 2; }

INLINE cplx times_real(cplx values, real factors) { return make_cplx(values.re * factors, values.im * factors); }

// Returns the share of the least-squares trend that comes from the samples `first`, `first + step` and so on.
INLINE Trend fit_trend(const Segment* segment, cplx pivot, uint first, uint step) {
    Trend trend = {pivot, zero(), zero()};
    for (uint start = first; DETREND != DETREND_NONE && start < SIZE; start += PARTIAL_SUM * step) {
        cplx sum = zero(), moment = zero();
        for (uint n = start; n < min(start + PARTIAL_SUM * step, (uint)SIZE); n += step) {
            const cplx offsets = sub(samples_at(segment, n, pivot), pivot);
            sum = add(sum, offsets);
            moment = add(moment, times_real(offsets, times_at(n)));
        }
        trend.level = add(trend.level, sum);
        trend.slope = add(trend.slope, moment);
    }
    const scalar size = SIZE, sum_of_squared_times = SIZE > 1 ? size * (size * size - 1) / 12 : 1;
    trend.level = scaled(1 / size, trend.level);
    trend.slope = scaled(1 / sum_of_squared_times, trend.slope);
    return trend;
}

INLINE cplx prepared_at(const Segment* segment, const Trend* trend, uint first) {
    cplx sum = zero();
    for (uint n = first; n < SIZE; n += FOLDED) {
        cplx samples = samples_at(segment, n, zero());
        if (DETREND != DETREND_NONE) {
            samples = sub(sub(samples, trend->pivot), trend->level);
        }
        if (DETREND == DETREND_LINEAR) {
            samples = sub(samples, times_real(trend->slope, times_at(n)));
        }
        sum = add(sum, times_real(samples, weights_at(segment, n)));
    }
    return sum;
}
