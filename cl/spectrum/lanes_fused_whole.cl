// spectrum/lanes_fused.cl with the passes of fft/lanes_whole.cl, whose defines this file expects.
#include "fft/lanes_decibels.cl"
#include "fft/lanes_last_pass.cl"
#include "fft/lanes_real_postprocess.cl"

#define FFT_ARGS \
    PLANE_ARGS, global const scalar2 *pass_twiddles, global const uint *places, global const cplx *head_twiddles
#define FFT_FROM_ARGS \
    { PLANES_FROM_ARGS, pass_twiddles, places, head_twiddles }

// The rows of work over which one transform spreads its prefetches.
#define READ_AHEAD_ROWS ((size_t)COLUMNS * ROWS * (HEAD_WEIGHT + PASSES - 1 + POSTPROCESS))

typedef struct {
    Planes planes;
    global const scalar2* pass_twiddles;
    global const uint* places;
    global const cplx* head_twiddles;
} Fft;

INLINE void transform_segment(Fft fft, global const in_part* samples, global scalar* bins, global cplx* work,
                              ReadAhead* ahead) {
    global scalar* line = (global scalar*)(work + PLANE_ROWS);
    fft.planes.io.input = samples;
    fft.planes.io.output = bins;
    head_pass(&fft.planes, 0, work, fft.head_twiddles, ahead);
    for (long column = 0; column < COLUMNS; ++column) {
        split_column(work + column * WORK_ROWS, fft.pass_twiddles, ahead);
    }
    last_pass(&fft.planes, 0, work, fft.places, line, ahead);
    if (POSTPROCESS) {
        postprocess_real(&fft.planes, 0, line, ahead);
    }
    if (THEN_DECIBELS) {
        convert_to_decibels(&fft.planes, 0);
    }
}

#include "spectrum/lanes_fused.cl"
