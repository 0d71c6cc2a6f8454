// The averaging step of Welch and CrossSpectra, in both families.
// Each input row holds the sums of one or more frames (spectrum/rows.cl), with PITCH scalars for each output channel.
//
// The running sums are compensated: a second number holds each sum's rounding error, so long averages keep precision.
// A job sums PIECE columns over all the rows. On a GPU, SLICES work-items share the rows of each column.
// Expects: BINS (the scalars in a spectrum), PITCH (a multiple of PIECE), OUT_CHANNELS, PIECE, SLICES, DETECT.
#include "common/detect.cl"
#include "common/runs.cl"
#include "common/shares.cl"

#if !defined(BINS) || !defined(PITCH) || !defined(OUT_CHANNELS) || !defined(PIECE) || !defined(SLICES)
#error "average.cl needs BINS, PITCH, OUT_CHANNELS, PIECE and SLICES"
#endif

#define ROW ((long)OUT_CHANNELS * PITCH)
#define BLOCK_ROWS 16
#if LANES == 1
#define OWN_COLUMNS 1
#else
#define OWN_COLUMNS PIECE
#endif

// Adds `term` to a compensated sum, by Knuth's two-sum. `sum` is [2][ROW]: the sums, and then their errors.
INLINE void accumulate(global scalar* sum, real term) {
    const real before = load_vector(sum), after = before + term, taken = after - before;
    store_vector(sum, after);
    store_vector(sum + ROW, load_vector(sum + ROW) + ((before - (after - taken)) + (term - taken)));
}

INLINE void add_rows(global scalar* sums, global const scalar* powers, long first_row, long end) {
    for (long block = first_row; block < end; block += BLOCK_ROWS * SLICES) {
        for (uint column = 0; column < OWN_COLUMNS; column += LANES) {
            real sum = 0;
            for (long row = block; row < min(block + BLOCK_ROWS * SLICES, end); row += SLICES) {
                sum += load_vector(powers + row * ROW + column);
            }
            accumulate(sums + column, sum);
        }
    }
}

INLINE void clear(global scalar* sums) {
    for (uint column = 0; column < OWN_COLUMNS; column += LANES) {
        store_vector(sums + column, (real)(0));
        store_vector(sums + ROW + column, (real)(0));
    }
}

INLINE void write_average(global scalar* spectrum, global const scalar* sums, global const scalar* weights, uint from,
                          scalar rows) {
    for (uint column = from; column < from + OWN_COLUMNS; column += LANES) {
        real rounded = 0, lost = 0;
        for (uint slice = 0; slice < SLICES; ++slice) {
            rounded += load_vector(sums + slice * 2 * ROW + column);
            lost += load_vector(sums + (slice * 2 + 1) * ROW + column);
        }
        // The error of an infinite sum is NaN, and is ignored.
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

// Adds `frames` frames to `sums`, which is [SLICES][2][ROW] and already holds `summed` frames.
// Writes a spectrum each time that the count reaches `averages`.
// The pointers are those of one output channel, whose spectra are `out_step` scalars apart.
INLINE void average_columns(uint column, uint slice, global const scalar* powers, long frames, long frames_per_row,
                            global scalar* sums, long summed, long averages, global const scalar* weights,
                            global scalar* output, long out_step) {
    global scalar* own = sums + slice * 2 * ROW + column;
    for (long frame = 0, row = 0; frame < frames || (summed > 0 && summed == averages);) {
        const long count = min(frames - frame, averages - summed);
        if (summed == 0) {
            clear(own);
        }
        const long end_row = row + CEIL_DIV(count, frames_per_row);
        add_rows(own, powers + column, row + slice, end_row);
        row = end_row;
        frame += count;
        summed += count;
        wait_for_slices();
        if (summed == averages && slice == 0) {
            write_average(output, sums, weights, column, (scalar)averages);
        }
        wait_for_slices();
        output += summed == averages ? out_step : 0;
        summed = summed == averages ? 0 : summed;
    }
}

// The output's offset, pitch and step count scalars.
kernel void average(global const scalar* restrict powers, long frames, long frames_per_row, global scalar* sums,
                    long summed, long averages, global const scalar* restrict weights, global scalar* restrict output,
                    long out_offset, long out_pitch, long out_step) {
#if LANES == 1
    const long channel = (long)get_group_id(0) / (PITCH / PIECE);
    const uint column = (uint)get_group_id(0) % (PITCH / PIECE) * PIECE + (uint)get_local_id(0) % PIECE;
    average_columns(column, (uint)get_local_id(0) / PIECE, powers + channel * PITCH, frames, frames_per_row,
                    sums + channel * PITCH, summed, averages, weights, output + out_offset + channel * out_pitch,
                    out_step);
#else
    FOR_EACH_JOB (job, ROW / PIECE) {
        const long channel = job / (PITCH / PIECE);
        average_columns((uint)(job % (PITCH / PIECE)) * PIECE, 0, powers + channel * PITCH, frames, frames_per_row,
                        sums + channel * PITCH, summed, averages, weights, output + out_offset + channel * out_pitch,
                        out_step);
    }
#endif
}
