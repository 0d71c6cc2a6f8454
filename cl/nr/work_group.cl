// Macros that let the NR kernels serve both families. A work-group takes one task, such as a code block.
// In `lanes` kernels, the work-group is one work-item with vectors, and with scratch in global memory.
// In `group` kernels, the work-group has many work-items, with local memory and barriers.
#include "common/shares.cl"
#include "nr/bytes.cl"

#if WIDTH == 1
#define SHARED local
#define LOCAL_ID ((uint)get_local_id(0))
#define LOCAL_SIZE ((uint)get_local_size(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define FOR_EACH_TASK(task, tasks) \
    for (long task = (long)get_group_id(0); task < (tasks); task += (long)get_num_groups(0))
#else
#define SHARED global
#define LOCAL_ID 0u
#define LOCAL_SIZE 1u
#define BARRIER() (void)0
#define FOR_EACH_TASK FOR_EACH_JOB
#endif

// Loops over this work-item's share of `count` elements.
#define FOR_EACH_OWN(i, count) for (uint i = LOCAL_ID; i < (count); i += LOCAL_SIZE)
// Loops over this work-item's share of `count` soft bits, STEP at a time. `count` must be a multiple of STEP.
#define FOR_EACH_STEP(i, count) for (uint i = LOCAL_ID * STEP; i < (count); i += LOCAL_SIZE * STEP)

// The most work-items of a group that calls reduce_sums().
#define MOST_ITEMS 128

// Returns the sums of `terms` over the work-group, added in a fixed order. `shares` has room for MOST_ITEMS.
INLINE float2 reduce_sums(local float2* shares, float2 terms) {
#if WIDTH == 1
    BARRIER();
    shares[LOCAL_ID] = terms;
    for (uint distance = MOST_ITEMS / 2; distance > 0; distance /= 2) {
        BARRIER();
        if (LOCAL_ID < distance && LOCAL_ID + distance < LOCAL_SIZE) {
            shares[LOCAL_ID] += shares[LOCAL_ID + distance];
        }
    }
    BARRIER();
    return shares[0];
#else
    (void)shares;
    return terms;
#endif
}

// Returns the OR of `value` over the work-group, or the XOR if `exclusive`. `reduction` has room for two words.
INLINE ulong reduce_bits(local uint* reduction, ulong value, bool exclusive) {
#if WIDTH == 1
    BARRIER();
    if (LOCAL_ID == 0) {
        reduction[0] = reduction[1] = 0;
    }
    BARRIER();
    unrolled_for (int i = 0; i < 2; ++i) {
        const uint word = (uint)(value >> 32 * i);
        if (word != 0) {
            exclusive ? atomic_xor(reduction + i, word) : atomic_or(reduction + i, word);
        }
    }
    BARRIER();
    return reduction[0] | (ulong)reduction[1] << 32;
#else
    (void)reduction, (void)exclusive;
    return value;
#endif
}
