// A transform shared by ITEMS work-items: Stockham passes on points in registers, exchanged through local memory.
//
// In a pass of radix R, an item takes butterflies b = item + j ITEMS. points[j R + r] holds element b + r SIZE / R
// before the first pass and after the last, so neighbouring items touch neighbouring samples and bins. A transform
// whose radices are the reverse of another's starts from just the points which that one left in each item.
// Expects: FFT_SIZE, ITEMS, SLOTS, POINTS (registers per item), SPLIT_EXCHANGE (1: the real and the imaginary parts
// take turns in half the local memory).
#include "fft/butterflies.cl"

#if !defined(FFT_SIZE) || !defined(ITEMS) || !defined(SLOTS) || !defined(POINTS) || !defined(SPLIT_EXCHANGE)
#error "group_passes.cl needs FFT_SIZE, ITEMS, SLOTS, POINTS and SPLIT_EXCHANGE"
#endif

// One spare word per 32 spreads power-of-two strides over the banks, and an odd length does so for the slots.
#define PADDED(index) ((index) + (index) / 32)
#define PLANE_WORDS PADDED(FFT_SIZE)
#define EXCHANGE_WORDS ((SPLIT_EXCHANGE ? PLANE_WORDS : 2 * PLANE_WORDS) | 1)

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

INLINE void scatter_part(local scalar* plane, const cplx* points, bool imaginary, uint item, int radix, uint done) {
    unrolled_for (int p = 0; p < points_in_pass(radix); ++p) {
        if (holds(item, p, radix)) {
            const uint b = butterfly_of(item, p, radix);
            const uint element = b / done * done * radix + p % radix * done + b % done;
            plane[PADDED(element)] = imaginary ? points[p].im : points[p].re;
        }
    }
}

INLINE void gather_part(cplx* points, bool imaginary, local const scalar* plane, uint item, int radix) {
    unrolled_for (int p = 0; p < points_in_pass(radix); ++p) {
        const scalar value = holds(item, p, radix) ? plane[PADDED(element_of(item, p, radix))] : 0;
        points[p] = imaginary ? make_cplx(points[p].re, value) : make_cplx(value, points[p].im);
    }
}

// A work-item's seat: its transform's local memory, and its number among that transform's items.
typedef struct {
    local scalar* words;
    uint item;
} Seat;

// Hands the results of a pass to the items that need them in the next. The whole group must call it. The first
// barrier also puts every load before any store, which lets a kernel work in place.
INLINE void exchange(cplx* points, Seat from, int radix, uint done, Seat to, int next_radix) {
    barrier(done == 1 ? CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
    scatter_part(from.words, points, false, from.item, radix, done);
#if SPLIT_EXCHANGE
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_part(points, false, to.words, to.item, next_radix);
    barrier(CLK_LOCAL_MEM_FENCE);
    scatter_part(from.words, points, true, from.item, radix, done);
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_part(points, true, to.words, to.item, next_radix);
#else
    scatter_part(from.words + PLANE_WORDS, points, true, from.item, radix, done);
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_part(points, false, to.words, to.item, next_radix);
    gather_part(points, true, to.words + PLANE_WORDS, to.item, next_radix);
#endif
}

// A group holds SLOTS transforms. With `across`, neighbouring work-items take neighbouring transforms, which suits
// columns; otherwise they take neighbouring points of one.
INLINE uint slot_of_item(bool across) { return across ? (uint)get_local_id(0) % SLOTS : (uint)get_local_id(0) / ITEMS; }

INLINE Seat seat_in(local scalar* all_words, bool across) {
    const Seat seat = {all_words + slot_of_item(across) * EXCHANGE_WORDS,
                       across ? (uint)get_local_id(0) / SLOTS : (uint)get_local_id(0) % ITEMS};
    return seat;
}

// For the entries of a pass list, with `points`, `twiddles`, `first_seat` and `seat` in scope. Items may change
// seats after the first pass. The last pass has a next_radix of 0.
#define GROUP_PASS(radix, done, table, next_radix)                                                \
    compute_pass(points, done == 1 ? first_seat.item : seat.item, radix, done, twiddles + table); \
    if (next_radix != 0) {                                                                        \
        exchange(points, done == 1 ? first_seat : seat, radix, done, seat, next_radix);           \
    }
