// Partitioned convolution on a GPU.
#include "fir/partitions.cl"
#include "stream/group_stream.cl"
