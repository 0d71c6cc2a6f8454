// Samples in host memory, with a type that is known only at run time.
#pragma once

#include <cstddef>
#include <ranges>
#include <string_view>
#include <type_traits>

#include "clsignal/export.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

/// Returns the size of one sample in bytes.
CLSIGNAL_API std::size_t sample_bytes(SampleType type);

/// Returns the type's name, such as "ci16".
CLSIGNAL_API std::string_view sample_name(SampleType type);

/// Returns the floating-point type to which samples of this type are converted: f32, cf32, f64 or cf64.
/// Integer samples are converted to single precision.
CLSIGNAL_API SampleType computed_type_of(SampleType type);

/// Returns the real type in the precision of computed_type_of(type): f32 or f64.
CLSIGNAL_API SampleType real_type_of(SampleType type);

/// Returns the complex type in the precision of computed_type_of(type): cf32 or cf64.
CLSIGNAL_API SampleType complex_type_of(SampleType type);

/// A view of samples that the library may write. Any contiguous range of samples converts to an AnySpan.
/// The view does not own the memory.
struct AnySpan {
    /// Views `count` samples from the address `first` on. The address needs no alignment.
    AnySpan(SampleType sample_type, void* first, std::size_t count) : type(sample_type), data(first), size(count) {}

    /// Views a writable range of samples, such as a std::vector.
    template <detail::Contiguous R>
    requires Sample<detail::ValueOf<R>> && std::ranges::borrowed_range<R> &&
        std::ranges::output_range<R, detail::ValueOf<R>>
        AnySpan(R&& samples)  // NOLINT(bugprone-forwarding-reference-overload): an AnySpan is not a range
        : AnySpan(sample_type_of<detail::ValueOf<R>>, std::ranges::data(samples), std::ranges::size(samples)) {}

    SampleType type;   ///< The type of the samples.
    void* data;        ///< The address of the first sample.
    std::size_t size;  ///< The number of samples.
};

/// A view of samples or taps that the library only reads. Any contiguous range of samples converts to an AnyConstSpan.
/// The view does not own the memory.
struct AnyConstSpan {
    /// Views `count` samples from the address `first` on. The address needs no alignment.
    AnyConstSpan(SampleType sample_type, const void* first, std::size_t count)
        : type(sample_type), data(first), size(count) {}

    /// Views the samples of a writable span, for reading only.
    AnyConstSpan(const AnySpan& samples) : AnyConstSpan(samples.type, samples.data, samples.size) {}

    /// Views a range of samples, such as a std::vector.
    template <detail::Contiguous R>
    requires Sample<detail::ValueOf<R>> AnyConstSpan(const R& samples)
        : AnyConstSpan(sample_type_of<detail::ValueOf<R>>, std::ranges::data(samples), std::ranges::size(samples)) {}

    SampleType type;   ///< The type of the samples.
    const void* data;  ///< The address of the first sample.
    std::size_t size;  ///< The number of samples.
};

}  // namespace clsignal
