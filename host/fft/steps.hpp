// Divides an FFT problem into steps, each of which is one kernel launch.
// Both kernel families use the same steps. A family says what fits one kernel, and completes each step's stage.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include "fft/problem.hpp"

namespace clsignal::fft {

/// How a real FFT converts between stored elements and complex points. cl/fft/planes.cl defines each map.
enum class RealMap { none, pairs, mirror, preprocess, postprocess };

/// Bluestein's algorithm for a DFT of `size` points, as a circular convolution of `padded` points.
/// Consecutive points are `stride` elements apart.
struct Chirp {
    std::size_t size = 0;
    std::size_t padded = 0;
    std::size_t stride = 1;

    /// values() gives exp(-pi i k^2 / size) for each k.
    /// spectrum() gives the DFT of the conjugate chirp at `padded` points, divided by `padded`.
    [[nodiscard]] std::vector<std::complex<double>> values() const;
    [[nodiscard]] std::vector<std::complex<double>> spectrum() const;
};

/// One kernel of a transform: a step of Stockham's algorithm, which computes DFTs of `length` points.
/// A plane is one axis of the array with all the axes after it.
/// The step reads each plane as [length][rest][stride], and writes it as [rest][length][stride].
struct TransformStep {
    enum class Convolution { none, bluestein, response, user_spectrum, rader };
    enum class ChirpOut { none, values, spectrum };

    std::size_t length = 1;
    std::size_t rest = 1;  ///< The product of the lengths of the later steps on this axis.
    std::size_t stride = 1;
    std::size_t planes = 1;    ///< The planes in one transform.
    std::size_t in_plane = 1;  ///< The stored elements of an input plane, before the real and chirp maps.
    std::size_t out_plane = 1;
    Convolution convolution = Convolution::none;

    RealMap real_in = RealMap::none;
    RealMap real_out = RealMap::none;  ///< `postprocess` needs Family::postprocesses_real().
    std::size_t real_size = 2;

    Chirp chirp{};
    bool chirp_in = false;
    ChirpOut chirp_out = ChirpOut::none;

    bool is_first = false;
    bool is_last = false;
    bool ends_forward_half = false;  ///< Whether the step ends a filter's forward transform, and changes the spectrum.
    bool starts_inverse = false;     ///< Whether the step begins a filter's inverse transform.
    bool follows_clfft = false;

    /// Whether each DFT is one contiguous row.
    [[nodiscard]] bool takes_rows() const { return rest * stride == 1; }
};

/// What a kernel family can do in one kernel. Each `planes` argument is the number of planes in one transform.
class Family {
public:
    Family() = default;
    Family(const Family&) = delete;
    Family(Family&&) = delete;
    Family& operator=(const Family&) = delete;
    Family& operator=(Family&&) = delete;
    virtual ~Family() = default;

    /// Returns the lengths of the steps for an axis that has only small prime factors.
    /// The axis's elements are `stride` apart.
    [[nodiscard]] virtual std::vector<std::size_t> split(std::size_t size, std::size_t stride,
                                                         std::size_t planes) const = 0;
    /// The estimated cost of an FFT convolution of rows of this size in one kernel, or 0 if no kernel fits.
    [[nodiscard]] virtual double convolution_cost(std::size_t size, std::size_t planes) const = 0;
    /// Whether one kernel can compute a real FFT as a complex FFT of `pairs` points and its post-processing.
    [[nodiscard]] virtual bool postprocesses_real(std::size_t pairs, std::size_t planes) const = 0;

    /// Whether the family has a kernel for Rader's algorithm.
    [[nodiscard]] virtual bool has_rader() const = 0;
    [[nodiscard]] virtual std::size_t lanes() const = 0;
    /// Sets the file, the kernel and the geometry, and adds the kernel's own defines and tables.
    virtual void complete(const TransformStep& step, dispatch::Stage& stage) const = 0;
};

std::vector<TransformStep> steps_for(const Problem& problem, const Family& family);

/// Throws if a step is too large for the device. That check comes before any table is computed.
Recipe recipe_for(const Problem& problem, std::vector<TransformStep> steps, const Family& family,
                  const runtime::DeviceFacts& facts);

}  // namespace clsignal::fft
