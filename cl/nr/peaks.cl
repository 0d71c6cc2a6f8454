// Peak detection for cell search, in both families: the best correlation with each PSS in each interval of a signal.
#include "common/shares.cl"

#define SYMBOL 256
#define SEQUENCES 3

typedef struct {
    float share;  // the normalised correlation: the fraction of the signal's energy that matches the filter
    uint start, filter;
} Peak;

INLINE float power_of(float2 value) { return value.x * value.x + value.y * value.y; }

// `matches` has a row of `length` outputs for each matched filter, and each filter has unit energy.
// The rows are [SEQUENCES][offsets]: one row for each PSS and each trial frequency offset.
// A job searches one PSS over an interval of `stretch` start positions.
// The peak is normalised by the greater of the symbol energies at the interval's first and last positions.
// Taking the greater energy keeps the edge of a burst from looking like a match.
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
