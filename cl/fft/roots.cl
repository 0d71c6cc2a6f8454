// Twiddles between the kernels of a long transform, where a whole table would be as large as the data.
// Expects: FINE_BITS. The table holds 2^FINE_BITS fine roots, each less one, and then the coarse roots.
#include "common/complex.cl"

INLINE cplx root_of_unity(global const scalar2* roots, uint power) {
    const cplx fine = broadcast(roots[power & ((1 << FINE_BITS) - 1)]);
    const cplx coarse = broadcast(roots[(1 << FINE_BITS) + (power >> FINE_BITS)]);
    return add(coarse, mul(coarse, fine));
}
