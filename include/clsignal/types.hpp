// Sample types and layouts.
#pragma once

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <type_traits>

namespace clsignal {

/// A sample type as a run-time value.
enum class SampleType {
    f32,   ///< Real, single precision: float.
    cf32,  ///< Complex, single precision: cf32.
    f64,   ///< Real, double precision: double.
    cf64,  ///< Complex, double precision: cf64.
    i16,   ///< Real, signed 16 bits: std::int16_t. Operators read a sample as code / 32768.
    ci16,  ///< Complex, signed 16 bits for each part: ci16.
    ci8,   ///< Complex, signed 8 bits for each part: ci8.
    cu8    ///< Complex, unsigned 8 bits for each part: cu8.
};

/// A complex sample in single precision.
using cf32 = std::complex<float>;
/// A complex sample in double precision.
using cf64 = std::complex<double>;

/// A complex sample with signed 16-bit I and Q. Operators read each part as code / 32768.
struct alignas(4) ci16 {
    std::int16_t re, im;
};

/// A complex sample with signed 8-bit I and Q. Operators read each part as code / 128.
struct alignas(2) ci8 {
    std::int8_t re, im;
};

/// A complex sample with unsigned 8-bit I and Q, as an RTL-SDR gives.
/// Operators read each part as (code - zero_point) / 128. The option `zero_point` is 127.5 by default.
struct alignas(2) cu8 {
    std::uint8_t re, im;
};

/// How several channels or filters share one span.
enum class Layout {
    interleaved,  ///< Frame after frame. A frame holds one sample of every channel.
    planar,       ///< Channel after channel. Each channel has an equal share of the span.
};

/// One second-order section of a recursive filter: b0, b1, b2, a0, a1 and a2, as in a row of SciPy's `sos`.
/// The section's transfer function is (b0 + b1 z^-1 + b2 z^-2) / (a0 + a1 z^-1 + a2 z^-2).
using Section = std::array<double, 6>;

namespace detail {

template <SampleType Type, class Float>
struct TraitsOf {
    static constexpr SampleType type = Type;
    using Computed = Float;
};

template <class T>
struct Traits {};
template <>
struct Traits<float> : TraitsOf<SampleType::f32, float> {};
template <>
struct Traits<cf32> : TraitsOf<SampleType::cf32, cf32> {};
template <>
struct Traits<double> : TraitsOf<SampleType::f64, double> {};
template <>
struct Traits<cf64> : TraitsOf<SampleType::cf64, cf64> {};
template <>
struct Traits<std::int16_t> : TraitsOf<SampleType::i16, float> {};
template <>
struct Traits<ci16> : TraitsOf<SampleType::ci16, cf32> {};
template <>
struct Traits<ci8> : TraitsOf<SampleType::ci8, cf32> {};
template <>
struct Traits<cu8> : TraitsOf<SampleType::cu8, cf32> {};

}  // namespace detail

/// A type that operators take as input: float, cf32, double, cf64, std::int16_t, ci16, ci8 or cu8.
template <class T>
concept Sample = requires {
    detail::Traits<T>::type;
};

/// The floating-point type to which samples of type `T` are converted. Integer samples become float or cf32.
template <Sample T>
using Computed = typename detail::Traits<T>::Computed;

/// The SampleType that stands for `T`.
template <Sample T>
inline constexpr SampleType sample_type_of = detail::Traits<T>::type;

namespace detail {

template <Sample T>
using RealOf = decltype(std::real(Computed<T>{}));

template <Sample T>
using ComplexOf = std::complex<RealOf<T>>;

template <class R>
concept Contiguous = std::ranges::contiguous_range<R> && std::ranges::sized_range<R>;

template <class R>
using ValueOf = std::ranges::range_value_t<R>;

/// Taps have either precision, and are complex only if the output is.
template <class R, class Out>
concept TapsFor = Contiguous<R> &&
    (std::same_as<ValueOf<R>, float> || std::same_as<ValueOf<R>, double> ||
     (std::same_as<Out, ComplexOf<Out>> && (std::same_as<ValueOf<R>, cf32> || std::same_as<ValueOf<R>, cf64>)));

}  // namespace detail
}  // namespace clsignal
