// The plane that Peaks searches: the cells' values, row after row, with a halo at each end of a row.
// Expects: INTERLEAVED (the arrays whose cells alternate in the input), POWER (1 to square the input's magnitude),
// COLUMN_REACH, COLUMN_WRAPS.
#include "common/samples.cl"
#include "common/shares.cl"

#if !defined(INTERLEAVED) || !defined(POWER) || !defined(COLUMN_REACH) || !defined(COLUMN_WRAPS)
#error "plane.cl needs INTERLEAVED, POWER, COLUMN_REACH and COLUMN_WRAPS"
#endif

#define HALO (COLUMN_REACH > 0 ? COLUMN_REACH : 1)
// The scalars of a row that one job fills.
#define PIECE (LANES == 1 ? 1 : 512)

// The value at `column`, which may lie in the halo or after it.
INLINE scalar plane_value(global const in_part* row, long column, long columns, scalar zero_point) {
    if (COLUMN_WRAPS && column < columns + HALO) {
        column += column < 0 ? columns : column >= columns ? -columns : 0;
    }
    if (column < 0 || column >= columns) {
        return 0;
    }
    const scalar2 sample = convert_sample(row + column * INTERLEAVED * IN_PARTS, zero_point);
    return POWER ? sample.x * sample.x + sample.y * sample.y : sample.x;
}

// Neighbouring jobs take the interleaved arrays, so that the input is read in order.
kernel void fill_plane(global const in_part* input, long in_offset, long plane_rows, uint rows, uint columns,
                       uint pitch, scalar zero_point, global scalar* plane) {
    const long pieces = CEIL_DIV(pitch, PIECE);
    FOR_EACH_JOB (job, plane_rows * pieces) {
        const long channel = job % INTERLEAVED;
        const long input_row = job / INTERLEAVED / pieces;
        const long start = (job / INTERLEAVED - input_row * pieces) * PIECE;
        const long end = min(start + PIECE, (long)pitch);
        global const in_part* from = input + (in_offset + input_row * columns * INTERLEAVED + channel) * IN_PARTS;
        global scalar* to = plane + (input_row + (input_row / rows * (INTERLEAVED - 1) + channel) * rows) * pitch;
        for (long place = start; place < end;) {
#if LANES > 1 && INTERLEAVED == 1
            if (place >= HALO && place + LANES <= min(end, (long)columns + HALO)) {
                const cplx run = convert_run(from + (place - HALO) * IN_PARTS, zero_point);
                store_vector(to + place, POWER ? run.re * run.re + run.im * run.im : run.re);
                place += LANES;
                continue;
            }
#endif
            to[place] = plane_value(from, place - HALO, columns, zero_point);
            ++place;
        }
    }
}
