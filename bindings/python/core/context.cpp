// Devices, contexts, and the OpenCL objects that PyOpenCL shares as integers.
#include "keywords.hpp"
#include "opencl_loader.hpp"

namespace clsignal::python {
namespace {

template <class Object>
Object* handle_at(std::uintptr_t address) {
    return reinterpret_cast<Object*>(address);  // NOLINT(performance-no-int-to-ptr)
}

std::uintptr_t address_of(const void* handle) { return reinterpret_cast<std::uintptr_t>(handle); }

void bind_descriptions(nb::module_& module) {
    nb::class_<Device>(module, "Device")
        .def_ro("index", &Device::index)
        .def_ro("name", &Device::name)
        .def_ro("platform", &Device::platform)
        .def_ro("driver", &Device::driver)
        .def_prop_ro("kind", [](const Device& device) { return name_of(device.kind); })
        .def_ro("compute_units", &Device::compute_units)
        .def_ro("memory_bytes", &Device::memory_bytes)
        .def_ro("max_allocation_bytes", &Device::max_allocation_bytes)
        .def_ro("local_memory_bytes", &Device::local_memory_bytes)
        .def_ro("double_precision", &Device::double_precision)
        .def_ro("shares_host_memory", &Device::shares_host_memory);

    nb::class_<KernelChoice>(module, "KernelChoice")
        .def_ro("problem", &KernelChoice::problem)
        .def_ro("strategy", &KernelChoice::strategy)
        .def_prop_ro("family", [](const KernelChoice& choice) { return name_of(choice.family); })
        .def_ro("parameters", &KernelChoice::parameters)
        .def_ro("fallback", &KernelChoice::fallback)
        .def_ro("tuned_for", &KernelChoice::tuned_for)
        .def_ro("description", &KernelChoice::description);
}

Context open_context(const std::string& selector, const nb::dict& keywords) {
    const auto options = options_from<ContextOptions>(keywords);
    const nb::gil_scoped_release while_the_runtime_starts;
    return Context(selector, options);
}

Context adopt_queue(std::uintptr_t queue, const nb::dict& keywords) {
    const auto options = options_from<ContextOptions>(keywords);
    const nb::gil_scoped_release while_the_runtime_starts;
    return interop::adopt(handle_at<_cl_command_queue>(queue), options);
}

DeviceArray view_memory(const Context& context, std::uintptr_t memory, std::size_t offset, std::size_t bytes) {
    if (bytes == 0) {
        return {context, {}};
    }
    return {context, interop::view<std::byte>(context, handle_at<_cl_mem>(memory), offset, bytes)};
}

}  // namespace

void bind_context(nb::module_& module) {
    nb::enum_<SampleType> types(module, "SampleType");
    for (int i = 0; i <= static_cast<int>(SampleType::cu8); ++i) {
        const auto type = static_cast<SampleType>(i);
        types.value(std::string(sample_name(type)).c_str(), type);
    }
    bind_descriptions(module);

    nb::class_<Event>(module, "Event").def_prop_ro("address", [](const Event& event) {
        return address_of(interop::native(event));
    });
    const nb::class_<AnyBuffer> buffer(module, "Buffer");
    nb::class_<DeviceArray>(module, "DeviceArray").def("buffer", [](const DeviceArray& array, SampleType type) {
        return array.as(type);
    });

    nb::class_<Context>(module, "Context")
        .def_prop_ro("device", &Context::device)
        .def_prop_ro("queue_address", [](const Context& context) { return address_of(interop::native(context)); })
        .def("finish", &Context::finish, WithoutGil())
        .def("view", view_memory)
        .def("event", [](const Context& context,
                         std::uintptr_t event) { return interop::event(context, handle_at<_cl_event>(event)); })
        .def(
            "upload", [](const Context& context, const Taps& values) { return AnyBuffer(context, span_of(values)); },
            WithoutGil());

    module.def("add_runtimes", add_runtimes);
    module.def("devices", devices, WithoutGil());
    module.def("open_context", open_context);
    module.def("adopt_queue", adopt_queue);
}

}  // namespace clsignal::python
