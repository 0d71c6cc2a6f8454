// The FFT's `group` family, for GPUs: the host's side of cl/fft/group_lines.cl.
#pragma once

#include <optional>

#include "fft/group_plan.hpp"
#include "fft/steps.hpp"

namespace clsignal::fft {

class GroupFamily final : public Family {
public:
    GroupFamily(const Problem& problem, const dispatch::Parameters& parameters, runtime::DeviceFacts facts);

    /// The parameters to try, the best guess first.
    static std::vector<dispatch::Candidate> candidates(const Problem& problem, const runtime::DeviceFacts& facts);

    [[nodiscard]] std::vector<std::size_t> split(std::size_t size, std::size_t stride,
                                                 std::size_t planes) const override;
    [[nodiscard]] double convolution_cost(std::size_t size, std::size_t planes) const override;
    [[nodiscard]] bool postprocesses_real(std::size_t pairs, std::size_t planes) const override;
    /// The gather and the scatter of Rader's algorithm would not coalesce.
    [[nodiscard]] bool has_rader() const override { return false; }
    [[nodiscard]] std::size_t lanes() const override { return 1; }
    void complete(const TransformStep& step, dispatch::Stage& stage) const override;

private:
    [[nodiscard]] std::optional<GroupPlan> plan_for(std::size_t length, bool columns) const;

    const Problem& problem_;
    runtime::DeviceFacts facts_;
    std::size_t points_;
    std::size_t wanted_items_;
};

}  // namespace clsignal::fft
