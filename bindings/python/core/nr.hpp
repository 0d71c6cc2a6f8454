// What the bindings of the 5G NR operators share.
// A decoder writes its results into an array of records, on the host as on the device.
#pragma once

#include "clsignal/nr.hpp"
#include "factory.hpp"

namespace clsignal::python {

using Bits = std::uint8_t;
using SoftBits = std::int8_t;
using OnDevice = const DeviceArray&;

// Wraps the constructor of an operator that takes the context and structs of options.
template <class Operator, class... Options>
auto constructor() {
    return [](Operator* self, const Context& context, const std::conditional_t<true, nb::dict, Options>&... keywords) {
        const std::tuple options{options_from<Options>(keywords)...};
        const nb::gil_scoped_release while_compiling;
        new (self) Operator(context, std::get<Options>(options)...);
    };
}

template <class Result>
void store(std::span<const Result> results, Output records) {
    require_within("the bytes of the results", records.bytes, results.size_bytes(), results.size_bytes());
    std::ranges::copy(results, records.as<Result>().begin());
}

// The structs that a call takes are converted beforehand, since the call runs without the GIL.
template <class Options>
nb::class_<Options> bind_struct(nb::module_& module, const char* name) {
    return nb::class_<Options>(module, name).def("__init__", [](Options* self, const nb::dict& keywords) {
        new (self) Options(options_from<Options>(keywords));
    });
}

void bind_nr_broadcast(nb::module_& module);

}  // namespace clsignal::python
