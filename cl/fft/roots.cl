// The twiddles between the steps of a long FFT, each computed as the product of a coarse and a fine root of unity.
// A full table would be as large as the data.
// `roots` holds 2^FINE_BITS fine roots, each minus 1 for accuracy, and then the coarse roots.
// Expects: FINE_BITS.
#include "common/complex.cl"

INLINE cplx root_of_unity(global const scalar2* roots, uint power) {
    const cplx fine = broadcast(roots[power & ((1 << FINE_BITS) - 1)]);
    const cplx coarse = broadcast(roots[(1 << FINE_BITS) + (power >> FINE_BITS)]);
    return add(coarse, mul(coarse, fine));
}
