// Peak detection for cell search, in both families: the best correlation with each PSS in each interval of a signal.
#include "nr/work_group.cl"

#define SYMBOL 256
#define SEQUENCES 3

typedef struct {
    float share;  // the normalised correlation: the fraction of the signal's energy that matches the filter
    uint start, filter;
} Peak;

INLINE float power_of(float2 value) { return value.x * value.x + value.y * value.y; }

// Of two equal peaks, the one with the lower filter and then with the earlier start wins.
INLINE bool beats(Peak a, Peak b) {
    return a.share > b.share ||
           (a.share == b.share && (a.filter != b.filter ? a.filter < b.filter : a.start < b.start));
}

// Returns the best of the work-group's peaks. `shares` has room for MOST_ITEMS.
INLINE Peak reduce_peaks(local Peak* shares, Peak own) {
#if WIDTH == 1
    BARRIER();
    shares[LOCAL_ID] = own;
    for (uint distance = MOST_ITEMS / 2; distance > 0; distance /= 2) {
        BARRIER();
        if (LOCAL_ID < distance && LOCAL_ID + distance < LOCAL_SIZE &&
            beats(shares[LOCAL_ID + distance], shares[LOCAL_ID])) {
            shares[LOCAL_ID] = shares[LOCAL_ID + distance];
        }
    }
    BARRIER();
    return shares[0];
#else
    (void)shares;
    return own;
#endif
}

// `matches` has a row of `length` outputs for each matched filter, and each filter has unit energy.
// The rows are [SEQUENCES][offsets]: one row for each PSS and each trial frequency offset.
// A task searches one PSS over an interval of `stretch` start positions.
// The peak is normalised by the greater of the symbol energies at the interval's first and last positions.
// Taking the greater energy keeps the edge of a burst from looking like a match.
kernel void find_peaks(long jobs, global const float2* signal, global const float2* matches, uint length, uint stretch,
                       uint offsets, global Peak* peaks) {
    local float2 energy_shares[MOST_ITEMS];
    local Peak peak_shares[MOST_ITEMS];
    FOR_EACH_TASK (job, jobs) {
        const uint first = (uint)job / SEQUENCES * stretch, sequence = (uint)job % SEQUENCES;
        float2 energies = 0;
        FOR_EACH_OWN (i, SYMBOL) {
            energies += (float2)(power_of(signal[first + i]), power_of(signal[first + i + stretch - 1]));
        }
        Peak best = {0, first, sequence * offsets};
        for (uint filter = sequence * offsets; filter < (sequence + 1) * offsets; ++filter) {
            FOR_EACH_OWN (i, stretch) {
                const uint start = first + i;
                const float power = power_of(matches[filter * length + start + SYMBOL - 1]);
                if (power > best.share) {
                    best.share = power, best.start = start, best.filter = filter;
                }
            }
        }
        energies = reduce_sums(energy_shares, energies);
        best = reduce_peaks(peak_shares, best);
        const float energy = fmax(energies.x, energies.y);
        best.share = energy > 0 ? best.share / energy : 0;
        if (LOCAL_ID == 0) {
            peaks[job] = best;
        }
    }
}
