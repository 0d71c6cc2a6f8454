// Which inputs meet which taps, in a filter, a bank or a matrix of filters.
//
// The stream's CHANNELS input signals form BANKS banks of INPUTS inputs. Each bank has an output for each of FILTERS.
// A matrix is one bank, whose filters have an impulse response for each input. Otherwise a bank has one input.
// All banks have the same taps, unless the matrix is DIAGONAL.
// Expects: FILTERS, INPUTS, DIAGONAL.
#include "common/prelude.cl"

#if !defined(FILTERS) || !defined(INPUTS) || !defined(DIAGONAL)
#error "matrix.cl needs FILTERS, INPUTS and DIAGONAL"
#endif

#define BANKS (CHANNELS / INPUTS)

// Returns the number of the impulse response that a filter applies to its first input. Those for the others follow.
INLINE size_t first_response(uint bank, uint filter) { return DIAGONAL ? bank : filter * INPUTS; }
