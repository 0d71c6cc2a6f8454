// Integrate and dump: the mean of every `count` consecutive frames, in two passes.
//
// A frame is a row of `width` scalars. The call's first integration already holds `summed` frames.
// The first pass takes `slices` frames at a time as one longer row, so that narrow frames fill vectors and work-groups.
// The second pass adds the slices. Sums are compensated: a second number holds each sum's rounding error.
#include "common/runs.cl"
#include "common/shares.cl"

// Adds `term` to the compensated sum of `rounded` and `lost`, by Knuth's two-sum.
#define ADD_COMPENSATED(type, rounded, lost, term)                \
    do {                                                          \
        const type after = (rounded) + (term);                    \
        const type taken = after - (rounded);                     \
        (lost) += ((rounded) - (after - taken)) + ((term)-taken); \
        (rounded) = after;                                        \
    } while (0)

// The error of an infinite sum is NaN, and is ignored.
#define TOTAL(type, rounded, lost) ((rounded) + ((lost) == (lost) ? (lost) : (type)(0)))

// Loads the scalars from `index` on that lie before `end`. The other lanes are zero.
INLINE real load_before(global const scalar* from, long index, long end) {
    if (index + LANES <= end) {
        return load_vector(from + index);
    }
    Run run = as_run(zero());
    for (int lane = 0; lane < LANES && index + lane < end; ++lane) {
        run.lane.re[lane] = from[index + lane];
    }
    return run.all.re;
}

// `slice_sums` gets a row for each integration, of `vectors` whole vectors.
kernel void sum_slices(global const scalar* input, long in_offset, long frames, long width, long count, long summed,
                       long integrations, long slices, long vectors, global scalar* slice_sums) {
    FOR_EACH_JOB (job, integrations * vectors) {
        const long integration = job / vectors;
        const long start = max(integration * count - summed, 0L) * width + job % vectors * LANES;
        const long end = min((integration + 1) * count - summed, frames) * width;
        real rounded = 0, lost = 0;
        for (long index = start; index < end; index += slices * width) {
            const real term = load_before(input + in_offset, index, end);
            ADD_COMPENSATED(real, rounded, lost, term);
        }
        store_vector(slice_sums + job * LANES, TOTAL(real, rounded, lost));
    }
}

// The first `outputs` integrations are complete. A further one goes to `next_sums`, which is [2][width] like `sums`.
kernel void finish_integrations(global const scalar* slice_sums, long width, long count, long summed, long integrations,
                                long outputs, long slices, long vectors, global const scalar* sums,
                                global scalar* next_sums, global scalar* output, long out_offset) {
    FOR_EACH_JOB (job, integrations * width) {
        const long integration = job / width, column = job % width;
        const bool is_continued = integration == 0 && summed > 0;
        scalar rounded = is_continued ? sums[column] : 0, lost = is_continued ? sums[width + column] : 0;
        for (long slice = 0; slice < slices; ++slice) {
            const scalar term = slice_sums[integration * vectors * LANES + slice * width + column];
            ADD_COMPENSATED(scalar, rounded, lost, term);
        }
        if (integration < outputs) {
            output[out_offset + job] = TOTAL(scalar, rounded, lost) / (scalar)count;
        } else {
            next_sums[column] = rounded;
            next_sums[width + column] = lost;
        }
    }
}
