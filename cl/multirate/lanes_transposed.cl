// Down-conversion and decimation of many interleaved channels on a CPU, by a polyphase filter in transposed form.
//
// The lanes run across the channels. A hop is the DECIMATION frames that end at an output's position.
// Each hop is read and mixed once, and adds its products to the pending sums of its own output and of later outputs.
// So the input streams through in the order of its addresses, and no window of whole frames has to stay in the cache.
// `taps` is [block of BLOCK outputs][frame of the hop][BLOCK].
#include "multirate/lanes_products.cl"
#include "multirate/stream.cl"

// A work-item's scratch.
typedef struct {
    global scalar* phasors;  // of one hop: the real parts, and PHASOR_PITCH later the imaginary parts
    global real* hop;        // BRANCH_PARTS rows for each frame of one group of channels
    global real* pending;    // [filter][group][output], with one more output that stays zero
} HopRows;

#define PHASOR_PITCH (CEIL_DIV(DECIMATION, LANES) * LANES)
// The hops from the one that is mixed to the one that is prefetched.
#define HOPS_AHEAD CEIL_DIV(16, DECIMATION)

INLINE bool is_in_input(const Stream* stream, long position, long frames) {
    return position >= 0 && position + frames <= stream->frames;
}

// Returns a frame of the channels from `channel` on, after mixing. The frame may lie in the history or after the input.
static inline cplx mixed_frame(const Stream* stream, const Oscillator* nco, uint channel, uint filter, long position) {
    if (is_in_input(stream, position, 1)) {
        const cplx samples = convert_run(input_at(stream, channel, position), stream->zero_point);
        return MIXING ? mul(samples, broadcast(phasor_at(nco, position))) : samples;
    }
    Run run = as_run(zero());
    for (int lane = 0; lane < LANES && position < 0 && position >= -stream->held; ++lane) {
        set_lane(&run, lane, history_sample(stream, (channel + lane) * FILTERS + filter, position, BRANCH_PARTS));
    }
    return run.all;
}

INLINE void compute_phasors(global scalar* phasors, const Oscillator* nco, long position) {
    const cplx anchor = broadcast(phasor_at(nco, position));
    for (size_t frame = 0; frame < DECIMATION; frame += LANES) {
        const cplx values = mul(table_phasors(nco, frame), anchor);
        store_vector(phasors + frame, values.re);
        store_vector(phasors + PHASOR_PITCH + frame, values.im);
    }
}

// Mixes a hop that lies in the call's input. Each group of channels prefetches its share of a later hop.
INLINE void mix_hop(HopRows rows, const Stream* stream, uint group, long position) {
    global const in_part* from = input_at(stream, first_channel_of(group), position);
    global const in_part* later = input_at(stream, 0, position + HOPS_AHEAD * DECIMATION);
    for (size_t frame = 0; frame < DECIMATION; ++frame) {
        prefetch_run(later + (group * DECIMATION + frame) * LANES * IN_PARTS, LANES * IN_PARTS * sizeof(in_part));
        cplx samples = convert_run(from + frame * CHANNELS * IN_PARTS, stream->zero_point);
        if (MIXING) {
            samples = mul(samples, broadcast_parts(rows.phasors[frame], rows.phasors[PHASOR_PITCH + frame]));
        }
        put_rows(rows.hop + frame * BRANCH_PARTS, BRANCH_PARTS, samples);
    }
}

// Moves the pending sums on by one output, and adds the hop's products. The first sum is then complete.
INLINE void add_hop(global real* pending, global const real* hop, global const scalar* taps, uint blocks) {
    for (size_t block = 0; block < blocks; ++block, pending += BLOCK * OUT_PARTS) {
        cplx sums[BLOCK];
        unrolled_for (int i = 0; i < BLOCK; ++i) {
            sums[i] = zero();
        }
        add_block_products(sums, hop, BRANCH_PARTS, taps + block * DECIMATION * BLOCK * TAP_PARTS, DECIMATION);
        unrolled_for (int i = 0; i < BLOCK; ++i) {
            const cplx earlier = get_rows(pending + (i + 1) * OUT_PARTS, OUT_PARTS);
            put_rows(pending + i * OUT_PARTS, OUT_PARTS, add(earlier, sums[i]));
        }
    }
}

// Stores each lane of `samples` at its own address. The addresses are `pitch` samples apart.
INLINE void store_lanes(global scalar* to, long pitch, int parts, cplx samples) {
    const Run run = as_run(samples);
    for (int lane = 0; lane < LANES; ++lane) {
        put_sample(to + lane * pitch * parts, parts, get_lane(&run, lane));
    }
}

// Takes the hop of output `index` through one branch of every channel. Stores that output if `is_complete`.
INLINE void filter_hop(HopRows rows, const Stream* stream, const Oscillator* nco, uint filter, long index,
                       bool is_complete, global const scalar* taps, uint blocks) {
    const long position = stream->first + (index - 1) * DECIMATION + 1;
    if (MIXING) {
        compute_phasors(rows.phasors, nco, position);
    }
    for (uint group = 0; group < CHANNEL_GROUPS; ++group) {
        const uint channel = first_channel_of(group);
        global real* pending =
            rows.pending + (size_t)(filter * CHANNEL_GROUPS + group) * (blocks * BLOCK + 1) * OUT_PARTS;
        if (is_in_input(stream, position, DECIMATION)) {
            mix_hop(rows, stream, group, position);
        } else {
            for (long frame = 0; frame < DECIMATION; ++frame) {
                put_rows(rows.hop + frame * BRANCH_PARTS, BRANCH_PARTS,
                         mixed_frame(stream, nco, channel, filter, position + frame));
            }
        }
        add_hop(pending, rows.hop, taps, blocks);
        if (is_complete && FILTERS == 1) {
            store_run(output_at(stream, channel, filter, index), OUT_PARTS, get_rows(pending, OUT_PARTS));
        } else if (is_complete) {
            store_lanes(output_at(stream, channel, filter, index), FILTERS, OUT_PARTS, get_rows(pending, OUT_PARTS));
        }
    }
}

// Writes frame `kept` of the next call's history, for one branch of every channel.
INLINE void save_frame(const Stream* stream, const Oscillator* nco, uint filter, long kept) {
    const long length = stream->next_held;
    for (uint group = 0; group < CHANNEL_GROUPS; ++group) {
        const uint channel = first_channel_of(group);
        store_lanes(stream->next_history + ((channel * FILTERS + filter) * length + kept) * BRANCH_PARTS,
                    FILTERS * length, BRANCH_PARTS,
                    mixed_frame(stream, nco, channel, filter, stream->consumed - length + kept));
    }
}

// Each work-item takes one range of outputs, and starts `earlier_hops` before that range to fill the pending sums.
kernel void transposed(STREAM_ARGS, OSCILLATOR_ARGS, global const scalar* restrict taps, uint blocks, long earlier_hops,
                       global real* scratch, long scratch_vectors) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    global real* own = scratch + get_global_id(0) * scratch_vectors;
    global real* hop = own + 2 * PHASOR_PITCH / LANES;
    const HopRows rows = {(global scalar*)own, hop, hop + DECIMATION * BRANCH_PARTS};
    for (global real* row = rows.pending; row < own + scratch_vectors; ++row) {
        *row = splat(0);
    }
    const long start = share_start(outputs, get_global_id(0)), end = share_start(outputs, get_global_id(0) + 1);
    Branch branch;
    for (long index = start - earlier_hops; index < end && start < end; ++index) {
        for (uint filter = 0; filter < FILTERS; ++filter) {
            init_branch(&branch, &stream, filter, tunings, phasors, elapsed);
            filter_hop(rows, &stream, &branch.oscillator, filter, index, index >= start, taps, blocks);
        }
    }
    FOR_EACH_JOB (job, next_held * FILTERS) {
        init_branch(&branch, &stream, (uint)(job / next_held), tunings, phasors, elapsed);
        save_frame(&stream, &branch.oscillator, branch.filter, job % next_held);
    }
}
