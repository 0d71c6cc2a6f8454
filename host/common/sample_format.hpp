// The storage format of each sample type. A "part" is a real or an imaginary component.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "clsignal/types.hpp"
#include "common/fail.hpp"

namespace clsignal {

struct SampleFormat {
    std::string_view name;
    std::string_view part_type;  ///< The name of a part's type in OpenCL C.
    std::size_t part_bytes;
    std::size_t parts;  ///< 1 for real samples, 2 for complex samples.
    bool is_integer;
    bool is_unsigned;

    [[nodiscard]] constexpr std::size_t bytes() const { return part_bytes * parts; }
    [[nodiscard]] constexpr bool is_double() const { return part_bytes == sizeof(double); }
    /// The size of one part after conversion to floating point.
    [[nodiscard]] constexpr std::size_t scalar_bytes() const { return is_double() ? sizeof(double) : sizeof(float); }
};

inline constexpr std::array<SampleFormat, 8> sample_formats{{
    {"f32", "float", 4, 1, false, false},
    {"cf32", "float", 4, 2, false, false},
    {"f64", "double", 8, 1, false, false},
    {"cf64", "double", 8, 2, false, false},
    {"i16", "short", 2, 1, true, false},
    {"ci16", "short", 2, 2, true, false},
    {"ci8", "char", 1, 2, true, false},
    {"cu8", "uchar", 1, 2, true, true},
}};

/// Refuses a value that names no sample type.
inline const SampleFormat& format_of(SampleType type) {
    require_enumerator("the sample type", type, SampleType::cu8);
    return sample_formats.at(static_cast<std::size_t>(type));
}

/// The floating-point type in which samples of type `input` are computed: real for 1 part, complex for 2 parts.
inline SampleType computed_type(SampleType input, std::size_t parts) {
    if (format_of(input).is_double()) {
        return parts == 1 ? SampleType::f64 : SampleType::cf64;
    }
    return parts == 1 ? SampleType::f32 : SampleType::cf32;
}

}  // namespace clsignal
