// Loads and stores of single samples in an overlap-save segment, for the `group` kernels.
// Expects: SEGMENT_SIZE.
#include "fir/matrix.cl"
#include "fir/segments.cl"
#include "stream/group_stream.cl"

typedef struct {
    const Stream* stream;
    long start;  // the positions from the call's first output to this segment's first output
    uint bank, overlap;
    bool inside;  // true skips the bounds checks; a kernel sets it after is_inside()
} Segment;

// A job beyond the last segment reads zeros and stores nothing.
INLINE Segment segment_of(const Stream* stream, long job, uint overlap) {
    const Segment segment = {stream, job / BANKS * (SEGMENT_SIZE - overlap) * SEGMENTS_PER_TRANSFORM,
                             (uint)(job % BANKS), overlap, false};
    return segment;
}

INLINE long first_position(const Segment* segment) {
    return segment->stream->first + segment->start - segment->overlap;
}

// True if all the segment's samples are in the call's input.
// The loads then need no bounds checks, and can all be in flight at once.
INLINE bool is_inside(const Segment* segment) {
    const long length = SEGMENT_SIZE + (SEGMENTS_PER_TRANSFORM - 1) * (long)(SEGMENT_SIZE - segment->overlap);
    return first_position(segment) >= 0 && first_position(segment) + length <= segment->stream->frames;
}

INLINE scalar2 segment_sample(const Segment* segment, uint input, uint index) {
    const long position = first_position(segment) + index;
    return segment->inside
               ? convert_sample(input_at(segment->stream, segment->bank + input, position), segment->stream->zero_point)
               : sample_at(segment->stream, segment->bank + input, position);
}

INLINE cplx load_from_segment(const Segment* segment, uint input, uint index) {
    scalar2 sample = segment_sample(segment, input, index);
    if (SEGMENTS_PER_TRANSFORM == 2) {
        sample.y = segment_sample(segment, input, index + SEGMENT_SIZE - segment->overlap).x;
    }
    return broadcast(sample);
}

// Stores the result that lies `offset` positions after the segment's first output, if decimation keeps that result.
INLINE void store_if_kept(const Segment* segment, uint filter, uint offset, scalar2 sample) {
    const uint from_kept = (uint)(segment->start % DECIMATION) + offset;
    const long index = segment->start / DECIMATION + from_kept / DECIMATION;
    if (from_kept % DECIMATION == 0 && index < segment->stream->outputs) {
        put_sample(output_at(segment->stream, segment->bank, filter, index), OUT_PARTS, sample);
    }
}

INLINE void store_to_segment(const Segment* segment, uint filter, uint index, cplx sample) {
    if (index >= segment->overlap) {
        store_if_kept(segment, filter, index - segment->overlap, (scalar2)(sample.re, sample.im));
        if (SEGMENTS_PER_TRANSFORM == 2) {
            store_if_kept(segment, filter, index + SEGMENT_SIZE - 2 * segment->overlap, (scalar2)(sample.im, 0));
        }
    }
}
