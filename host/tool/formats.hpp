// The library's sample types, by name and as types.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "clsignal/types.hpp"

namespace tool {

template <class... T>
using OneOfTypes = std::variant<std::type_identity<T>...>;

/// A sample type that is chosen at run time. std::visit gives the C++ type.
using Format = OneOfTypes<float, clsignal::cf32, double, clsignal::cf64, std::int16_t, clsignal::ci16, clsignal::ci8,
                          clsignal::cu8>;

inline constexpr std::string_view format_names =
    "f32, cf32, f64, cf64, i16, ci16, ci8, cu8 or another of SigMF's types";

template <class T>
inline constexpr bool is_complex_sample = !std::is_arithmetic_v<T>;

/// The real and the complex type in which samples of type T are computed.
template <class T>
using RealFor = decltype(std::real(clsignal::Computed<T>{}));
template <class T>
using ComplexFor = std::complex<RealFor<T>>;

/// Looks a format up by its name or an alias, in any letter case.
std::optional<Format> format_named(std::string_view name);

std::string_view name_of(const Format& format);
bool is_complex(const Format& format);
clsignal::SampleType sample_type_of(const Format& format);

}  // namespace tool
