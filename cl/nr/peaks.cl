// The best match of each PSS in each stretch of a signal, in both families.
#include "common/shares.cl"

#define SYMBOL 256
#define SEQUENCES 3

typedef struct {
    float share;  // of the signal's energy that the filter explains
    uint start, filter;
} Peak;

INLINE float power_of(float2 value) { return value.x * value.x + value.y * value.y; }

// `matches` has a row of `length` for each filter, whose energy is one: the `offsets` of one sequence and then those
// of the next. A job is the symbols that start in one stretch. Their energy is taken as the greater of the first's
// and the last's, which keeps the edge of a burst from looking like a match.
kernel void find_peaks(long jobs, global const float2* signal, global const float2* matches, uint length, uint stretch,
                       uint offsets, global Peak* peaks) {
    FOR_EACH_JOB (job, jobs) {
        const uint first = (uint)job / SEQUENCES * stretch, sequence = (uint)job % SEQUENCES;
        float2 energies = 0;
        for (uint i = first; i < first + SYMBOL; ++i) {
            energies += (float2)(power_of(signal[i]), power_of(signal[i + stretch - 1]));
        }
        Peak best = {0, first, sequence * offsets};
        for (uint filter = sequence * offsets; filter < (sequence + 1) * offsets; ++filter) {
            for (uint start = first; start < first + stretch; ++start) {
                const float power = power_of(matches[filter * length + start + SYMBOL - 1]);
                if (power > best.share) {
                    best.share = power, best.start = start, best.filter = filter;
                }
            }
        }
        const float energy = fmax(energies.x, energies.y);
        best.share = energy > 0 ? best.share / energy : 0;
        peaks[job] = best;
    }
}
