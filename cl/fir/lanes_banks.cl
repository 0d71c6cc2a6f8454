// The numbering of jobs in the `lanes` kernels that also run matrices. A job is one tile of frames in one bank.
#include "fir/matrix.cl"
#include "stream/lanes_stream.cl"

INLINE uint bank_of(long job, long tiles) { return INPUTS > 1 ? 0 : channel_of(job, tiles); }
INLINE long tile_in_bank(long job, long tiles) { return INPUTS > 1 ? job : tile_of(job, tiles); }
