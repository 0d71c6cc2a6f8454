// One recipe made ready on a device, with its taps.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "fir/partitions.hpp"
#include "fir/taps.hpp"
#include "stream/windowed.hpp"

namespace clsignal::fir {

class Plan {
public:
    /// Has the dispatcher choose.
    static std::unique_ptr<Plan> choose(runtime::Engine& engine, const Problem& problem, const Bank& bank,
                                        const dispatch::Constraints& constraints, double zero_point);

    Plan(runtime::Engine& engine, const Problem& problem, const Bank& bank, const Recipe& recipe, double zero_point);

    [[nodiscard]] const std::string& description() const { return description_; }

    /// For the same problem.
    void set_taps(const Bank& bank) { taps_ = upload_taps(engine_, bank, problem_, layout_); }
    runtime::CompletionPtr launch(const stream::Call& call, runtime::WaitList after);
    void reset();

private:
    runtime::Engine& engine_;
    Problem problem_;
    runtime::Argument zero_point_;
    TapLayout layout_;
    std::size_t frames_per_job_;
    runtime::MemoryPtr taps_;
    std::vector<dispatch::ReadyStage> stages_;
    dispatch::Scratch scratch_;
    std::size_t batch_ = 0;  ///< The jobs that `passed_` has room for, if the stages pass any on.
    std::array<runtime::MemoryPtr, 2> passed_;
    std::unique_ptr<Partitions> partitions_;
    std::string description_;
};

}  // namespace clsignal::fir
