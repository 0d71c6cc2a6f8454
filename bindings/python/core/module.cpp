// The module's entry point, its exceptions, and the guard that keeps an operator to one thread at a time.
#include <utility>

#include "core.hpp"

namespace clsignal::python {
namespace {

struct ExceptionTypes {
    nb::handle no_device, device, busy;
};

ExceptionTypes exception_types;

// The type lives as long as the process.
nb::handle add_exception(nb::module_& module, const std::string& name, const char* doc) {
    const nb::handle type = PyErr_NewExceptionWithDoc(("clsignal." + name).c_str(), doc, PyExc_RuntimeError, nullptr);
    module.attr(name.c_str()) = type;
    return type;
}

nb::handle exception_for(ErrorCode code) {
    switch (code) {
        case ErrorCode::invalid_argument:
            return PyExc_ValueError;
        case ErrorCode::unsupported:
            return PyExc_NotImplementedError;
        case ErrorCode::out_of_memory:
            return PyExc_MemoryError;
        case ErrorCode::no_device:
            return exception_types.no_device;
        default:
            return exception_types.device;
    }
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
    try {
        std::rethrow_exception(exception);
    } catch (const Error& error) {
        // A driver's build log need not be UTF-8, which this function tolerates.
        PyErr_Format(exception_for(error.code()).ptr(), "%s", error.what());
    }
}

// `with guard as value` gives the value, or raises if another `with` is open. The GIL protects `busy`.
// In C++, no KeyboardInterrupt can come between the claim and the start of the `with` block.
struct Exclusive {
    nb::object value;
    bool busy = false;

    nb::object enter() {
        if (std::exchange(busy, true)) {
            PyErr_SetString(exception_types.busy.ptr(), "the operator is in use, and serves one thread at a time");
            throw nb::python_error();
        }
        return value;
    }
};

void bind_module(nb::module_& module) {
    // Operators in global variables may outlive the module, which is no fault.
    nb::set_leak_warnings(false);
    exception_types = {
        .no_device = add_exception(module, "NoDeviceError", "No OpenCL device matches the selector."),
        .device = add_exception(module, "DeviceError", "The device refused a kernel, or failed to run a call."),
        .busy = add_exception(module, "BusyError", "Another thread is using the operator.")};
    nb::register_exception_translator(translate);

    module.attr("version") = CLSIGNAL_VERSION;
    nb::class_<Exclusive>(module, "Exclusive")
        .def(nb::init<nb::object>())
        .def("__enter__", &Exclusive::enter, nb::sig("def __enter__(self) -> typing.Any"))
        .def("__exit__", [](Exclusive& guard, const nb::args&) { guard.busy = false; });

    bind_context(module);
    bind_streams(module);
    bind_transforms(module);
    bind_chains(module);
    bind_design(module);
    bind_direct_form(module);
    bind_transpose(module);
    bind_nr(module);
}

}  // namespace
}  // namespace clsignal::python

NB_MODULE(_core, module) { clsignal::python::bind_module(module); }  // NOLINT(performance-unnecessary-value-param)
