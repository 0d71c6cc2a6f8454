// FFTs on a CPU that are one tile long, and so stay in registers from the load to the store.
// Expects: ROWS equal to TILE_ROWS.
#include "common/shares.cl"
#include "fft/lanes_tiles.cl"
#include "fft/planes.cl"

// The distance of the prefetches, which is about 8 KiB of complex samples.
#define PLANES_AHEAD (64 / ROWS)

// Returns LANES consecutive bins from `first` on, out of the points that forward_tile() left.
// Every index is a constant, so the copies compile to shuffles.
INLINE cplx sorted_bins(const cplx* points, int first) {
    Run bins;
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        const int row_before = (first + lane) % ROWS, lanes_bin = (first + lane) / ROWS;
        const int row_between = row_before - row_before % CHUNKS + lanes_bin % CHUNKS;
        const int row = row_between - row_between % CHUNK_LANES + lanes_bin / CHUNKS;
        const Run source = as_run(points[row]);
        set_lane(&bins, lane, get_lane(&source, row_before % CHUNKS * CHUNK_LANES + row_between % CHUNK_LANES));
    }
    return bins.all;
}

kernel void transform_tiles(PLANE_ARGS, global const cplx* restrict tile_twiddles) {
    align_stack();
    const Planes planes = PLANES_FROM_ARGS;
    FOR_EACH_JOB (plane, transforms * PLANES) {
        ReadAhead ahead;
        read_beside_plane(&ahead, &planes, plane + PLANES_AHEAD, (TILE_STEPS + 1) * ROWS);
        cplx points[ROWS];
        unrolled_for (int row = 0; row < ROWS; ++row) {
            points[row] = load_points(&planes, plane, row * LANES, LANES);
        }
        forward_tile(points, 0, tile_twiddles, &ahead);
        read_ahead(&ahead, ROWS);
        unrolled_for (int row = 0; row < ROWS; ++row) {
            store_points(&planes, plane, row * LANES, LANES, sorted_bins(points, row * LANES));
        }
    }
}
