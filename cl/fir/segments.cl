// How overlap-save cuts a stream into segments, in both families.
//
// A segment is SEGMENT_SIZE samples, of which the first `overlap` only feed the filter and the other `hop` give
// output. A real signal under real taps puts two consecutive segments into one transform, as its two parts.
// Expects: SEGMENT_SIZE.
#include "stream/stream.cl"

#define SEGMENTS_PER_TRANSFORM (OUT_PARTS == 1 ? 2 : 1)

INLINE long transforms_per_channel(const Stream* stream, uint overlap) {
    const long positions = (long)(SEGMENT_SIZE - overlap) * SEGMENTS_PER_TRANSFORM;
    return CEIL_DIV(output_span(stream), positions);
}
