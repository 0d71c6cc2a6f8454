#include "fir/fade.hpp"

#include <algorithm>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::fir {

dispatch::Stage Fade::stage_for(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t streams = problem.channels * problem.filters;
    const std::size_t lanes = facts.suits_lanes() ? 4 : 1;
    dispatch::Stage stage{.program = dispatch::program_for("fir/fade.cl", facts, problem.output, lanes),
                          .kernel = "fade",
                          .geometry = dispatch::job_geometry(facts, lanes, streams, 4096)};
    stage.program.define("STREAMS", streams)
        .define("OUT_PARTS", problem.out_parts())
        .define("OUT_STEP", problem.layout == Layout::planar ? 1 : streams);
    return stage;
}

Fade::Fade(runtime::Engine& engine, const Problem& problem, Bank old_bank, std::unique_ptr<Plan> old_plan,
           std::size_t frames)
    : problem_(problem),
      old_bank_(std::move(old_bank)),
      old_plan_(std::move(old_plan)),
      frames_(frames),
      most_outputs_(math::ceil_div(frames, problem.decimation)),
      mix_(engine, stage_for(problem, engine.facts())),
      old_memory_(old_output_.reserve(
          engine, most_outputs_ * problem.channels * problem.filters * format_of(problem.output).bytes())) {}

runtime::CompletionPtr Fade::launch(stream::Call call) {
    using dispatch::as_long;
    const stream::Port output = call.output;
    const auto first = static_cast<std::size_t>(call.first);
    call.frames = std::min(call.frames, frames_ - done_);
    call.outputs = call.frames > first ? math::ceil_div(call.frames - first, problem_.decimation) : 0;
    call.output = {old_memory_, 0, problem_.layout == Layout::planar ? most_outputs_ : 1};
    call.next_held = 0;
    old_plan_->launch(call, {});
    const std::size_t done = std::exchange(done_, done_ + call.frames);
    return mix_.launch(
        {output.memory, as_long(output.offset), as_long(output.pitch), old_memory_, as_long(call.output.pitch),
         as_long(call.outputs), as_long(done + first + 1), as_long(problem_.decimation), as_long(frames_)},
        call.outputs, old_output_);
}

Bank Fade::present(const Bank& target) const {
    const double weight = static_cast<double>(done_) / static_cast<double>(frames_);
    Bank mixed{target.filters, std::max(target.longest, old_bank_.longest), target.is_complex || old_bank_.is_complex};
    for (std::size_t filter = 0; filter < mixed.filters.size(); ++filter) {
        std::vector<std::complex<double>> old = old_bank_.filters[filter];
        old.resize(mixed.longest);
        mixed.filters[filter].resize(mixed.longest);
        std::ranges::transform(old, mixed.filters[filter], mixed.filters[filter].begin(),
                               [weight](auto from, auto to) { return from + weight * (to - from); });
    }
    return mixed;
}

}  // namespace clsignal::fir
