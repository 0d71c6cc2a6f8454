// The operator behind Fft, RealFft and SpectralFilter: their plans, their window and their response.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "call/array_operator.hpp"
#include "clsignal/transform.hpp"
#include "common/values.hpp"
#include "fft/native_plan.hpp"
#include "fft/plan.hpp"

namespace clsignal::fft {

using call::Direction;

struct Setup {
    Problem forward{};
    std::optional<Problem> inverse{};
    std::string why_no_inverse{};
    double forward_scale = 1;
    double inverse_scale = 1;
    double zero_point = 0;
    std::vector<double> window{};  ///< One weight for each stored input element, without the zero padding.
    UserData data{};
    dispatch::Constraints constraints{};
};

class Transform : public call::ArrayOperator {
public:
    Transform(runtime::Engine& engine, const Setup& setup);

    [[nodiscard]] const Problem& problem() const { return forward_->problem(); }
    [[nodiscard]] std::size_t transforms_per_row() const { return forward_->transforms_per_row(); }
    /// Sets a filter's frequency response, one factor for each bin, from the next call on.
    void set_response(const Values& bins);
    /// Queues forward transforms for another operator, or runs them at once if the views are native.
    runtime::CompletionPtr submit_forward(const call::View& input, const call::View& output, std::size_t batch);

    [[nodiscard]] call::ArraySides sides(Direction direction) const final;
    [[nodiscard]] bool has_inverse() const final { return inverse_ != nullptr; }
    [[nodiscard]] std::size_t usual_batch() const final { return problem().batch; }
    [[nodiscard]] std::size_t scratch_bytes() const final;
    [[nodiscard]] std::size_t crossover() const final;
    void run_natively(Direction direction, const std::byte* input, std::byte* output, std::size_t batch) final {
        (direction == Direction::forward ? native_forward_ : native_inverse_)->run(input, output, batch);
    }
    [[nodiscard]] std::vector<KernelChoice> choices() const final;
    [[nodiscard]] std::string describe() const final;
    runtime::CompletionPtr submit(Direction direction, const call::Piece& piece) final;

private:
    [[nodiscard]] Plan& plan_for(Direction direction) const;

    Workspace workspace_;
    std::shared_ptr<Plan> forward_;
    std::shared_ptr<Plan> inverse_;
    std::unique_ptr<NativePlan> native_forward_;
    std::unique_ptr<NativePlan> native_inverse_;
    std::string why_no_inverse_;
    double forward_scale_;
    double inverse_scale_;
    double zero_point_;
    detail::RawBuffer user_data_;
    runtime::MemoryPtr window_;
    runtime::MemoryPtr response_;
};

}  // namespace clsignal::fft
