// Included first, so that OpenCL's headers are read with the library's settings.
#include "runtime/queue.hpp"

#include "clsignal/interop.hpp"
#include "common/fail.hpp"
#include "runtime/access.hpp"
#include "runtime/process.hpp"

namespace clsignal {
namespace {

template <class Wrapper, class Handle>
Wrapper retained(Handle* handle, std::string_view name) {
    runtime::require_own_process();
    if (handle == nullptr) {
        refuse("{} is null", name);
    }
    return Wrapper(handle, true);
}

template <cl_uint Name, class Wrapper>
auto ask(const Wrapper& object, std::string_view name) {
    cl_int status = CL_SUCCESS;
    auto value = object.template getInfo<Name>(&status);
    if (status != CL_SUCCESS) {
        refuse("{} is not a valid handle: {}", name, runtime::status_text(status));
    }
    return value;
}

void require_same_context(const runtime::Engine& engine, const runtime::cl::Context& other, std::string_view name) {
    if (engine.queue().handle().getInfo<CL_QUEUE_CONTEXT>()() != other()) {
        refuse("{} belongs to another OpenCL context", name);
    }
}

}  // namespace

Context interop::adopt(cl_command_queue queue, const ContextOptions& options) {
    const auto own = retained<runtime::cl::CommandQueue>(queue, "queue");
    runtime::FoundDevice found = runtime::find_device({ask<CL_QUEUE_DEVICE>(own, "queue")});
    found.handle->adopted_queue = own;
    return detail::Access::context(std::make_shared<runtime::Engine>(found, runtime::read_settings(options)));
}

Event interop::event(const Context& context, cl_event event) {
    const std::shared_ptr<runtime::Engine>& engine = detail::Access::engine(context);
    const auto own = retained<runtime::cl::Event>(event, "event");
    require_same_context(*engine, ask<CL_EVENT_CONTEXT>(own, "event"), "event");
    // Another queue can only wait for an event once the event's own queue has been flushed.
    const runtime::cl::CommandQueue origin = ask<CL_EVENT_COMMAND_QUEUE>(own, "event");
    if (origin() != nullptr) {
        runtime::check(origin.flush(), engine->facts().device.name, "start the event's queue");
    }
    return detail::Access::event(engine, std::make_shared<runtime::Completion>(runtime::Completion{own}));
}

cl_command_queue interop::native(const Context& context) {
    runtime::Queue& queue = detail::Access::engine(context)->queue();
    queue.expose();
    return queue.handle()();
}

cl_event interop::native(const Event& event) {
    const runtime::CompletionPtr& completion = detail::Access::completion(event);
    return completion ? completion->event() : nullptr;
}

AnyBuffer interop::view(const Context& context, SampleType type, cl_mem memory, std::size_t offset, std::size_t count) {
    return detail::Access::buffer(type, detail::view_native(context, memory, offset, count, sample_bytes(type)));
}

NativeMemory interop::native(const AnyBuffer& buffer) {
    return detail::native_memory(detail::Access::raw(buffer), sample_bytes(buffer.type()));
}

detail::RawBuffer detail::view_native(const Context& context, cl_mem memory, std::size_t offset, std::size_t count,
                                      std::size_t element_bytes) {
    const std::shared_ptr<runtime::Engine>& engine = Access::engine(context);
    const auto own = retained<runtime::cl::Buffer>(memory, "memory");
    if (ask<CL_MEM_TYPE>(own, "memory") != CL_MEM_OBJECT_BUFFER) {
        refuse("memory is an image or a pipe, but must be a buffer");
    }
    require_same_context(*engine, ask<CL_MEM_CONTEXT>(own, "memory"), "memory");
    const cl_mem_flags flags = ask<CL_MEM_FLAGS>(own, "memory");
    if ((flags & CL_MEM_WRITE_ONLY) != 0) {
        refuse("memory is write-only, but operators may read back what they write");
    }
    const auto viewed =
        std::make_shared<runtime::Memory>(runtime::Memory{.buffer = own,
                                                          .parent = ask<CL_MEM_ASSOCIATED_MEMOBJECT>(own, "memory")(),
                                                          .origin_bytes = ask<CL_MEM_OFFSET>(own, "memory"),
                                                          .read_only = (flags & CL_MEM_READ_ONLY) != 0});
    return RawBuffer{engine, viewed, 0, ask<CL_MEM_SIZE>(own, "memory") / element_bytes}.view(offset, count);
}

NativeMemory detail::native_memory(const RawBuffer& buffer, std::size_t element_bytes) {
    return buffer.size == 0 ? NativeMemory{} : NativeMemory{buffer.memory->buffer(), buffer.offset * element_bytes};
}

}  // namespace clsignal
