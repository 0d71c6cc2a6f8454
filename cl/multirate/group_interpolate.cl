// Interpolation at real positions on a GPU; see multirate/interpolator.cl.
//
// A work-item computes one output of RUN channels, which share the weights.
// Neighbouring work-items take neighbouring samples in memory, so their windows overlap in the cache.
// `taps` is [TAPS][DEGREE + 1][phase], so one coefficient of all the phases lies in one or two cache lines.
// Expects: RUN (a divisor of CHANNELS).
#include "common/shares.cl"
#include "multirate/interpolator.cl"
#include "stream/group_stream.cl"

#ifndef RUN
#error "group_interpolate.cl needs RUN"
#endif

// A work-item's channels are this far apart.
#define COLUMNS (CHANNELS / RUN)

INLINE void interpolate_at(scalar2* sums, const Stream* stream, uint channel, Position position,
                           global const scalar* taps, bool inside) {
    const scalar offset = offset_in_phase(position);
    for (int k = 0; k < TAPS; ++k) {
        global const scalar* coefficients = taps + (k * (DEGREE + 1) << PHASE_BITS) + phase_of(position);
        scalar weight = coefficients[DEGREE << PHASE_BITS];
        unrolled_for (int power = DEGREE - 1; power >= 0; --power) {
            weight = weight * offset + coefficients[power << PHASE_BITS];
        }
        const long frame = position.frame - (TAPS - 1) + k;
        unrolled_for (int r = 0; r < RUN; ++r) {
            const scalar2 sample = inside ? get_sample(input_at(stream, channel + r * COLUMNS, frame), IN_PARTS)
                                          : sample_at(stream, channel + r * COLUMNS, frame);
            sums[r] = weight * sample + sums[r];
        }
    }
}

kernel void interpolate(STREAM_ARGS, POSITION_ARGS, global const scalar* restrict taps) {
    const Stream stream = STREAM_FROM_ARGS;
    const Position start = FIRST_FROM_ARGS, step = STEP_FROM_ARGS;
    FOR_EACH_JOB (job, outputs * COLUMNS) {
        const bool is_planar = IN_STEP == 1 && COLUMNS > 1;
        const uint channel = (uint)(is_planar ? job / outputs : job % COLUMNS);
        const long index = is_planar ? job - channel * outputs : job / COLUMNS;
        const Position position = position_of(index, start, step);
        scalar2 sums[RUN];
        unrolled_for (int r = 0; r < RUN; ++r) {
            sums[r] = 0;
        }
        if (position.frame >= TAPS - 1 && position.frame < frames) {
            interpolate_at(sums, &stream, channel, position, taps, true);
        } else {
            interpolate_at(sums, &stream, channel, position, taps, false);
        }
        unrolled_for (int r = 0; r < RUN; ++r) {
            put_sample(output_at(&stream, channel + r * COLUMNS, 0, index), OUT_PARTS, sums[r]);
        }
    }
    save_history(&stream);
}
