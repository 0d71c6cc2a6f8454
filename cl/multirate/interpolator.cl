// Interpolation of an oversampled signal at evenly spaced real positions, in both families.
//
// An output is the dot product of the TAPS frames up to its position with the weights for its fraction of a frame.
// The fractions are divided into 2^PHASE_BITS intervals. In an interval, each weight is a polynomial of DEGREE.
// Expects: TAPS, DEGREE, PHASE_BITS.
#include "stream/stream.cl"

#if !defined(TAPS) || !defined(DEGREE) || !defined(PHASE_BITS)
#error "interpolator.cl needs TAPS, DEGREE and PHASE_BITS"
#endif

// Output j lies at `first` + `first_fraction` + j (`step_frames` + `step_fraction`).
#define POSITION_ARGS long first_fraction, long step_frames, long step_fraction
#define FIRST_FROM_ARGS \
    { first, (ulong)first_fraction }
#define STEP_FROM_ARGS \
    { step_frames, (ulong)step_fraction }

// A position or a distance in the input, in fixed point. The fraction counts 2^-64 frames.
typedef struct {
    long frame;
    ulong fraction;
} Position;

INLINE Position position_after(Position from, Position distance) {
    const ulong fraction = from.fraction + distance.fraction;
    const Position sum = {from.frame + distance.frame + (fraction < distance.fraction ? 1 : 0), fraction};
    return sum;
}

INLINE Position position_of(long output, Position first, Position step) {
    const Position distance = {output * step.frame + (long)mul_hi((ulong)output, step.fraction),
                               (ulong)output * step.fraction};
    return position_after(first, distance);
}

INLINE uint phase_of(Position position) { return (uint)(position.fraction >> (64 - PHASE_BITS)); }

// The position within its interval, from 0 to 1, which is the polynomials' argument.
INLINE scalar offset_in_phase(Position position) {
#if DOUBLE_PRECISION
    return (scalar)(long)(position.fraction << PHASE_BITS >> 1) * 0x1p-63;
#else
    return (scalar)(int)(position.fraction << PHASE_BITS >> 33) * 0x1p-31f;
#endif
}
