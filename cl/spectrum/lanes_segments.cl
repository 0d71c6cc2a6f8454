// Prepares segments on a CPU. spectrum/segments.cl gives the arithmetic.
//
// With ACROSS, the lanes hold LANES interleaved channels, and tiles are transposed into the channels' rows.
// Otherwise the lanes hold consecutive samples of one channel.
// Expects: ACROSS (1 only if there are at least LANES interleaved channels).
#include "common/shares.cl"
#include "spectrum/segments.cl"

#ifndef ACROSS
#error "lanes_segments.cl needs ACROSS"
#endif

#if ACROSS
#define JOB_CHANNELS LANES

INLINE cplx samples_at(const Segment* segment, uint n, cplx fill) {
    (void)fill;
    return convert_run(address_of(segment, n), segment->zero_point);
}

INLINE real weights_at(const Segment* segment, uint n) { return splat(segment->window[n]); }
INLINE real indices_at(uint n) { return splat((scalar)n); }

INLINE void prepare(const Segment* segment, global scalar* rows, long row_distance, long skipped) {
    const Trend trend = fit_trend(segment, samples_at(segment, 0, zero()), 0, 1);
    for (uint first = 0; first < FOLDED; first += LANES) {
        cplx tile[LANES];
        unrolled_for (int i = 0; i < LANES; ++i) {
            tile[i] = prepared_at(segment, &trend, first + i);
        }
        transpose_points(tile);
        unrolled_for (int i = 0; i < LANES; ++i) {
            if (CHANNELS % LANES == 0 || i >= skipped) {
                store_run(rows + i * row_distance + first * IN_PARTS, IN_PARTS, tile[i]);
            }
        }
    }
}
#else
#define JOB_CHANNELS 1

// Loads whole vectors, and keeps every IN_STEP-th sample. IN_STEP is 1, 2 or 4.
INLINE cplx pick_channel(const Segment* segment, uint n) {
    cplx runs[4];
    unrolled_for (int i = 0; i < 4 && i < IN_STEP; ++i) {
        runs[i] = convert_run(address_of(segment, n) + i * LANES * IN_PARTS, segment->zero_point);
    }
    unrolled_for (int i = 0; i < 2 && i < IN_STEP / 2; ++i) {
        runs[i] = make_cplx(deinterleave(runs[2 * i].re, runs[2 * i + 1].re).re,
                            deinterleave(runs[2 * i].im, runs[2 * i + 1].im).re);
    }
    return IN_STEP < 4 ? runs[0]
                       : make_cplx(deinterleave(runs[0].re, runs[1].re).re, deinterleave(runs[0].im, runs[1].im).re);
}

INLINE cplx samples_at(const Segment* segment, uint n, cplx fill) {
    // The vectors of interleaved channels reach into the next time, which must exist.
    if (4 % IN_STEP == 0 && n + LANES + (IN_STEP > 1) <= SIZE) {
        return pick_channel(segment, n);
    }
    Run run = as_run(fill);
    if (n + LANES <= SIZE) {
        unrolled_for (int lane = 0; lane < LANES; ++lane) {
            set_lane(&run, lane, convert_sample(address_of(segment, n + lane), segment->zero_point));
        }
        return run.all;
    }
    Run partial = as_run(fill);
    for (int lane = 0; n + lane < SIZE; ++lane) {
        set_lane(&partial, lane, convert_sample(address_of(segment, n + lane), segment->zero_point));
    }
    return partial.all;
}

INLINE real weights_at(const Segment* segment, uint n) { return load_vector(segment->window + n); }

INLINE real indices_at(uint n) {
    Run lanes = as_run(zero());
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        lanes.lane.re[lane] = (scalar)lane;
    }
    return lanes.all.re + (scalar)n;
}

INLINE cplx total_in_every_lane(cplx shares) {
    const Run run = as_run(shares);
    scalar2 total = 0;
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        total += get_lane(&run, lane);
    }
    return broadcast(total);
}

INLINE void prepare(const Segment* segment, global scalar* row, long row_distance, long skipped) {
    (void)row_distance, (void)skipped;
    Trend trend = fit_trend(segment, broadcast(convert_sample(segment->samples, segment->zero_point)), 0, LANES);
    trend.level = total_in_every_lane(trend.level);
    trend.slope = total_in_every_lane(trend.slope);
    for (uint first = 0; first < FOLDED; first += LANES) {
        store_run(row + first * IN_PARTS, IN_PARTS, prepared_at(segment, &trend, first));
    }
}
#endif

#define FRAME_JOBS CEIL_DIV(CHANNELS, JOB_CHANNELS)

// A frame's last job may have fewer channels than lanes. The job then loads some earlier channels, and skips their
// rows.
kernel void prepare_segments(SEGMENT_ARGS) {
    align_stack();
    FOR_EACH_JOB (job, frames * FRAME_JOBS) {
        // Consecutive jobs read neighbouring memory: the channels of one frame, or the frames of one planar channel.
        const long frame = IN_STEP == 1 ? job % frames : job / FRAME_JOBS;
        const long own = IN_STEP == 1 ? job / frames : job % FRAME_JOBS * JOB_CHANNELS;
        const long channel = min(own, (long)(CHANNELS - JOB_CHANNELS));
        const Segment segment = SEGMENT_OF(frame, channel);
        prepare(&segment, ROW_OF(frame, channel), channel_rows * PITCH * IN_PARTS, own - channel);
    }
}
