// Polyphase down-conversion and resampling on a GPU.
//
// A tile is RUN * COLUMNS outputs of one branch, which are computed in `rounds` rounds of `round_taps` taps.
// A work-group holds SLOTS tiles, of consecutive branches. Neighbouring work-items take neighbouring slots, so that
// the accesses to interleaved channels coalesce. The slots' words alternate in local memory.
// Each round first converts and mixes `span` input frames into local memory.
// SPLIT work-items share the taps of each output, so SPLIT divides `round_taps`.
// A work-item's RUN outputs are COLUMNS apart.
// If RUN is above 1, UP divides COLUMNS, so those outputs use the same taps.
// `taps` is [rounds * round_taps][UP], and starts with the tap for the oldest sample.
// Expects: COLUMNS, SLOTS, RUN, SPLIT, MOST_SPAN (the frames for which local memory has room).
#include "common/shares.cl"
#include "multirate/stream.cl"

#if !defined(COLUMNS) || !defined(SLOTS) || !defined(RUN) || !defined(SPLIT) || !defined(MOST_SPAN)
#error "group_polyphase.cl needs COLUMNS, SLOTS, RUN, SPLIT and MOST_SPAN"
#endif

#define ITEMS (COLUMNS * SPLIT)
#define TILE (COLUMNS * RUN)
// One spare frame in every row of 32 banks avoids bank conflicts when the decimation is a power of two.
#define PADDED(index) (((index) + (index) / (32 / SLOTS)) * SLOTS)
#define PLANE (PADDED(MOST_SPAN) > ITEMS * SLOTS ? PADDED(MOST_SPAN) : ITEMS * SLOTS)

INLINE void put_local(local scalar* word, scalar2 sample) {
    word[0] = sample.x;
    if (OUT_PARTS == 2) {
        word[PLANE] = sample.y;
    }
}

INLINE scalar2 get_local(local const scalar* word) { return (scalar2)(word[0], OUT_PARTS == 2 ? word[PLANE] : 0); }

INLINE void stage_frames(local scalar* planes, const Branch* branch, uint item, long oldest, uint span) {
    for (uint first = item; first < span; first += LOADS_IN_FLIGHT * ITEMS) {
        scalar2 samples[LOADS_IN_FLIGHT];
        unrolled_for (int load = 0; load < LOADS_IN_FLIGHT; ++load) {
            const uint i = first + load * ITEMS;
            samples[load] = i < span ? branch_sample(branch, oldest + i) : (scalar2)(0);
        }
        unrolled_for (int load = 0; load < LOADS_IN_FLIGHT; ++load) {
            const uint i = first + load * ITEMS;
            if (i < span) {
                put_local(planes + PADDED(i), samples[load]);
            }
        }
    }
}

// Adds the sums of SPLIT neighbouring work-items. Only the first of those work-items receives the total.
INLINE scalar2 reduce_split(local scalar* planes, uint item, scalar2 sum) {
    if (SPLIT > 1) {
        local scalar* own = planes + item * SLOTS;
        barrier(CLK_LOCAL_MEM_FENCE);
        put_local(own, sum);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint other = 1; other < SPLIT && item % SPLIT == 0; ++other) {
            sum += get_local(own + other * SLOTS);
        }
    }
    return sum;
}

kernel __attribute__((reqd_work_group_size(ITEMS * SLOTS, 1, 1))) void polyphase(STREAM_ARGS, OSCILLATOR_ARGS,
                                                                                 global const scalar* restrict taps,
                                                                                 uint rounds, uint round_taps,
                                                                                 uint span) {
    local scalar words[OUT_PARTS * PLANE];
    const uint slot = (uint)get_local_id(0) % SLOTS, item = (uint)get_local_id(0) / SLOTS, column = item / SPLIT;
    local scalar* planes = words + slot;

    const Stream stream = STREAM_FROM_ARGS;
    const size_t job = get_group_id(0) * SLOTS + slot;
    Branch branch;
    init_branch(&branch, &stream, (uint)(job % BRANCHES), tunings, phasors, elapsed);
    const long start = (long)(job / BRANCHES) * TILE;
    const InputPosition tile = input_position_of(&stream, start), own = input_position_of(&stream, start + column);

    scalar2 totals[RUN];
    unrolled_for (int r = 0; r < RUN; ++r) {
        totals[r] = 0;
    }
    for (uint round = 0; round < rounds; ++round) {
        const long oldest = tile.frame + 1 - (long)(rounds - round) * round_taps;
        barrier(CLK_LOCAL_MEM_FENCE);
        stage_frames(planes, &branch, item, oldest, span);
        barrier(CLK_LOCAL_MEM_FENCE);
        scalar2 sums[RUN];
        unrolled_for (int r = 0; r < RUN; ++r) {
            sums[r] = 0;
        }
        for (uint k = item % SPLIT; k < round_taps; k += SPLIT) {
            const scalar2 tap = tap_at(taps, (round * round_taps + k) * UP + own.phase);
            unrolled_for (int r = 0; r < RUN; ++r) {
                const uint i = (uint)(own.frame - tile.frame) + k + r * (COLUMNS / UP * DECIMATION);
                sums[r] = add_product(sums[r], tap, get_local(planes + PADDED(i)));
            }
        }
        unrolled_for (int r = 0; r < RUN; ++r) {
            totals[r] += sums[r];
        }
    }
    unrolled_for (int r = 0; r < RUN; ++r) {
        const scalar2 output_sample = reduce_split(planes, item, totals[r]);
        const long index = start + column + r * COLUMNS;
        if (item % SPLIT == 0 && index < outputs) {
            put_sample(output_at(&stream, branch.channel, branch.filter, index), OUT_PARTS, output_sample);
        }
    }
    FOR_EACH_JOB (i, next_held * BRANCHES) {
        Branch kept;
        init_branch(&kept, &stream, (uint)(i % BRANCHES), tunings, phasors, elapsed);
        const scalar2 sample = branch_sample(&kept, consumed - next_held + i / BRANCHES);
        put_sample(next_history + (kept.row * next_held + i / BRANCHES) * BRANCH_PARTS, BRANCH_PARTS, sample);
    }
}
