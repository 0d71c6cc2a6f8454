// How overlap-save divides a stream into segments, in both families.
//
// A segment has SEGMENT_SIZE samples. The first `overlap` results are discarded, and the other `hop` are output.
// With real input and real taps, one FFT takes two consecutive segments, as its real and imaginary parts.
// Expects: SEGMENT_SIZE.
#include "stream/stream.cl"

#define SEGMENTS_PER_TRANSFORM (OUT_PARTS == 1 ? 2 : 1)

INLINE long transforms_per_channel(const Stream* stream, uint overlap) {
    const long positions = (long)(SEGMENT_SIZE - overlap) * SEGMENTS_PER_TRANSFORM;
    return CEIL_DIV(output_span(stream), positions);
}
