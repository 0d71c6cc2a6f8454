// Partitioned convolution on a GPU.
#include "fir/group_stream.cl"
#include "fir/partitions.cl"
