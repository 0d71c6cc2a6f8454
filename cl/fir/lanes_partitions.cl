// Partitioned convolution on a CPU.
#include "fir/lanes_stream.cl"
#include "fir/partitions.cl"
