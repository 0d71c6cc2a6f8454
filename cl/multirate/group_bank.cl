// The polyphase filter of a channelizer on a GPU; see multirate/bank.cl.
//
// Neighbouring work-items take NEIGHBOURS interleaved channels, then neighbouring columns, and then further channels.
// A warp thus reads and writes whole memory transactions.
// A work-item computes RUN output frames, which share the taps.
// If HOPS * DECIMATION equals BANK, frames that are HOPS apart also share their samples.
// `taps` is [depth][BANK], and starts with the tap for the oldest sample.
// Expects: RUN, HOPS (0 if no samples are shared), NEIGHBOURS (a divisor of CHANNELS).
#include "common/shares.cl"
#include "multirate/bank.cl"
#include "stream/group_stream.cl"

#if !defined(RUN) || !defined(HOPS) || !defined(NEIGHBOURS)
#error "group_bank.cl needs RUN, HOPS and NEIGHBOURS"
#endif

INLINE void sum_column(scalar2* totals, const Stream* stream, uint channel, long oldest, global const scalar* taps,
                       Rows rows, bool inside) {
    for (uint begin = 0; begin < rows.depth; begin += rows.fold) {
        scalar2 sums[RUN], samples[RUN];
        unrolled_for (int r = 0; r < RUN; ++r) {
            sums[r] = samples[r] = 0;
        }
        for (uint row = begin; row < min(begin + rows.fold, rows.depth); ++row) {
            const scalar2 tap = tap_at(taps, row * BANK);
            unrolled_for (int r = 0; r < RUN; ++r) {
                const long position = oldest + row * BANK + r * DECIMATION;
                if (HOPS > 0 && r + HOPS < RUN && row > begin) {
                    samples[r] = samples[(r + HOPS) % RUN];
                } else {
                    samples[r] = inside ? convert_sample(input_at(stream, channel, position), stream->zero_point)
                                        : sample_at(stream, channel, position);
                }
                sums[r] = add_product(sums[r], tap, samples[r]);
            }
        }
        unrolled_for (int r = 0; r < RUN; ++r) {
            totals[r] += sums[r];
        }
    }
}

kernel void bank(STREAM_ARGS, long rotation, global const scalar* restrict taps, uint depth, uint fold_rows) {
    const Stream stream = STREAM_FROM_ARGS;
    const Rows rows = {depth, fold_rows};
    const long window = (long)depth * BANK;
    FOR_EACH_JOB (job, CEIL_DIV(outputs, RUN) * CHANNELS * BANK) {
        const uint column = (uint)(job / NEIGHBOURS % BANK);
        const uint channel = (uint)(job / (NEIGHBOURS * BANK) * NEIGHBOURS % CHANNELS + job % NEIGHBOURS);
        const long frame = job / BANK / CHANNELS * RUN, position = first + frame * DECIMATION;
        scalar2 totals[RUN];
        unrolled_for (int r = 0; r < RUN; ++r) {
            totals[r] = 0;
        }
        if (position >= window - 1 && position + (RUN - 1) * DECIMATION < frames) {
            sum_column(totals, &stream, channel, position - (window - 1) + column, taps + column * TAP_PARTS, rows,
                       true);
        } else {
            sum_column(totals, &stream, channel, position - (window - 1) + column, taps + column * TAP_PARTS, rows,
                       false);
        }
        unrolled_for (int r = 0; r < RUN; ++r) {
            if (frame + r < outputs) {
                const uint point = wrapped(point_of_column_zero(rotation, position + r * DECIMATION) + column);
                put_sample(sums_at(&stream, channel, frame + r) + point * 2, 2, totals[r]);
            }
        }
    }
    save_history(&stream);
}
