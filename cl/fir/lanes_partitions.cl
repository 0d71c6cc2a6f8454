// Partitioned convolution on a CPU; see fir/partitions.cl. The order is gather, FFT, multiply, inverse FFT, and
// scatter. Each slice is inverted, and `scatter` adds the slices.
#include "common/read_ahead.cl"
#include "common/runs.cl"
#include "common/shares.cl"
#include "fir/partitions.cl"
#include "stream/lanes_stream.cl"

// The spectra in each partial sum. Each of these spectra is a separate sequential read from memory.
#define FOLD 8
// The bins in a job.
#define PIECE (PITCH < 1024 ? PITCH : 512)
#define PIECES CEIL_DIV(PITCH, PIECE)

// Fills the FFT's input `windows`, which is [block][channel][2 PARTITION]. Future input reads as zero.
kernel void gather(STREAM_ARGS, long start, long blocks, global scalar* restrict windows) {
    const Stream stream = STREAM_FROM_ARGS;
    FOR_EACH_JOB (i, blocks * CHANNELS * 2 * PARTITION) {
        const ulong window = (ulong)i / (2 * PARTITION);
        const long position = start + ((long)(window / CHANNELS) - 1) * PARTITION + (long)((ulong)i % (2 * PARTITION));
        put_sample(windows + i * OUT_PARTS, OUT_PARTS, sample_at(&stream, (uint)(window % CHANNELS), position));
    }
}

// Adds `count` products of a spectrum and a response to the bins from `from` up to `to`.
// The spectra are in the ring's order, oldest first, so the responses are stored with the last partition first.
INLINE void add_products(global scalar* sums, global const scalar* spectra, global const cplx* responses, uint from,
                         uint to, uint count) {
    for (uint bin = from; bin < to; bin += LANES) {
        cplx sum = zero();
        for (uint p = 0; p < count; ++p) {
            global const scalar* spectrum = spectra + ((size_t)p * CHANNELS * PITCH + bin) * 2;
            global const cplx* response = responses + (size_t)p * (PITCH / LANES) + bin / LANES;
            PREFETCH(spectrum + (size_t)FOLD * CHANNELS * PITCH * 2);
            PREFETCH(response + FOLD * (PITCH / LANES));
            sum = add(sum, mul(load_run(spectrum), *response));
        }
        store_run(sums + bin * 2, 2, add(load_run(sums + bin * 2), sum));
    }
}

// Multiplies the spectra in `ring` by the partitions' responses, and sums the products.
kernel void multiply(long blocks, long newest, long known, global const scalar* restrict ring, uint ring_blocks,
                     global const cplx* restrict responses, uint partitions, uint slices,
                     global scalar* restrict sums) {
    const uint slice_partitions = CEIL_DIV(partitions, slices);
    FOR_EACH_JOB (job, blocks * STREAMS * slices * PIECES) {
        const uint row = (uint)((ulong)job / PIECES);
        const uint from = (uint)((ulong)job % PIECES) * PIECE, to = min(from + PIECE, (uint)PITCH);
        const uint slice = row % slices, stream = row / slices % STREAMS;
        const long block = row / slices / STREAMS;
        global scalar* own = sums + (size_t)row * PITCH * 2;
        for (uint bin = from; bin < to; bin += LANES) {
            store_run(own + bin * 2, 2, zero());
        }
        const uint end = min((slice + 1) * slice_partitions, partitions);
        for (uint p = (uint)max((long)slice * slice_partitions, partitions - 1 - known - block); p < end;) {
            const uint age = partitions - 1 - p, newest_slot = (uint)(newest + block);
            const uint ring_slot = newest_slot < age ? newest_slot + ring_blocks - age : newest_slot - age;
            const uint count = min(min(end - p, (uint)FOLD), ring_blocks - ring_slot);
            for (uint input = 0; input < INPUTS; ++input) {
                const size_t response = first_response(stream / FILTERS, stream % FILTERS) + input;
                add_products(own, ring + ((size_t)ring_slot * CHANNELS + stream / FILTERS + input) * PITCH * 2,
                             responses + (response * partitions + p) * (PITCH / LANES), from, to, count);
            }
            p += count;
        }
    }
}

// Writes the call's outputs that lie in these blocks. `filtered` is [block][stream][slice][2 PARTITION].
kernel void scatter(STREAM_ARGS, long start, long blocks, global const scalar* restrict filtered, uint slices) {
    const Stream stream = STREAM_FROM_ARGS;
    const long from = CEIL_DIV(max(start - first, 0L), DECIMATION);
    const long to = min(CEIL_DIV(max(start + blocks * PARTITION - first, 0L), DECIMATION), outputs);
    FOR_EACH_JOB (job, max(to - from, 0L) * STREAMS) {
        const long index = from + (long)((ulong)job / STREAMS);
        const uint number = (uint)((ulong)job % STREAMS);
        const ulong offset = (ulong)(first + index * DECIMATION - start);
        const size_t row = (offset / PARTITION * STREAMS + number) * slices;
        scalar2 sum = 0;
        for (size_t slice = row; slice < row + slices; ++slice) {
            sum += get_sample(filtered + ((2 * slice + 1) * PARTITION + offset % PARTITION) * OUT_PARTS, OUT_PARTS);
        }
        put_sample(output_at(&stream, number / FILTERS, number % FILTERS, index), OUT_PARTS, sum);
    }
    save_history(&stream);
}
