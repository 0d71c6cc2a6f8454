// The polyphase half of a channelizer, in both families. A transform of each frame follows.
//
// A frame's window is the DEPTH rows of BANK samples that end at its position. Each column is summed under its taps,
// and goes to the point that is its samples' number in the stream modulo BANK, which is what mixing them would do.
// Expects: BANK, DEPTH, FOLD_ROWS (per partial sum).
#include "stream/stream.cl"

#if !defined(BANK) || !defined(DEPTH) || !defined(FOLD_ROWS)
#error "bank.cl needs BANK, DEPTH and FOLD_ROWS"
#endif

#define WINDOW (BANK * DEPTH)

// `rotation` is position 0's number in the stream, modulo BANK.
INLINE uint point_of_column_zero(long rotation, long position) {
    return (uint)((ulong)(rotation + position + 1) % BANK);
}

INLINE uint wrapped(uint point) { return point < BANK ? point : point - BANK; }
