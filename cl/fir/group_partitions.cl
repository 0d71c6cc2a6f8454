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

// The products that are summed before their sum joins the total, which keeps the rounding error small.
#define PARTIAL_SUM 64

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
// The slot is (newest + block) modulo ring_blocks. The sum lies less than one turn outside the ring, on either side.
INLINE global scalar2* spectrum_of(const DelayLine* line, int block, uint channel) {
    const int place = (int)line->newest + block, length = (int)line->ring_blocks;
    const int slot = place < 0 ? place + length : place >= length ? place - length : place;
    return line->ring + ((size_t)slot * CHANNELS + channel) * PITCH;
}

// Adds the products of the ages from `first_age` up to `end_age` to `count` bins of one output signal's block.
// The loop over the bins is innermost, so that their loads overlap and the compiler sees each long loop only once.
INLINE void add_products(cplx* totals, const uint* bins, int count, const DelayLine* line, uint block, uint signal,
                         uint first_age, uint end_age) {
    for (uint input = 0; input < INPUTS; ++input) {
        const size_t response = first_response(signal / FILTERS, signal % FILTERS) + input;
        for (uint from = first_age; from < end_age; from += PARTIAL_SUM) {
            cplx sums[POINTS];
            unrolled_for (int i = 0; i < count; ++i) {
                sums[i] = zero();
            }
            for (uint age = from; age < min(from + PARTIAL_SUM, end_age); ++age) {
                global const scalar2* spectrum = spectrum_of(line, (int)block - (int)age, signal / FILTERS + input);
                global const scalar2* partition =
                    line->responses + ((response + 1) * line->partitions - 1 - age) * PITCH;
                unrolled_for (int i = 0; i < count; ++i) {
                    sums[i] = add(sums[i], mul(broadcast(spectrum[bins[i]]), broadcast(partition[bins[i]])));
                }
            }
            unrolled_for (int i = 0; i < count; ++i) {
                totals[i] = add(totals[i], sums[i]);
            }
        }
    }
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

// Loads the forward FFT's samples. Future input reads as zero.
INLINE cplx load_hook(const struct hooks* hooks, uint index) {
    return hooks->idle ? zero() : broadcast(sample_at(hooks->stream, hooks->signal, hooks->start - PARTITION + index));
}

// Computes the inverse FFT's points, from the products of the launch's own spectra and from the slices.
// The inverse FFT is a forward FFT, with the real and imaginary parts swapped before and after.
INLINE void sum_output_spectrum(const struct hooks* hooks, cplx* points, uint item) {
    const DelayLine* line = hooks->line;
    uint bins[POINTS];
    unrolled_for (int p = 0; p < POINTS; ++p) {
        const uint bin = holds_point(item, p, FIRST_RADIX) ? element_of(item, p, FIRST_RADIX) : 0;
        bins[p] = bin < PITCH ? bin : FFT_SIZE - bin;
        points[p] = zero();
    }
    const uint new_ages = hooks->idle ? 0 : min(hooks->block + 1, line->partitions);
    add_products(points, bins, POINTS, line, hooks->block, hooks->signal, 0, new_ages);

    const uint slices = hooks->idle || new_ages == line->partitions ? 0 : line->slices;
    const size_t first_row = ((size_t)hooks->block * STREAMS + hooks->signal) * line->slices;
    for (uint slice = 0; slice < slices; ++slice) {
        unrolled_for (int p = 0; p < POINTS; ++p) {
            points[p] = add(points[p], broadcast(line->sums[(first_row + slice) * PITCH + bins[p]]));
        }
    }
    unrolled_for (int p = 0; p < POINTS; ++p) {
        const bool is_mirrored = element_of(item, p, FIRST_RADIX) >= PITCH;
        points[p] = swap_parts(is_mirrored ? conjugate(points[p]) : points[p]);
    }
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
    if (inverse) {
        sum_output_spectrum(&hooks, points, local_index.item);
    } else {
        load_samples(&hooks, points, local_index);
    }
    transform_points(points, local_index, local_index, twiddles);
    store_bins(&hooks, points, local_index);
}

// A job is one bin of one slice.
INLINE void sum_slice(const DelayLine* line, long job, long known) {
    const uint bin = (uint)(job % PITCH), row = (uint)(job / PITCH);
    const uint slice = row % line->slices, signal = row / line->slices % STREAMS, block = row / line->slices / STREAMS;
    const uint slice_ages = CEIL_DIV(line->partitions, line->slices);
    const uint end_age = (uint)min((long)min((slice + 1) * slice_ages, line->partitions), known + block + 1);
    // Mesa 22's compiler crashes if a pointer to a lone variable is indexed, hence the arrays of one.
    const uint bins[1] = {bin};
    cplx sums[1] = {zero()};
    add_products(sums, bins, 1, line, block, signal, max(slice * slice_ages, block + 1), end_age);
    line->sums[job] = (scalar2)(sums[0].re, sums[0].im);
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
