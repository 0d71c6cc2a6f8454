// One call of a polyphase resampler or down-converter: its branches, and the input position of each output.
//
// Output j lies at first + j DECIMATION on the grid of the input upsampled by UP. `first` is above -UP.
// Each channel has FILTERS branches, and a branch is the channel mixed with one oscillator.
// The history has a row for each branch.
// The history holds mixed samples, so that a change of frequency does not affect earlier input.
// Expects: UP, MIXING (0 or 1).
#include "multirate/taps.cl"
#include "stream/oscillator.cl"
#include "stream/stream.cl"

#if !defined(UP) || !defined(MIXING)
#error "multirate/stream.cl needs UP and MIXING"
#endif

#define BRANCHES (CHANNELS * FILTERS)
// The parts of a branch's samples, before the filter.
#define BRANCH_PARTS (MIXING ? 2 : IN_PARTS)

typedef struct {
    const Stream* stream;
    uint channel, filter;
    Oscillator oscillator;
    uint row;  // the branch's row in the history
} Branch;

// Fills in `branch`. A returned Branch would compile to an intrinsic that Oclgrind cannot run.
INLINE void init_branch(Branch* branch, const Stream* stream, uint number, global const ulong* tunings,
                        global const scalar* phasors, long elapsed) {
    *branch = (Branch){stream, number / FILTERS, number % FILTERS, {0, 0, 0}, number};
    if (MIXING) {
        branch->oscillator = oscillator(tunings, phasors, elapsed, branch->filter);
    }
}

// An output's position in the input: the newest frame that the output depends on, and the filter phase, below UP.
typedef struct {
    long frame;
    uint phase;
} InputPosition;

INLINE InputPosition input_position_of(const Stream* stream, long output) {
    const ulong from_before = (ulong)(stream->first + UP + output * DECIMATION);
    const InputPosition source = {(long)(from_before / UP) - 1, (uint)(from_before % UP)};
    return source;
}

INLINE scalar2 branch_sample(const Branch* branch, long position) {
    const Stream* stream = branch->stream;
    if (position >= stream->frames || position < -stream->held) {
        return (scalar2)(0);
    }
    if (position < 0) {
        return history_sample(stream, branch->row, position, BRANCH_PARTS);
    }
    const scalar2 sample = convert_sample(input_at(stream, branch->channel, position), stream->zero_point);
    return MIXING ? mixed_sample(&branch->oscillator, position, sample) : sample;
}
