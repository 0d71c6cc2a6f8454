// spectrum/lanes_fused.cl with the FFT of fft/lanes_one_tile.cl, whose defines this file expects.
#include "fft/lanes_one_tile.cl"

#define FFT_ARGS PLANE_ARGS, global const cplx* tile_twiddles
#define FFT_FROM_ARGS \
    { PLANES_FROM_ARGS, tile_twiddles }

// The rows of work over which one transform spreads its prefetches.
#define READ_AHEAD_ROWS ((TILE_STEPS + 1) * ROWS)

typedef struct {
    Planes planes;
    global const cplx* tile_twiddles;
} Fft;

INLINE void transform_segment(Fft fft, global const in_part* samples, global scalar* bins, global cplx* work,
                              ReadAhead* ahead) {
    (void)work;
    fft.planes.io.input = samples;
    fft.planes.io.output = bins;
    cplx points[ROWS];
    unrolled_for (int row = 0; row < ROWS; ++row) {
        points[row] = load_points(&fft.planes, 0, row * LANES, LANES);
    }
    forward_tile(points, 0, fft.tile_twiddles, ahead);
    read_ahead(ahead, ROWS);
    unrolled_for (int row = 0; row < ROWS; ++row) {
        store_points(&fft.planes, 0, row * LANES, LANES, sorted_bins(points, row * LANES));
    }
}

#include "spectrum/lanes_fused.cl"
