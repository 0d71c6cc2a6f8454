// A run is up to LANES consecutive values in the first lanes of a `cplx`. In `group` kernels that is one value.
#include "common/vectors.cl"

typedef union {
    cplx all;
    struct {
        scalar re[LANES], im[LANES];
    } lane;
} Run;

// The same values as they lie in memory.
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

// How many of `count` values from `start` on lie below `limit`. Written as a comparison, the maximum would become an
// intrinsic that Oclgrind cannot run.
INLINE int count_below(uint start, int count, uint limit) {
    const long room = (long)limit - start;
    return room >= count ? count : (int)max(room, 0L);
}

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

// A table of runs holds all its real parts and then all its imaginary ones, each `size` long and followed by
// LANES zeros, so that a run may start at any entry.
INLINE cplx table_run(global const scalar* table, uint size, uint start) {
    return make_cplx(load_vector(table + start), load_vector(table + ((size_t)size + LANES) + start));
}
