// The chirp z-transform and the zoom FFT, with the definitions of scipy.signal.czt and zoom_fft.
#pragma once

#include <cstddef>
#include <optional>

#include "clsignal/context.hpp"
#include "clsignal/fft.hpp"
#include "clsignal/transform.hpp"

namespace clsignal {

/// The band of a zoom FFT, in cycles per sample. Any finite frequencies are allowed, in either order.
struct ZoomBand {
    double low = 0;         ///< The frequency of the first point.
    double high = 0;        ///< The frequency at which the band ends.
    bool endpoint = false;  ///< If set, the last point lies at `high`. Otherwise it lies one step before `high`.
};

/// The lengths, the contour and the channels of a ChirpZ.
/// Point k is the z-transform at z = a w^-k, which is the sum over n of x[n] a^-n w^(n k).
///
/// Off the unit circle, the powers w^(n^2 / 2) for n below max(size, points) multiply the rounding error by their
/// range. A range above 2^16 is refused in single precision, and a range above 2^44 in double precision. So is an `a`
/// for which |a|^-(size - 1) exceeds the square root of the precision's largest number.
struct ChirpZOptions {
    /// The samples of one channel in one input array, from 1 to 2^26. Required.
    std::size_t size = 0;
    /// The points of one channel in one output array, up to 2^26. 0 means `size`.
    std::size_t points = 0;
    /// The ratio of each point of the contour to the next. Unset means exp(-2 pi i / points), as in a DFT.
    std::optional<cf64> w{};
    /// The first point of the contour.
    cf64 a = 1;
    /// Makes a zoom FFT, whose points are evenly spaced over this band. Not together with `w` or `a`.
    std::optional<ZoomBand> band{};
    /// Replaces each point with its magnitude, its power or its power in dB. The output type must then be real.
    Detect detect = Detect::none;
    /// The channels in one array, from 1 to 65536, with up to 2^30 samples in all. Each is transformed separately.
    std::size_t channels = 1;
    /// How the channels share an array, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The arrays in the usual call, which guides the choice of kernels. 0 means unknown.
    std::size_t batch = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
};

/// Makes a ChirpZ with run-time types.
/// `output` is complex_type_of(input), or real_type_of(input) if `options.detect` is set.
CLSIGNAL_API AnyTransform make_chirp_z(const Context& context, SampleType input, SampleType output,
                                       const ChirpZOptions& options);

/// The z-transform of real or complex arrays along an arc or a spiral. A call takes any whole number of arrays.
/// `Out` is the complex type in the input's precision, or the real type if ChirpZOptions::detect is set.
template <Sample In, detail::BinsOf<In> Out = detail::ComplexOf<In>>
class ChirpZ : public detail::ArrayFilter<In, Out> {
public:
    /// Plans the transform and compiles its kernels.
    ChirpZ(const Context& context, const ChirpZOptions& options)
        : detail::ArrayFilter<In, Out>(make_chirp_z(context, sample_type_of<In>, sample_type_of<Out>, options)) {}
};

}  // namespace clsignal
