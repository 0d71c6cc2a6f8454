// Prepares segments on a GPU. spectrum/segments.cl gives the arithmetic.
//
// Segments are numbered frame after frame, and channel after channel within a frame.
// A work-group takes TILE_ROWS consecutive segments, in tiles of TILE_TIMES samples.
// Neighbouring work-items read neighbouring channels if those are interleaved, and always write neighbouring times.
// Local memory transposes each tile, so that both the reads and the writes are coalesced.
// Expects: TILE_ROWS, TILE_TIMES (a power of two), PIECE (the times for one work-group, which are whole tiles).
#include "spectrum/group_samples.cl"

#if !defined(TILE_ROWS) || !defined(TILE_TIMES) || !defined(PIECE)
#error "group_segments.cl needs TILE_ROWS, TILE_TIMES and PIECE"
#endif

#define PIECES CEIL_DIV(FOLDED, PIECE)
// The padding spreads a tile's columns over the banks of local memory.
#define TILE_PITCH (TILE_TIMES + 1)

// Returns the sum of the shares of all the work-items of one row.
INLINE cplx row_total(local scalar2* row, uint time, cplx share) {
    row[time] = (scalar2)(share.re, share.im);
    barrier(CLK_LOCAL_MEM_FENCE);
    unrolled_for (uint active = TILE_TIMES / 2; active > 0; active /= 2) {
        if (time < active) {
            row[time] += row[time + active];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const cplx total = broadcast(row[0]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}

kernel void prepare_segments(SEGMENT_ARGS) {
    local scalar2 tile[TILE_ROWS * TILE_PITCH];
    const uint item = (uint)get_local_id(0);
    const uint write_row = item / TILE_TIMES, write_time = item % TILE_TIMES;
    const uint read_row = IN_STEP > 1 ? item % TILE_ROWS : write_row;
    const uint read_time = IN_STEP > 1 ? item / TILE_ROWS : write_time;
    const long first_row = (long)get_group_id(0) / PIECES * TILE_ROWS;
    const long source = first_row + read_row, target = first_row + write_row;
    const bool reads = source < frames * CHANNELS, writes = target < frames * CHANNELS;
    const Segment segment = SEGMENT_OF(source / CHANNELS, source % CHANNELS);

    Trend trend = {zero(), zero(), zero()};
#if DETREND != DETREND_NONE
    if (reads) {
        trend = fit_trend(&segment, samples_at(&segment, 0, zero()), read_time, TILE_TIMES);
    }
    trend.level = row_total(tile + read_row * TILE_PITCH, read_time, trend.level);
#endif
#if DETREND == DETREND_LINEAR
    trend.slope = row_total(tile + read_row * TILE_PITCH, read_time, trend.slope);
#endif

    for (uint offset = 0; offset < PIECE; offset += TILE_TIMES) {
        const uint first = (uint)(get_group_id(0) % PIECES) * PIECE + offset;
        const cplx own =
            reads && first + read_time < FOLDED ? prepared_at(&segment, &trend, first + read_time) : zero();
        scalar2 sample = (scalar2)(own.re, own.im);
#if IN_STEP > 1
        tile[read_row * TILE_PITCH + read_time] = sample;
        barrier(CLK_LOCAL_MEM_FENCE);
        sample = tile[write_row * TILE_PITCH + write_time];
        barrier(CLK_LOCAL_MEM_FENCE);
#else
        (void)tile;
#endif
        if (writes && first + write_time < FOLDED) {
            put_sample(ROW_OF(target / CHANNELS, target % CHANNELS) + (first + write_time) * IN_PARTS, IN_PARTS,
                       sample);
        }
    }
}
