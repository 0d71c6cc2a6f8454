// An FFT or an FFT convolution of one signal by ITEMS work-items, with hooks for the load, the spectrum and the store.
//
// After the forward FFT, a kernel either stores the bins, or applies the spectrum hook and an unscaled inverse FFT.
// The spectrum stays in registers between the forward and the inverse FFT.
// Expects: FIRST_RADIX, LAST_RADIX, and the pass lists FORWARD_PASSES and INVERSE_PASSES (the radices reversed).
#include "fft/group_passes.cl"

#if !defined(FIRST_RADIX) || !defined(LAST_RADIX) || !defined(FORWARD_PASSES) || !defined(INVERSE_PASSES)
#error "group_transform.cl needs FIRST_RADIX, LAST_RADIX and the pass lists"
#endif

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(ITEMS * SLOTS, 1, 1)))

// The kernel defines the hooks.
struct hooks;
INLINE cplx load_hook(const struct hooks* hooks, uint index);
INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value);
INLINE void store_hook(const struct hooks* hooks, uint index, cplx value);

INLINE bool holds_point(uint item, int point, int radix) {
    return point < points_in_pass(radix) && holds(item, point, radix);
}

INLINE void load_samples(const struct hooks* hooks, cplx* points, LocalIndex local_index) {
    unrolled_for (int p = 0; p < POINTS; ++p) {
        points[p] = holds_point(local_index.item, p, FIRST_RADIX)
                        ? load_hook(hooks, element_of(local_index.item, p, FIRST_RADIX))
                        : zero();
    }
}

INLINE void transform_points(cplx* points, LocalIndex first_local_index, LocalIndex local_index,
                             global const scalar2* twiddles){FORWARD_PASSES(GROUP_PASS)}

INLINE void store_bins(const struct hooks* hooks, const cplx* bins, LocalIndex local_index) {
    unrolled_for (int p = 0; p < POINTS; ++p) {
        if (holds_point(local_index.item, p, LAST_RADIX)) {
            store_hook(hooks, element_of(local_index.item, p, LAST_RADIX), bins[p]);
        }
    }
}

// Applies the spectrum hook, the inverse FFT and the store hook.
// Preserves `bins`, so that several filters can share them.
INLINE void invert_and_store(const struct hooks* hooks, const cplx* bins, LocalIndex local_index,
                             global const scalar2* twiddles) {
    const LocalIndex first_local_index = local_index;
    cplx points[POINTS];
    unrolled_for (int p = 0; p < POINTS; ++p) {
        const uint bin = element_of(local_index.item, p, LAST_RADIX);
        points[p] =
            holds_point(local_index.item, p, LAST_RADIX) ? swap_parts(spectrum_hook(hooks, bin, bins[p])) : zero();
    }
    INVERSE_PASSES(GROUP_PASS)
    unrolled_for (int p = 0; p < POINTS; ++p) {
        if (holds_point(local_index.item, p, FIRST_RADIX)) {
            store_hook(hooks, element_of(local_index.item, p, FIRST_RADIX), swap_parts(points[p]));
        }
    }
}
