// Partitioned convolution on a CPU.
#include "stream/lanes_stream.cl"

// Needs save_history, and so comes second.
#include "fir/partitions.cl"
