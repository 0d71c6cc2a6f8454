// The calls of every transform, and those of the peak detector.
#include "api/c/arguments.hpp"

using namespace clsignal;
using namespace clsignal::c;

namespace {

clsignal_shape to_c(const Shape& shape) {
    clsignal_shape result{.axes = shape.size(), .lengths = {}};
    std::ranges::copy(shape, result.lengths);
    return result;
}

}  // namespace

clsignal_status clsignal_transform_forward(clsignal_transform* transform, const void* input, size_t input_size,
                                           void* output, size_t room, size_t* written) {
    return guarded([&] {
        clsignal_transform& handle = required(transform, "transform");
        store_if_wanted(
            written, handle.value.forward({handle.input_type, input, input_size}, {handle.output_type, output, room}));
    });
}

clsignal_status clsignal_transform_inverse(clsignal_transform* transform, const void* input, size_t input_size,
                                           void* output, size_t room, size_t* written) {
    return guarded([&] {
        clsignal_transform& handle = required(transform, "transform");
        store_if_wanted(
            written, handle.value.inverse({handle.output_type, input, input_size}, {handle.input_type, output, room}));
    });
}

clsignal_status clsignal_transform_enqueue_forward(clsignal_transform* transform, const clsignal_buffer* input,
                                                   clsignal_buffer* output, clsignal_event* const* after,
                                                   size_t after_count, clsignal_event** done) {
    return enqueue(after, after_count, done, [&](const std::vector<Event>& events) {
        return required(transform, "transform")
            .value.enqueue_forward(required(input, "input").value, required(output, "output").value, events);
    });
}

clsignal_status clsignal_transform_enqueue_inverse(clsignal_transform* transform, const clsignal_buffer* input,
                                                   clsignal_buffer* output, clsignal_event* const* after,
                                                   size_t after_count, clsignal_event** done) {
    return enqueue(after, after_count, done, [&](const std::vector<Event>& events) {
        return required(transform, "transform")
            .value.enqueue_inverse(required(input, "input").value, required(output, "output").value, events);
    });
}

clsignal_status clsignal_transform_set_kernel(clsignal_transform* transform, const void* kernel,
                                              clsignal_type kernel_type, size_t kernel_size) {
    return guarded([&] {
        require_address("kernel", kernel, kernel_size);
        required(transform, "transform").value.set_kernel({type_from(kernel_type), kernel, kernel_size});
    });
}

clsignal_status clsignal_transform_get_info(const clsignal_transform* transform, clsignal_transform_info* info) {
    return guarded([&] {
        const AnyTransform& any = required(transform, "transform").value;
        const TransformShape shape = any.shape();
        sized(info, "info") = {.struct_size = sizeof(*info),
                               .input_type = static_cast<clsignal_type>(shape.input_type),
                               .output_type = static_cast<clsignal_type>(shape.output_type),
                               .input = to_c(shape.input),
                               .output = to_c(shape.output),
                               .has_inverse = shape.has_inverse,
                               .scratch_bytes = any.scratch_bytes()};
    });
}

clsignal_status clsignal_transform_output_size(const clsignal_transform* transform, size_t input_size,
                                               size_t* output_size) {
    return answer(output_size, "output_size",
                  [&] { return required(transform, "transform").value.output_size(input_size); });
}

clsignal_status clsignal_transform_inverse_size(const clsignal_transform* transform, size_t input_size,
                                                size_t* output_size) {
    return answer(output_size, "output_size",
                  [&] { return required(transform, "transform").value.inverse_size(input_size); });
}

clsignal_status clsignal_transform_describe(clsignal_transform* transform, const char** text) {
    return answer(text, "text", [&] {
        clsignal_transform& handle = required(transform, "transform");
        handle.description = handle.value.describe();
        return handle.description.c_str();
    });
}

void clsignal_transform_destroy(clsignal_transform* transform) { delete transform; }

clsignal_status clsignal_peaks_process(clsignal_peaks* peaks, const void* input, size_t input_size) {
    return guarded([&] {
        clsignal_peaks& handle = required(peaks, "peaks");
        handle.value.process({handle.input_type, input, input_size});
    });
}

clsignal_status clsignal_peaks_enqueue(clsignal_peaks* peaks, const clsignal_buffer* input,
                                       clsignal_event* const* after, size_t after_count, clsignal_event** done) {
    return enqueue(after, after_count, done, [&](const std::vector<Event>& events) {
        return required(peaks, "peaks").value.enqueue(required(input, "input").value, events);
    });
}

clsignal_status clsignal_peaks_result(clsignal_peaks* peaks, const clsignal_peak** list, size_t* count, size_t* found) {
    return guarded([&] {
        clsignal_peaks& handle = required(peaks, "peaks");
        const PeakList& result = handle.value.result();
        handle.list.clear();
        for (const Peak& peak : result.peaks) {
            handle.list.push_back({peak.array, peak.row, peak.column, peak.value, peak.threshold});
        }
        required(list, "list") = handle.list.data();
        required(count, "count") = handle.list.size();
        store_if_wanted(found, result.found);
    });
}

void clsignal_peaks_destroy(clsignal_peaks* peaks) { delete peaks; }
