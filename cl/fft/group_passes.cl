// The passes of an FFT that ITEMS work-items share: Stockham passes in registers, with exchanges through local memory.
//
// In a pass of radix R, a work-item computes the butterflies b = item + j ITEMS.
// Before the first pass and after the last pass, points[j R + r] holds element b + r FFT_SIZE / R.
// Neighbouring work-items therefore access neighbouring samples and bins.
// An FFT with the radices in reverse order can start from the points that this FFT leaves in each work-item.
// Expects: FFT_SIZE, ITEMS, SLOTS (the transforms in a work-group), POINTS (the points in a work-item),
// SPLIT_EXCHANGE (1 exchanges the real parts and then the imaginary parts, in half the local memory),
// PLANE_WORDS (the local memory for one part), EXCHANGE_WORDS (the local memory for one transform).
#include "fft/butterflies.cl"

#if !defined(FFT_SIZE) || !defined(ITEMS) || !defined(SLOTS) || !defined(POINTS) || !defined(SPLIT_EXCHANGE) || \
    !defined(PLANE_WORDS) || !defined(EXCHANGE_WORDS)
#error "group_passes.cl needs FFT_SIZE, ITEMS, SLOTS, POINTS, SPLIT_EXCHANGE, PLANE_WORDS and EXCHANGE_WORDS"
#endif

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

// scatter_part() and gather_part() move the real or the imaginary parts to and from local memory.
// Where the padding allows, they compute one padded address, and reach the other legs at constant offsets.
INLINE void scatter_part(local scalar* plane, const cplx* points, bool imaginary, uint item, int radix, uint done,
                         Padding padding) {
    unrolled_for (int p = 0; p < points_in_pass(radix); ++p) {
        if (holds(item, p, radix)) {
            const uint b = butterfly_of(item, p, radix);
            const uint first = b / done * done * radix + b % done, leg = p % radix * done;
            const bool one_period = padding.period % (done * radix) == 0;
            local scalar* word =
                one_period ? plane + padded(first, padding) + leg : plane + padded(first + leg, padding);
            *word = imaginary ? points[p].im : points[p].re;
        }
    }
}

INLINE void gather_part(cplx* points, bool imaginary, local const scalar* plane, uint item, int radix,
                        Padding padding) {
    unrolled_for (int p = 0; p < points_in_pass(radix); ++p) {
        const uint leg = element_of(0, p, radix);
        local const scalar* word = leg % padding.period == 0 ? plane + padded(item, padding) + padded(leg, padding)
                                                             : plane + padded(item + leg, padding);
        const scalar value = holds(item, p, radix) ? *word : 0;
        points[p] = imaginary ? make_cplx(points[p].re, value) : make_cplx(value, points[p].im);
    }
}

// The local memory of a work-item's transform, and the work-item's index among that transform's ITEMS work-items.
typedef struct {
    local scalar* words;
    uint item;
} LocalIndex;

// Moves the results of a pass to the work-items that need them in the next pass. The whole work-group must call it.
// The first exchange also orders every global load before any global store, so that a kernel can work in place.
INLINE void exchange(cplx* points, LocalIndex from, int radix, uint done, LocalIndex to, int next_radix,
                     Padding padding) {
    // The flags must be literal: the translator to SPIR-V crashes on others.
    if (done == 1) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    } else {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    scatter_part(from.words, points, false, from.item, radix, done, padding);
#if SPLIT_EXCHANGE
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_part(points, false, to.words, to.item, next_radix, padding);
    barrier(CLK_LOCAL_MEM_FENCE);
    scatter_part(from.words, points, true, from.item, radix, done, padding);
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_part(points, true, to.words, to.item, next_radix, padding);
#else
    scatter_part(from.words + PLANE_WORDS, points, true, from.item, radix, done, padding);
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_part(points, false, to.words, to.item, next_radix, padding);
    gather_part(points, true, to.words + PLANE_WORDS, to.item, next_radix, padding);
#endif
}

// Returns which of the work-group's SLOTS transforms this work-item belongs to.
// With `across`, neighbouring work-items take neighbouring transforms, which suits columns.
// Otherwise, neighbouring work-items take neighbouring points of one transform.
INLINE uint slot_of_item(bool across) { return across ? (uint)get_local_id(0) % SLOTS : (uint)get_local_id(0) / ITEMS; }

INLINE LocalIndex local_index_in(local scalar* all_words, bool across) {
    const LocalIndex local_index = {all_words + slot_of_item(across) * EXCHANGE_WORDS,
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
