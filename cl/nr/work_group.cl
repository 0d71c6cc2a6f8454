// A team works on one code block, or on a few small ones. In `lanes` kernels it is one work-item with vectors and
// scratch in global memory. In `group` kernels it is a work-group with local memory and barriers.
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

// The member's share of `count` single things, and of `count` soft bits, which STEP must divide.
#define FOR_EACH_OWN(i, count) for (uint i = LOCAL_ID; i < (count); i += LOCAL_SIZE)
#define FOR_EACH_STEP(i, count) for (uint i = LOCAL_ID * STEP; i < (count); i += LOCAL_SIZE * STEP)

// The OR, or the XOR, of every member's value. `tally` has two words.
INLINE ulong reduce_bits(local uint* tally, ulong value, bool exclusive) {
#if WIDTH == 1
    BARRIER();
    if (LOCAL_ID == 0) {
        tally[0] = tally[1] = 0;
    }
    BARRIER();
    unrolled_for (int i = 0; i < 2; ++i) {
        const uint word = (uint)(value >> 32 * i);
        if (word != 0) {
            exclusive ? atomic_xor(tally + i, word) : atomic_or(tally + i, word);
        }
    }
    BARRIER();
    return tally[0] | (ulong)tally[1] << 32;
#else
    (void)tally, (void)exclusive;
    return value;
#endif
}
