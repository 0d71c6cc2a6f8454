// The module's entry point, its exceptions, and the guard that keeps an operator to one thread at a time.
#include <utility>

#include "core.hpp"

namespace clsignal::python {
namespace {

nb::object own_exception(const char* name) { return nb::module_::import_("clsignal._errors").attr(name); }

nb::object exception_for(ErrorCode code) {
    switch (code) {
        case ErrorCode::invalid_argument:
            return nb::borrow(PyExc_ValueError);
        case ErrorCode::unsupported:
            return nb::borrow(PyExc_NotImplementedError);
        case ErrorCode::out_of_memory:
            return nb::borrow(PyExc_MemoryError);
        case ErrorCode::no_device:
            return own_exception("NoDeviceError");
        default:
            return own_exception("DeviceError");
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
            PyErr_SetString(own_exception("BusyError").ptr(),
                            "the operator is in use, and serves one thread at a time");
            throw nb::python_error();
        }
        return value;
    }
};

void bind_module(nb::module_& module) {
    // Operators in global variables may outlive the module, which is no fault.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);

    module.attr("version") = CLSIGNAL_VERSION;
    nb::class_<Exclusive>(module, "Exclusive")
        .def(nb::init<nb::object>())
        .def("__enter__", &Exclusive::enter, nb::sig("def __enter__(self) -> typing.Any"))
        .def(
            "__exit__", [](Exclusive& guard, const nb::args&) { guard.busy = false; },
            nb::sig("def __exit__(self, *details: object) -> None"));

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
