// FFTs along one axis on a GPU. ITEMS work-items transform one line, and a work-group holds SLOTS neighbouring lines.
//
// A launch is one step of Stockham's algorithm.
// A plane is [FFT_SIZE][REST][RUN] in the input, and [REST][FFT_SIZE][RUN] in the output.
// Bin k of a line with index r in REST gets the twiddle exp(-2 pi i k r / (FFT_SIZE REST)).
// With CONVOLUTION, the bins get the chirp's spectrum, a response or the user's function, and an inverse FFT follows.
//
// Loads and stores are coalesced along a line, or from line to line with LOAD_ACROSS and STORE_ACROSS.
// Lines that are too short to coalesce are STAGED: the whole work-group moves them through local memory.
// Expects: REST, RUN, and the flags CONVOLUTION, RESPONSE_IN_CONVOLUTION, LOAD_ACROSS, STORE_ACROSS and STAGED.
#include "fft/group_real.cl"
#include "fft/roots.cl"

#if !defined(REST) || !defined(RUN) || !defined(CONVOLUTION) || !defined(LOAD_ACROSS) || !defined(STORE_ACROSS) || \
    !defined(STAGED)
#error "group_lines.cl needs REST, RUN, CONVOLUTION, LOAD_ACROSS, STORE_ACROSS and STAGED"
#endif

// Whether the whole of an inverse real FFT is in this kernel, which then loads each bin only once.
#define PREPROCESSES (REAL_IN == REAL_PREPROCESS && REST * RUN == 1 && CHIRP_IN == 0 && HALVES == 1)

struct hooks {
    const Planes* planes;
    long plane;
    uint column;  // r RUN + i, for index r in REST and index i in RUN
    bool idle;    // true for a slot beyond the last line, which only takes part in the barriers
    global const scalar2 *roots, *chirp_spectrum;
    local scalar* staged;
};

INLINE cplx load_point(const Planes* planes, long plane, uint index) {
    return PREPROCESSES ? load_in_plane(planes, plane, index, 1) : load_points(planes, plane, index, 1);
}

INLINE cplx load_hook(const struct hooks* hooks, uint index) {
    if (STAGED) {
        return make_cplx(hooks->staged[index], hooks->staged[PLANE_WORDS + index]);
    }
    return hooks->idle ? zero() : load_point(hooks->planes, hooks->plane, index * (REST * RUN) + hooks->column);
}

INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) {
#if USER_SPECTRUM == SPECTRUM_IN_CONVOLUTION
    return hooks->idle ? value : call_spectrum(&hooks->planes->io, hooks->plane, bin, 0, 1, value);
#elif RESPONSE_IN_CONVOLUTION
    return hooks->idle ? value : mul(value, table_run(hooks->planes->io.response, FFT_SIZE, bin));
#else
    return mul(value, broadcast(hooks->chirp_spectrum[bin]));
#endif
}

INLINE void store_hook(const struct hooks* hooks, uint index, cplx value) {
    const uint rest = hooks->column / RUN;
    if (STAGED) {
        hooks->staged[index] = value.re;
        hooks->staged[PLANE_WORDS + index] = value.im;
    } else if (!hooks->idle) {
        store_points(hooks->planes, hooks->plane, (rest * FFT_SIZE + index) * RUN + hooks->column % RUN, 1,
                     REST > 1 ? mul(value, root_of_unity(hooks->roots, index * rest)) : value);
    }
}

INLINE void select_line(struct hooks* hooks, long transforms, bool across) {
    const long line = (long)get_group_id(0) * SLOTS + slot_of_item(across);
    hooks->plane = line / (REST * RUN);
    hooks->column = (uint)(line % (REST * RUN));
    hooks->idle = hooks->plane >= transforms * PLANES;
}

// Copies the work-group's lines to local memory if `inward`, and otherwise back, in the order of global memory.
INLINE void stage_rows(const Planes* planes, long transforms, local scalar* words, bool inward) {
    unrolled_for (uint first = 0; first < FFT_SIZE * SLOTS; first += ITEMS * SLOTS) {
        const uint slot = (first + (uint)get_local_id(0)) / FFT_SIZE,
                   index = (first + (uint)get_local_id(0)) % FFT_SIZE;
        const long plane = (long)get_group_id(0) * SLOTS + slot;
        local scalar* word = words + slot * EXCHANGE_WORDS + index;
        if (inward && slot < SLOTS) {
            const cplx value = plane < transforms * PLANES ? load_point(planes, plane, index) : zero();
            word[0] = value.re;
            word[PLANE_WORDS] = value.im;
        } else if (slot < SLOTS && plane < transforms * PLANES) {
            store_points(planes, plane, index, 1, make_cplx(word[0], word[PLANE_WORDS]));
        }
    }
}

GROUP_KERNEL void transform_lines(PLANE_ARGS, global const scalar2* restrict twiddles,
                                  global const scalar2* restrict roots, global const scalar2* restrict chirp_spectrum) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const Planes planes = PLANES_FROM_ARGS;
    const LocalIndex local_index = local_index_in(words, STORE_ACROSS);
    struct hooks hooks = {&planes, 0, 0, true, roots, chirp_spectrum, local_index.words};

    cplx points[POINTS];
    if (STAGED) {
        stage_rows(&planes, transforms, words, true);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    select_line(&hooks, transforms, LOAD_ACROSS);
    load_samples(&hooks, points, local_index_in(words, LOAD_ACROSS));
#if PREPROCESSES
    preprocess_points(points, &planes, hooks.plane, hooks.idle, local_index.words, local_index.item);
#endif
    transform_points(points, local_index_in(words, LOAD_ACROSS), local_index, twiddles);
    select_line(&hooks, transforms, STORE_ACROSS);
#if REAL_OUT == REAL_POSTPROCESS
    postprocess_points(points, &planes, hooks.plane, hooks.idle, local_index.words, local_index.item);
#endif
    if (CONVOLUTION) {
        invert_and_store(&hooks, points, local_index, twiddles);
    } else if (STAGED) {
        barrier(CLK_LOCAL_MEM_FENCE);
        store_bins(&hooks, points, local_index);
        barrier(CLK_LOCAL_MEM_FENCE);
        stage_rows(&planes, transforms, words, false);
    } else {
        store_bins(&hooks, points, local_index);
    }
}
