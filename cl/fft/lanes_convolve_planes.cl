// An FFT convolution of each plane in one CPU kernel, for Bluestein's algorithm and for filters.
// The spectrum is multiplied by the chirp's spectrum or a filter's response, or passed through the user's function.
// Expects: SCRATCH_ROWS, and the flag RESPONSE_IN_CONVOLUTION. The response is in the transform's own order.
#include "common/shares.cl"
#include "fft/lanes_convolution.cl"
#include "fft/planes.cl"

struct hooks {
    const Planes* planes;
    long plane;
    global const cplx* chirp_spectrum;  // in the transform's own order
    global const uint* bins;            // the bin in each lane of each row
};

INLINE cplx load_hook(const struct hooks* hooks, size_t row) {
    return load_points(hooks->planes, hooks->plane, (uint)row * LANES, LANES);
}

INLINE cplx spectrum_hook(const struct hooks* hooks, size_t row, cplx values) {
#if USER_SPECTRUM == SPECTRUM_IN_CONVOLUTION
    return call_spectrum(&hooks->planes->io, hooks->plane, 0, hooks->bins + row * LANES, LANES, values);
#elif RESPONSE_IN_CONVOLUTION
    return mul(values, table_run(hooks->planes->io.response, FFT_SIZE, (uint)row * LANES));
#else
    return mul(values, hooks->chirp_spectrum[row]);
#endif
}

INLINE void store_hook(const struct hooks* hooks, size_t row, cplx values) {
    store_points(hooks->planes, hooks->plane, (uint)row * LANES, LANES, values);
}

kernel void convolve_planes(PLANE_ARGS, global const scalar2* pass_twiddles, global const cplx* tile_twiddles,
                            global const cplx* chirp_spectrum, global const uint* bins, global cplx* scratch) {
    align_stack();
    const Planes planes = PLANES_FROM_ARGS;
    const Twiddles twiddles = {pass_twiddles, tile_twiddles};
    global cplx* work = scratch + get_global_id(0) * SCRATCH_ROWS;

    const long end = share_start(transforms * PLANES, get_global_id(0) + 1);
    for (long plane = share_start(transforms * PLANES, get_global_id(0)); plane < end; ++plane) {
        const struct hooks hooks = {&planes, plane, chirp_spectrum, bins};
        ReadAhead ahead;
        read_beside_plane(&ahead, &planes, plane, (FORWARD_STEPS + INVERSE_STEPS) * ROWS);
        convolution(&hooks, work, twiddles, &ahead);
    }
}
