// The averaging step on a CPU; see spectrum/average.cl. A job sums PIECE columns over all the rows.
#include "common/runs.cl"
#include "common/shares.cl"
#include "spectrum/average.cl"

INLINE CompensatedSum load_sum(global const scalar* sums) {
    const CompensatedSum sum = {load_vector(sums), load_vector(sums + ROW)};
    return sum;
}

INLINE void store_sum(global scalar* sums, CompensatedSum sum) {
    store_vector(sums, sum.rounded);
    store_vector(sums + ROW, sum.lost);
}

INLINE void add_rows(global scalar* sums, global const scalar* powers, long first_row, long end) {
    for (long block = first_row; block < end; block += BLOCK_ROWS) {
        for (uint column = 0; column < PIECE; column += LANES) {
            real sum = 0;
            for (long row = block; row < min(block + BLOCK_ROWS, end); ++row) {
                sum += load_vector(powers + row * ROW + column);
            }
            store_sum(sums + column, with_term(load_sum(sums + column), sum));
        }
    }
}

INLINE void clear(global scalar* sums) {
    const CompensatedSum nothing = {0, 0};
    for (uint column = 0; column < PIECE; column += LANES) {
        store_sum(sums + column, nothing);
    }
}

INLINE void write_average(global scalar* spectrum, global const scalar* sums, global const scalar* weights, uint from,
                          scalar frames) {
    for (uint column = from; column < from + PIECE; column += LANES) {
        const real mean = mean_of(load_sum(sums + column), frames, load_vector(weights + column));
        const Run run = as_run(make_cplx(mean, mean));
        for (uint lane = 0; lane < LANES && column + lane < BINS; ++lane) {
            spectrum[column + lane] = run.lane.re[lane];
        }
    }
}

// The pointers are those of one output channel.
INLINE void average_columns(uint column, global const scalar* powers, long frames, long frames_per_row,
                            global scalar* sums, long summed, long averages, global const scalar* weights,
                            global scalar* output, long out_step) {
    for (long frame = 0, row = 0; frame < frames || (summed > 0 && summed == averages);) {
        const long count = min(frames - frame, averages - summed);
        if (summed == 0) {
            clear(sums + column);
        }
        const long end_row = row + CEIL_DIV(count, frames_per_row);
        add_rows(sums + column, powers + column, row, end_row);
        row = end_row;
        frame += count;
        summed += count;
        if (summed == averages) {
            write_average(output, sums, weights, column, (scalar)averages);
            output += out_step;
            summed = 0;
        }
    }
}

kernel void average(AVERAGE_ARGS) {
    FOR_EACH_JOB (job, ROW / PIECE) {
        const long channel = job / (PITCH / PIECE);
        average_columns((uint)(job % (PITCH / PIECE)) * PIECE, powers + channel * PITCH, frames, frames_per_row,
                        sums + channel * PITCH, summed, averages, weights, output + out_offset + channel * out_pitch,
                        out_step);
    }
}
