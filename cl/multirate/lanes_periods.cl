// How a CPU's resamplers divide a call into periods, after which the sequence of filter phases repeats.
//
// LANES periods run side by side with the same taps, one period in each lane.
// Many interleaved channels fill the lanes themselves, and a job is then one period of every channel.
// Expects: UP, PERIOD (the outputs in a period, a multiple of UP), ACROSS_CHANNELS (0 or 1).
#include "multirate/lanes_channels.cl"
#include "stream/lanes_stretches.cl"

#if !defined(UP) || !defined(PERIOD) || !defined(ACROSS_CHANNELS)
#error "lanes_periods.cl needs UP, PERIOD and ACROSS_CHANNELS"
#endif

#define PERIOD_FRAMES (PERIOD / UP * DECIMATION)

// The bytes of input and of output to prefetch for each output of a period. 0 means too scattered or too many.
#define IS_DENSE (ACROSS_CHANNELS || IN_STEP == 1)
#define INPUT_AHEAD \
    (IS_DENSE && DECIMATION / UP <= 16 ? CEIL_DIV(LANES * IN_PARTS * sizeof(in_part) * DECIMATION, UP) : 0)
#define OUTPUT_AHEAD (IS_DENSE ? LANES * OUT_PARTS * sizeof(scalar) : 0)

#define PERIOD_ARGS \
    long into_period, uint first_phase, uint reach, uint stretch, global real *scratch, long scratch_vectors
#define PERIODS_FROM_ARGS \
    { into_period, first_phase, reach, stretch, scratch + get_global_id(0) * scratch_vectors }

typedef struct {
    long into_period;  // the index of the call's first output within its period
    uint first_phase;  // the phase of a period's first output
    uint reach;        // the frames that an output needs before its newest frame
    uint stretch;      // the frames that a period stages
    global real* scratch;
} Periods;

// The rows of scratch for one period in each lane.
typedef struct {
    global real* input;    // IN_PARTS rows for each frame. Frame `reach` is the newest frame of the first output.
    global real* results;  // OUT_PARTS rows for each output
    global real* spare;    // for the filter's own use
} PeriodRows;

// The kernel defines its filter, which computes one period in each lane.
// Meanwhile, the filter prefetches from the addresses in `ahead`, at rates of its own.
struct Filter;
INLINE void filter_period(const struct Filter* filter, PeriodRows rows, ReadAhead ahead);

INLINE size_t row_of(size_t scalar_index) { return scalar_index; }

INLINE ReadAhead ahead_from(global const in_part* input, global const scalar* output) {
    const ReadAhead ahead = {(global const char*)input, (global const char*)output, INPUT_AHEAD, OUTPUT_AHEAD};
    return ahead;
}

INLINE void resample_periods(const Stream* stream, Periods periods, const struct Filter* filter) {
    global real* results = periods.scratch + periods.stretch * IN_PARTS;
    const PeriodRows rows = {periods.scratch, results, results + PERIOD * OUT_PARTS};
    const long origin = (stream->first - periods.into_period * DECIMATION - periods.first_phase) / UP - periods.reach;
    const long count = stream->outputs == 0 ? 0 : CEIL_DIV(periods.into_period + stream->outputs, PERIOD);
#if ACROSS_CHANNELS
    FOR_EACH_JOB (period, count) {
        const long position = origin + period * PERIOD_FRAMES, index = period * PERIOD - periods.into_period;
        for (uint group = 0; group < CHANNEL_GROUPS; ++group) {
            // Each group prefetches its share of the next period.
            const long next_input = position + periods.stretch + group * PERIOD_FRAMES / CHANNEL_GROUPS;
            const long next_output = index + PERIOD + group * PERIOD / CHANNEL_GROUPS;
            load_channels(rows.input, stream, first_channel_of(group), position, periods.stretch);
            filter_period(filter, rows,
                          ahead_from(input_at(stream, 0, next_input), output_at(stream, 0, 0, next_output)));
            store_channels(stream, first_channel_of(group), index, rows.results, PERIOD);
        }
    }
#else
    global scalar* line = (global scalar*)rows.spare;
    const long tiles = CEIL_DIV(count, LANES);
    FOR_EACH_JOB (job, tiles * CHANNELS) {
        const uint channel = channel_of(job, tiles);
        const long period = tile_of(job, tiles) * LANES;
        const long position = origin + period * PERIOD_FRAMES, index = period * PERIOD - periods.into_period;
        load_transposed(rows.input, line, stream, channel, position, PERIOD_FRAMES, periods.stretch);
        filter_period(filter, rows,
                      ahead_from(input_at(stream, channel, position + LANES * PERIOD_FRAMES),
                                 output_at(stream, channel, 0, index)));
        store_transposed(stream, channel, 0, index, rows.results, line, PERIOD);
    }
#endif
    save_history(stream);
}
