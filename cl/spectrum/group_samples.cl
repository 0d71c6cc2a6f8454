// The three functions that spectrum/segments.cl needs, for the `group` kernels, whose `cplx` is one sample.
#include "spectrum/segments.cl"

INLINE cplx samples_at(const Segment* segment, uint n, cplx fill) {
    (void)fill;
    return broadcast(convert_sample(address_of(segment, n), segment->zero_point));
}

INLINE real weights_at(const Segment* segment, uint n) { return segment->window[n]; }
INLINE real indices_at(uint n) { return (scalar)n; }
