// Loads and stores of up to LANES consecutive samples, for the pipeline's steps.
// Expects: OUT_PARTS.
#include "common/runs.cl"
#include "common/samples.cl"

#ifndef OUT_PARTS
#error "sample_runs.cl needs OUT_PARTS"
#endif

// The samples in one job.
#define PIECE (LANES == 1 ? 1 : 512)

INLINE cplx read_samples(global const in_part* from, int count, scalar zero_point) {
#if LANES > 1
    if (count == LANES) {
        return convert_run(from, zero_point);
    }
#endif
    Run run = as_run(zero());
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        set_lane(&run, lane, convert_sample(from + lane * IN_PARTS, zero_point));
    }
    return run.all;
}

INLINE void write_samples(global scalar* to, int count, cplx values) {
    if (LANES > 1 && count == LANES) {
        store_run(to, OUT_PARTS, values);
        return;
    }
    const Run run = as_run(values);
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        put_sample(to + lane * OUT_PARTS, OUT_PARTS, get_lane(&run, lane));
    }
}
