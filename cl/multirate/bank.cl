// The polyphase filter of a channelizer, in both families. An FFT of each output frame follows.
//
// An output frame's window is `depth` rows of BANK input samples that end at the frame's position.
// Each column of the window is one polyphase branch, and is summed under that branch's taps.
// The sum goes to the FFT point whose number is the column's sample index in the stream, modulo BANK.
// That circular shift gives each channel the phase of a down-converter.
// Unless the FFT is in the same kernel, the sums are written as [frame][input channel][BANK], whatever the layout of
// the stream. Expects: BANK (the output channels for each input channel).
#include "multirate/taps.cl"
#include "stream/stream.cl"

#ifndef BANK
#error "bank.cl needs BANK"
#endif

typedef struct {
    uint depth;  // the rows of the window, which are the taps in a branch
    uint fold;   // the rows in each partial sum
} Rows;

// Returns the FFT point for column 0 of the window that ends at `position`.
// `rotation` is the index of position 0 in the stream, modulo BANK.
INLINE uint point_of_column_zero(long rotation, long position) {
    return (uint)((ulong)(rotation + position + 1) % BANK);
}

INLINE global scalar* sums_at(const Stream* stream, uint channel, long frame) {
    return stream->output + (frame * CHANNELS + channel) * BANK * 2;
}

INLINE uint wrapped(uint point) { return point < BANK ? point : point - BANK; }
