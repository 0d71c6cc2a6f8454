// A channelizer on a GPU in one kernel: the polyphase filter of multirate/bank.cl, and the FFT of each output frame.
//
// A column is one polyphase branch. A strip is a long run of consecutive output frames of one input channel.
// A work-group takes STRIPS strips, and each column of a strip belongs to one work-item.
// The work-item keeps the branch's delay line in registers, so it loads each sample once after the strip's start.
// In each turn of the main loop, every strip advances by TURN_FRAMES frames.
// The sums of those frames pass through local memory to the work-group's SLOTS transforms.
// `taps` is [DEPTH][BANK], and starts with the tap for the oldest sample.
// Expects: DEPTH (the taps in a branch), HOPS (the oversampling factor, which is BANK / DECIMATION and whole), STRIPS,
// DETECT. FFT_SIZE is BANK, and HALVES must be 1.
#include "common/detect.cl"
#include "fft/group_transform.cl"
#include "multirate/bank.cl"
#include "stream/group_stream.cl"

#if !defined(DEPTH) || !defined(HOPS) || !defined(STRIPS) || HALVES != 1
#error "group_bank_fused.cl needs DEPTH, HOPS, STRIPS and whole planes"
#endif

#define TURN_FRAMES (SLOTS / STRIPS)
#define COLUMNS CEIL_DIV(STRIPS* BANK, ITEMS* SLOTS)
// The samples of a column that the next turn needs again. They are DECIMATION apart.
#define KEPT ((DEPTH - 1) * HOPS)
// Planar output coalesces if neighbouring work-items store neighbouring frames.
#define ACROSS (OUT_STEP == 1)
#define BIN_PARTS (DETECT == DETECT_NOTHING ? 2 : 1)

// One of a work-item's columns.
typedef struct {
    uint strip, column;
    bool exists;
} Column;

INLINE Column own_column(int number) {
    const uint place = (uint)get_local_id(0) + number * ITEMS * SLOTS;
    const Column own = {STRIPS == 1 ? 0 : place / BANK, place % BANK,
                        STRIPS * BANK % (ITEMS * SLOTS) == 0 || place < STRIPS * BANK};
    return own;
}

// Loads `count` samples, DECIMATION apart. If all are in the call's input, the loads can all be in flight at once.
INLINE void load_column(scalar2* samples, int count, const Stream* stream, uint channel, long position) {
    if (position >= 0 && position + (count - 1) * DECIMATION < stream->frames) {
        unrolled_for (int i = 0; i < count; ++i) {
            samples[i] = convert_sample(input_at(stream, channel, position + i * DECIMATION), stream->zero_point);
        }
    } else {
        unrolled_for (int i = 0; i < count; ++i) {
            samples[i] = sample_at(stream, channel, position + i * DECIMATION);
        }
    }
}

// Returns the position of the oldest sample of a column, in the window of this output frame.
INLINE long oldest_position(const Stream* stream, long frame, uint column) {
    return stream->first + frame * DECIMATION - (DEPTH * BANK - 1) + column;
}

// Sums the column for TURN_FRAMES frames, and slides its window on. `window` has the KEPT samples, and then TURN_FRAMES
// new ones.
INLINE void sum_column(scalar2* sums, scalar2* window, global const scalar* taps) {
    unrolled_for (int r = 0; r < TURN_FRAMES; ++r) {
        sums[r] = 0;
    }
    unrolled_for (int row = 0; row < DEPTH; ++row) {
        const scalar2 tap = tap_at(taps, row * BANK);
        unrolled_for (int r = 0; r < TURN_FRAMES; ++r) {
            sums[r] = add_product(sums[r], tap, window[r + row * HOPS]);
        }
    }
    unrolled_for (int i = 0; i < KEPT; ++i) {
        window[i] = window[i + TURN_FRAMES];
    }
}

// Writes one part of each sum to the FFT point that the circular shift gives it.
INLINE void scatter_sums(local scalar* words, const scalar2* sums, bool imaginary, const uint* first_points) {
    unrolled_for (int c = 0; c < COLUMNS; ++c) {
        const Column own = own_column(c);
        unrolled_for (int r = 0; r < TURN_FRAMES; ++r) {
            if (own.exists) {
                const uint point = wrapped(first_points[c] + r * DECIMATION % BANK);
                words[(own.strip * TURN_FRAMES + r) * EXCHANGE_WORDS + point] =
                    imaginary ? sums[c * TURN_FRAMES + r].y : sums[c * TURN_FRAMES + r].x;
            }
        }
    }
}

INLINE void gather_points(cplx* points, bool imaginary, local const scalar* plane, uint item) {
    unrolled_for (int p = 0; p < POINTS; ++p) {
        const scalar value = holds_point(item, p, FIRST_RADIX) ? plane[element_of(item, p, FIRST_RADIX)] : 0;
        points[p] = imaginary ? make_cplx(points[p].re, value) : make_cplx(value, 0);
    }
}

// Moves the columns' sums to the work-items of their frames' transforms. The whole work-group must call it.
INLINE void sums_to_points(cplx* points, const scalar2* sums, const uint* first_points, local scalar* words) {
    const LocalIndex local_index = local_index_in(words, ACROSS);
    const uint to_imaginary = SPLIT_EXCHANGE ? 0 : PLANE_WORDS;
    barrier(CLK_LOCAL_MEM_FENCE);
    scatter_sums(words, sums, false, first_points);
#if SPLIT_EXCHANGE
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_points(points, false, local_index.words, local_index.item);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    scatter_sums(words + to_imaginary, sums, true, first_points);
    barrier(CLK_LOCAL_MEM_FENCE);
#if !SPLIT_EXCHANGE
    gather_points(points, false, local_index.words, local_index.item);
#endif
    gather_points(points, true, local_index.words + to_imaginary, local_index.item);
}

struct hooks {
    global scalar* frame;  // the first output channel of this slot's frame
    long pitch;
    bool idle;
};

// The points come from local memory, and the bins are never inverted.
INLINE cplx load_hook(const struct hooks* hooks, uint index) { return (void)hooks, (void)index, zero(); }
INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) { return (void)hooks, (void)bin, value; }

INLINE void store_hook(const struct hooks* hooks, uint bin, cplx value) {
    if (!hooks->idle) {
        const cplx result = detected(value);
        put_sample(hooks->frame + bin * hooks->pitch * BIN_PARTS, BIN_PARTS, (scalar2)(result.re, result.im));
    }
}

GROUP_KERNEL void channelize(STREAM_ARGS, long rotation, global const scalar* taps, global const scalar2* twiddles) {
    local scalar words[SLOTS * EXCHANGE_WORDS];
    const Stream stream = STREAM_FROM_ARGS;
    const LocalIndex local_index = local_index_in(words, ACROSS);
    const uint channel = (uint)(get_group_id(0) % CHANNELS), slot = local_index.slot;
    const long turns = CEIL_DIV(outputs, CEIL_DIV((long)get_num_groups(0), CHANNELS) * SLOTS);
    const long strip_frames = turns * TURN_FRAMES,
               group_start = (long)(get_group_id(0) / CHANNELS) * STRIPS * strip_frames;
    const long pitch = ACROSS ? out_pitch : 1;

    scalar2 windows[COLUMNS][KEPT + TURN_FRAMES];
    unrolled_for (int c = 0; c < COLUMNS; ++c) {
        const Column own = own_column(c);
        load_column(windows[c], KEPT, &stream, channel,
                    oldest_position(&stream, group_start + own.strip * strip_frames, own.column));
    }
    for (long start = group_start; start < min(group_start + strip_frames, outputs); start += TURN_FRAMES) {
        scalar2 sums[COLUMNS * TURN_FRAMES];
        uint first_points[COLUMNS];
        unrolled_for (int c = 0; c < COLUMNS; ++c) {
            const Column own = own_column(c);
            const long frame = start + own.strip * strip_frames;
            load_column(windows[c] + KEPT, TURN_FRAMES, &stream, channel,
                        oldest_position(&stream, frame + KEPT, own.column));
            sum_column(sums + c * TURN_FRAMES, windows[c], taps + own.column * TAP_PARTS);
            first_points[c] = wrapped(point_of_column_zero(rotation, first + frame * DECIMATION) + own.column);
        }
        cplx points[POINTS];
        sums_to_points(points, sums, first_points, words);
        transform_points(points, local_index, local_index, twiddles);

        const long frame = start + slot / TURN_FRAMES * strip_frames + slot % TURN_FRAMES;
        const struct hooks hooks = {output + (out_offset + channel * BANK * pitch + frame * OUT_STEP) * BIN_PARTS,
                                    pitch, frame >= outputs};
        store_bins(&hooks, points, local_index);
    }
    save_history(&stream);
}
