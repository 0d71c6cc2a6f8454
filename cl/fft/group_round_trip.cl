// Forward transform, spectrum hook and unscaled inverse of one signal by ITEMS work-items. The spectrum never
// leaves the registers in which the forward transform ends.
// Expects: FIRST_RADIX, LAST_RADIX, and the pass lists FORWARD_PASSES and INVERSE_PASSES (the radices reversed).
#include "fft/group_passes.cl"

#if !defined(FIRST_RADIX) || !defined(LAST_RADIX) || !defined(FORWARD_PASSES) || !defined(INVERSE_PASSES)
#error "group_round_trip.cl needs FIRST_RADIX, LAST_RADIX and the pass lists"
#endif

// The kernel defines the hooks.
struct hooks;
INLINE cplx load_hook(const struct hooks* hooks, uint index);
INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value);
INLINE void store_hook(const struct hooks* hooks, uint index, cplx sample);

INLINE void load_and_transform(const struct hooks* hooks, cplx* points, local scalar* words, uint item,
                               global const scalar2* twiddles) {
    unrolled_for (int p = 0; p < POINTS; ++p) {
        const bool held = p < points_in_pass(FIRST_RADIX) && holds(item, p, FIRST_RADIX);
        points[p] = held ? load_hook(hooks, element_of(item, p, FIRST_RADIX)) : make_cplx(0, 0);
    }
    FORWARD_PASSES(GROUP_PASS)
}

// Leaves `spectrum` as it is, so that several inverses can share it.
INLINE void invert_and_store(const struct hooks* hooks, const cplx* spectrum, local scalar* words, uint item,
                             global const scalar2* twiddles) {
    cplx points[POINTS];
    unrolled_for (int p = 0; p < POINTS; ++p) {
        const bool held = p < points_in_pass(LAST_RADIX) && holds(item, p, LAST_RADIX);
        points[p] =
            held ? swap_parts(spectrum_hook(hooks, element_of(item, p, LAST_RADIX), spectrum[p])) : make_cplx(0, 0);
    }
    INVERSE_PASSES(GROUP_PASS)
    unrolled_for (int p = 0; p < points_in_pass(FIRST_RADIX); ++p) {
        if (holds(item, p, FIRST_RADIX)) {
            store_hook(hooks, element_of(item, p, FIRST_RADIX), swap_parts(points[p]));
        }
    }
}
