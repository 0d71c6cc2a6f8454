// Partitioned convolution on a CPU.
#include "fir/partitions.cl"
#include "stream/lanes_stream.cl"
