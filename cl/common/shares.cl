// How a `lanes` kernel divides its jobs among work-items.
#include "common/prelude.cl"

// Work-item i takes the jobs from share_start(jobs, i) up to share_start(jobs, i + 1).
INLINE long share_start(long jobs, size_t item) { return jobs * (long)item / (long)get_global_size(0); }
