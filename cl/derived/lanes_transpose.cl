// A transposition on a CPU, in tiles that stay in registers. A tile's sides are LANES, or the matrix's if less.
#include "common/read_ahead.cl"
#include "common/shares.cl"
#include "derived/tiles.cl"

#define TILE_VECTORS (TILE_ROWS < TILE_COLUMNS ? TILE_ROWS : TILE_COLUMNS)
// The scalars from one vector of a tile to the next.
#define INPUT_PITCH ((long)(COLUMNS < LANES ? LANES : COLUMNS) * IN_PARTS)
#define OUTPUT_PITCH ((long)(ROWS < LANES ? LANES : ROWS) * IN_PARTS)
#define TILES_AHEAD 2

// Transposes a tile with one side below LANES, whose samples are packed into vectors in row-major order.
// Every index is a constant, so the copies compile to shuffles.
INLINE void transpose_narrow(cplx* vectors) {
    Run from[TILE_VECTORS];
    unrolled_for (int i = 0; i < TILE_VECTORS; ++i) {
        from[i].all = vectors[i];
    }
    unrolled_for (int i = 0; i < TILE_VECTORS; ++i) {
        Run to;
        unrolled_for (int lane = 0; lane < LANES; ++lane) {
            const int column = (i * LANES + lane) / TILE_ROWS, row = (i * LANES + lane) % TILE_ROWS;
            const int source = row * TILE_COLUMNS + column;
            set_lane(&to, lane, get_lane(&from[source / LANES], source % LANES));
        }
        vectors[i] = to.all;
    }
}

INLINE void transpose_tile(global const in_part* from, global scalar* to, scalar zero_point) {
#if TILE_ROWS < LANES && TILE_COLUMNS < LANES
    for (int row = 0; row < ROWS; ++row) {
        for (int column = 0; column < COLUMNS; ++column) {
            put_sample(to + (column * ROWS + row) * IN_PARTS, IN_PARTS,
                       convert_sample(from + (row * COLUMNS + column) * IN_PARTS, zero_point));
        }
    }
#else
    cplx vectors[TILE_VECTORS];
    unrolled_for (int i = 0; i < TILE_VECTORS; ++i) {
        vectors[i] = convert_run(from + i * INPUT_PITCH, zero_point);
    }
    if (TILE_VECTORS == LANES) {
        transpose_points(vectors);
    } else {
        transpose_narrow(vectors);
    }
    unrolled_for (int i = 0; i < TILE_VECTORS; ++i) {
        store_run(to + i * OUTPUT_PITCH, IN_PARTS, vectors[i]);
    }
#endif
}

// A tile touches many cache lines that lie far apart, which the hardware prefetcher does not predict.
INLINE void prefetch_tile(global const in_part* from, global const scalar* to) {
    unrolled_for (int i = 0; i < TILE_VECTORS; ++i) {
        prefetch_run(from + i * INPUT_PITCH, LANES * IN_PARTS * sizeof(in_part));
        prefetch_run(to + i * OUTPUT_PITCH, LANES * IN_PARTS * sizeof(scalar));
    }
}

kernel void transpose_tiles(TRANSPOSE_ARGS) {
    align_stack();
    FOR_EACH_JOB (number, matrices * TILES_PER_MATRIX) {
        const Tile ahead = tile_at(number + TILES_AHEAD);
        prefetch_tile(input + (in_offset + ahead.from) * IN_PARTS, output + (out_offset + ahead.to) * IN_PARTS);
        const Tile tile = tile_at(number);
        transpose_tile(input + (in_offset + tile.from) * IN_PARTS, output + (out_offset + tile.to) * IN_PARTS,
                       zero_point);
    }
}
