// Fourier transforms of any size, with NumPy's sign, order and normalisation.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/transform.hpp"

namespace clsignal {

/// Which direction divides by the number of points: the inverse, both by its root, the forward one, or neither.
enum class Norm { backward, ortho, forward, none };

/// A real output in place of each complex bin. `power_db` is 10 log10 of the power.
enum class Detect { none, magnitude, power, power_db };

/// Where an array's elements lie, counted in its own samples. By default they are packed.
struct Spacing {
    std::vector<std::size_t> strides{};  ///< One for each axis.
    std::size_t distance = 0;            ///< From one array of a batch to the next.
};

/// Real weights, copied from any range of float or double.
struct Window {
    Window() = default;
    Window(std::initializer_list<double> values) : weights(values) {}
    template <detail::TapsFor<double> R>
    Window(const R& values) : weights(std::ranges::begin(values), std::ranges::end(values)) {}

    std::vector<double> weights{};
};

struct FftOptions {
    Shape shape{};
    std::size_t batch = 0;  ///< Transforms in the usual call, which steers the choice. 0 means unknown.
    Norm norm = Norm::backward;
    Spacing samples{};  ///< Of the forward transform's input, which is the inverse's output.
    Spacing bins{};
    Shape frame{};        ///< The input's own shape, if it is to be padded with zeros up to `shape`.
    std::size_t hop = 0;  ///< Samples from one frame to the next, in one dimension. Frames may overlap.
    Window window{};      ///< One weight for each sample of a frame.
    bool shift = false;   ///< Bins are in the order of numpy.fft.fftshift.
    Detect detect = Detect::none;
    std::optional<double> zero_point{};  ///< Of cu8 input, if not 127.5.
    std::string load{};  ///< OpenCL C: float2 load(float2 value, uint index, ulong transform, global const float* data)
    std::string store{};  ///< Likewise, for the function `store`.
    UserData data{};
};

/// Makes an Fft, or a RealFft if `samples` is a real type, with run-time types.
/// `bins` is complex_type_of(samples), or real_type_of(samples) if `options.detect` is set.
CLSIGNAL_API AnyTransform make_fft(const Context& context, SampleType samples, SampleType bins,
                                   const FftOptions& options);

namespace detail {

template <class T>
concept ComplexSample = Sample<T> && std::same_as<Computed<T>, ComplexOf<T>>;

template <class T>
concept RealSample = Sample<T> && !ComplexSample<T>;

/// Complex bins, or real ones from a detector.
template <class Out, class In>
concept BinsOf = std::same_as<Out, ComplexOf<In>> || std::same_as<Out, RealOf<In>>;

/// The output may be the input's own memory, from the same address on. Otherwise the input is left alone.
template <class In, class Out>
class Fourier : public ArrayOperator {
    static constexpr bool invertible = std::same_as<In, Computed<In>> && std::same_as<Out, ComplexOf<In>>;

public:
    Fourier(const Context& context, const FftOptions& options)
        : ArrayOperator(make_fft(context, sample_type_of<In>, sample_type_of<Out>, options)) {}

    /// Returns output_size(samples.size()). Blocks.
    std::size_t forward(std::span<const In> samples, std::span<Out> bins) { return any().forward(samples, bins); }

    std::size_t inverse(std::span<const Out> bins, std::span<In> samples) requires invertible {
        return any().inverse(bins, samples);
    }

    /// On the device, once the events in `after` are complete. These do not block.
    Event enqueue_forward(const Buffer<In>& samples, const Buffer<Out>& bins, const std::vector<Event>& after = {}) {
        return any().enqueue_forward(samples, bins, after);
    }

    Event enqueue_inverse(const Buffer<Out>& bins, const Buffer<In>& samples,
                          const std::vector<Event>& after = {}) requires invertible {
        return any().enqueue_inverse(bins, samples, after);
    }

    /// output_size() for the inverse.
    [[nodiscard]] std::size_t inverse_size(std::size_t bins) const requires invertible {
        return any().inverse_size(bins);
    }
};

}  // namespace detail

/// Transforms of complex samples.
template <detail::ComplexSample In, detail::BinsOf<In> Out = detail::ComplexOf<In>>
class Fft : public detail::Fourier<In, Out> {
public:
    using detail::Fourier<In, Out>::Fourier;
};

/// Transforms of real samples, which have n / 2 + 1 bins on the last axis.
template <detail::RealSample In, detail::BinsOf<In> Out = detail::ComplexOf<In>>
class RealFft : public detail::Fourier<In, Out> {
public:
    using detail::Fourier<In, Out>::Fourier;
};

}  // namespace clsignal
