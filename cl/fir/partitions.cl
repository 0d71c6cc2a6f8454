// Uniformly partitioned convolution, for both families.
//
// The stream is divided into blocks of PARTITION frames.
// The spectrum of each block, together with the block before, goes into a ring: the frequency-domain delay line.
// A block's output spectrum is the sum of the last `partitions` spectra, each times the response of one partition.
// In a matrix, the sum also runs over the inputs.
// The sum is split into `slices` slices, to occupy more work-items.
//
// A launch takes `blocks` blocks, and the first block starts at position `start`.
// `ring` is [ring_blocks][channel][PITCH], and `newest` is the slot of the launch's first block.
// `known` is the number of earlier spectra in the ring.
// `responses` is [response][partition][PITCH], with the last partition first. `sums` is [block][stream][slice][PITCH].
// Expects: PARTITION, PITCH (the points from one spectrum to the next, in whole vectors).
#include "fir/matrix.cl"
#include "stream/stream.cl"

#if !defined(PARTITION) || !defined(PITCH)
#error "partitions.cl needs PARTITION and PITCH"
#endif

// The output signals.
#define STREAMS (BANKS * FILTERS)
