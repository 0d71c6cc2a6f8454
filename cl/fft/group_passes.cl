// The passes of an FFT that ITEMS work-items share: Stockham passes in registers, with exchanges through local memory.
//
// In a pass of radix R, a work-item computes the butterflies b = item + j ITEMS.
// Before the first pass and after the last pass, points[j R + r] holds element b + r FFT_SIZE / R.
// Neighbouring work-items therefore access neighbouring samples and bins.
// An FFT with the radices in reverse order can start from the points that this FFT leaves in each work-item.
// Expects: FFT_SIZE, ITEMS, SLOTS (the transforms in a work-group), POINTS (the points in a work-item),
// SPLIT_EXCHANGE (1 exchanges the real parts and then the imaginary parts, in half the local memory),
// PLANE_WORDS (the local memory for one part), EXCHANGE_WORDS (the local memory for one transform),
// HALVES (2 exchanges the lower and then the upper half of the elements, which halves the local memory again; or 1).
#include "fft/butterflies.cl"

#if !defined(FFT_SIZE) || !defined(ITEMS) || !defined(SLOTS) || !defined(POINTS) || !defined(SPLIT_EXCHANGE) || \
    !defined(PLANE_WORDS) || !defined(EXCHANGE_WORDS) || !defined(HALVES)
#error "group_passes.cl needs FFT_SIZE, ITEMS, SLOTS, POINTS and the layout of local memory"
#endif

// A work-item's transform: its local memory, its slot in the work-group, and the work-item's index among its ITEMS.
typedef struct {
    local scalar* words;
    uint slot, item;
} LocalIndex;

// An exchange leaves `words` spare words after every `period` elements, to avoid bank conflicts.
typedef struct {
    uint period, words;
} Padding;

INLINE uint padded(uint element, Padding padding) { return element + element / padding.period * padding.words; }

INLINE int points_in_pass(int radix) { return CEIL_DIV(FFT_SIZE / radix, ITEMS) * radix; }
INLINE uint butterfly_of(uint item, int point, int radix) { return item + point / radix * ITEMS; }

// False for the unused points of a work-item's last butterfly, if ITEMS does not divide the number of butterflies.
INLINE bool holds(uint item, int point, int radix) {
    return FFT_SIZE / radix % ITEMS == 0 || butterfly_of(item, point, radix) < (uint)(FFT_SIZE / radix);
}

INLINE uint element_of(uint item, int point, int radix) {
    return butterfly_of(item, point, radix) + point % radix * (FFT_SIZE / radix);
}

// Applies the twiddles and the butterflies of one pass. `done` is the product of the earlier radices.
// Leg r of butterfly b has the twiddle twiddles[(r - 1) done + b % done].
INLINE void compute_pass(cplx* points, uint item, int radix, uint done, global const scalar2* twiddles) {
    unrolled_for (int first = 0; first < points_in_pass(radix); first += radix) {
        if (done > 1) {
            const uint k = butterfly_of(item, first, radix) % done;
            unrolled_for (int r = 1; r < radix; ++r) {
                points[first + r] = mul(points[first + r], broadcast(twiddles[(r - 1) * done + k]));
            }
        }
        butterfly(points + first, radix);
    }
}

// scatter_part() and gather_part() move the real or the imaginary parts of one half to and from local memory.
// Where the padding allows, they compute one padded address, and reach the other legs at constant offsets.
// After a pass, the lower half of the elements is in the first half of each work-item's butterflies.
INLINE void scatter_part(const cplx* points, bool imaginary, int which_half, LocalIndex from, int radix, uint done,
                         Padding padding) {
    local scalar* plane = from.words + (imaginary && !SPLIT_EXCHANGE ? PLANE_WORDS : 0);
    const int count = points_in_pass(radix) / HALVES;
    unrolled_for (int p = 0; p < count; ++p) {
        if (holds(from.item, p, radix)) {
            const uint b = butterfly_of(from.item, p, radix);
            const uint first = b / done * done * radix + b % done, leg = p % radix * done;
            const bool one_period = padding.period % (done * radix) == 0;
            local scalar* word =
                one_period ? plane + padded(first, padding) + leg : plane + padded(first + leg, padding);
            const cplx point = points[which_half * count + p];
            *word = imaginary ? point.im : point.re;
        }
    }
}

// Before a pass, the lower half of the elements is in the first half of each butterfly's legs.
INLINE void gather_part(cplx* points, bool imaginary, int which_half, LocalIndex to, int radix, Padding padding) {
    local const scalar* plane = to.words + (imaginary && !SPLIT_EXCHANGE ? PLANE_WORDS : 0);
    unrolled_for (int p = 0; p < points_in_pass(radix); ++p) {
        if (p % radix * HALVES / radix == which_half) {
            const uint leg = element_of(0, p, radix) - which_half * (FFT_SIZE / 2);
            local const scalar* word = leg % padding.period == 0
                                           ? plane + padded(to.item, padding) + padded(leg, padding)
                                           : plane + padded(to.item + leg, padding);
            const scalar value = holds(to.item, p, radix) ? *word : 0;
            points[p] = imaginary ? make_cplx(points[p].re, value) : make_cplx(value, points[p].im);
        }
    }
}

// Moves the results of a pass to the work-items that need them in the next pass. The whole work-group must call it.
// The first exchange also orders every global load before any global store, so that a kernel can work in place.
INLINE void exchange(cplx* points, LocalIndex from, int radix, uint done, LocalIndex to, int next_radix,
                     Padding padding) {
    cplx results[POINTS];
    unrolled_for (int p = 0; p < POINTS; ++p) {
        results[p] = points[p];
    }
    unrolled_for (int which_half = 0; which_half < HALVES; ++which_half) {
        // The flags must be literal: the translator to SPIR-V crashes on others.
        if (done == 1) {
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        } else {
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        scatter_part(results, false, which_half, from, radix, done, padding);
#if SPLIT_EXCHANGE
        barrier(CLK_LOCAL_MEM_FENCE);
        gather_part(points, false, which_half, to, next_radix, padding);
        barrier(CLK_LOCAL_MEM_FENCE);
        scatter_part(results, true, which_half, from, radix, done, padding);
        barrier(CLK_LOCAL_MEM_FENCE);
#else
        scatter_part(results, true, which_half, from, radix, done, padding);
        barrier(CLK_LOCAL_MEM_FENCE);
        gather_part(points, false, which_half, to, next_radix, padding);
#endif
        gather_part(points, true, which_half, to, next_radix, padding);
    }
}

// Returns which of the work-group's SLOTS transforms this work-item belongs to.
// With `across`, neighbouring work-items take neighbouring transforms, which suits columns.
// Otherwise, neighbouring work-items take neighbouring points of one transform.
// With one slot, the constant tells the compiler that the whole work-group shares its base addresses.
INLINE uint slot_of_item(bool across) {
    if (SLOTS == 1) {
        return 0;
    }
    return across ? (uint)get_local_id(0) % SLOTS : (uint)get_local_id(0) / ITEMS;
}

INLINE LocalIndex local_index_in(local scalar* all_words, bool across) {
    const LocalIndex local_index = {all_words + slot_of_item(across) * EXCHANGE_WORDS, slot_of_item(across),
                                    across ? (uint)get_local_id(0) / SLOTS : (uint)get_local_id(0) % ITEMS};
    return local_index;
}

// Expands one entry of a pass list. Needs `points`, `twiddles`, `first_local_index` and `local_index` in scope.
// The first pass uses `first_local_index`, and every later pass uses `local_index`.
// The last pass has a next_radix of 0.
#define GROUP_PASS(radix, done, table, next_radix, period, spare)                                                     \
    compute_pass(points, done == 1 ? first_local_index.item : local_index.item, radix, done, twiddles + table);       \
    if (next_radix != 0) {                                                                                            \
        const Padding padding = {period, spare};                                                                      \
        exchange(points, done == 1 ? first_local_index : local_index, radix, done, local_index, next_radix, padding); \
    }
