// A team works on one code block, or on a few small ones. In `lanes` kernels it is one work-item with vectors and
// scratch in global memory. In `group` kernels it is a work-group with local memory and barriers.
#include "common/shares.cl"
#include "nr/bytes.cl"

#if WIDTH == 1
#define SHARED local
#define MEMBER ((uint)get_local_id(0))
#define MEMBERS ((uint)get_local_size(0))
#define MEET() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define FOR_EACH_TASK(task, tasks) \
    for (long task = (long)get_group_id(0); task < (tasks); task += (long)get_num_groups(0))
#else
#define SHARED global
#define MEMBER 0u
#define MEMBERS 1u
#define MEET() (void)0
#define FOR_EACH_TASK FOR_EACH_JOB
#endif

// The member's share of `count` single things, and of `count` soft bits, which STEP must divide.
#define FOR_EACH_OWN(i, count) for (uint i = MEMBER; i < (count); i += MEMBERS)
#define FOR_EACH_STEP(i, count) for (uint i = MEMBER * STEP; i < (count); i += MEMBERS * STEP)

// The OR, or the XOR, of every member's value. `tally` has two words.
INLINE ulong pooled(local uint* tally, ulong value, bool exclusive) {
#if WIDTH == 1
    MEET();
    if (MEMBER == 0) {
        tally[0] = tally[1] = 0;
    }
    MEET();
    unrolled_for (int i = 0; i < 2; ++i) {
        const uint word = (uint)(value >> 32 * i);
        if (word != 0) {
            exclusive ? atomic_xor(tally + i, word) : atomic_or(tally + i, word);
        }
    }
    MEET();
    return tally[0] | (ulong)tally[1] << 32;
#else
    (void)tally, (void)exclusive;
    return value;
#endif
}
