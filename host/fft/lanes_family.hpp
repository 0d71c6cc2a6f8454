// Steps on a CPU: cl/fft/lanes_whole.cl, lanes_lines.cl, lanes_convolve_planes.cl and lanes_rader.cl.
#pragma once

#include <optional>

#include "fft/steps.hpp"

namespace clsignal::fft {

class LanesFamily final : public Family {
public:
    LanesFamily(const Problem& problem, const dispatch::Parameters& parameters, const runtime::DeviceFacts& facts);

    /// The parameters to try, the best guess first.
    static std::vector<dispatch::Candidate> candidates(const Problem& problem, const runtime::DeviceFacts& facts);

    [[nodiscard]] std::vector<std::size_t> split(std::size_t size, std::size_t run, std::size_t planes) const override;
    [[nodiscard]] double convolution_cost(std::size_t size, std::size_t planes) const override;
    [[nodiscard]] bool postprocesses_real(std::size_t pairs, std::size_t planes) const override;
    [[nodiscard]] bool has_rader() const override { return true; }
    [[nodiscard]] std::size_t lanes() const override { return lanes_; }
    void complete(const Step& step, dispatch::Stage& stage) const override;

private:
    struct Head {
        std::size_t radix;
        double cycles;
    };

    [[nodiscard]] bool suits_one_core(std::size_t size, std::size_t planes, std::size_t shared_from) const;
    [[nodiscard]] std::optional<Head> best_head(std::size_t size, std::size_t least_radix) const;
    [[nodiscard]] std::size_t row_bytes() const { return 2 * lanes_ * problem_.scalar_bytes(); }
    void set_scratch(dispatch::Stage& stage, std::size_t rows) const;
    void complete_whole(const Step& step, std::size_t head, dispatch::Stage& stage) const;
    void complete_lines(const Step& step, dispatch::Stage& stage) const;
    void complete_convolution(const Step& step, dispatch::Stage& stage) const;

    const Problem& problem_;
    const runtime::DeviceFacts& facts_;
    std::size_t lanes_;
    std::size_t whole_bytes_;  ///< The largest transform that one core takes alone.
    std::size_t line_points_;  ///< The longest line in one lane.
    std::size_t width_;        ///< Vectors side by side in a job of lines.
    std::size_t radix_;        ///< The passes' favourite, or 0 to go by the estimate.
    std::size_t head_;         ///< Likewise for the first pass of a whole transform.
};

}  // namespace clsignal::fft
