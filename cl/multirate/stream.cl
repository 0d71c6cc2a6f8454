// One call of a polyphase filter, with or without oscillators in front of it.
//
// Output j lies at first + j DECIMATION on the grid of the input upsampled by UP, and `first` is above -UP. Each of
// a channel's FILTERS branches is the input mixed with one oscillator. The history has a row for each branch.
// The history holds mixed samples, so that a change of frequency leaves the past as it was.
// Expects: UP, MIXING (0 or 1).
#include "stream/oscillator.cl"
#include "stream/stream.cl"

#if !defined(UP) || !defined(MIXING)
#error "multirate/stream.cl needs UP and MIXING"
#endif

#define BRANCHES (CHANNELS * FILTERS)

typedef struct {
    const Stream* stream;
    uint channel, filter;
    Oscillator oscillator;
    uint row;  // of the history
} Branch;

// Returning the branch would leave the same intrinsic as a `restrict` argument does, which Oclgrind cannot run.
INLINE void open_branch(Branch* branch, const Stream* stream, uint number, global const ulong* tunings,
                        global const scalar* phasors, long elapsed) {
    *branch = (Branch){stream, number / FILTERS, number % FILTERS, {0, 0, 0}, number};
    if (MIXING) {
        branch->oscillator = oscillator(tunings, phasors, elapsed, branch->filter);
    }
}

// The newest frame under an output, and which of the UP sets of taps it takes.
typedef struct {
    long frame;
    uint phase;
} Place;

INLINE Place place_of(const Stream* stream, long output) {
    const ulong from_before = (ulong)(stream->first + UP + output * DECIMATION);
    const Place place = {(long)(from_before / UP) - 1, (uint)(from_before % UP)};
    return place;
}

INLINE scalar2 branch_sample(const Branch* branch, long position) {
    const Stream* stream = branch->stream;
    if (position >= stream->frames || position < -stream->held) {
        return (scalar2)(0);
    }
    if (position < 0) {
        return history_sample(stream, branch->row, position, OUT_PARTS);
    }
    const scalar2 sample = convert_sample(input_at(stream, branch->channel, position), stream->zero_point);
    return MIXING ? mixed_sample(&branch->oscillator, position, sample) : sample;
}
