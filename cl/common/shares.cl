// How a kernel divides its jobs among work-items.
// Expects: LANES.
#include "common/prelude.cl"

// In a `lanes` kernel, work-item i takes the jobs from share_start(jobs, i) up to share_start(jobs, i + 1).
INLINE long share_start(long jobs, size_t item) { return jobs * (long)item / (long)get_global_size(0); }

// For kernels that serve both families: a run of jobs for each work-item on a CPU, and neighbouring jobs for
// neighbouring work-items on a GPU.
#if LANES == 1
#define FOR_EACH_JOB(job, jobs) for (long job = (long)get_global_id(0); job < (jobs); job += (long)get_global_size(0))
#else
#define FOR_EACH_JOB(job, jobs)                                                                                \
    for (long job = share_start(jobs, get_global_id(0)), job##s_end = share_start(jobs, get_global_id(0) + 1); \
         job < job##s_end; ++job)
#endif
