// Where a PDSCH lies in a slot's resource grid, and access to its data and its pilots (type 1 DM-RS).
//
// A label is a byte with the Gold sequence's bits for one resource element. The first bit is the lowest.
// Every array ends with padding (grid_padding in host/nr/grid.hpp), so that kernels may load whole vectors.
#include "nr/qam.cl"

#define SLOT_SYMBOLS 14
#define BLOCK_WIDTH 12
#define BLOCK_PILOTS 6
#define MAX_PILOT_SYMBOLS 4

// One OFDM symbol of the slot. The symbol has `elements` data elements, numbered in the slot from `first_element` on.
// With a `spacing` of 1, data fill every subcarrier. With a `spacing` of 2, data fill the odd subcarriers.
typedef struct {
    uint first_element, elements, spacing;
    int pilots;                        // the symbol's index among the DM-RS symbols, or -1
    float weights[MAX_PILOT_SYMBOLS];  // the weight of each DM-RS symbol's channel estimate in this symbol's channel
} Symbol;

typedef struct {
    Symbol symbols[SLOT_SYMBOLS];
    uint dmrs_symbols[MAX_PILOT_SYMBOLS];
} SlotMap;

// The allocation takes `width` of the grid's `carriers` subcarriers, from subcarrier `lowest` on.
#define GRID_ARGS global const SlotMap *map, uint carriers, uint lowest, uint width, uint pilot_symbols
// `pilots` has a row of labels for each DM-RS symbol, in which the allocation starts at `first_pilot`.
#define PILOT_ARGS global const uchar *pilots, uint pilots_pitch, uint first_pilot
#define PILOTS_OF(row) (pilots + (row)*pilots_pitch + first_pilot)
// The allocation's first element in DM-RS symbol `row`.
#define RECEIVED_PILOTS_OF(row) (grid + map->dmrs_symbols[row] * carriers + lowest)

INLINE real lane_indices(void) {
    Lanes numbers;
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        numbers.lane[lane] = (float)lane;
    }
    return numbers.all;
}

INLINE float sum_of_lanes(real values) {
    Lanes terms = {values};
    unrolled_for (int distance = LANES / 2; distance > 0; distance /= 2) {
        unrolled_for (int lane = 0; lane < LANES / 2; ++lane) {
            if (lane < distance) {
                terms.lane[lane] += terms.lane[lane + distance];
            }
        }
    }
    return terms.lane[0];
}

INLINE real power_of(cplx z) { return z.re * z.re + z.im * z.im; }

INLINE WORDS load_labels(global const uchar* labels) {
#if LANES == 1
    return *labels;
#else
    DEFINE_UNALIGNED(unaligned_labels, uchar, LANES);
    return IN_LANES(convert_uint)(LOAD_UNALIGNED(unaligned_labels, LANES, labels));
#endif
}

// Loads LANES floats that are `spacing` apart. The spacing is 1 or 2.
INLINE real load_spaced(global const float* from, uint spacing) {
    return LANES == 1 || spacing == 1 ? load_vector(from) : load_run(from).re;
}

// Loads LANES resource elements that are `spacing` apart. The spacing is 1 or 2.
INLINE cplx load_elements(global const float2* from, uint spacing) {
    const cplx first = load_run((global const float*)from);
    if (LANES == 1 || spacing == 1) {
        return first;
    }
    const cplx second = load_run((global const float*)(from + LANES));
    return make_cplx(deinterleave(first.re, second.re).re, deinterleave(first.im, second.im).re);
}

// Returns the least-squares channel estimates at LANES pilots from number `first` on, times 2 * pilot_size.
// The estimates from pilot number `end` on are zero.
INLINE cplx estimate_at_pilots(global const float2* received, global const uchar* labels, uint first, uint end) {
    const cplx y = load_elements(received + 2 * first, 2);
    const WORDS signs = load_labels(labels + first);
    const real re = flipped(y.re, signs, 0) + flipped(y.im, signs, 1);
    const real im = flipped(y.im, signs, 0) - flipped(y.re, signs, 1);
    if (first + LANES <= end) {
        return make_cplx(re, im);
    }
    const real numbers = lane_indices() + (float)first;
    return make_cplx(numbers < (float)end ? re : splat(0), numbers < (float)end ? im : splat(0));
}
