// The correlation step of CrossSpectra, in both families: from the channels' spectra to rows of summed products.
// A job is LANES bins of one tile of pairs in one row. Neighbouring jobs take neighbouring bins.
// Expects: BINS.
#include "common/shares.cl"
#include "spectrum/pair_tiles.cl"
#include "spectrum/rows.cl"

#ifndef BINS
#error "correlate.cl needs BINS"
#endif

#define RUNS CEIL_DIV(BINS, LANES)

// `corners` holds the first row and the first column of each tile.
kernel void correlate(global const scalar* restrict spectra, ROW_ARGS, global const uint* restrict corners,
                      global scalar* restrict output) {
    FOR_EACH_JOB (job, rows * TILES * RUNS) {
        const long bin = job % RUNS * LANES, tile = job / RUNS % TILES, row = job / RUNS / TILES;
        const long first = FIRST_FRAME_OF(row);
        // With one tile, the corner is a constant, and the compiler drops the products below the diagonal.
        const uint top = TILES == 1 ? 0 : corners[2 * tile], left = TILES == 1 ? 0 : corners[2 * tile + 1];
        correlate_tile(spectra + (first * CHANNELS * SPECTRUM_PITCH + bin) * 2, FIRST_FRAME_OF(row + 1) - first, top,
                       left, output + row * PAIRS * PITCH + bin * 2, false);
    }
}
