// The operator behind Fft, RealFft, SpectralFilter and Convolution: their plans, their tables, and the checks on a
// call.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clsignal/transform.hpp"
#include "common/values.hpp"
#include "fft/plan.hpp"

namespace clsignal::fft {

using detail::Direction;

struct Setup {
    Problem forward{};
    std::optional<Problem> inverse{};
    std::string why_no_inverse{};
    double forward_scale = 1;
    double inverse_scale = 1;
    double zero_point = 0;
    std::vector<double> window{};  ///< Over the stored part of the input.
    UserData data{};
    dispatch::Constraints constraints{};
    bool takes_host_calls = true;
};

class Transform {
public:
    Transform(std::shared_ptr<runtime::Engine> engine, const Setup& setup);

    [[nodiscard]] const Problem& problem() const { return forward_->problem(); }
    /// The transforms whose powers are added into each row of output.
    [[nodiscard]] std::size_t summed() const { return forward_->summed(); }
    /// A filter's factor for each bin, from the next call on.
    void set_response(const Values& bins);

    std::size_t run(Direction direction, const void* input, std::size_t input_size, void* output, std::size_t room);
    Event enqueue(Direction direction, const detail::RawBuffer& input, const detail::RawBuffer& output,
                  const std::vector<Event>& after);
    /// A forward call without the checks, for other operators.
    runtime::CompletionPtr submit(const Place& input, const Place& output, std::size_t batch);
    [[nodiscard]] std::size_t output_size(Direction direction, std::size_t input_size) const;
    [[nodiscard]] std::size_t scratch_bytes() const { return workspace_.bytes(); }
    [[nodiscard]] std::string describe() const;

private:
    /// A call that has been checked.
    struct Admitted {
        Plan& plan;
        Call call;
        std::size_t input_bytes;
        std::size_t output_bytes;
    };

    [[nodiscard]] Plan& plan_for(Direction direction) const;
    [[nodiscard]] Call call_for(Direction direction, std::size_t batch) const;
    [[nodiscard]] Admitted admit(Direction direction, std::size_t input_size, std::size_t room) const;
    [[nodiscard]] std::size_t piece_of(const Problem& problem, std::size_t batch, std::size_t wanted_bytes) const;
    void run_borrowed(Admitted& admitted, const void* input, void* output);
    void run_staged(Admitted& admitted, const void* input, void* output);

    std::shared_ptr<runtime::Engine> engine_;
    Workspace workspace_;
    std::shared_ptr<Plan> forward_;
    std::shared_ptr<Plan> inverse_;
    std::string why_no_inverse_;
    double forward_scale_;
    double inverse_scale_;
    double zero_point_;
    detail::RawBuffer user_data_;
    runtime::MemoryPtr window_;
    runtime::MemoryPtr response_;
    dispatch::Scratch staged_input_;
    dispatch::Scratch staged_output_;
};

}  // namespace clsignal::fft
