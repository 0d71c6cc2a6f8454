// Partitioned convolution on a GPU.
#include "stream/group_stream.cl"

// Needs save_history, and so comes second.
#include "fir/partitions.cl"
