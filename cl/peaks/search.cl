// Searches the plane in tiles of TILE cells of one row. A tile's peaks go to its own slots, in column order.
//
// Two rows of sums down the columns come first. `beyond` sums the rows beyond the guard rows, and `whole` all rows of
// the window. A cell's training sum is then `beyond` across the guard columns, and `whole` across the other columns.
// Expects: TILE, ROW_GUARD, ROW_REACH, ROW_WRAPS, COLUMN_GUARD.
#include "peaks/plane.cl"
// The rule needs the vector types of plane.cl.
#include "common/peak_rule.cl"

#if !defined(TILE) || !defined(ROW_GUARD) || !defined(ROW_REACH) || !defined(ROW_WRAPS) || !defined(COLUMN_GUARD)
#error "search.cl needs TILE, ROW_GUARD, ROW_REACH, ROW_WRAPS and COLUMN_GUARD"
#endif

#define AVERAGES (ROW_REACH + COLUMN_REACH > 0)
#define SUMS (TILE + CEIL_DIV(2 * COLUMN_REACH, LANES) * LANES)

#if LANES == 1
#define ITEMS TILE
#define SUMS_SPACE local
#define LOAD_SUMS(from) (*(from))
#define STORE_SUMS(to, sums) (*(to) = (sums))
#else
#define ITEMS 1
#define SUMS_SPACE global
#define LOAD_SUMS(from) load_vector(from)
#define STORE_SUMS(to, sums) store_vector(to, sums)
#endif

typedef struct {
    global const scalar* cells;  // The tile's first cell.
    int row, rows, column, columns;
    long pitch;
} Tile;

INLINE Tile tile_at(global const scalar* plane, long number, uint rows, uint columns, uint pitch) {
    const long tiles_per_row = CEIL_DIV(columns, TILE);
    const long plane_row = number / tiles_per_row;
    const long column = (number - plane_row * tiles_per_row) * TILE;
    const Tile tile = {plane + plane_row * pitch + HALO + column,
                       (int)(plane_row % rows),
                       (int)rows,
                       (int)column,
                       (int)columns,
                       pitch};
    return tile;
}

INLINE bool has_row(const Tile* tile, int distance) {
    return ROW_WRAPS || (tile->row + distance >= 0 && tile->row + distance < tile->rows);
}

// The tile's first column, `distance` rows further down. A row that does not exist is replaced by the tile's own row.
INLINE global const scalar* row_at(const Tile* tile, int distance) {
    const int row = tile->row + distance;
    if (ROW_WRAPS) {
        return tile->cells + (distance + (row < 0 ? tile->rows : row >= tile->rows ? -tile->rows : 0)) * tile->pitch;
    }
    return tile->cells + (has_row(tile, distance) ? distance : 0) * tile->pitch;
}

INLINE real sum_of_rows(const Tile* tile, int place, int first, int last) {
    real sum = 0;
    for (int distance = first; distance <= last; ++distance) {
        if (has_row(tile, distance)) {
            sum += load_vector(row_at(tile, distance) + place);
        }
    }
    return sum;
}

// Entry i of the sums belongs to the column i - COLUMN_REACH of the tile.
INLINE void sum_columns(const Tile* tile, int item, SUMS_SPACE scalar* sums) {
    const int count = CEIL_DIV(min(TILE, tile->columns - tile->column), LANES) * LANES + 2 * COLUMN_REACH;
    for (int i = item * LANES; AVERAGES && i < count; i += ITEMS * LANES) {
        const int place = i - COLUMN_REACH;
        const real beyond =
            sum_of_rows(tile, place, -ROW_REACH, -ROW_GUARD - 1) + sum_of_rows(tile, place, ROW_GUARD + 1, ROW_REACH);
        STORE_SUMS(sums + i, beyond);
        STORE_SUMS(sums + SUMS + i, beyond + sum_of_rows(tile, place, -ROW_GUARD, ROW_GUARD));
    }
}

INLINE real sum_along(SUMS_SPACE const scalar* from, int count) {
    real sum = 0;
    for (int i = 0; i < count; ++i) {
        sum += LOAD_SUMS(from + i);
    }
    return sum;
}

// The counts stop early enough to be exact in single precision.
INLINE Room room_at(int index, int length, bool wraps, real steps) {
    const int plenty = 1024;
    const Room room = {splat((scalar)(wraps ? plenty : min(index, plenty))) + steps,
                       splat((scalar)(wraps ? plenty : min(length - 1 - index, plenty))) - steps};
    return room;
}

// peak_mark() of the cells from `place` on in the tile.
INLINE real marks_at(const Tile* tile, int place, SUMS_SPACE const scalar* sums, scalar threshold, scalar factor) {
    Lanes numbers;
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        numbers.lane[lane] = (scalar)lane;
    }
    const Room vertical = room_at(tile->row, tile->rows, ROW_WRAPS, splat(0));
    const Room horizontal = room_at(tile->column + place, tile->columns, COLUMN_WRAPS, numbers.all);
    real averaged = splat(threshold);
    if (AVERAGES) {
        const int training = COLUMN_REACH - COLUMN_GUARD;
        const real sum = sum_along(sums + SUMS + place, training) +
                         sum_along(sums + place + training, ROW_REACH > ROW_GUARD ? 2 * COLUMN_GUARD + 1 : 0) +
                         sum_along(sums + SUMS + place + COLUMN_REACH + COLUMN_GUARD + 1, training);
        averaged =
            sum / training_cells(vertical, ROW_GUARD, ROW_REACH, horizontal, COLUMN_GUARD, COLUMN_REACH) * factor;
    }
    Neighbourhood cells;
    unrolled_for (int i = 0; i < 9; ++i) {
        cells.at[i] = load_vector(row_at(tile, i / 3 - 1) + place + i % 3 - 1);
    }
    return peak_mark(&cells, vertical, horizontal, splat(threshold), averaged);
}

#define SEARCH_ARGS                                                                                            \
    global const scalar *plane, long tiles, uint rows, uint columns, uint pitch, uint slots, scalar threshold, \
        scalar factor, global uint *counts, global ushort *slot_places, global scalar *slot_thresholds,        \
        global scalar *scratch

#if LANES == 1
// Each work-item has one cell. The group's peaks are bits in local memory, and a peak's slot is the count of lower
// bits.
INLINE uint bits_below(local const uint* words, uint place) {
    uint count = 0;
    for (uint word = 0; word <= place / 32; ++word) {
        count += popcount(word < place / 32 ? words[word] : words[word] & ((1U << place % 32) - 1));
    }
    return count;
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void search_tiles(SEARCH_ARGS) {
    local scalar sums[2 * SUMS];
    local uint peak_bits[TILE / 32 + 1];
    const long number = (long)get_group_id(0);
    const int place = (int)get_local_id(0);
    const bool is_active = number < tiles;
    const Tile tile = tile_at(plane, number, rows, columns, pitch);
    (void)scratch;
    if (place <= TILE / 32) {
        peak_bits[place] = 0;
    }
    if (is_active) {
        sum_columns(&tile, place, sums);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool has_cell = is_active && tile.column + place < tile.columns;
    const scalar mark = has_cell ? marks_at(&tile, place, sums, threshold, factor) : (scalar)NAN;
    if (!isnan(mark)) {
        atomic_or(&peak_bits[place / 32], 1U << place % 32);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!isnan(mark)) {
        const long slot = number * slots + bits_below(peak_bits, (uint)place);
        slot_places[slot] = (ushort)place;
        slot_thresholds[slot] = mark;
    }
    if (is_active && place == 0) {
        counts[number] = bits_below(peak_bits, TILE);
    }
}
#else
INLINE bool has_a_peak(real marks) {
    const Lanes flags = {marks == marks ? splat(1) : splat(0)};
    int any_flag = 0;
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        any_flag |= flags.lane[lane] != 0;
    }
    return any_flag != 0;
}

kernel void search_tiles(SEARCH_ARGS) {
    global scalar* sums = scratch + get_global_id(0) * 2 * SUMS;
    FOR_EACH_JOB (number, tiles) {
        const Tile tile = tile_at(plane, number, rows, columns, pitch);
        const int cells = min(TILE, tile.columns - tile.column);
        sum_columns(&tile, 0, sums);
        long slot = number * slots;
        for (int place = 0; place < cells; place += LANES) {
            const Lanes marks = {marks_at(&tile, place, sums, threshold, factor)};
            const int lanes = has_a_peak(marks.all) ? min(LANES, cells - place) : 0;
            for (int lane = 0; lane < lanes; ++lane) {
                if (marks.lane[lane] == marks.lane[lane]) {
                    slot_places[slot] = (ushort)(place + lane);
                    slot_thresholds[slot++] = marks.lane[lane];
                }
            }
        }
        counts[number] = (uint)(slot - number * slots);
    }
}
#endif
