// Transforms on a GPU: ITEMS work-items take one line, and a group holds SLOTS neighbouring lines.
//
// A plane is [FFT_SIZE][REST][RUN] on the way in and [REST][FFT_SIZE][RUN] on the way out, with the twiddle
// exp(-2 pi i k r / (FFT_SIZE REST)) on bin k of the lines with index r in REST: one step of Stockham's algorithm.
// With ROUND_TRIP the line goes on through Bluestein's chirp or the user's spectrum function, and back.
// Expects: REST, RUN, ROUND_TRIP.
#include "fft/group_transform.cl"
#include "fft/planes.cl"
#include "fft/roots.cl"

#if !defined(REST) || !defined(RUN) || !defined(ROUND_TRIP)
#error "group_lines.cl needs REST, RUN and ROUND_TRIP"
#endif

// Neighbouring work-items take neighbouring addresses at both ends. A single pass has no exchange at which to turn.
#define LOAD_ACROSS (REST * RUN > 1)
#define STORE_ACROSS (FIRST_RADIX == FFT_SIZE ? LOAD_ACROSS : RUN > 1)

struct hooks {
    const Planes* planes;
    long plane;
    uint column;  // r RUN + i
    bool idle;    // A slot beyond the last line only keeps step with the barriers.
    global const scalar2 *roots, *chirp_spectrum;
};

INLINE cplx load_hook(const struct hooks* hooks, uint index) {
    return hooks->idle ? zero() : load_points(hooks->planes, hooks->plane, index * (REST * RUN) + hooks->column, 1);
}

INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) {
#if USER_SPECTRUM == SPECTRUM_IN_ROUND_TRIP
    return hooks->idle ? value : call_spectrum(&hooks->planes->ends, hooks->plane, bin, 1, 1, value);
#else
    return mul(value, broadcast(hooks->chirp_spectrum[bin]));
#endif
}

INLINE void store_hook(const struct hooks* hooks, uint index, cplx value) {
    const uint rest = hooks->column / RUN;
    if (!hooks->idle) {
        store_points(hooks->planes, hooks->plane, (rest * FFT_SIZE + index) * RUN + hooks->column % RUN, 1,
                     REST > 1 ? mul(value, root_of_unity(hooks->roots, index * rest)) : value);
    }
}

INLINE void take_line(struct hooks* hooks, long transforms, bool across) {
    const long line = (long)get_group_id(0) * SLOTS + slot_of_item(across);
    hooks->plane = line / (REST * RUN);
    hooks->column = (uint)(line % (REST * RUN));
    hooks->idle = hooks->plane >= transforms * PLANES;
}

GROUP_KERNEL void transform_lines(PLANE_ARGS, global const scalar2* restrict twiddles,
                                  global const scalar2* restrict roots, global const scalar2* restrict chirp_spectrum) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const Planes planes = PLANES_FROM_ARGS;
    const Seat seat = seat_in(words, STORE_ACROSS);
    struct hooks hooks = {&planes, 0, 0, true, roots, chirp_spectrum};

    cplx points[POINTS];
    take_line(&hooks, transforms, LOAD_ACROSS);
    load_and_transform(&hooks, points, seat_in(words, LOAD_ACROSS), seat, twiddles);
    take_line(&hooks, transforms, STORE_ACROSS);
    if (ROUND_TRIP) {
        invert_and_store(&hooks, points, seat, twiddles);
    } else {
        store_bins(&hooks, points, seat);
    }
}
