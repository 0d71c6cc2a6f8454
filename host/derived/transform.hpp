// The operator behind Dct, Dst, ChirpZ and Hilbert: the device plan and the native plan of each direction.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "call/array_operator.hpp"
#include "derived/device_plan.hpp"
#include "derived/native_plan.hpp"

namespace clsignal::derived {

using call::Direction;

struct Setup {
    Problem forward{};
    std::optional<Problem> inverse{};
    std::string why_no_inverse{};
    /// Computes the tables of either direction. Only the Transform's constructor calls the function.
    std::function<Tables(const Problem&)> tables{};
    double forward_scale = 1;
    double inverse_scale = 1;
    double zero_point = 0;
    dispatch::Constraints constraints{};
};

class Transform final : public call::ArrayOperator {
public:
    Transform(runtime::Engine& engine, const Setup& setup);

    [[nodiscard]] call::ArraySides sides(Direction direction) const override;
    [[nodiscard]] bool has_inverse() const override { return has_inverse_; }
    [[nodiscard]] std::size_t usual_batch() const override { return problem_.batch; }
    [[nodiscard]] std::size_t scratch_bytes() const override;
    [[nodiscard]] std::vector<KernelChoice> choices() const override;
    [[nodiscard]] std::string describe() const override;
    [[nodiscard]] std::size_t crossover() const override;
    void run_natively(Direction direction, const std::byte* input, std::byte* output, std::size_t batch) override;
    runtime::CompletionPtr submit(Direction direction, const call::Piece& piece) override;

private:
    struct Plans {
        dispatch::Paths paths{};
        std::unique_ptr<DevicePlan> on_device{};
        std::unique_ptr<NativePlan> native{};
    };

    Plans make_plans(runtime::Engine& engine, const Problem& problem, const Setup& setup);
    [[nodiscard]] const Plans& plans_for(Direction direction) const {
        return direction == Direction::forward ? plans_.front() : plans_.back();
    }
    [[nodiscard]] double scale_for(Direction direction) const {
        return direction == Direction::forward ? forward_scale_ : inverse_scale_;
    }

    Problem problem_;
    call::IoLayout input_layout_;
    call::IoLayout output_layout_;
    bool has_inverse_;
    std::string why_no_inverse_;
    double forward_scale_;
    double inverse_scale_;
    Workspace workspace_;
    /// The plans of the forward direction, and then those of the inverse if they differ.
    std::vector<Plans> plans_;
};

}  // namespace clsignal::derived
