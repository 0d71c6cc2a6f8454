// A transposition on a GPU. A work-group moves one tile through local memory, so that loads and stores both coalesce.
// Expects: ITEMS (the work-group's size).
#include "derived/tiles.cl"

#ifndef ITEMS
#error "group_transpose.cl needs ITEMS"
#endif

// An odd pitch spreads a column over the banks of local memory.
#define PITCH (TILE_COLUMNS | 1)

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void transpose_tiles(TRANSPOSE_ARGS) {
    local scalar parts[IN_PARTS][TILE_ROWS * PITCH];
    const bool has_tile = (long)get_group_id(0) < matrices * TILES_PER_MATRIX;
    const uint samples = has_tile ? TILE_ROWS * TILE_COLUMNS : 0;
    const Tile tile = tile_at((long)get_group_id(0));

    for (uint i = (uint)get_local_id(0); i < samples; i += ITEMS) {
        const uint row = i / TILE_COLUMNS, column = i % TILE_COLUMNS;
        const long offset = in_offset + tile.from + (long)row * COLUMNS + column;
        const scalar2 sample = convert_sample(input + offset * IN_PARTS, zero_point);
        unrolled_for (int part = 0; part < IN_PARTS; ++part) {
            parts[part][row * PITCH + column] = part == 0 ? sample.x : sample.y;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = (uint)get_local_id(0); i < samples; i += ITEMS) {
        const uint column = i / TILE_ROWS, row = i % TILE_ROWS, word = row * PITCH + column;
        const long offset = out_offset + tile.to + (long)column * ROWS + row;
        put_sample(output + offset * IN_PARTS, IN_PARTS, (scalar2)(parts[0][word], parts[IN_PARTS - 1][word]));
    }
}
