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

/// How the two directions of an FFT of N points are scaled. The first three are the `norm` values of numpy.fft.
enum class Norm {
    backward,  ///< The inverse transform divides by N.
    ortho,     ///< Both directions divide by sqrt(N).
    forward,   ///< The forward transform divides by N.
    none       ///< Neither direction is scaled, as in FFTW.
};

/// The detector, which replaces each complex value with a real one.
enum class Detect {
    none,       ///< Keeps the complex value x.
    magnitude,  ///< Gives |x|.
    power,      ///< Gives |x|^2.
    power_db    ///< Gives 10 log10(|x|^2). Zero gives a finite floor, which is -379.3 dB in single precision.
};

/// The memory layout of a batch of arrays, counted in the arrays' own samples. By default the arrays are packed.
struct Spacing {
    /// The distance between neighbouring elements on each axis. Empty means packed, in row-major order.
    std::vector<std::size_t> strides{};
    /// The distance from the start of one array to the start of the next. 0 means that the arrays follow each other.
    std::size_t distance = 0;
};

/// The real weights of a window function. Any range of float or double converts to a Window; see make_window().
struct Window {
    /// Makes an empty window, which selects the operator's default.
    Window() = default;
    /// Copies a list of weights.
    Window(std::initializer_list<double> values) : weights(values) {}
    /// Copies a range of weights.
    template <detail::TapsFor<double> R>
    Window(const R& values) : weights(std::ranges::begin(values), std::ranges::end(values)) {}

    /// One finite weight for each sample.
    std::vector<double> weights{};
};

/// The size, the scaling and the memory layout of an FFT, and the steps that are fused into its kernels.
/// A transform with integer input, a shorter `frame`, a `hop`, a `window` or a detector has no inverse.
struct FftOptions {
    /// The transform's length on each of one to three axes, with up to 2^30 points in all. Required.
    Shape shape{};
    /// The transforms in the usual call, which guides the choice of kernels. 0 means unknown.
    /// A call may hold any number of transforms.
    std::size_t batch = 0;
    /// How the forward and the inverse transform are scaled.
    Norm norm = Norm::backward;
    /// The memory layout of the samples: the input of forward(), and the output of inverse().
    Spacing samples{};
    /// The memory layout of the bins: the output of forward(), and the input of inverse().
    Spacing bins{};
    /// The shape of one input frame, which is padded with zeros at the end of each axis up to `shape`.
    /// Empty means `shape`.
    Shape frame{};
    /// The samples from the start of one input frame to the start of the next. A hop below the frame's length overlaps.
    /// 0 means that the frames follow each other. Only for one axis, and not together with `samples.distance`.
    std::size_t hop = 0;
    /// The weights that multiply each input frame, one for each sample of the frame. Empty means no window.
    Window window{};
    /// Moves zero frequency to the centre of each axis, as numpy.fft.fftshift does.
    /// The last axis of a real FFT is not shifted, and a real FFT with only one axis refuses the option.
    bool shift = false;
    /// Replaces each bin with its magnitude, its power or its power in dB. The output type must then be real.
    Detect detect = Detect::none;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
    /// Optional OpenCL C source for a function that changes each input value, after conversion, padding and the window:
    /// `float2 load(float2 value, uint index, ulong transform, global const float* data)`
    /// `index` is the element's row-major number in its array, and `transform` is the array's number in the call.
    /// The function applies in both directions. In double precision, the types are double2 and double.
    std::string load{};
    /// Optional OpenCL C source for a function that changes each output value, after scaling and before the detector:
    /// `float2 store(float2 value, uint index, ulong transform, global const float* data)`
    /// `index` is the element's row-major number in its array, and `transform` is the array's number in the call.
    /// The function applies in both directions. In double precision, the types are double2 and double.
    std::string store{};
    /// The device buffer that the `load` and `store` functions receive as `data`.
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

/// The calls that Fft and RealFft share.
/// For a transform in place, the output starts at the input's address. Any other call leaves the input unchanged.
template <class In, class Out>
class Fourier : public ArrayOperator {
    static constexpr bool invertible = std::same_as<In, Computed<In>> && std::same_as<Out, ComplexOf<In>>;

public:
    /// Plans the transform and compiles its kernels.
    Fourier(const Context& context, const FftOptions& options)
        : ArrayOperator(make_fft(context, sample_type_of<In>, sample_type_of<Out>, options)) {}

    /// Transforms every array in `samples`. Blocks.
    /// Returns the length of the output, which is output_size(samples.size()).
    std::size_t forward(std::span<const In> samples, std::span<Out> bins) { return any().forward(samples, bins); }

    /// Runs the inverse transform on every array in `bins`. Blocks. Throws if the options leave no inverse.
    /// Returns the length of the output, which is inverse_size(bins.size()).
    std::size_t inverse(std::span<const Out> bins, std::span<In> samples) requires invertible {
        return any().inverse(bins, samples);
    }

    /// Queues forward() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue_forward(const Buffer<In>& samples, const Buffer<Out>& bins, const std::vector<Event>& after = {}) {
        return any().enqueue_forward(samples, bins, after);
    }

    /// Queues inverse() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue_inverse(const Buffer<Out>& bins, const Buffer<In>& samples,
                          const std::vector<Event>& after = {}) requires invertible {
        return any().enqueue_inverse(bins, samples, after);
    }

    /// Returns exactly how many samples an inverse call on this many bins needs in its output.
    [[nodiscard]] std::size_t inverse_size(std::size_t bins) const requires invertible {
        return any().inverse_size(bins);
    }
};

}  // namespace detail

/// The FFT of complex samples, of any size on one to three axes, as numpy.fft.fftn computes it.
/// A call transforms any whole number of arrays.
/// `Out` is the complex type in the input's precision, or the real type if FftOptions::detect is set.
template <detail::ComplexSample In, detail::BinsOf<In> Out = detail::ComplexOf<In>>
class Fft : public detail::Fourier<In, Out> {
public:
    using detail::Fourier<In, Out>::Fourier;
};

/// The FFT of real samples, of any size on one to three axes, as numpy.fft.rfftn computes it.
/// A last axis of n samples gives the n / 2 + 1 bins of the non-negative frequencies.
/// A call transforms any whole number of arrays.
/// `Out` is the complex type in the input's precision, or the real type if FftOptions::detect is set.
template <detail::RealSample In, detail::BinsOf<In> Out = detail::ComplexOf<In>>
class RealFft : public detail::Fourier<In, Out> {
public:
    using detail::Fourier<In, Out>::Fourier;
};

}  // namespace clsignal
