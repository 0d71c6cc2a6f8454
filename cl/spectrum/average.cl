// The averaging step of Welch and CrossSpectra, for both families.
// Each input row holds the sums of one or more frames (spectrum/rows.cl), with PITCH scalars for each output channel.
//
// The running sums are compensated: a second number holds each sum's rounding error, so long averages keep precision.
// Expects: BINS (the scalars in a spectrum), PITCH (a multiple of PIECE), OUT_CHANNELS, PIECE (the columns of a job),
// DETECT.
#include "common/detect.cl"

#if !defined(BINS) || !defined(PITCH) || !defined(OUT_CHANNELS) || !defined(PIECE)
#error "average.cl needs BINS, PITCH, OUT_CHANNELS and PIECE"
#endif

#define ROW ((long)OUT_CHANNELS * PITCH)
// The rows that are summed without compensation.
#define BLOCK_ROWS 16

// A launch adds `frames` frames to `sums`, which is [2][ROW] and already holds `summed` frames: the sums, and then
// their errors. `averages` is the number of frames in one average, after which the launch writes a spectrum.
// The output's offset, its pitch between channels and its step between spectra count scalars.
#define AVERAGE_ARGS                                                                                           \
    global const scalar *restrict powers, long frames, long frames_per_row, global scalar *sums, long summed,  \
        long averages, global const scalar *restrict weights, global scalar *restrict output, long out_offset, \
        long out_pitch, long out_step

typedef struct {
    real rounded, lost;
} CompensatedSum;

// Knuth's two-sum.
INLINE CompensatedSum with_term(CompensatedSum sum, real term) {
    const real after = sum.rounded + term, taken = after - sum.rounded;
    const CompensatedSum result = {after, sum.lost + ((sum.rounded - (after - taken)) + (term - taken))};
    return result;
}

// The error of an infinite sum is NaN, and is ignored.
INLINE real mean_of(CompensatedSum sum, scalar frames, real weight) {
    const real mean = (sum.rounded + (sum.lost == sum.lost ? sum.lost : (real)(0))) / frames * weight;
    return DETECT == DETECT_POWER_DB ? decibels(mean) : mean;
}
