// Overlap-save on a GPU: ITEMS work-items take one segment from load to store, and a group holds SLOTS segments.
// Expects: SLOTS.
#include "fft/group_round_trip.cl"
#include "fir/group_stream.cl"
#include "fir/segments.cl"

#ifndef SLOTS
#error "group_overlap_save.cl needs SLOTS"
#endif

struct hooks {
    const Stream* stream;
    global const scalar2* response;  // the filter's spectrum over FFT_SIZE
    long start;                      // positions from the call's first output to this segment's
    uint channel, filter, overlap;
};

INLINE cplx load_hook(const struct hooks* hooks, uint index) {
    const long position = hooks->stream->first + hooks->start - hooks->overlap + index;
    scalar2 sample = sample_at(hooks->stream, hooks->channel, position);
    if (SEGMENTS_PER_TRANSFORM == 2) {
        sample.y = sample_at(hooks->stream, hooks->channel, position + (FFT_SIZE - hooks->overlap)).x;
    }
    return broadcast(sample);
}

INLINE cplx spectrum_hook(const struct hooks* hooks, uint bin, cplx value) {
    return mul(value, broadcast(hooks->response[bin]));
}

// Stores the sample `offset` positions after the segment's start, if decimation keeps it.
INLINE void store_if_kept(const struct hooks* hooks, uint offset, scalar2 sample) {
    const uint from_kept = (uint)(hooks->start % DECIMATION) + offset;
    const long index = hooks->start / DECIMATION + from_kept / DECIMATION;
    if (from_kept % DECIMATION == 0 && index < hooks->stream->outputs) {
        put_sample(output_at(hooks->stream, hooks->channel, hooks->filter, index), OUT_PARTS, sample);
    }
}

INLINE void store_hook(const struct hooks* hooks, uint index, cplx sample) {
    if (index >= hooks->overlap) {
        store_if_kept(hooks, index - hooks->overlap, (scalar2)(sample.re, sample.im));
        if (SEGMENTS_PER_TRANSFORM == 2) {
            store_if_kept(hooks, index + FFT_SIZE - 2 * hooks->overlap, (scalar2)(sample.im, 0));
        }
    }
}

kernel __attribute__((reqd_work_group_size(ITEMS * SLOTS, 1, 1))) void overlap_save(
    STREAM_ARGS, global const scalar2* restrict responses, global const scalar2* restrict twiddles, uint overlap) {
    local scalar exchange_words[SLOTS * EXCHANGE_WORDS];
    const Stream stream = STREAM_FROM_ARGS;
    const uint item = (uint)get_local_id(0) % ITEMS, slot = (uint)get_local_id(0) / ITEMS;
    local scalar* words = exchange_words + slot * EXCHANGE_WORDS;

    // A slot beyond the last segment keeps step with the barriers and stores nothing.
    const long job = (long)get_group_id(0) * SLOTS + slot;
    const long start = job / CHANNELS * (FFT_SIZE - overlap) * SEGMENTS_PER_TRANSFORM;
    struct hooks hooks = {&stream, responses, start, (uint)(job % CHANNELS), 0, overlap};

    cplx spectrum[POINTS];
    load_and_transform(&hooks, spectrum, words, item, twiddles);
    for (uint filter = 0; filter < FILTERS; ++filter) {
        hooks.filter = filter;
        hooks.response = responses + (size_t)filter * FFT_SIZE;
        invert_and_store(&hooks, spectrum, words, item, twiddles);
    }
    save_history(&stream);
}
