// The FM discriminator. The native loops compile this file as C++ too.
#ifndef __cplusplus
#include "common/complex.cl"
#endif

// Returns atan2(z.im, z.re) in radians, and 0 for a z of zero. The built-in atan2 is not vectorised on some CPUs.
// Symmetries reduce the angle to at most pi / 8, where the Taylor series of the arctangent converges quickly.
INLINE real angle_of(cplx z) {
    const scalar pi = LITERAL(3.14159265358979323846);
    const scalar tan_of_pi_8 = LITERAL(0.41421356237309505);
    const real x = z.re < 0 ? -z.re : z.re;
    const real y = z.im < 0 ? -z.im : z.im;
    const real small = y > x ? x : y;
    const real large = y > x ? y : x;

    const real past_pi_8 = small > tan_of_pi_8 * large ? splat(1) : splat(0);
    const real divisor = large + past_pi_8 * small;
    const real tangent = (small - past_pi_8 * large) / (divisor == 0 ? splat(1) : divisor);
    real series = splat(0);
    unrolled_for (int power = sizeof(scalar) == 4 ? 17 : 39; power > 0; power -= 2) {
        series = LITERAL(1.0) / (scalar)power - series * (tangent * tangent);
    }

    const real in_octant = series * tangent + past_pi_8 * (pi / 4);
    const real in_quadrant = y > x ? pi / 2 - in_octant : in_octant;
    const real in_half_plane = z.re < 0 ? pi - in_quadrant : in_quadrant;
    return z.im < 0 ? -in_half_plane : in_half_plane;
}

// Returns the radians by which the phase has advanced from `previous` to `sample`, from -pi to pi.
INLINE real phase_advance(cplx sample, cplx previous) { return angle_of(mul(sample, conjugate(previous))); }
