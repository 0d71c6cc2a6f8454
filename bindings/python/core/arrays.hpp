// The arrays that cross the module's boundary: samples on the host or on a device, coefficients, and results.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "clsignal/interop.hpp"
#include "core.hpp"

namespace clsignal::python {

/// The memory of a C-contiguous array of any dtype. `Byte` is const for an array that is only read.
template <class Byte>
struct HostArray {
    Byte* data = nullptr;
    std::size_t bytes = 0;

    [[nodiscard]] auto as(SampleType type) const {
        using Span = std::conditional_t<std::is_const_v<Byte>, AnyConstSpan, AnySpan>;
        return Span(type, data, bytes / sample_bytes(type));
    }

    template <class T>
    [[nodiscard]] auto as() const {
        using Element = std::conditional_t<std::is_const_v<Byte>, const T, T>;
        return std::span(reinterpret_cast<Element*>(data), bytes / sizeof(T));
    }
};

using Input = HostArray<const std::byte>;
using Output = HostArray<std::byte>;

/// The memory of a contiguous PyOpenCL array.
struct DeviceArray {
    Context context;
    Buffer<std::byte> memory;

    [[nodiscard]] AnyBuffer as(SampleType type) const;

    template <class T>
    [[nodiscard]] Buffer<T> as() const {
        return memory.as<T>();
    }
};

/// Taps or a kernel, in a floating-point dtype.
using Taps = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using Sections = nb::ndarray<const double, nb::shape<-1, 6>, nb::c_contig, nb::device::cpu>;

AnyConstSpan span_of(const Taps& taps);
std::vector<AnyConstSpan> spans_of(const std::vector<Taps>& filters);
std::span<const Section> span_of(const Sections& sections);

/// Returns the complex type of the input's precision if any filter is complex, and otherwise the computed type.
SampleType filtered_type(SampleType input, const std::vector<AnyConstSpan>& filters);

/// Returns the real type of the input's precision if there is a detector, and otherwise the complex type.
SampleType detected_type(SampleType input, Detect detect);

/// Returns a copy of the values' memory, for numpy.frombuffer.
template <class T>
nb::bytearray bytes_of(const std::vector<T>& values) {
    return nb::bytearray(values.data(), values.size() * sizeof(T));
}

}  // namespace clsignal::python

// The buffer protocol is the cheapest way to an array's memory, and also takes the dtypes of complex integers.
template <class Byte>
struct nanobind::detail::type_caster<clsignal::python::HostArray<Byte>> {
    NB_TYPE_CASTER(clsignal::python::HostArray<Byte>, const_name("object"))

    type_caster() = default;
    type_caster(const type_caster&) = delete;
    type_caster(type_caster&&) = delete;
    type_caster& operator=(const type_caster&) = delete;
    type_caster& operator=(type_caster&&) = delete;
    ~type_caster() { PyBuffer_Release(&view_); }

    bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        const int access = std::is_const_v<Byte> ? PyBUF_SIMPLE : PyBUF_WRITABLE;
        if (PyObject_GetBuffer(source.ptr(), &view_, access | PyBUF_C_CONTIGUOUS) != 0) {
            PyErr_Clear();
            return false;
        }
        value = {static_cast<Byte*>(view_.buf), static_cast<std::size_t>(view_.len)};
        return true;
    }

private:
    Py_buffer view_{};
};
