// Partitioned convolution on a GPU in two launches; see fir/partitions.cl. FFT_SIZE is 2 PARTITION.
//
// 1. In `transform_and_sum`, some work-groups transform the launch's blocks into the ring.
//    The other work-groups meanwhile sum the products of the spectra that were already in the ring, in slices.
// 2. `sum_and_invert` adds those slices and the products of the new spectra, and inverts each output block.
// A spectrum's age is the number of blocks by which it precedes the output block.
// A real signal keeps only the bins up to PARTITION.
#include "fft/group_transform.cl"
#include "fir/partitions.cl"
#include "stream/group_stream.cl"

// The spectra in each partial sum.
#define FOLD 64

#define DELAY_LINE_ARGS                                                           \
    long start, long blocks, long newest, global scalar2 *ring, uint ring_blocks, \
        global const scalar2 *restrict responses, uint partitions, uint slices, global scalar2 *sums

#define DELAY_LINE_FROM_ARGS \
    { ring, ring_blocks, (uint)newest, responses, partitions, slices, sums }

typedef struct {
    global scalar2* ring;
    uint ring_blocks, newest;
    global const scalar2* responses;
    uint partitions, slices;
    global scalar2* sums;
} DelayLine;

// `block` counts from the launch's first block, and is negative for an older spectrum.
INLINE global scalar2* spectrum_of(const DelayLine* line, int block, uint channel) {
    const uint unwrapped = line->newest + (uint)block + (block < -(int)line->newest ? line->ring_blocks : 0);
    const uint slot = unwrapped < line->ring_blocks ? unwrapped : unwrapped - line->ring_blocks;
    return line->ring + ((size_t)slot * CHANNELS + channel) * PITCH;
}

// Returns one bin of the sum over the ages from `first_age` up to `end_age`.
INLINE cplx sum_of_ages(const DelayLine* line, uint block, uint stream, uint bin, uint first_age, uint end_age) {
    cplx total = zero();
    for (uint input = 0; input < INPUTS; ++input) {
        const size_t response = first_response(stream / FILTERS, stream % FILTERS) + input;
        global const scalar2* responses = line->responses + response * line->partitions * PITCH + bin;
        for (uint fold = first_age; fold < end_age; fold += FOLD) {
            cplx sum = zero();
            for (uint age = fold; age < min(fold + FOLD, end_age); ++age) {
                const scalar2 value = spectrum_of(line, (int)block - (int)age, stream / FILTERS + input)[bin];
                sum =
                    add(sum, mul(broadcast(value), broadcast(responses[(size_t)(line->partitions - 1 - age) * PITCH])));
            }
            total = add(total, sum);
        }
    }
    return total;
}

// The blocks of a launch that have a product with an older spectrum.
INLINE long blocks_with_slices(long blocks, uint partitions) { return min(blocks, (long)partitions - 1); }

// `signal` is an input channel in the first launch, and an output signal in the second.
struct hooks {
    const Stream* stream;
    const DelayLine* line;
    long start;  // the position of the block's first frame
    uint block, signal;
    bool inverse, idle;
};

INLINE cplx output_bin(const struct hooks* hooks, uint bin) {
    const DelayLine* line = hooks->line;
    cplx sum = sum_of_ages(line, hooks->block, hooks->signal, bin, 0, min(hooks->block + 1, line->partitions));
    global const scalar2* slices = line->sums + ((size_t)hooks->block * STREAMS + hooks->signal) * line->slices * PITCH;
    for (uint slice = 0; hooks->block + 1 < line->partitions && slice < line->slices; ++slice) {
        sum = add(sum, broadcast(slices[(size_t)slice * PITCH + bin]));
    }
    return sum;
}

// Future input reads as zero. The inverse FFT is a forward FFT, with the parts swapped before and after.
INLINE cplx load_hook(const struct hooks* hooks, uint index) {
    if (hooks->idle) {
        return zero();
    }
    if (!hooks->inverse) {
        return broadcast(sample_at(hooks->stream, hooks->signal, hooks->start - PARTITION + index));
    }
    const bool is_mirrored = index >= PITCH;
    const cplx bin = output_bin(hooks, is_mirrored ? FFT_SIZE - index : index);
    return swap_parts(is_mirrored ? conjugate(bin) : bin);
}

INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) { return (void)hooks, (void)bin, value; }

// The second half of the inverse FFT is the block's output.
INLINE void store_hook(const struct hooks* hooks, uint index, cplx value) {
    if (!hooks->idle && !hooks->inverse && index < PITCH) {
        spectrum_of(hooks->line, (int)hooks->block, hooks->signal)[index] = (scalar2)(value.re, value.im);
    }
    const Stream* stream = hooks->stream;
    const long from_first = hooks->start - PARTITION + index - stream->first;
    const bool is_kept = from_first >= 0 && from_first % DECIMATION == 0 && from_first / DECIMATION < stream->outputs;
    if (!hooks->idle && hooks->inverse && index >= PARTITION && is_kept) {
        put_sample(output_at(stream, hooks->signal / FILTERS, hooks->signal % FILTERS, from_first / DECIMATION),
                   OUT_PARTS, (scalar2)(value.im, value.re));
    }
}

INLINE void transform_blocks(const Stream* stream, const DelayLine* line, long start, long blocks, bool inverse,
                             global const scalar2* twiddles, local scalar* words) {
    const LocalIndex local_index = local_index_in(words, false);
    const uint signals = inverse ? STREAMS : CHANNELS;
    const long job = (long)get_group_id(0) * SLOTS + local_index.slot, block = job / signals;
    const struct hooks hooks = {stream,  line,           start + block * PARTITION, (uint)block, (uint)(job % signals),
                                inverse, block >= blocks};
    cplx points[POINTS];
    load_samples(&hooks, points, local_index);
    transform_points(points, local_index, local_index, twiddles);
    store_bins(&hooks, points, local_index);
}

// A job is one bin of one slice.
INLINE void sum_slice(const DelayLine* line, long job, long known) {
    const uint bin = (uint)(job % PITCH), row = (uint)(job / PITCH);
    const uint slice = row % line->slices, stream = row / line->slices % STREAMS, block = row / line->slices / STREAMS;
    const uint slice_ages = CEIL_DIV(line->partitions, line->slices);
    const uint end_age = (uint)min((long)min((slice + 1) * slice_ages, line->partitions), known + block + 1);
    const cplx sum = sum_of_ages(line, block, stream, bin, max(slice * slice_ages, block + 1), end_age);
    line->sums[job] = (scalar2)(sum.re, sum.im);
}

// A launch that only fills the ring has no work-groups beyond the transforms.
GROUP_KERNEL void transform_and_sum(STREAM_ARGS, DELAY_LINE_ARGS, long known, global const scalar2* restrict twiddles) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const Stream stream = STREAM_FROM_ARGS;
    const DelayLine line = DELAY_LINE_FROM_ARGS;
    const long transforming_items = CEIL_DIV(blocks * CHANNELS, SLOTS) * SLOTS * ITEMS;
    const long job = (long)get_global_id(0) - transforming_items;
    if (job >= 0 && job < blocks_with_slices(blocks, partitions) * STREAMS * slices * PITCH) {
        sum_slice(&line, job, known);
    }
    save_history(&stream);
    if ((long)get_group_id(0) * SLOTS < blocks * CHANNELS) {
        transform_blocks(&stream, &line, start, blocks, false, twiddles, words);
    }
}

GROUP_KERNEL void sum_and_invert(STREAM_ARGS, DELAY_LINE_ARGS, global const scalar2* restrict twiddles) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const Stream stream = STREAM_FROM_ARGS;
    const DelayLine line = DELAY_LINE_FROM_ARGS;
    transform_blocks(&stream, &line, start, blocks, true, twiddles, words);
}
