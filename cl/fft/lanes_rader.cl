// An FFT of prime length FFT_SIZE + 1 on a CPU, by Rader's algorithm.
//
// Let g be a primitive root, and w = exp(-2 pi i / (FFT_SIZE + 1)).
// Bin g^-m is sample 0 plus a circular convolution of the samples x[g^q] with the twiddles w^(g^-q).
// The convolution is half as long as Bluestein's, but needs a gather and a scatter.
// The input and the output must be packed, and only the conversion and the scale are fused.
// Expects: SCRATCH_ROWS.
#include "common/shares.cl"
#include "fft/lanes_convolution.cl"
#include "fft/planes.cl"

struct hooks {
    const Planes* planes;
    long plane;
    global const cplx* root_spectrum;  // in the transform's own order, which starts with bin 0
    global const uint* powers;         // g^q, for q from 0 to FFT_SIZE
};

INLINE cplx load_hook(const struct hooks* hooks, size_t row) {
    const Io* io = &hooks->planes->io;
    global const in_part* samples = (global const in_part*)input_of(hooks->planes, hooks->plane);
    Pairs pairs;
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        pairs.pair[lane] = convert_sample(samples + (size_t)hooks->powers[row * LANES + lane] * 2, io->zero_point);
    }
    const cplx values = deinterleave(pairs.vector[0], pairs.vector[1]);
    return make_cplx(values.re, values.im * io->in_sign);
}

// Bin 0 of the permuted samples is the sum of all samples but sample 0, so adding sample 0 gives output bin 0.
// Adding sample 0 to bin 0 of the product then adds sample 0 to every other output.
INLINE cplx spectrum_hook(const struct hooks* hooks, size_t row, cplx values) {
    const cplx product = mul(values, hooks->root_spectrum[row]);
    if (row != 0) {
        return product;
    }
    const cplx first = load_in_plane(hooks->planes, hooks->plane, 0, 1);
    store_in_plane(hooks->planes, hooks->plane, 0, 1, add(first, values));
    return add(product, first);
}

INLINE void store_hook(const struct hooks* hooks, size_t row, cplx values) {
    const Io* io = &hooks->planes->io;
    global scalar2* bins = (global scalar2*)(io->output + hooks->plane * OUT_DISTANCE * 2);
    values = make_cplx(values.re * io->scale_re, values.im * io->scale_im);
    Pairs pairs;
    pairs.vector[0] = interleave_first(values);
    pairs.vector[1] = interleave_second(values);
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        bins[hooks->powers[FFT_SIZE - row * LANES - lane]] = pairs.pair[lane];
    }
}

kernel void rader(PLANE_ARGS, global const scalar2* pass_twiddles, global const cplx* tile_twiddles,
                  global const cplx* root_spectrum, global const uint* powers, global cplx* scratch) {
    align_stack();
    const Planes planes = PLANES_FROM_ARGS;
    const Twiddles twiddles = {pass_twiddles, tile_twiddles};
    const long end = share_start(transforms, get_global_id(0) + 1);
    for (long plane = share_start(transforms, get_global_id(0)); plane < end; ++plane) {
        const struct hooks hooks = {&planes, plane, root_spectrum, powers};
        ReadAhead ahead;
        read_beside_plane(&ahead, &planes, plane, (FORWARD_STEPS + INVERSE_STEPS) * ROWS);
        convolution(&hooks, scratch + get_global_id(0) * SCRATCH_ROWS, twiddles, &ahead);
    }
}
