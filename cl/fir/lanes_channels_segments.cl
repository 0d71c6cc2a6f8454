// Overlap-save of many interleaved channels on a CPU. Each lane holds the FFT of one channel, so no pass crosses lanes.
//
// A column is LANES neighbouring channels. A job is one transform of one column, and row r of the FFT is frame r.
// `responses` is [bin][part], with the bins in the order in which the forward passes leave them.
// A DIAGONAL matrix has a value for each channel in place of each of those values.
// Expects: a SEGMENT_SIZE equal to ROWS.
#define FFT_IN_EACH_LANE 1
#include "common/runs.cl"
#include "fft/lanes_convolution.cl"
#include "fir/lanes_banks.cl"
#include "fir/segments.cl"

#define WHOLE_COLUMNS (CHANNELS / LANES)
// A column's rows share few sets of the inner caches, so the loads and the stores also prefetch rows this near.
#define ROWS_AHEAD 8

struct hooks {
    const Stream* stream;
    global const scalar* responses;
    uint channel;  // in the first lane
    long start;    // the positions from the call's first output to this transform's first result
    long overlap, hop;
    global const in_part *input, *next_input;  // the first row of this job, and of the next job
};

INLINE cplx load_hook(const struct hooks* hooks, size_t row) {
    global const in_part* from = hooks->input + row * CHANNELS * IN_PARTS;
    prefetch_run(from + ROWS_AHEAD * CHANNELS * IN_PARTS, LANES * IN_PARTS * sizeof(in_part));
    cplx samples = convert_run(from, hooks->stream->zero_point);
    if (SEGMENTS_PER_TRANSFORM == 2) {
        samples.im = convert_parts(from + hooks->hop * CHANNELS, hooks->stream->zero_point);
    }
    return samples;
}

// A column's rows are too far apart for the processor's prefetcher.
// So each bin prefetches a row of this job's output, and a row of the next job's input.
INLINE void prefetch_row(const struct hooks* hooks, long row) {
    prefetch_run(hooks->next_input + row * CHANNELS * IN_PARTS, LANES * IN_PARTS * sizeof(in_part));
    if (DECIMATION == 1 && row >= hooks->overlap) {
        prefetch_run(output_at(hooks->stream, hooks->channel, 0, hooks->start + row - hooks->overlap),
                     OUT_PARTS * sizeof(real));
    }
}

INLINE cplx spectrum_hook(const struct hooks* hooks, size_t row, cplx bins) {
    prefetch_row(hooks, (long)row);
    if (SEGMENTS_PER_TRANSFORM == 2 && (long)row >= hooks->overlap) {
        prefetch_row(hooks, (long)row + hooks->hop);
    }
    if (DIAGONAL) {
        global const scalar* response = hooks->responses + 2 * row * CHANNELS + hooks->channel;
        return mul(bins, make_cplx(load_vector(response), load_vector(response + CHANNELS)));
    }
    return mul(bins, broadcast_parts(hooks->responses[2 * row], hooks->responses[2 * row + 1]));
}

// Stores the results that lie `offset` positions after the call's first output, if decimation keeps those results.
INLINE void store_if_kept(const struct hooks* hooks, long offset, cplx samples) {
    if (offset % DECIMATION == 0 && offset / DECIMATION < hooks->stream->outputs) {
        prefetch_run(output_at(hooks->stream, hooks->channel, 0, offset / DECIMATION + ROWS_AHEAD),
                     OUT_PARTS * sizeof(real));
        store_run(output_at(hooks->stream, hooks->channel, 0, offset / DECIMATION), OUT_PARTS, samples);
    }
}

INLINE void store_hook(const struct hooks* hooks, size_t row, cplx samples) {
    if ((long)row >= hooks->overlap) {
        const long offset = hooks->start + (long)row - hooks->overlap;
        store_if_kept(hooks, offset, samples);
        if (SEGMENTS_PER_TRANSFORM == 2) {
            store_if_kept(hooks, offset + hooks->hop, swap_parts(samples));
        }
    }
}

// Returns the column's samples at any position, which may lie in the history or after the input.
INLINE cplx column_at(const Stream* stream, uint channel, long position) {
    if (position >= stream->frames) {
        return zero();
    }
    if (position >= 0) {
        return convert_run(input_at(stream, channel, position), stream->zero_point);
    }
    Run run = as_run(zero());
    for (int lane = 0; lane < LANES; ++lane) {
        set_lane(&run, lane, sample_at(stream, channel + lane, position));
    }
    return run.all;
}

INLINE void filter_column(struct hooks* hooks, global cplx* work, Twiddles twiddles) {
    const Stream* stream = hooks->stream;
    const long position = stream->first + hooks->start - hooks->overlap;
    const long advance = hooks->hop * SEGMENTS_PER_TRANSFORM;
    const bool staged = position < 0 || position + hooks->overlap + advance > stream->frames;
    hooks->input = input_at(stream, hooks->channel, position);
    hooks->next_input =
        hooks->channel + LANES < CHANNELS ? hooks->input + LANES * IN_PARTS : input_at(stream, 0, position + advance);
    for (size_t row = 0; staged && row < ROWS; ++row) {
        cplx samples = column_at(stream, hooks->channel, position + (long)row);
        if (SEGMENTS_PER_TRANSFORM == 2) {
            samples.im = column_at(stream, hooks->channel, position + hooks->hop + (long)row).re;
        }
        work[slot(row)] = samples;
    }
    ReadAhead nothing = no_read_ahead();
    first_pass(hooks, work, twiddles, staged, &nothing);
    middle_passes(hooks, work, work, twiddles, true, true, &nothing);
    last_pass(hooks, work, twiddles, false);
}

kernel void channels_segments(STREAM_ARGS, global const scalar* responses, global const scalar2* pass_twiddles,
                              uint overlap, global cplx* scratch) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    const Twiddles twiddles = {pass_twiddles, 0};
    global cplx* work = scratch + get_global_id(0) * WORK_ROWS;
    struct hooks hooks = {&stream, responses, 0, 0, overlap, ROWS - (long)overlap, 0, 0};

    FOR_EACH_JOB (job, transforms_per_channel(&stream, overlap) * WHOLE_COLUMNS) {
        hooks.start = job / WHOLE_COLUMNS * hooks.hop * SEGMENTS_PER_TRANSFORM;
        // The job of the last whole column also takes any remaining channels, as a column that overlaps its own.
        const uint column = (uint)(job % WHOLE_COLUMNS);
        const uint end = column + 1 == WHOLE_COLUMNS ? CHANNELS : (column + 1) * LANES;
        for (uint channel = column * LANES; channel < end; channel += LANES) {
            hooks.channel = min(channel, (uint)(CHANNELS - LANES));
            filter_column(&hooks, work, twiddles);
        }
    }
    save_history(&stream);
}
