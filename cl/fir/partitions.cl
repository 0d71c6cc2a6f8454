// Uniformly partitioned convolution, in both families: the three kernels round its two transforms.
//
// The stream is cut into blocks of PARTITION frames. The spectrum of each block with the one before it goes into a
// ring. A block's output comes from the sum of the last PARTITIONS spectra, each times its own part of the taps.
// SLICES share that sum among more work-items; they are inverted apart, and added at the end.
// Expects: PARTITION, PARTITIONS, SLICES, PITCH (points from one spectrum to the next, whole vectors), RING (its
// blocks), and the family's save_history. A launch takes `blocks` blocks, of which the first starts at position
// `start`.
#include "common/read_ahead.cl"
#include "common/runs.cl"
#include "common/shares.cl"
#include "stream/stream.cl"

#if !defined(PARTITION) || !defined(PARTITIONS) || !defined(SLICES) || !defined(PITCH) || !defined(RING)
#error "partitions.cl needs PARTITION, PARTITIONS, SLICES, PITCH and RING"
#endif

#define STREAMS (CHANNELS * FILTERS)
#define SLICE CEIL_DIV(PARTITIONS, SLICES)
// Spectra per partial sum. On a CPU each is a stream through the cache.
#define FOLD (LANES == 1 ? 64 : 8)
// The bins in a job.
#define PIECE (LANES == 1 ? 1 : PITCH < 1024 ? PITCH : 512)
#define PIECES CEIL_DIV(PITCH, PIECE)

// Fills `windows`, which is [block][channel][2 PARTITION]. What has not arrived yet counts as zero.
kernel void gather(STREAM_ARGS, long start, long blocks, global scalar* restrict windows) {
    const Stream stream = STREAM_FROM_ARGS;
    FOR_EACH_JOB (i, blocks * CHANNELS * 2 * PARTITION) {
        const ulong window = (ulong)i / (2 * PARTITION);
        const long position = start + ((long)(window / CHANNELS) - 1) * PARTITION + (long)((ulong)i % (2 * PARTITION));
        put_sample(windows + i * OUT_PARTS, OUT_PARTS, sample_at(&stream, (uint)(window % CHANNELS), position));
    }
}

// Adds `count` products to the bins from `from` to `to`. The spectra lie one after another in the ring, so their
// responses run backwards.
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

// `newest` is the first block's place in `ring`, and `known` the number of spectra before it there. `responses` is
// [filter][PARTITIONS][PITCH], from the last partition to the first; `sums` is [block][stream][slice][PITCH].
kernel void multiply(long blocks, long newest, long known, global const scalar* restrict ring,
                     global const cplx* restrict responses, global scalar* restrict sums) {
    FOR_EACH_JOB (job, blocks * STREAMS * SLICES * PIECES) {
        const ulong row = (ulong)job / PIECES;
        const uint from = (uint)((ulong)job % PIECES) * PIECE, to = min(from + PIECE, (uint)PITCH);
        const uint slice = (uint)(row % SLICES), stream = (uint)(row / SLICES % STREAMS);
        const long block = (long)(row / SLICES / STREAMS);
        global scalar* own = sums + row * PITCH * 2;
        for (uint bin = from; bin < to; bin += LANES) {
            store_run(own + bin * 2, 2, zero());
        }
        const uint end = min((slice + 1) * SLICE, (uint)PARTITIONS);
        for (uint p = (uint)max((long)slice * SLICE, PARTITIONS - 1 - known - block); p < end;) {
            const uint place = (uint)((newest + block + RING - (PARTITIONS - 1 - p)) % RING);
            const uint count = min(min(end - p, (uint)FOLD), RING - place);
            add_products(own, ring + ((size_t)place * CHANNELS + stream / FILTERS) * PITCH * 2,
                         responses + ((size_t)(stream % FILTERS) * PARTITIONS + p) * (PITCH / LANES), from, to, count);
            p += count;
        }
    }
}

// Writes the call's outputs that lie in these blocks. `filtered` is [block][stream][slice][2 PARTITION].
kernel void scatter(STREAM_ARGS, long start, long blocks, global const scalar* restrict filtered) {
    const Stream stream = STREAM_FROM_ARGS;
    const long from = CEIL_DIV(max(start - first, 0L), DECIMATION);
    const long to = min(CEIL_DIV(max(start + blocks * PARTITION - first, 0L), DECIMATION), outputs);
    FOR_EACH_JOB (job, max(to - from, 0L) * STREAMS) {
        const long index = from + (long)((ulong)job / STREAMS);
        const uint number = (uint)((ulong)job % STREAMS);
        const ulong offset = (ulong)(first + index * DECIMATION - start);
        const size_t row = (offset / PARTITION * STREAMS + number) * SLICES;
        scalar2 sum = 0;
        for (size_t slice = row; slice < row + SLICES; ++slice) {
            sum += get_sample(filtered + ((2 * slice + 1) * PARTITION + offset % PARTITION) * OUT_PARTS, OUT_PARTS);
        }
        put_sample(output_at(&stream, number / FILTERS, number % FILTERS, index), OUT_PARTS, sum);
    }
    save_history(&stream);
}
