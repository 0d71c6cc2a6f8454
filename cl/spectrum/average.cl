// Welch's averages of rows of powers, in both families.
//
// A running sum is kept as two numbers, the second holding what the first has rounded away, so that it stays exact
// to the last place over any number of rows. A job takes some columns through all the rows. On a GPU, SLICES
// work-items share each column's rows.
// Expects: BINS, PITCH (of `powers` and `sums`, whole pieces), PIECE (columns in a job), SLICES, DETECT.
#include "common/detect.cl"
#include "common/runs.cl"
#include "common/shares.cl"

#if !defined(BINS) || !defined(PITCH) || !defined(PIECE) || !defined(SLICES)
#error "average.cl needs BINS, PITCH, PIECE and SLICES"
#endif

#define BLOCK_ROWS 16
#if LANES == 1
#define OWN_COLUMNS 1
#else
#define OWN_COLUMNS PIECE
#endif

// `sum` is [2][PITCH]. Knuth's error-free addition.
INLINE void accumulate(global scalar* sum, real term) {
    const real before = load_vector(sum), after = before + term, taken = after - before;
    store_vector(sum, after);
    store_vector(sum + PITCH, load_vector(sum + PITCH) + ((before - (after - taken)) + (term - taken)));
}

INLINE void add_rows(global scalar* sums, global const scalar* powers, long first_row, long end) {
    for (long block = first_row; block < end; block += BLOCK_ROWS * SLICES) {
        for (uint column = 0; column < OWN_COLUMNS; column += LANES) {
            real sum = 0;
            for (long row = block; row < min(block + BLOCK_ROWS * SLICES, end); row += SLICES) {
                sum += load_vector(powers + row * PITCH + column);
            }
            accumulate(sums + column, sum);
        }
    }
}

INLINE void clear(global scalar* sums) {
    for (uint column = 0; column < OWN_COLUMNS; column += LANES) {
        store_vector(sums + column, (real)(0));
        store_vector(sums + PITCH + column, (real)(0));
    }
}

INLINE void write_average(global scalar* spectrum, global const scalar* sums, global const scalar* weights, uint from,
                          scalar rows) {
    for (uint column = from; column < from + OWN_COLUMNS; column += LANES) {
        real rounded = 0, lost = 0;
        for (uint slice = 0; slice < SLICES; ++slice) {
            rounded += load_vector(sums + slice * 2 * PITCH + column);
            lost += load_vector(sums + (slice * 2 + 1) * PITCH + column);
        }
        // An infinite sum has lost a NaN.
        const real mean = (rounded + (lost == lost ? lost : (real)(0))) / rows * load_vector(weights + column);
        const Run run = as_run(make_cplx(DETECT == DETECT_POWER_DB ? decibels(mean) : mean, mean));
        for (uint lane = 0; lane < LANES && column + lane < BINS; ++lane) {
            spectrum[column + lane] = run.lane.re[lane];
        }
    }
}

INLINE void wait_for_slices(void) {
#if SLICES > 1
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}

// `sums`, which is [SLICES][2][PITCH], holds `summed` frames. A spectrum is written each time it reaches `averages`.
// If a row of powers is already the sum of several frames, a launch does not go beyond one spectrum.
INLINE void average_columns(uint column, uint slice, global const scalar* powers, long frames, long frames_per_row,
                            global scalar* sums, long summed, long averages, global const scalar* weights,
                            global scalar* output) {
    global scalar* own = sums + slice * 2 * PITCH + column;
    for (long frame = 0; frame < frames || (summed > 0 && summed == averages);) {
        const long count = min(frames - frame, averages - summed);
        if (summed == 0) {
            clear(own);
        }
        add_rows(own, powers + column, frame + slice, frame + CEIL_DIV(count, frames_per_row));
        frame += count;
        summed += count;
        wait_for_slices();
        if (summed == averages && slice == 0) {
            write_average(output, sums, weights, column, (scalar)averages);
        }
        wait_for_slices();
        output += summed == averages ? BINS : 0;
        summed = summed == averages ? 0 : summed;
    }
}

kernel void average(global const scalar* restrict powers, long frames, long frames_per_row, global scalar* sums,
                    long summed, long averages, global const scalar* restrict weights, global scalar* restrict output,
                    long out_offset) {
#if LANES == 1
    const uint column = (uint)get_group_id(0) * PIECE + (uint)get_local_id(0) % PIECE;
    average_columns(column, (uint)get_local_id(0) / PIECE, powers, frames, frames_per_row, sums, summed, averages,
                    weights, output + out_offset);
#else
    FOR_EACH_JOB (job, PITCH / PIECE) {
        average_columns((uint)job * PIECE, 0, powers, frames, frames_per_row, sums, summed, averages, weights,
                        output + out_offset);
    }
#endif
}
