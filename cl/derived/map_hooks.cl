// The map hooks (fft/io.cl) that make an FFT into a DCT, a DST or a chirp z-transform.
//
// The input hook reorders the samples and multiplies by a table of factors. The output hook multiplies and reorders.
// host/derived/reduction.hpp explains the segments of a reordering.
// `user_data` holds the input factors and then the output factors, each in the layout of table_run().
// Expects: REORDERED (0 if the samples are the first elements, in order), the lists INPUT_SEGMENTS and OUTPUT_SEGMENTS,
// INPUT_FACTORS and OUTPUT_FACTORS (the length of each table, or 0).
#include "fft/io.cl"

#if !defined(REORDERED) || !defined(INPUT_SEGMENTS) || !defined(OUTPUT_SEGMENTS) || !defined(INPUT_FACTORS) || \
    !defined(OUTPUT_FACTORS)
#error "map_hooks.cl needs REORDERED, the lists of segments, INPUT_FACTORS and OUTPUT_FACTORS"
#endif

// One part of element first + i corresponds to `sign` times the real sample at sample + i step, for i below `count`.
typedef struct {
    int is_imaginary, first, count, sample, step, sign;
} Segment;

// The lanes of a run that lie in a segment, and the sample that lane 0 has or would have.
typedef struct {
    int begin, end, sample;
} Overlap;

INLINE Overlap overlap_of(Segment segment, uint element, int count) {
    const int offset = (int)element - segment.first;
    const Overlap overlap = {max(-offset, 0), min(segment.count - offset, count),
                             segment.sample + offset * segment.step};
    return overlap;
}

#if MAPPED_INPUT
// Returns the samples of the overlap. The other lanes are zero.
INLINE real read_overlap(global const in_part* line, Segment segment, Overlap overlap, scalar zero_point) {
    if (overlap.begin >= overlap.end) {
        return (real)(0);
    }
#if LANES == 1
    (void)segment;
    return convert_sample(line + overlap.sample, zero_point).x;
#else
    // Every other sample comes from whole pairs of samples, which must lie within the line.
    const bool is_spaced = segment.step % 2 == 0, is_odd = is_spaced && segment.sample % 2 == 1;
    const int lowest = overlap.sample + min(segment.step, 0) * (LANES - 1) - is_odd;
    const bool is_within = !is_spaced || IN_DISTANCE % 2 == 0 || lowest + 2 * LANES <= IN_DISTANCE;
    if (overlap.begin == 0 && overlap.end == LANES && is_within) {
        real samples = convert_parts(line + lowest, zero_point);
        if (is_spaced) {
            const cplx pairs = deinterleave(samples, convert_parts(line + lowest + LANES, zero_point));
            samples = is_odd ? pairs.im : pairs.re;
        }
        return segment.step < 0 ? backwards(samples) : samples;
    }
    Run run = as_run(zero());
    rolled_for (int lane = overlap.begin; lane < overlap.end; ++lane) {
        run.lane.re[lane] = convert_sample(line + (overlap.sample + lane * segment.step), zero_point).x;
    }
    return run.all.re;
#endif
}

INLINE cplx with_segment(cplx values, const Io* io, long transform, Segment segment, uint element, int count) {
    const real samples =
        read_overlap(io->input + transform * IN_DISTANCE, segment, overlap_of(segment, element, count), io->zero_point);
    const cplx term = segment.is_imaginary ? make_cplx((real)(0), samples) : make_cplx(samples, (real)(0));
    return segment.sign < 0 ? sub(values, term) : add(values, term);
}

#define READ_SEGMENT(is_imaginary, first, length, sample, step, sign)              \
    {                                                                              \
        const Segment segment = {is_imaginary, first, length, sample, step, sign}; \
        values = with_segment(values, io, transform, segment, element, count);     \
    }

INLINE cplx read_mapped(const Io* io, long transform, uint element, int count) {
    if (!REORDERED && count_below(element, count, INPUT_FACTORS) == 0) {
        return zero();
    }
    cplx values = REORDERED ? zero() : read_run(io, transform, element, count);
    INPUT_SEGMENTS(READ_SEGMENT)
    return INPUT_FACTORS > 0 ? mul(values, table_run(io->user_data, INPUT_FACTORS, element)) : values;
}
#endif

#if MAPPED_OUTPUT
INLINE void write_overlap(global scalar* line, Segment segment, Overlap overlap, real samples) {
    if (overlap.begin >= overlap.end) {
        return;
    }
#if LANES == 1
    (void)segment;
    line[overlap.sample] = samples;
#else
    const Run run = as_run(make_cplx(samples, samples));
    if (overlap.begin > 0 || overlap.end < LANES) {
        rolled_for (int lane = overlap.begin; lane < overlap.end; ++lane) {
            line[overlap.sample + lane * segment.step] = run.lane.re[lane];
        }
    } else if (segment.step == 1) {
        store_vector(line + overlap.sample, samples);
    } else if (segment.step == -1) {
        store_vector(line + (overlap.sample - (LANES - 1)), backwards(samples));
    } else {
        unrolled_for (int lane = 0; lane < LANES; ++lane) {
            (line + overlap.sample)[lane * segment.step] = run.lane.re[lane];
        }
    }
#endif
}

INLINE void write_segment(const Io* io, long transform, Segment segment, uint element, int count, cplx values) {
    const real part = segment.is_imaginary ? values.im : values.re;
    write_overlap(io->output + transform * OUT_DISTANCE, segment, overlap_of(segment, element, count),
                  segment.sign < 0 ? -part : part);
}

#define WRITE_SEGMENT(is_imaginary, first, length, sample, step, sign)             \
    {                                                                              \
        const Segment segment = {is_imaginary, first, length, sample, step, sign}; \
        write_segment(io, transform, segment, element, count, values);             \
    }

INLINE void write_mapped(const Io* io, long transform, uint element, int count, cplx values) {
    if (!REORDERED && count_below(element, count, OUTPUT_FACTORS) == 0) {
        return;
    }
    if (OUTPUT_FACTORS > 0) {
        values = mul(values, table_run(io->user_data + 2 * (INPUT_FACTORS + LANES), OUTPUT_FACTORS, element));
    }
    OUTPUT_SEGMENTS(WRITE_SEGMENT)
    if (!REORDERED) {
        write_run(io, transform, element, count, detected(values));
    }
}
#endif
