// A transform shared by ITEMS work-items: Stockham passes on points in registers, exchanged through local memory.
//
// In a pass of radix R, an item takes butterflies b = item + j ITEMS. points[j R + r] holds element b + r SIZE / R
// before the first pass and after the last, so neighbouring items touch neighbouring samples and bins. A transform
// whose radices are the reverse of another's starts from just the points which that one left in each item.
// Expects: FFT_SIZE, ITEMS, SLOTS, POINTS (registers per item), SPLIT_EXCHANGE (1: the real and the imaginary parts
// take turns in half the local memory), PLANE_WORDS (for one part), EXCHANGE_WORDS (for one transform).
#include "fft/butterflies.cl"

#if !defined(FFT_SIZE) || !defined(ITEMS) || !defined(SLOTS) || !defined(POINTS) || !defined(SPLIT_EXCHANGE) || \
    !defined(PLANE_WORDS) || !defined(EXCHANGE_WORDS)
#error "group_passes.cl needs FFT_SIZE, ITEMS, SLOTS, POINTS, SPLIT_EXCHANGE, PLANE_WORDS and EXCHANGE_WORDS"
#endif

// Each exchange leaves `words` spare words after every `period` elements, which spreads its strides over the banks.
typedef struct {
    uint period, words;
} Padding;

INLINE uint padded(uint element, Padding padding) { return element + element / padding.period * padding.words; }

INLINE int points_in_pass(int radix) { return CEIL_DIV(FFT_SIZE / radix, ITEMS) * radix; }
INLINE uint butterfly_of(uint item, int point, int radix) { return item + point / radix * ITEMS; }

// False for the spare points of an item's last butterfly, where ITEMS does not divide the butterflies.
INLINE bool holds(uint item, int point, int radix) {
    return FFT_SIZE / radix % ITEMS == 0 || butterfly_of(item, point, radix) < (uint)(FFT_SIZE / radix);
}

INLINE uint element_of(uint item, int point, int radix) {
    return butterfly_of(item, point, radix) + point % radix * (FFT_SIZE / radix);
}

// `done` is the product of the earlier radices; leg r of butterfly b has twiddles[(r - 1) done + b % done].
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

// Where it can, each of these pads a butterfly's first element only, and leaves its legs at constant offsets.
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

// A work-item's seat: its transform's local memory, and its number among that transform's items.
typedef struct {
    local scalar* words;
    uint item;
} LocalIndex;

// Hands the results of a pass to the items that need them in the next. The whole group must call it. The first
// barrier also puts every load before any store, which lets a kernel work in place.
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

// A group holds SLOTS transforms. With `across`, neighbouring work-items take neighbouring transforms, which suits
// columns; otherwise they take neighbouring points of one.
INLINE uint slot_of_item(bool across) { return across ? (uint)get_local_id(0) % SLOTS : (uint)get_local_id(0) / ITEMS; }

INLINE LocalIndex local_index_in(local scalar* all_words, bool across) {
    const LocalIndex own = {all_words + slot_of_item(across) * EXCHANGE_WORDS,
                            across ? (uint)get_local_id(0) / SLOTS : (uint)get_local_id(0) % ITEMS};
    return own;
}

// For the entries of a pass list, with `points`, `twiddles`, `first_own` and `own` in scope. Items may change
// seats after the first pass. The last pass has a next_radix of 0.
#define GROUP_PASS(radix, done, table, next_radix, period, spare)                               \
    compute_pass(points, done == 1 ? first_own.item : own.item, radix, done, twiddles + table); \
    if (next_radix != 0) {                                                                      \
        const Padding padding = {period, spare};                                                \
        exchange(points, done == 1 ? first_own : own, radix, done, own, next_radix, padding);   \
    }
