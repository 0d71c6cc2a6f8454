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

Fade::Fade(runtime::Engine& engine, const Problem& problem, stream::Taps old_taps, std::unique_ptr<Plan> old_plan,
           std::size_t frames)
    : problem_(problem),
      old_taps_(std::move(old_taps)),
      old_plan_(std::move(old_plan)),
      frames_(frames),
      most_outputs_(math::ceil_div(frames, problem.decimation)),
      mix_(engine, stage_for(problem, engine.facts())),
      old_output_(
          engine.allocate(most_outputs_ * problem.channels * problem.filters * format_of(problem.output).bytes(),
                          "the old taps' output")) {}

runtime::CompletionPtr Fade::launch(stream::KernelCall call) {
    const call::View output = call.output;
    const auto first = static_cast<std::size_t>(call.first);
    call.frames = std::min(call.frames, frames_ - done_);
    call.outputs = call.frames > first ? math::ceil_div(call.frames - first, problem_.decimation) : 0;
    call.output = {old_output_.get(), 0, problem_.layout == Layout::planar ? most_outputs_ : 1};
    call.next_held = 0;
    old_plan_->launch(call, {});
    const std::size_t done = std::exchange(done_, done_ + call.frames);
    return mix_.launch({{"output", output.memory},
                        {"out_offset", output.offset},
                        {"out_pitch", output.pitch},
                        {"old", old_output_},
                        {"old_pitch", call.output.pitch},
                        {"outputs", call.outputs},
                        {"done", done + first + 1},
                        {"step", problem_.decimation},
                        {"length", frames_}},
                       call.outputs);
}

stream::Taps Fade::present(const stream::Taps& target) const {
    const double weight = static_cast<double>(done_) / static_cast<double>(frames_);
    stream::Taps mixed{target.filters, std::max(target.longest, old_taps_.longest),
                       target.is_complex || old_taps_.is_complex};
    for (std::size_t filter = 0; filter < mixed.filters.size(); ++filter) {
        std::vector<std::complex<double>> old = old_taps_.filters[filter];
        old.resize(mixed.longest);
        mixed.filters[filter].resize(mixed.longest);
        std::ranges::transform(old, mixed.filters[filter], mixed.filters[filter].begin(),
                               [weight](auto from, auto to) { return from + weight * (to - from); });
    }
    return mixed;
}

}  // namespace clsignal::fir
