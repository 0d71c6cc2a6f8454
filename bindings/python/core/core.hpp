// The extension module clsignal._core, which the Python package wraps. Nothing in the module is public.
//
// The module checks what memory safety needs. The package checks dtypes and shapes, and allocates the outputs.
// A call that computes has two overloads. The first takes host arrays and blocks.
// The second takes device arrays and a list of events, and returns an event.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "clsignal/clsignal.hpp"

namespace clsignal::python {

namespace nb = nanobind;

/// Releases the GIL for the whole of a call, once its arguments are converted.
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using Events = std::vector<Event>;

void bind_context(nb::module_& module);
void bind_streams(nb::module_& module);
void bind_transforms(nb::module_& module);
void bind_chains(nb::module_& module);
void bind_design(nb::module_& module);
void bind_direct_form(nb::module_& module);
void bind_transpose(nb::module_& module);
void bind_nr(nb::module_& module);

/// Adds the two queries that say which kernels an operator runs.
template <class Operator>
nb::class_<Operator> with_description(nb::class_<Operator> bound) {
    return bound.def("describe", &Operator::describe).def("choices", &Operator::choices);
}

}  // namespace clsignal::python
