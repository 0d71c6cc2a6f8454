// The public handles: Context, Buffer and Event.
#include "clsignal/context.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "math/integers.hpp"
#include "runtime/access.hpp"

namespace clsignal {
namespace {

std::shared_ptr<runtime::Engine> open_native(const ContextOptions& options, const runtime::Settings& settings) {
    if (options.kernels != KernelFamily::automatic && options.kernels != KernelFamily::native) {
        refuse("kernels is {}, but the native context runs no OpenCL kernels", runtime::name_of(options.kernels));
    }
    auto engine = std::make_shared<runtime::Engine>(settings);
    engine->log("using native loops on the calling thread");
    return engine;
}

std::shared_ptr<runtime::Engine> open_selected(std::string_view selector, const ContextOptions& options) {
    const runtime::Settings settings = runtime::read_settings(options);
    const std::string wanted = selector.empty() ? runtime::environment("CLSIGNAL_DEVICE") : std::string(selector);
    if (runtime::selects_native(wanted)) {
        return open_native(options, settings);
    }
    const std::string_view origin = selector.empty() ? "CLSIGNAL_DEVICE" : "the device selector";
    return runtime::open_first(select(runtime::discover(), wanted, origin), settings);
}

std::shared_ptr<runtime::Engine> open_listed(const Device& device, const ContextOptions& options) {
    if (device.name == runtime::native_facts().device.name) {
        return open_native(options, runtime::read_settings(options));
    }
    const runtime::Inventory inventory = runtime::discover();
    if (device.index >= inventory.devices.size() || inventory.devices[device.index].facts.device.name != device.name) {
        refuse("device {} ('{}') is not one that devices() lists", device.index, device.name);
    }
    return runtime::open_first({inventory.devices[device.index]}, runtime::read_settings(options));
}

}  // namespace

std::vector<Device> devices() {
    std::vector<Device> list;
    for (const runtime::FoundDevice& found : runtime::discover().devices) {
        list.push_back(found.facts.device);
    }
    return list;
}

Context::Context() : Context("") {}
Context::Context(std::string_view selector, const ContextOptions& options)
    : engine_(open_selected(selector, options)) {}
Context::Context(const Device& device, const ContextOptions& options) : engine_(open_listed(device, options)) {}
Context::Context(std::shared_ptr<runtime::Engine> engine) : engine_(std::move(engine)) {}

const Device& Context::device() const { return detail::Access::engine(*this)->facts().device; }

void Context::finish() const { detail::Access::engine(*this)->finish(); }

detail::RawBuffer Context::make_buffer(const void* values, std::size_t count, std::size_t element_bytes) const {
    runtime::Engine& engine = *detail::Access::engine(*this);
    const std::size_t bytes = math::saturating_product(count, element_bytes);
    runtime::MemoryPtr memory = engine.allocate(bytes, fmt::format("a buffer of {} elements", count), values);
    if (memory && values == nullptr) {
        engine.clear(*memory, bytes);
    }
    return {engine_, std::move(memory), 0, count};
}

void Context::write(const void* values, std::size_t count, std::size_t element_bytes,
                    const detail::RawBuffer& to) const {
    runtime::Engine& engine = *detail::Access::engine(*this);
    require_own(engine, to, "buffer");
    if (count > to.size) {
        refuse("buffer has room for {} elements, but {} are to be uploaded", to.size, count);
    }
    if (count > 0) {
        engine.wait(engine.write(*to.memory, to.offset * element_bytes, values, count * element_bytes));
    }
}

void Context::read(const detail::RawBuffer& from, void* values, std::size_t room, std::size_t element_bytes) const {
    runtime::Engine& engine = *detail::Access::engine(*this);
    require_own(engine, from, "buffer");
    if (from.size > room) {
        refuse("values has room for {} elements, but the buffer holds {}", room, from.size);
    }
    if (from.size > 0) {
        engine.wait(engine.read(*from.memory, from.offset * element_bytes, values, from.size * element_bytes));
    }
}

void Event::wait() const {
    if (engine_) {
        engine_->wait(completion_);
    }
}

bool Event::ready() const { return !engine_ || engine_->progress(completion_) != runtime::Progress::pending; }

namespace detail {

RawBuffer RawBuffer::view(std::size_t first, std::size_t count) const {
    const std::size_t held = memory ? size : 0;
    if (first > held || count > held - first) {
        refuse("a view of {} elements at offset {} does not fit a buffer of {}", count, first, held);
    }
    return {engine, memory, offset + first, count};
}

RawBuffer RawBuffer::retyped(std::size_t element_bytes, std::size_t new_element_bytes) const {
    if (offset * element_bytes % new_element_bytes != 0 || size * element_bytes % new_element_bytes != 0) {
        refuse("a view of {} bytes at byte {} is not whole elements of {} bytes", size * element_bytes,
               offset * element_bytes, new_element_bytes);
    }
    return {engine, memory, offset * element_bytes / new_element_bytes, size * element_bytes / new_element_bytes};
}

}  // namespace detail
}  // namespace clsignal
