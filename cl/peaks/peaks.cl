// Peaks, for both families: fill_plane, search_tiles, scan_counts and write_list run in turn on a chunk of arrays.
// A scan gives each tile its place in the list, so the list's order and its cut never depend on a race.
#include "peaks/search.cl"

// The work-items that copy one tile's peaks.
#define WRITERS (LANES == 1 ? 8 : 1)

// One work-group. Each work-item sums a share of the tiles, and the group scans those sums.
// `totals` holds the peaks of the call before this chunk, and then those up to the end of this chunk.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void scan_counts(global const uint* counts, long tiles,
                                                                           long first_cell, global uint* starts,
                                                                           global ulong* totals) {
    const uint item = (uint)get_local_id(0);
    const long share = CEIL_DIV(tiles, ITEMS);
    const long end = min((item + 1) * share, tiles);
    uint own = 0;
    for (long tile = item * share; tile < end; ++tile) {
        own += counts[tile];
    }
    uint through_own = own;
#if ITEMS > 1
    local uint sums[ITEMS];
    for (uint distance = 1; distance < ITEMS; distance *= 2) {
        sums[item] = through_own;
        barrier(CLK_LOCAL_MEM_FENCE);
        through_own += item >= distance ? sums[item - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    uint start = through_own - own;
    for (long tile = item * share; tile < end; ++tile) {
        starts[tile] = start;
        start += counts[tile];
    }
    if (tiles > 0 && item == ITEMS - 1) {
        totals[0] = first_cell == 0 ? 0 : totals[1];
        totals[1] = totals[0] + through_own;
    }
}

// An entry of the list is a cell's number within the call, and the pair of its value and its threshold.
kernel void write_list(global const scalar* plane, long tiles, uint rows, uint columns, uint pitch, uint slots,
                       long first_cell, uint max_peaks, global const uint* counts, global const uint* starts,
                       global const ulong* totals, global const ushort* slot_places,
                       global const scalar* slot_thresholds, global long* list_cells, global scalar2* list_levels) {
    FOR_EACH_JOB (job, tiles * WRITERS) {
        const long number = job / WRITERS;
        for (uint slot = (uint)(job % WRITERS); slot < counts[number]; slot += WRITERS) {
            const ulong entry = totals[0] + starts[number] + slot;
            if (entry >= max_peaks) {
                break;
            }
            const Tile tile = tile_at(plane, number, rows, columns, pitch);
            const int place = slot_places[number * slots + slot];
            list_cells[entry] = first_cell + number / CEIL_DIV(columns, TILE) * columns + tile.column + place;
            list_levels[entry] = (scalar2)(tile.cells[place], slot_thresholds[number * slots + slot]);
        }
    }
}
