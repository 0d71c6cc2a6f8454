// The product of a tap and a sample, for the multirate kernels that take real or complex taps.
// Expects: TAP_PARTS (1 real, 2 complex).
#include "common/samples.cl"

#ifndef TAP_PARTS
#error "taps.cl needs TAP_PARTS"
#endif

// Loads entry `index` of a table in which a complex tap's parts are adjacent.
INLINE scalar2 tap_at(global const scalar* taps, size_t index) {
    return get_sample(taps + index * TAP_PARTS, TAP_PARTS);
}

// sum + tap * sample
INLINE scalar2 add_product(scalar2 sum, scalar2 tap, scalar2 sample) {
    const scalar2 with_real_part = tap.x * sample + sum;
    return TAP_PARTS == 2 ? tap.y * (scalar2)(-sample.y, sample.x) + with_real_part : with_real_part;
}
