// The calls of every stream.
#include "api/c/arguments.hpp"

using namespace clsignal;
using namespace clsignal::c;

clsignal_status clsignal_stream_process(clsignal_stream* stream, const void* input, size_t input_size, void* output,
                                        size_t room, size_t* written) {
    return guarded([&] {
        clsignal_stream& handle = required(stream, "stream");
        store_if_wanted(
            written, handle.value.process({handle.input_type, input, input_size}, {handle.output_type, output, room}));
    });
}

clsignal_status clsignal_stream_flush(clsignal_stream* stream, void* output, size_t room, size_t* written) {
    return guarded([&] {
        clsignal_stream& handle = required(stream, "stream");
        store_if_wanted(written, handle.value.flush({handle.output_type, output, room}));
    });
}

clsignal_status clsignal_stream_enqueue(clsignal_stream* stream, const clsignal_buffer* input, clsignal_buffer* output,
                                        size_t* written, clsignal_event* const* after, size_t after_count,
                                        clsignal_event** done) {
    return enqueue(after, after_count, done, [&](const std::vector<Event>& events) {
        const Queued queued =
            required(stream, "stream")
                .value.enqueue(required(input, "input").value, required(output, "output").value, events);
        store_if_wanted(written, queued.count);
        return queued.done;
    });
}

clsignal_status clsignal_stream_enqueue_flush(clsignal_stream* stream, clsignal_buffer* output, size_t* written,
                                              clsignal_event* const* after, size_t after_count, clsignal_event** done) {
    return enqueue(after, after_count, done, [&](const std::vector<Event>& events) {
        const Queued queued = required(stream, "stream").value.enqueue_flush(required(output, "output").value, events);
        store_if_wanted(written, queued.count);
        return queued.done;
    });
}

clsignal_status clsignal_stream_reset(clsignal_stream* stream) {
    return guarded([&] { required(stream, "stream").value.reset(); });
}

clsignal_status clsignal_stream_start_at(clsignal_stream* stream, uint64_t position) {
    return guarded([&] { required(stream, "stream").value.start_at(position); });
}

clsignal_status clsignal_stream_set_taps(clsignal_stream* stream, const void* taps, clsignal_type taps_type,
                                         size_t tap_count, size_t filters, size_t fade) {
    return guarded([&] {
        required(stream, "stream").value.set_taps(filters_from(taps, taps_type, tap_count, filters), {.fade = fade});
    });
}

clsignal_status clsignal_stream_set_frequencies(clsignal_stream* stream, const double* frequencies, size_t count) {
    return guarded(
        [&] { required(stream, "stream").value.set_frequencies(list_from("frequencies", frequencies, count)); });
}

clsignal_status clsignal_stream_set_sections(clsignal_stream* stream, const double* sections, size_t count) {
    return guarded([&] { required(stream, "stream").value.set_sections(sections_from(sections, count)); });
}

clsignal_status clsignal_stream_get_state(clsignal_stream* stream, double* state, size_t room, size_t* count) {
    return guarded([&] { deliver(required(stream, "stream").value.state(), "state", state, room, count); });
}

clsignal_status clsignal_stream_set_state(clsignal_stream* stream, const double* state, size_t count) {
    return guarded([&] {
        required(stream, "stream").value.set_state(list_from("state", reinterpret_cast<const cf64*>(state), count));
    });
}

clsignal_status clsignal_stream_set_ratio(clsignal_stream* stream, double ratio) {
    return guarded([&] { required(stream, "stream").value.set_ratio(ratio); });
}

clsignal_status clsignal_stream_get_info(const clsignal_stream* stream, clsignal_stream_info* info) {
    return guarded([&] {
        const AnyStream& any = required(stream, "stream").value;
        const StreamShape shape = any.shape();
        sized(info, "info") = {.struct_size = sizeof(*info),
                               .input_type = static_cast<clsignal_type>(shape.input_type),
                               .output_type = static_cast<clsignal_type>(shape.output_type),
                               .layout = static_cast<clsignal_layout>(shape.layout),
                               .input_channels = shape.input_channels,
                               .output_channels = shape.output_channels,
                               .input_bins = shape.input_bins,
                               .bins = shape.bins,
                               .rate_ratio = any.rate_ratio(),
                               .delay = any.delay(),
                               .history = any.history(),
                               .output_position = any.output_position(),
                               .tail_size = any.tail_size(),
                               .max_tail_size = any.max_tail_size()};
    });
}

clsignal_status clsignal_stream_output_size(const clsignal_stream* stream, size_t input_size, size_t* output_size) {
    return answer(output_size, "output_size", [&] { return required(stream, "stream").value.output_size(input_size); });
}

clsignal_status clsignal_stream_max_output_size(const clsignal_stream* stream, size_t input_size, size_t* output_size) {
    return answer(output_size, "output_size",
                  [&] { return required(stream, "stream").value.max_output_size(input_size); });
}

clsignal_status clsignal_stream_input_size_for(const clsignal_stream* stream, size_t output_size, size_t* input_size) {
    return answer(input_size, "input_size",
                  [&] { return required(stream, "stream").value.input_size_for(output_size); });
}

clsignal_status clsignal_stream_describe(clsignal_stream* stream, const char** text) {
    return answer(text, "text", [&] {
        clsignal_stream& handle = required(stream, "stream");
        handle.description = handle.value.describe();
        return handle.description.c_str();
    });
}

void clsignal_stream_destroy(clsignal_stream* stream) { delete stream; }
