// Turns the C interface's pointers, counts and integers into the C++ library's types.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/c/boundary.hpp"

namespace clsignal::c {

/// No array of coefficients is longer. The limit catches a wrong count before the array is read.
inline constexpr std::size_t most_coefficients = std::size_t{1} << 30;

/// The C enumerators have the values of the C++ ones, whose ranges the C++ library checks.
inline SampleType type_from(clsignal_type type) { return static_cast<SampleType>(type); }

inline std::optional<double> unless_unset(double value) {
    return value == CLSIGNAL_UNSET ? std::nullopt : std::optional(value);
}

template <class T>
std::vector<T> list_from(std::string_view name, const T* values, std::size_t count) {
    require_address(name, static_cast<const void*>(values), count);
    require_within(fmt::format("the length of {}", name), count, 0, most_coefficients);
    return {values, values + count};
}

/// Copies a result of a length that the caller cannot know. Each element is one or more doubles.
/// A null `destination` with no room asks only for the count.
template <class Element>
void deliver(const std::vector<Element>& result, std::string_view name, double* destination, std::size_t room,
             std::size_t* count) {
    required(count, "count") = result.size();
    require_address(name, destination, room);
    if (destination != nullptr && room < result.size()) {
        refuse("{} has room for {} elements, but {} are needed", name, room, result.size());
    }
    if (destination != nullptr) {
        std::ranges::copy(std::as_bytes(std::span(result)), reinterpret_cast<std::byte*>(destination));
    }
}

AnyConstSpan taps_from(const void* taps, clsignal_type type, std::size_t count);
std::vector<AnyConstSpan> filters_from(const void* taps, clsignal_type type, std::size_t count, std::size_t filters);
std::vector<Section> sections_from(const double* sections, std::size_t count);
Shape shape_from(std::string_view name, const clsignal_shape& shape);
std::string text_from(std::string_view name, const char* text);
UserData data_from(const clsignal_buffer* data);

}  // namespace clsignal::c
