// Stream helpers for the filter kernels of the `lanes` family: job numbering, input staging and the history.
#include "common/read_ahead.cl"
#include "common/shares.cl"
#include "common/vectors.cl"
#include "stream/stream.cl"

#define FRAMES_PER_VECTOR (LANES / IN_PARTS)

// A job is one tile of consecutive frames in one channel, and each channel has `tiles` tiles.
// Interleaved channels share cache lines, so consecutive jobs then take the same tile of each channel.
INLINE uint channel_of(long job, long tiles) { return (uint)(IN_STEP > 1 ? job % CHANNELS : job / tiles); }
INLINE long tile_of(long job, long tiles) { return IN_STEP > 1 || CHANNELS == 1 ? job / CHANNELS : job % tiles; }

// True if `count` samples from `position` on are adjacent in the call's input, so that they need no staging.
INLINE bool is_contiguous_input(const Stream* stream, long position, long count) {
    return IN_STEP == 1 && position >= 0 && position + count <= stream->frames;
}

// Copies and converts `count` samples of one channel from `position` on.
// The samples come from the history and the input, with zeros before the history and after the input.
static inline void stage_samples(global scalar* to, const Stream* stream, uint channel, long position, long count) {
    const long history_from = clamp(-stream->held - position, 0L, count);
    const long input_from = clamp(-position, 0L, count);
    const long input_to = clamp(stream->frames - position, input_from, count);
    long i = 0;
    for (; i < history_from * IN_PARTS; ++i) {
        to[i] = 0;
    }
    for (; i + LANES <= input_from * IN_PARTS; i += LANES) {
        store_vector(to + i, load_vector(stream->history + (((channel + 1) * stream->held + position) * IN_PARTS + i)));
    }
    for (; i < input_from * IN_PARTS; ++i) {
        to[i] = stream->history[((channel + 1) * stream->held + position) * IN_PARTS + i];
    }
    long frame = input_from;
    for (; IN_STEP == 1 && frame + FRAMES_PER_VECTOR <= input_to; frame += FRAMES_PER_VECTOR) {
        const real parts = convert_parts(input_at(stream, channel, position + frame), stream->zero_point);
        store_vector(to + frame * IN_PARTS, parts);
    }
    for (; frame < input_to; ++frame) {
        const scalar2 sample = convert_sample(input_at(stream, channel, position + frame), stream->zero_point);
        put_sample(to + frame * IN_PARTS, IN_PARTS, sample);
    }
    for (i = input_to * IN_PARTS; i < count * IN_PARTS; ++i) {
        to[i] = 0;
    }
}

// Writes this work-item's share of the next call's history.
INLINE void save_history(const Stream* stream) {
    const long kept = stream->next_held;
    const long end = share_start(kept * CHANNELS, get_global_id(0) + 1);
    for (long i = share_start(kept * CHANNELS, get_global_id(0)); i < end;) {
        const long count = min(end - i, kept - i % kept);
        stage_samples(stream->next_history + i * IN_PARTS, stream, (uint)(i / kept), stream->consumed - kept + i % kept,
                      count);
        i += count;
    }
}
