// Saving a stream's input history, for the filter kernels of the `group` family.
#include "stream/stream.cl"

// Writes this work-item's share of the next call's history.
INLINE void save_history(const Stream* stream) {
    const uint kept = (uint)stream->next_held;
    for (size_t i = get_global_id(0); i < (size_t)kept * CHANNELS; i += get_global_size(0)) {
        const scalar2 sample = sample_at(stream, (uint)i / kept, stream->consumed - kept + (uint)i % kept);
        put_sample(stream->next_history + i * IN_PARTS, IN_PARTS, sample);
    }
}
