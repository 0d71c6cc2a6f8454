// Overlap-save on a CPU that decimates in the frequency domain, for any DECIMATION.
//
// Each of the input's DECIMATION polyphase components gets an FFT of ROWS points, at the output rate.
// Each spectrum is multiplied by the spectrum of the matching polyphase component of the taps.
// The sum of the products is the aliased spectrum, so one short inverse FFT gives the output.
// A job is LANES segments, one in each lane, so no pass crosses lanes.
// `responses` is [response][phase][ROWS], with the bins in the order in which the forward passes leave them.
// `overlap` counts outputs.
// Expects: SCRATCH_VECTORS, and the pass lists.
#include "fft/lanes_columns.cl"
#include "fir/matrix.cl"
#include "stream/lanes_stretches.cl"

#if !defined(SCRATCH_VECTORS) || !defined(INNER_MERGES) || !defined(OUTER_MERGES)
#error "lanes_decimating_segments.cl needs SCRATCH_VECTORS and the pass lists"
#endif

// An odd pitch keeps the polyphase components in different sets of the cache.
#define COLUMN_ROWS (WORK_ROWS | 1)

INLINE size_t row_of(size_t scalar_index) {
    const size_t frame = scalar_index / IN_PARTS;
    return (frame % DECIMATION * COLUMN_ROWS + slot(frame / DECIMATION)) * 2 + scalar_index % IN_PARTS;
}

// Runs the last forward pass, multiplies by `response`, and adds the product to `sums`.
// With `first`, overwrites `sums`.
INLINE void add_spectrum(global cplx* sums, global const cplx* column, global const scalar2* response, bool first,
                         ReadAhead* ahead) {
    for (size_t row = 0; row < ROWS; row += LAST_RADIX) {
        cplx bins[LAST_RADIX];
        read_ahead(ahead, LAST_RADIX);
        read_legs(bins, column + slot(row), LAST_RADIX, 1);
        butterfly(bins, LAST_RADIX);
        unrolled_for (int r = 0; r < LAST_RADIX; ++r) {
            global const scalar* factor = (global const scalar*)(response + row + r);
            const cplx sum = first ? zero() : sums[slot(row) + r];
            sums[slot(row) + r] = add_scaled(add_scaled(sum, factor[0], bins[r]), -factor[1], times_minus_i(bins[r]));
        }
    }
}

#define MERGE_ALL(radix, stride, table) merge_pass(sums, ROWS, radix, stride, pass_twiddles + table, &nothing);

// Runs the inverse FFT of `sums`, discards the overlap, and writes the other outputs to `results`.
INLINE void invert(global real* results, global cplx* sums, global const scalar2* pass_twiddles, size_t overlap) {
    for (size_t row = 0; row < ROWS; row += LAST_RADIX) {
        cplx points[LAST_RADIX];
        unrolled_for (int r = 0; r < LAST_RADIX; ++r) {
            points[r] = swap_parts(sums[slot(row) + r]);
        }
        butterfly(points, LAST_RADIX);
        write_legs(sums + slot(row), points, LAST_RADIX, 1);
    }
    ReadAhead nothing = no_read_ahead();
    (void)nothing;
    INNER_MERGES(MERGE_ALL)
    OUTER_MERGES(MERGE_ALL)
    for (size_t row = 0; row < ROWS - overlap; ++row) {
        const cplx outputs = swap_parts(sums[slot(overlap + row)]);
        results[row * OUT_PARTS] = outputs.re;
        if (OUT_PARTS == 2) {
            results[row * OUT_PARTS + 1] = outputs.im;
        }
    }
}

kernel void decimating_segments(STREAM_ARGS, global const scalar2* responses, global const scalar2* pass_twiddles,
                                long overlap, global real* scratch) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    global real* rows = scratch + get_global_id(0) * SCRATCH_VECTORS;
    global cplx* sums = (global cplx*)rows + DECIMATION * COLUMN_ROWS;
    global scalar* line = (global scalar*)(sums + COLUMN_ROWS);

    const long hop = ROWS - overlap;
    const long tiles = CEIL_DIV(outputs, LANES * hop);
    FOR_EACH_JOB (job, tiles * CHANNELS) {
        const uint channel = channel_of(job, tiles);
        const long index = tile_of(job, tiles) * LANES * hop;
        const long position = first + (index - overlap) * DECIMATION - (DECIMATION - 1);
        load_transposed(rows, line, &stream, channel, position, hop * DECIMATION, ROWS * DECIMATION);
        ReadAhead nothing = no_read_ahead();
        ReadAhead ahead = {
            (global const char*)input_at(&stream, channel, position + (LANES * hop + overlap) * DECIMATION), 0,
            IN_STEP == 1 ? LANES * IN_PARTS * sizeof(in_part) : 0, 0};
        for (size_t phase = 0; phase < DECIMATION; ++phase) {
            global cplx* column = (global cplx*)rows + phase * COLUMN_ROWS;
            for (size_t row = 0; IN_PARTS == 1 && row < WORK_ROWS; ++row) {
                column[row].im = 0;
            }
            split_column(column, pass_twiddles, &nothing);
            add_spectrum(sums, column, responses + (first_response(channel, 0) * DECIMATION + phase) * ROWS, phase == 0,
                         &ahead);
        }
        invert(rows, sums, pass_twiddles, overlap);
        store_transposed(&stream, channel, 0, index, rows, line, hop);
    }
    save_history(&stream);
}
