// The spectra of many channels on a CPU, in one pass whose intermediate data stays in each core's own cache.
//
// A job is one row of frames (spectrum/rows.cl) of BLOCK channels, which the job takes in batches of BATCH frames.
// For each batch, the job deinterleaves the samples, transforms each frame, and writes or adds to the PRODUCT: the bins
// themselves, the sum of the powers, or the sums of the pairs' products.
// The including file defines FFT_ARGS, the type Fft, FFT_FROM_ARGS and transform_segment().
// Expects: SEGMENT (the samples in a segment), HOP, PLANAR, PRODUCT (one of the PRODUCT_ values below), and the rows of
// vectors in a work-item's scratch: WORK_ITEM_ROWS in all, with the deinterleaved samples from STAGE_START on, and the
// spectra from SPECTRA_START on. For pairs, BLOCK is CHANNELS.
#include "common/lanes_deinterleave.cl"
#include "common/shares.cl"
#include "spectrum/pair_tiles.cl"
#include "spectrum/rows.cl"

#if !defined(SEGMENT) || !defined(HOP) || !defined(PLANAR) || !defined(PRODUCT) || !defined(BATCH) || \
    !defined(WORK_ITEM_ROWS)
#error "lanes_fused.cl needs SEGMENT, HOP, PLANAR, PRODUCT, BATCH and the layout of its scratch"
#endif

#define PRODUCT_BINS 0
#define PRODUCT_POWERS 1
#define PRODUCT_PAIRS 2

#define BLOCKS CEIL_DIV(CHANNELS, BLOCK)
#define NEW_BYTES ((HOP < SEGMENT ? HOP : SEGMENT) * IN_SAMPLE_BYTES)

INLINE void add_powers(global scalar* sums, global const scalar* powers) {
    twice_unrolled_for (size_t bin = 0; bin < output_elements(); bin += LANES) {
        store_vector(sums + bin, load_vector(sums + bin) + load_vector(powers + bin));
    }
}

INLINE void correlate_row(global const scalar* spectra, long frames, global scalar* row, bool adds) {
    for (uint bin = 0; bin < output_elements(); bin += LANES) {
        for (uint top = 0; top < CHANNELS; top += TILE) {
            for (uint left = top; left < CHANNELS; left += TILE) {
                correlate_tile(spectra + 2 * bin, frames, top, left, row + 2 * bin, adds);
            }
        }
    }
}

// Each transform prefetches a hop of samples: those of the next planar segment, or a share of the next interleaved
// batch.
INLINE long sample_to_prefetch(long first, long count, long frame, long channel, long in_pitch) {
    const long overlap = HOP < SEGMENT ? SEGMENT - HOP : 0;
    if (!PLANAR) {
        return ((first + count) * HOP + overlap) * CHANNELS + (channel * count + frame) * HOP;
    }
    return frame + 1 < count ? channel * in_pitch + (first + frame + 1) * HOP + overlap
                             : (channel + 1) * in_pitch + first * HOP;
}

typedef struct {
    long in_pitch, out_pitch;  // from one channel to the next
    long out_step;             // from one frame to the next, with PRODUCT_BINS
    global cplx* work;
    global in_part* stage;
    global scalar* spectra;
} Memory;

typedef struct {
    long row, first_channel;
    long first, count;  // frames
    bool starts_row;
} Batch;

INLINE void transform_channel(Fft fft, Memory memory, Batch batch, long channel, global const in_part* samples) {
    const Io io = fft.planes.io;
    global scalar* sums = io.output + (batch.row * CHANNELS + channel) * PITCH;
    for (long frame = 0; frame < batch.count; ++frame) {
        const bool starts_sums = batch.starts_row && frame == 0;
        global scalar* bins = starts_sums ? sums : memory.spectra;
        global scalar* next_bins = 0;
        if (PRODUCT == PRODUCT_BINS) {
            const long to_next = frame + 1 < batch.count ? memory.out_step : memory.out_pitch - frame * memory.out_step;
            bins = io.output + (channel * memory.out_pitch + (batch.first + frame) * memory.out_step) * OUT_PARTS;
            next_bins = bins + to_next * OUT_PARTS;
        } else if (PRODUCT == PRODUCT_PAIRS) {
            bins = memory.spectra + (frame * CHANNELS + channel) * SPECTRUM_PITCH * 2;
        }
        const long next_sample = sample_to_prefetch(batch.first, batch.count, frame, channel, memory.in_pitch);
        ReadAhead ahead = {(global const char*)(io.input + next_sample * IN_PARTS), (global const char*)next_bins,
                           CEIL_DIV(NEW_BYTES, READ_AHEAD_ROWS),
                           PRODUCT == PRODUCT_BINS ? CEIL_DIV(OUT_PLANE * OUT_SAMPLE_BYTES, READ_AHEAD_ROWS) : 0};
        transform_segment(fft, samples + frame * HOP * IN_PARTS, bins, memory.work, &ahead);
        if (PRODUCT == PRODUCT_POWERS && !starts_sums) {
            add_powers(sums, memory.spectra);
        }
    }
}

INLINE void transform_batch(Fft fft, Memory memory, Batch batch) {
    const Io io = fft.planes.io;
    // The last block deinterleaves some earlier channels too, if it has too few of its own.
    const long first_staged = min(batch.first_channel, (long)(CHANNELS - BLOCK));
    if (!PLANAR) {
        deinterleave_block(io.input + (batch.first * HOP * CHANNELS + first_staged) * IN_PARTS,
                           (batch.count - 1) * HOP + SEGMENT, memory.stage);
    }
    for (long channel = batch.first_channel; channel < first_staged + BLOCK; ++channel) {
        global const in_part* samples = PLANAR ? io.input + (channel * memory.in_pitch + batch.first * HOP) * IN_PARTS
                                               : memory.stage + (channel - first_staged) * STAGE_PITCH * IN_PARTS;
        transform_channel(fft, memory, batch, channel, samples);
    }
    if (PRODUCT == PRODUCT_PAIRS) {
        correlate_row(memory.spectra, batch.count, io.output + batch.row * PAIRS * PITCH, !batch.starts_row);
    }
}

kernel void transform_channels(FFT_ARGS, long in_pitch, long out_pitch, long out_step, ROW_ARGS, global cplx* scratch) {
    (void)transforms;  // The rows count the frames.
    align_stack();
    global cplx* work = scratch + get_global_id(0) * WORK_ITEM_ROWS;
    const Memory memory = {in_pitch,
                           out_pitch,
                           out_step,
                           work,
                           (global in_part*)(work + STAGE_START),
                           (global scalar*)(work + SPECTRA_START)};
    const Fft fft = FFT_FROM_ARGS;

    FOR_EACH_JOB (job, rows * BLOCKS) {
        const long row = job / BLOCKS;
        const long start = FIRST_FRAME_OF(row), end = FIRST_FRAME_OF(row + 1);
        for (long first = start; first < end; first += BATCH) {
            const Batch batch = {row, job % BLOCKS * BLOCK, first, min(end - first, (long)BATCH), first == start};
            transform_batch(fft, memory, batch);
        }
    }
}
