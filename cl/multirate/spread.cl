// Transposes a channelizer's output from interleaved frames to planar channels, in both families.
// A job is PIECE consecutive samples of one channel.
// Expects: BANK (all the output channels), PIECE.
#include "common/complex.cl"
#include "common/shares.cl"

kernel void spread(global const scalar2* restrict frames, long count, global scalar2* restrict output, long offset,
                   long pitch) {
    // On a GPU neighbouring work-items write neighbouring samples, and the cache serves the reads of 32 frames.
    const long side_by_side = LANES == 1 ? 32 : 1;
    FOR_EACH_JOB (job, CEIL_DIV(count, PIECE * side_by_side) * side_by_side * BANK) {
        const long channel = job / side_by_side % BANK;
        const long start = (job / side_by_side / BANK * side_by_side + job % side_by_side) * PIECE;
        for (long frame = start; frame < min(start + PIECE, count); ++frame) {
            output[offset + channel * pitch + frame] = frames[frame * BANK + channel];
        }
    }
}
