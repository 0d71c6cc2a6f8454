// The averaging step on a GPU; see spectrum/average.cl.
//
// A work-group takes PIECE columns of one average, so the averages that end in a launch are made side by side.
// SLICES work-items share the rows of each column.
// The groups of the launch's first average also start the unfinished average at its end, since both use `sums`.
// Expects: SLICES (a power of two).
#include "spectrum/average.cl"

#ifndef SLICES
#error "group_average.cl needs SLICES"
#endif

// Returns the sum of every SLICES-th row, from `first_row` up to `end`.
INLINE CompensatedSum sum_slice(global const scalar* column, long first_row, long end) {
    CompensatedSum total = {0, 0};
    for (long block = first_row; block < end; block += BLOCK_ROWS * SLICES) {
        scalar sum = 0;
        unrolled_for (int i = 0; i < BLOCK_ROWS; ++i) {
            sum += block + i * SLICES < end ? column[(block + i * SLICES) * ROW] : 0;
        }
        total = with_term(total, sum);
    }
    return total;
}

// Adds the slices of a column in a tree. Only slice 0 receives the total. The whole work-group must call it.
INLINE CompensatedSum join_slices(local scalar2* shares, uint slice, CompensatedSum sum) {
    local scalar2* own = shares + get_local_id(0);
    unrolled_for (uint active = SLICES / 2; active > 0; active /= 2) {
        if (slice >= active && slice < 2 * active) {
            *own = (scalar2)(sum.rounded, sum.lost);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (slice < active) {
            sum = with_term(sum, own[active * PIECE].x);
            sum.lost += own[active * PIECE].y;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum;
}

// Returns the frames of the launch that precede average `number`. The launch's first average has number 0.
INLINE long frames_before_average(long number, long summed, long averages) {
    return max(number * averages - summed, 0L);
}

INLINE long rows_before_average(long number, long frames_per_row, long summed, long averages) {
    const long first_rows = CEIL_DIV(averages - summed, frames_per_row);
    return number == 0 ? 0 : first_rows + (number - 1) * CEIL_DIV(averages, frames_per_row);
}

kernel __attribute__((reqd_work_group_size(PIECE * SLICES, 1, 1))) void average(AVERAGE_ARGS) {
    local scalar2 shares[PIECE * SLICES];
    const long own_number = (long)get_group_id(0) / (ROW / PIECE);
    const long place = (long)get_group_id(0) % (ROW / PIECE) * PIECE + (uint)get_local_id(0) % PIECE;
    const uint slice = (uint)get_local_id(0) / PIECE, column = (uint)(place % PITCH);
    const long finished = (summed + frames) / max(averages, 1L);
    const bool starts_next_average = own_number == 0 && finished > 0;
    const bool is_warm_up = averages == 0;
    const int turns = is_warm_up ? 0 : 1 + starts_next_average;

    for (int turn = 0; turn < turns; ++turn) {
        const long number = turn == 0 ? own_number : finished;
        const long end = number < finished ? frames_before_average(number + 1, summed, averages) : frames;
        const long rows = CEIL_DIV(end - frames_before_average(number, summed, averages), frames_per_row);
        const long first_row = rows_before_average(number, frames_per_row, summed, averages);
        CompensatedSum sum = join_slices(shares, slice, sum_slice(powers + place, first_row + slice, first_row + rows));
        if (slice == 0 && number == 0 && summed > 0) {
            sum = with_term(sum, sums[place]);
            sum.lost += sums[ROW + place];
        }
        if (slice == 0 && number == finished) {
            sums[place] = sum.rounded;
            sums[ROW + place] = sum.lost;
        }
        if (slice == 0 && number < finished && column < BINS) {
            output[out_offset + place / PITCH * out_pitch + number * out_step + column] =
                mean_of(sum, (scalar)averages, weights[column]);
        }
    }
}
