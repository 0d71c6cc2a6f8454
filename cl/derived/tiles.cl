// The tiles of a transposition, which turns interleaved lines into contiguous lines, or back.
//
// The input is matrices of ROWS by COLUMNS samples, and the output is the converted matrices of COLUMNS by ROWS.
// Expects: ROWS, COLUMNS, and TILE_ROWS and TILE_COLUMNS, which do not exceed them.
#include "common/runs.cl"
#include "common/samples.cl"

#if !defined(ROWS) || !defined(COLUMNS) || !defined(TILE_ROWS) || !defined(TILE_COLUMNS)
#error "tiles.cl needs ROWS, COLUMNS, TILE_ROWS and TILE_COLUMNS"
#endif

#define TILES_DOWN CEIL_DIV(ROWS, TILE_ROWS)
#define TILES_ACROSS CEIL_DIV(COLUMNS, TILE_COLUMNS)
#define TILES_PER_MATRIX ((long)TILES_DOWN * TILES_ACROSS)

// Offsets count samples.
#define TRANSPOSE_ARGS                                                                                  \
    global const in_part *input, long in_offset, global scalar *output, long out_offset, long matrices, \
        scalar zero_point

// The offset of a tile's first sample in the input and in the output.
typedef struct {
    long from, to;
} Tile;

// Consecutive tiles run along the matrix's shorter side, so that the interleaved side is accessed in order.
// The last tile on each side overlaps the tile before, and writes the same values there.
INLINE Tile tile_at(long number) {
    const long matrix_start = number / TILES_PER_MATRIX * ROWS * COLUMNS, tile = number % TILES_PER_MATRIX;
    const long down = COLUMNS < ROWS ? tile / TILES_ACROSS : tile % TILES_DOWN;
    const long across = COLUMNS < ROWS ? tile % TILES_ACROSS : tile / TILES_DOWN;
    const long row = min(down * TILE_ROWS, (long)(ROWS - TILE_ROWS));
    const long column = min(across * TILE_COLUMNS, (long)(COLUMNS - TILE_COLUMNS));
    const Tile offsets = {matrix_start + row * COLUMNS + column, matrix_start + column * ROWS + row};
    return offsets;
}
