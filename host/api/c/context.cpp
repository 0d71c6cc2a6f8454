// Devices, contexts, buffers and events, and their exchange with an application's own OpenCL.
#include "api/c/arguments.hpp"
#include "api/c/options.hpp"
#include "clsignal/interop.hpp"

using namespace clsignal;
using namespace clsignal::c;

namespace {

void copy_text(const std::string& text, std::span<char> field) {
    field[text.copy(field.data(), field.size() - 1)] = '\0';
}

void describe_device(const Device& device, clsignal_device_info& info) {
    copy_text(device.name, info.name);
    copy_text(device.platform, info.platform);
    copy_text(device.driver, info.driver);
    info.kind = static_cast<clsignal_device_kind>(device.kind);
    info.compute_units = device.compute_units;
    info.memory_bytes = device.memory_bytes;
    info.max_allocation_bytes = device.max_allocation_bytes;
    info.double_precision = device.double_precision;
    info.shares_host_memory = device.shares_host_memory;
}

}  // namespace

clsignal_status clsignal_device_count(size_t* count) {
    return answer(count, "count", [] { return devices().size(); });
}

clsignal_status clsignal_device_get_info(size_t index, clsignal_device_info* info) {
    return guarded([&] {
        const std::vector<Device> present = devices();
        if (index >= present.size()) {
            refuse("index is {}, but there are {} devices", index, present.size());
        }
        describe_device(present[index], sized(info, "info"));
    });
}

clsignal_status clsignal_context_create(const char* selector, clsignal_context** context) {
    return clsignal_context_create_with_options(selector, nullptr, context);
}

clsignal_status clsignal_context_create_with_options(const char* selector, const clsignal_context_options* options,
                                                     clsignal_context** context) {
    return create(context, "context", [&] { return Context(selector == nullptr ? "" : selector, from(options)); });
}

clsignal_status clsignal_context_get_device_info(const clsignal_context* context, clsignal_device_info* info) {
    return guarded([&] { describe_device(context_of(context).device(), sized(info, "info")); });
}

clsignal_status clsignal_context_finish(const clsignal_context* context) {
    return guarded([&] { context_of(context).finish(); });
}

void clsignal_context_destroy(clsignal_context* context) { delete context; }

clsignal_status clsignal_buffer_create(const clsignal_context* context, clsignal_type type, const void* samples,
                                       size_t count, clsignal_buffer** buffer) {
    return create(buffer, "buffer", [&] {
        return samples == nullptr ? AnyBuffer(context_of(context), type_from(type), count)
                                  : AnyBuffer(context_of(context), {type_from(type), samples, count});
    });
}

clsignal_status clsignal_buffer_view(const clsignal_buffer* buffer, size_t offset, size_t count,
                                     clsignal_buffer** view) {
    return create(view, "view", [&] { return required(buffer, "buffer").value.view(offset, count); });
}

clsignal_status clsignal_buffer_type(const clsignal_buffer* buffer, clsignal_type* type) {
    return answer(type, "type", [&] { return static_cast<clsignal_type>(required(buffer, "buffer").value.type()); });
}

clsignal_status clsignal_buffer_size(const clsignal_buffer* buffer, size_t* count) {
    return answer(count, "count", [&] { return required(buffer, "buffer").value.size(); });
}

clsignal_status clsignal_buffer_upload(clsignal_buffer* buffer, const void* samples, size_t count) {
    return guarded([&] {
        const AnyBuffer& destination = required(buffer, "buffer").value;
        destination.upload({destination.type(), samples, count});
    });
}

clsignal_status clsignal_buffer_download(const clsignal_buffer* buffer, void* samples, size_t room) {
    return guarded([&] {
        const AnyBuffer& source = required(buffer, "buffer").value;
        source.download({source.type(), samples, room});
    });
}

void clsignal_buffer_destroy(clsignal_buffer* buffer) { delete buffer; }

clsignal_status clsignal_event_wait(const clsignal_event* event) {
    return guarded([&] { required(event, "event").value.wait(); });
}

clsignal_status clsignal_event_ready(const clsignal_event* event, bool* ready) {
    return answer(ready, "ready", [&] { return required(event, "event").value.ready(); });
}

void clsignal_event_destroy(clsignal_event* event) { delete event; }

clsignal_status clsignal_context_from_opencl(_cl_command_queue* queue, const clsignal_context_options* options,
                                             clsignal_context** context) {
    return create(context, "context", [&] { return interop::adopt(queue, from(options)); });
}

clsignal_status clsignal_buffer_from_opencl(const clsignal_context* context, _cl_mem* memory, clsignal_type type,
                                            size_t offset, size_t count, clsignal_buffer** buffer) {
    return create(buffer, "buffer",
                  [&] { return interop::view(context_of(context), type_from(type), memory, offset, count); });
}

clsignal_status clsignal_event_from_opencl(const clsignal_context* context, _cl_event* opencl_event,
                                           clsignal_event** event) {
    return create(event, "event", [&] { return interop::event(context_of(context), opencl_event); });
}

clsignal_status clsignal_context_to_opencl(const clsignal_context* context, _cl_command_queue** queue) {
    return answer(queue, "queue", [&] { return interop::native(context_of(context)); });
}

clsignal_status clsignal_buffer_to_opencl(const clsignal_buffer* buffer, _cl_mem** memory, size_t* offset_bytes) {
    return guarded([&] {
        const NativeMemory found = interop::native(required(buffer, "buffer").value);
        required(memory, "memory") = found.memory;
        required(offset_bytes, "offset_bytes") = found.offset_bytes;
    });
}

clsignal_status clsignal_event_to_opencl(const clsignal_event* event, _cl_event** opencl_event) {
    return answer(opencl_event, "opencl_event", [&] { return interop::native(required(event, "event").value); });
}
