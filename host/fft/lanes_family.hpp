// The FFT's `lanes` family, for CPUs.
// This is the host's side of cl/fft/lanes_whole.cl, lanes_one_tile.cl, lanes_lines.cl, lanes_convolve_planes.cl and
// lanes_rader.cl.
#pragma once

#include <optional>

#include "fft/lanes_convolution.hpp"
#include "fft/steps.hpp"

namespace clsignal::fft {

class LanesFamily final : public Family {
public:
    LanesFamily(const Problem& problem, const dispatch::Parameters& parameters, const runtime::DeviceFacts& facts);

    /// The parameters to try, the best guess first.
    static std::vector<dispatch::Candidate> candidates(const Problem& problem, const runtime::DeviceFacts& facts);

    [[nodiscard]] std::vector<std::size_t> split(std::size_t size, std::size_t stride,
                                                 std::size_t planes) const override;
    [[nodiscard]] double convolution_cost(std::size_t size, std::size_t planes) const override;
    [[nodiscard]] bool postprocesses_real(std::size_t pairs, std::size_t planes) const override;
    [[nodiscard]] bool has_rader() const override { return true; }
    [[nodiscard]] std::size_t lanes() const override { return lanes_; }
    void complete(const TransformStep& step, dispatch::Stage& stage) const override;

    /// The passes of an FFT convolution whose convolution_cost() is not 0.
    [[nodiscard]] LanesConvolution convolution_of(std::size_t size) const;

private:
    /// The first pass of a whole transform, and the estimated cycles of that transform.
    struct Head {
        std::size_t radix;
        double cycles;
    };

    [[nodiscard]] bool suits_one_core(std::size_t size, std::size_t planes, std::size_t shared_from) const;
    [[nodiscard]] std::optional<Head> best_head(std::size_t size, std::size_t least_radix) const;
    [[nodiscard]] std::size_t row_bytes() const { return 2 * lanes_ * problem_.scalar_bytes(); }
    void set_scratch(dispatch::Stage& stage, std::size_t rows) const;
    void complete_whole(const TransformStep& step, std::size_t head, dispatch::Stage& stage) const;
    void complete_tile(const TransformStep& step, dispatch::Stage& stage) const;
    void complete_lines(const TransformStep& step, dispatch::Stage& stage) const;
    void complete_convolution(const TransformStep& step, dispatch::Stage& stage) const;

    const Problem& problem_;
    const runtime::DeviceFacts& facts_;
    std::size_t lanes_;
    std::size_t whole_bytes_;  ///< The largest transform that one core takes alone.
    std::size_t line_points_;  ///< The longest line that one SIMD lane transforms.
    std::size_t width_;        ///< The vectors that one job of lanes_lines.cl takes side by side.
    std::size_t radix_;        ///< The preferred radix, or 0 to let the cost model choose.
    std::size_t head_;         ///< The preferred radix of a whole transform's first pass, or 0.
};

}  // namespace clsignal::fft
