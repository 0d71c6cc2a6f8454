// Access to single lanes of a complex vector, for partial vectors at the edges of an array.
//
// A run is up to LANES consecutive values in the first lanes of a `cplx`. In `group` kernels, a run is one value.
#include "common/vectors.cl"

typedef union {
    cplx all;
    struct {
        scalar re[LANES], im[LANES];
    } lane;
} Run;

// LANES complex values with interleaved parts, as they are stored in memory.
typedef union {
    real vector[2];
    scalar2 pair[LANES];
} Pairs;

INLINE Run as_run(cplx values) {
    Run run;
    run.all = values;
    return run;
}

INLINE scalar2 get_lane(const Run* run, int lane) { return (scalar2)(run->lane.re[lane], run->lane.im[lane]); }

INLINE void set_lane(Run* run, int lane, scalar2 value) {
    run->lane.re[lane] = value.x;
    run->lane.im[lane] = value.y;
}

// Returns how many of the `count` indices from `start` on are below `limit`.
// The code calls max(), because a comparison would compile to an intrinsic that Oclgrind cannot run.
INLINE int count_below(uint start, int count, uint limit) {
    const long room = (long)limit - start;
    return room >= count ? count : (int)max(room, 0L);
}

// Returns the first `count` lanes in reverse order. The other lanes are zero.
INLINE cplx reversed(cplx values, int count) {
    if (count == LANES) {
        return make_cplx(backwards(values.re), backwards(values.im));
    }
    const Run from = as_run(values);
    Run to = as_run(zero());
    for (int lane = 0; lane < count; ++lane) {
        set_lane(&to, lane, get_lane(&from, count - 1 - lane));
    }
    return to.all;
}

#if LANES > 1
// Stores the first `count` lanes as interleaved complex numbers. `count` is at least half of LANES.
INLINE void store_most_of_run(global scalar* to, int count, cplx values) {
    Pairs rest;
    rest.vector[0] = interleave_second(values);
    store_vector(to, interleave_first(values));
    for (int lane = LANES / 2; lane < count; ++lane) {
        ((global scalar2*)to)[lane] = rest.pair[lane - LANES / 2];
    }
}
#endif

// Loads LANES entries of a planar table, which holds `size` real parts and then `size` imaginary parts.
// LANES zeros follow each half, so that a load may start at any entry.
INLINE cplx table_run(global const scalar* table, uint size, uint start) {
    return make_cplx(load_vector(table + start), load_vector(table + ((size_t)size + LANES) + start));
}
