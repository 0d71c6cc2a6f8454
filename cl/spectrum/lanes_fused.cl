// The spectra of many channels on a CPU, in one pass whose intermediate data stays in each core's own cache.
//
// A job is one row of frames (spectrum/rows.cl) of BLOCK channels. The job deinterleaves its samples, transforms each
// frame, and writes the PRODUCT: the bins themselves, the sum of the powers, or the sums of the pairs' products.
// The including file defines FFT_ARGS, the type Fft, FFT_FROM_ARGS and transform_segment().
// Expects: SEGMENT (the samples in a segment), HOP, PLANAR, PRODUCT (one of the PRODUCT_ values below), and the rows of
// vectors in a work-item's scratch: WORK_ITEM_ROWS in all, with the deinterleaved samples from STAGE_START on, and the
// spectra from SPECTRA_START on. For pairs, BLOCK is CHANNELS.
#include "common/shares.cl"
#include "spectrum/lanes_deinterleave.cl"
#include "spectrum/pair_tiles.cl"
#include "spectrum/rows.cl"

#if !defined(SEGMENT) || !defined(HOP) || !defined(PLANAR) || !defined(PRODUCT) || !defined(WORK_ITEM_ROWS)
#error "lanes_fused.cl needs SEGMENT, HOP, PLANAR, PRODUCT and the layout of its scratch"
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

INLINE void correlate_row(global const scalar* spectra, long frames, global scalar* row) {
    for (uint bin = 0; bin < output_elements(); bin += LANES) {
        for (uint top = 0; top < CHANNELS; top += TILE) {
            for (uint left = top; left < CHANNELS; left += TILE) {
                correlate_tile(spectra + 2 * bin, frames, top, left, row + 2 * bin);
            }
        }
    }
}

// Each transform prefetches a hop of samples: those of the next planar segment, or a share of the next interleaved row.
INLINE long sample_to_prefetch(long first, long count, long frame, long channel, long in_pitch) {
    const long overlap = HOP < SEGMENT ? SEGMENT - HOP : 0;
    if (!PLANAR) {
        return ((first + count) * HOP + overlap) * CHANNELS + (channel * count + frame) * HOP;
    }
    return frame + 1 < count ? channel * in_pitch + (first + frame + 1) * HOP + overlap
                             : (channel + 1) * in_pitch + first * HOP;
}

// Pitches are from one channel to the next. With PRODUCT_BINS, `out_step` is from one frame to the next.
kernel void transform_channels(FFT_ARGS, long in_pitch, long out_pitch, long out_step, ROW_ARGS, global cplx* scratch) {
    align_stack();
    global cplx* work = scratch + get_global_id(0) * WORK_ITEM_ROWS;
    global in_part* stage = (global in_part*)(work + STAGE_START);
    global scalar* spectra = (global scalar*)(work + SPECTRA_START);
    const Fft fft = FFT_FROM_ARGS;
    const Io io = fft.planes.io;

    FOR_EACH_JOB (job, rows * BLOCKS) {
        const long row = job / BLOCKS, first_channel = job % BLOCKS * BLOCK;
        const long first = FIRST_FRAME_OF(row), count = FIRST_FRAME_OF(row + 1) - first;
        // The last block deinterleaves some earlier channels too, if it has too few of its own.
        const long first_staged = min(first_channel, (long)(CHANNELS - BLOCK));
        if (!PLANAR) {
            deinterleave_block(io.input + (first * HOP * CHANNELS + first_staged) * IN_PARTS,
                               (count - 1) * HOP + SEGMENT, stage);
        }
        for (long channel = first_channel; channel < min(first_channel + BLOCK, (long)CHANNELS); ++channel) {
            global const in_part* samples = PLANAR ? io.input + (channel * in_pitch + first * HOP) * IN_PARTS
                                                   : stage + (channel - first_staged) * STAGE_PITCH * IN_PARTS;
            global scalar* sums = io.output + (row * CHANNELS + channel) * PITCH;
            for (long frame = 0; frame < count; ++frame) {
                global scalar* bins = frame == 0 ? sums : spectra;
                global scalar* next_bins = 0;
                if (PRODUCT == PRODUCT_BINS) {
                    bins = io.output + (channel * out_pitch + (first + frame) * out_step) * OUT_PARTS;
                    next_bins = bins + (frame + 1 < count ? out_step : out_pitch - frame * out_step) * OUT_PARTS;
                } else if (PRODUCT == PRODUCT_PAIRS) {
                    bins = spectra + (frame * CHANNELS + channel) * SPECTRUM_PITCH * 2;
                }
                const long next_sample = sample_to_prefetch(first, count, frame, channel, in_pitch);
                ReadAhead ahead = {
                    (global const char*)(io.input + next_sample * IN_PARTS), (global const char*)next_bins,
                    CEIL_DIV(NEW_BYTES, READ_AHEAD_ROWS),
                    PRODUCT == PRODUCT_BINS ? CEIL_DIV(OUT_PLANE * OUT_SAMPLE_BYTES, READ_AHEAD_ROWS) : 0};
                transform_segment(fft, samples + frame * HOP * IN_PARTS, bins, work, &ahead);
                if (PRODUCT == PRODUCT_POWERS && frame > 0) {
                    add_powers(sums, spectra);
                }
            }
        }
        if (PRODUCT == PRODUCT_PAIRS) {
            correlate_row(spectra, count, io.output + row * PAIRS * PITCH);
        }
    }
}
