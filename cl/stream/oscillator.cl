// Numerically controlled oscillators (NCOs) for frequency shifts.
// A phase is a 64-bit fraction of a cycle, so the phase wraps around without rounding error.
// Expects: PHASORS (the length of each oscillator's phasor table).
#include "common/vectors.cl"

#ifndef PHASORS
#error "oscillator.cl needs PHASORS"
#endif

// `tunings` holds two words for each oscillator: its phase `elapsed` frames before position 0, and its phase step.
// `phasors` holds a table for each oscillator: the phasors of its first PHASORS steps, with the real parts first.
#define OSCILLATOR_ARGS global const ulong *restrict tunings, global const scalar *restrict phasors, long elapsed

typedef struct {
    ulong phase, step;  // the phase at position 0, and the phase increment for each frame
    global const scalar* phasors;
} Oscillator;

INLINE Oscillator oscillator(global const ulong* tunings, global const scalar* phasors, long elapsed, uint number) {
    const ulong step = tunings[2 * number + 1];
    const Oscillator result = {tunings[2 * number] + step * (ulong)elapsed, step,
                               phasors + (size_t)number * 2 * PHASORS};
    return result;
}

// Returns exp(-2 pi i phase) at `position`, from a Taylor series about the nearest multiple of a quarter cycle.
INLINE scalar2 phasor_at(const Oscillator* from, long position) {
    const ulong phase = from->phase + from->step * (ulong)position;
    const ulong quarter = (phase + (1UL << 61)) >> 62;
    const long rest = (long)(phase - (quarter << 62));
#if DOUBLE_PRECISION
    const scalar x = (scalar)rest * (M_PI * 0x1p-63);
#else
    const scalar x = (scalar)(int)(rest >> 32) * (M_PI_F * 0x1p-31f);
#endif
    scalar cosine = 1, sine = 1;
    unrolled_for (int k = DOUBLE_PRECISION ? 16 : 8; k > 0; k -= 2) {
        cosine = 1 - cosine * (x * x * (LITERAL(1.0) / (scalar)(k * (k - 1))));
        sine = 1 - sine * (x * x * (LITERAL(1.0) / (scalar)(k * (k + 1))));
    }
    const scalar2 near = (quarter & 1) != 0 ? (scalar2)(-sine * x, -cosine) : (scalar2)(cosine, -sine * x);
    return (quarter & 2) != 0 ? -near : near;
}

INLINE scalar2 mixed_sample(const Oscillator* with, long position, scalar2 x) {
    const scalar2 phasor = phasor_at(with, position);
    return (scalar2)(x.x * phasor.x - x.y * phasor.y, x.x * phasor.y + x.y * phasor.x);
}

// Returns the phasors of LANES steps from `offset` on. `offset` is less than PHASORS.
INLINE cplx table_phasors(const Oscillator* from, size_t offset) {
    return make_cplx(load_vector(from->phasors + offset), load_vector(from->phasors + PHASORS + offset));
}
