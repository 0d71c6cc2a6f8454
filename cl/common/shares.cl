// How a kernel divides its jobs among work-items.
// Expects: LANES.
#include "common/prelude.cl"

// In a `lanes` kernel, work-item i takes the jobs from share_start(jobs, i) up to share_start(jobs, i + 1).
INLINE long share_start(long jobs, size_t item) { return jobs * (long)item / (long)get_global_size(0); }

// Loops over this work-item's jobs, in a kernel that serves both families.
// On a GPU, neighbouring work-items take neighbouring jobs. On a CPU, each work-item takes a contiguous range of jobs.
#if LANES == 1
#define FOR_EACH_JOB(job, jobs) for (long job = (long)get_global_id(0); job < (jobs); job += (long)get_global_size(0))
#else
#define FOR_EACH_JOB(job, jobs)                                                                                \
    for (long job = share_start(jobs, get_global_id(0)), job##s_end = share_start(jobs, get_global_id(0) + 1); \
         job < job##s_end; ++job)
#endif
