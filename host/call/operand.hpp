// The caller's memory, on the host or on the device, and the part of it that a call uses.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "clsignal/any/buffer.hpp"
#include "clsignal/any/span.hpp"

namespace clsignal::call {

/// One argument of a call: a span or a buffer.
struct Operand {
    template <class T>
    Operand(std::string_view argument, std::span<T> elements)
        : name(argument),
          size(elements.size()),
          element_bytes(sizeof(T)),
          alignment(Sample<std::remove_const_t<T>> ? sizeof(T) : alignof(T)),
          host(elements.data()) {}

    template <class T>
    Operand(std::string_view argument, const Buffer<T>& elements)
        : name(argument), size(elements.size()), element_bytes(sizeof(T)), buffer(untyped(elements)) {}

    /// These two refuse samples of another type than `expected`.
    Operand(std::string_view argument, AnyConstSpan samples, SampleType expected);
    Operand(std::string_view argument, const AnyBuffer& samples, SampleType expected);

    /// Returns how many units of `unit` elements the operand holds. Refuses a remainder. `units` names the units.
    [[nodiscard]] std::size_t whole_units(std::size_t unit, std::string_view units) const;
    /// Refuses any other size. `because` names the argument that sets the size.
    void require_size(std::size_t expected, std::string_view because) const;

    std::string_view name;
    std::size_t size;
    std::size_t element_bytes;
    /// The alignment in bytes that a host address needs.
    /// Kernels load whole samples, but std::complex is aligned only to one of its parts.
    std::size_t alignment = 1;
    const void* host = nullptr;
    /// Set if the operand is on the device.
    std::optional<detail::RawBuffer> buffer{};
};

/// The elements of an operand that a call, or a piece of a call, uses: `rows` rows of `length`, `pitch` apart.
struct Region {
    std::size_t offset = 0;
    std::size_t length = 0;
    std::size_t rows = 1;
    std::size_t pitch = 1;
    /// True if a row of an output has elements that the kernels leave alone, and which must keep their values.
    bool has_gaps = false;

    /// The elements from the start of the first row to the end of the last.
    [[nodiscard]] std::size_t extent() const;
    /// The elements in all rows.
    [[nodiscard]] std::size_t elements() const;
};

/// Gives the region for `count` units of work from unit `first` on.
using RegionOf = std::function<Region(std::size_t first, std::size_t count)>;

/// Each unit of work takes the next `elements` of the operand.
RegionOf per_unit(std::size_t elements);

/// How a call uses one operand.
struct Use {
    const Operand& operand;
    RegionOf region;
    bool written;
};

inline Use reads(const Operand& operand, RegionOf region) { return {operand, std::move(region), false}; }
inline Use writes(const Operand& operand, RegionOf region) { return {operand, std::move(region), true}; }

}  // namespace clsignal::call
