// A problem as a sequence of steps, each one kernel. The steps are the same in both families; a family only says
// what fits one kernel, and then completes each step's stage.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include "fft/problem.hpp"

namespace clsignal::fft {

/// As in cl/fft/planes.cl.
enum class RealMap { none, pairs, mirror, preprocess, postprocess };

/// Bluestein's algorithm for `size` points as a convolution of `padded` points, each of which is `run` elements.
struct Chirp {
    std::size_t size = 0;
    std::size_t padded = 0;
    std::size_t run = 1;

    /// exp(-pi i k^2 / size) for each k, and the spectrum that it is convolved with, over `padded`.
    [[nodiscard]] std::vector<std::complex<double>> values() const;
    [[nodiscard]] std::vector<std::complex<double>> spectrum() const;
};

/// Transforms lines of `length` in planes that go from [length][rest][run] to [rest][length][run].
struct Step {
    enum class Convolution { none, bluestein, user_spectrum, rader };
    enum class ChirpOut { none, values, spectrum };

    std::size_t length = 1;
    std::size_t rest = 1;
    std::size_t run = 1;
    std::size_t planes = 1;    ///< For each transform.
    std::size_t in_plane = 1;  ///< In elements, which the maps turn into points.
    std::size_t out_plane = 1;
    Convolution convolution = Convolution::none;

    RealMap real_in = RealMap::none;
    RealMap real_out = RealMap::none;  ///< `postprocess` only where the family says that it can.
    std::size_t real_size = 2;

    Chirp chirp{};
    bool chirp_in = false;
    ChirpOut chirp_out = ChirpOut::none;

    bool is_first = false;
    bool is_last = false;
    bool ends_forward_half = false;  ///< Of a filter: the spectrum is changed as it is stored.
    bool turns_back = false;
    bool follows_clfft = false;

    [[nodiscard]] bool takes_rows() const { return rest * run == 1; }
};

/// In these questions, `planes` is how many of the lines' planes one transform has.
class Family {
public:
    Family() = default;
    Family(const Family&) = delete;
    Family(Family&&) = delete;
    Family& operator=(const Family&) = delete;
    Family& operator=(Family&&) = delete;
    virtual ~Family() = default;

    /// The lengths of the steps for an axis with only small factors, whose elements are `run` apart.
    [[nodiscard]] virtual std::vector<std::size_t> split(std::size_t size, std::size_t run,
                                                         std::size_t planes) const = 0;
    /// The estimated cost of one kernel that takes rows of this size there and back; 0 if there is none.
    [[nodiscard]] virtual double convolution_cost(std::size_t size, std::size_t planes) const = 0;
    /// Whether one kernel can transform this many pairs of real samples and untangle them.
    [[nodiscard]] virtual bool postprocesses_real(std::size_t pairs, std::size_t planes) const = 0;

    /// Whether it has a kernel for Rader's algorithm.
    [[nodiscard]] virtual bool has_rader() const = 0;
    [[nodiscard]] virtual std::size_t lanes() const = 0;
    /// Sets the file, the kernel and the geometry, and adds the kernel's own defines and tables.
    virtual void complete(const Step& step, dispatch::Stage& stage) const = 0;
};

std::vector<Step> steps_for(const Problem& problem, const Family& family);

/// Throws, before it makes any table, if a step is too large for the device.
Recipe recipe_for(const Problem& problem, std::vector<Step> steps, const Family& family,
                  const runtime::DeviceFacts& facts);

}  // namespace clsignal::fft
