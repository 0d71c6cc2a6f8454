// Loads and stores of single samples in an overlap-save segment, for the `group` kernels.
//
// A segment's 64-bit positions are reduced once to an address and to 32-bit bounds, which spares a GPU's registers.
// Expects: SEGMENT_SIZE.
#include "fir/matrix.cl"
#include "fir/segments.cl"
#include "stream/group_stream.cl"

// One segment, or two consecutive real ones that are the real and the imaginary parts of a transform.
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

// `part` is 1 for the second of two real segments, and otherwise 0.
INLINE long start_of(const Segment* segment, int part) {
    return segment->start + part * (long)(SEGMENT_SIZE - segment->overlap);
}

INLINE long first_position(const Segment* segment, int part) {
    return segment->stream->first + start_of(segment, part) - segment->overlap;
}

INLINE uint within_segment(long index) { return (uint)clamp(index, 0L, (long)SEGMENT_SIZE); }

// True if all the segment's samples are in the call's input.
// The loads then need no bounds checks.
INLINE bool is_inside(const Segment* segment) {
    return first_position(segment, 0) >= 0 &&
           first_position(segment, SEGMENTS_PER_TRANSFORM - 1) + SEGMENT_SIZE <= segment->stream->frames;
}

INLINE bool reaches_history(const Segment* segment) { return first_position(segment, 0) < 0; }

// Returns zero unless the sample is in the history, with `from_history`, or else in the call's input.
INLINE scalar2 segment_sample(const Segment* segment, int part, uint input, uint index, bool from_history) {
    const Stream* stream = segment->stream;
    const uint channel = segment->bank + input;
    const long first = first_position(segment, part);
    const uint from = within_segment((from_history ? -stream->held : 0) - first);
    const uint end = within_segment((from_history ? 0 : stream->frames) - first);
    // An index below `from` wraps to a large number, so one comparison checks both bounds.
    if (!segment->inside && index - from >= end - from) {
        return (scalar2)(0);
    }
    if (from_history) {
        return history_sample(stream, channel, first + index, IN_PARTS);
    }
    return convert_sample(input_at(stream, channel, first) + (size_t)index * IN_STEP * IN_PARTS, stream->zero_point);
}

// A point of the transform is the sum of its share from the input and its share from the history.
INLINE cplx load_from_segment(const Segment* segment, uint input, uint index, bool from_history) {
    scalar2 sample = segment_sample(segment, 0, input, index, from_history);
    if (SEGMENTS_PER_TRANSFORM == 2) {
        sample.y = segment_sample(segment, 1, input, index, from_history).x;
    }
    return broadcast(sample);
}

// Stores a result that lies after the overlap, if decimation keeps that result.
INLINE void store_if_kept(const Segment* segment, int part, uint filter, uint index, scalar2 sample) {
    const long start = start_of(segment, part);
    const uint from_kept = (uint)(start % DECIMATION) + index - segment->overlap;
    if (from_kept % DECIMATION == 0 &&
        from_kept / DECIMATION < within_segment(segment->stream->outputs - start / DECIMATION)) {
        const long output =
            DECIMATION == 1 ? start - segment->overlap + index : start / DECIMATION + from_kept / DECIMATION;
        put_sample(output_at(segment->stream, segment->bank, filter, output), OUT_PARTS, sample);
    }
}

INLINE void store_to_segment(const Segment* segment, uint filter, uint index, cplx sample) {
    if (index >= segment->overlap) {
        store_if_kept(segment, 0, filter, index, (scalar2)(sample.re, sample.im));
        if (SEGMENTS_PER_TRANSFORM == 2) {
            store_if_kept(segment, 1, filter, index, (scalar2)(sample.im, 0));
        }
    }
}
