// The pre- and post-processing of a real FFT on a GPU, within the kernel of the half-length complex FFT.
//
// Point k needs point FFT_SIZE - k, which another work-item holds. The two meet in local memory.
// Each sample and each bin therefore crosses the memory bus once.
// Expects: FFT_SIZE equal to HALF, which is half of the real FFT's length, and local memory that holds all the points'
// real parts at once (HALVES of 1), wherever these functions are called.
#include "fft/group_transform.cl"
#include "fft/planes.cl"

INLINE void put_parts(local scalar* plane, const cplx* points, bool imaginary, uint item, int radix) {
    unrolled_for (int p = 0; p < POINTS; ++p) {
        if (holds_point(item, p, radix)) {
            plane[element_of(item, p, radix)] = imaginary ? points[p].im : points[p].re;
        }
    }
}

INLINE scalar mirrored_part(local const scalar* plane, uint item, int point, int radix) {
    const uint k = element_of(item, point, radix);
    const uint mirror = point == 0 ? (FFT_SIZE - k) % FFT_SIZE : FFT_SIZE - k;
    return holds_point(item, point, radix) ? plane[mirror] : 0;
}

// Gives each point k the conjugate of point FFT_SIZE - k. The whole work-group must call it.
// It also orders every earlier global load before any later global store, so that a kernel can work in place.
INLINE void mirror_points(cplx* mirrored, const cplx* points, local scalar* words, uint item, int radix) {
    local scalar* imaginary_plane = words + (SPLIT_EXCHANGE ? 0 : PLANE_WORDS);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    put_parts(words, points, false, item, radix);
#if !SPLIT_EXCHANGE
    put_parts(imaginary_plane, points, true, item, radix);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    unrolled_for (int p = 0; p < POINTS; ++p) {
        mirrored[p].re = mirrored_part(words, item, p, radix);
    }
#if SPLIT_EXCHANGE
    barrier(CLK_LOCAL_MEM_FENCE);
    put_parts(imaginary_plane, points, true, item, radix);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    unrolled_for (int p = 0; p < POINTS; ++p) {
        mirrored[p].im = -mirrored_part(imaginary_plane, item, p, radix);
    }
}

// Turns bins 0 to HALF - 1 into the points that transform into sample pairs.
// The Nyquist bin has no place among the points, so the work-item with point 0 loads that bin.
INLINE void preprocess_points(cplx* points, const Planes* planes, long plane, bool idle, local scalar* words,
                              uint item) {
    const bool has_ends = item == 0 && !idle;
    const real nyquist = has_ends ? load_in_plane(planes, plane, HALF, 1).re : 0;
    cplx mirrored[POINTS];
    mirror_points(mirrored, points, words, item, FIRST_RADIX);
    if (has_ends) {
        // A real signal's DC and Nyquist bins are real.
        points[0].im = 0;
        mirrored[0] = make_cplx(nyquist, 0);
    }
    unrolled_for (int p = 0; p < POINTS; ++p) {
        if (holds_point(item, p, FIRST_RADIX)) {
            points[p] = preprocessed(planes, element_of(item, p, FIRST_RADIX), points[p], mirrored[p]);
        }
    }
}

// Turns the transform of the sample pairs into bins 0 to HALF - 1. The work-item with point 0 stores the Nyquist bin.
INLINE void postprocess_points(cplx* points, const Planes* planes, long plane, bool idle, local scalar* words,
                               uint item) {
    cplx mirrored[POINTS];
    mirror_points(mirrored, points, words, item, LAST_RADIX);
    if (item == 0 && !idle) {
        store_in_plane(planes, plane, HALF, 1, postprocessed(planes, HALF, points[0], mirrored[0]));
    }
    unrolled_for (int p = 0; p < POINTS; ++p) {
        if (holds_point(item, p, LAST_RADIX)) {
            points[p] = postprocessed(planes, element_of(item, p, LAST_RADIX), points[p], mirrored[p]);
        }
    }
}
