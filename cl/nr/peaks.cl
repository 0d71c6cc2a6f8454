// Peak detection for cell search, for `lanes` and `group`: the best match of each PSS in each interval of a signal.
#include "nr/work_group.cl"

#define SYMBOL 256
#define SEQUENCES 3
#define INTERVAL 64
// The complex samples in a float16.
#define RUN 8

typedef struct {
    float ratio;  // the peak's power over the mean power of all the matched filters in the interval
    uint start, filter;
} Peak;

// A key is a power whose last bits are replaced by its filter and its start, so the greatest key locates the peak.
#define PLACE_MASK 0xFFFu

DEFINE_UNALIGNED(unaligned_run, float, 16);

// Returns the squares of the real and the imaginary parts of RUN samples.
INLINE float16 squares_at(global const float2* samples) {
    const float16 parts = LOAD_UNALIGNED(unaligned_run, 16, (global const float*)samples);
    return parts * parts;
}

INLINE float sum_of(float16 terms) {
    const float8 eight = terms.lo + terms.hi;
    const float4 four = eight.lo + eight.hi;
    return four.x + four.y + four.z + four.w;
}

// Returns the greatest of the work-group's keys. `shared` has room for one word.
INLINE uint greatest_key(local uint* shared, uint16 keys) {
    const uint8 eight = max(keys.lo, keys.hi);
    const uint4 four = max(eight.lo, eight.hi);
    const uint own = max(four.x, four.z);  // each key is in two neighbouring lanes
#if WIDTH == 1
    BARRIER();
    if (LOCAL_ID == 0) {
        *shared = 0;
    }
    BARRIER();
    atomic_max(shared, own);
    BARRIER();
    return *shared;
#else
    (void)shared;
    return own;
#endif
}

// `matches` has a row of `length` outputs for each matched filter, and each filter has unit energy.
// The rows are [SEQUENCES][offsets]: one row for each PSS and each of at most 64 trial frequency offsets.
// A task searches one INTERVAL of start positions, and writes a peak for each PSS.
// The filters' own mean output is the noise level, so that the false-alarm rate is constant.
// A signal beside the PSS's subcarriers then does not count as noise.
kernel void find_peaks(long jobs, global const float2* matches, uint length, uint offsets, global Peak* peaks) {
    local float2 power_shares[MOST_ITEMS];
    local uint shared_key;
    const uint16 starts_in_run = (uint16)(0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
    FOR_EACH_TASK (job, jobs) {
        const uint first = (uint)job * INTERVAL;
        uint best_keys[SEQUENCES];
        float16 total = 0;
        unrolled_for (uint sequence = 0; sequence < SEQUENCES; ++sequence) {
            global const float2* rows = matches + sequence * offsets * length + first + SYMBOL - 1;
            uint16 keys = 0;
            FOR_EACH_OWN (run, offsets * INTERVAL / RUN) {
                const uint place = run * RUN;
                const float16 squares = squares_at(rows + place / INTERVAL * length + place % INTERVAL);
                const float16 powers = squares + squares.s1032547698badcfe;
                keys = max(keys, (as_uint16(powers) & ~PLACE_MASK) | (place + starts_in_run));
                total += squares;
            }
            best_keys[sequence] = greatest_key(&shared_key, keys);
        }
        const float sum = reduce_sums(power_shares, (float2)(sum_of(total), 0)).x;
        const float mean = sum / (float)(SEQUENCES * offsets * INTERVAL);
        unrolled_for (uint sequence = 0; sequence < SEQUENCES; ++sequence) {
            const uint key = best_keys[sequence], place = key & PLACE_MASK;
            const Peak peak = {mean > 0 ? as_float(key & ~PLACE_MASK) / mean : 0, first + place % INTERVAL,
                               sequence * offsets + place / INTERVAL};
            if (LOCAL_ID == 0) {
                peaks[job * SEQUENCES + sequence] = peak;
            }
        }
    }
}
