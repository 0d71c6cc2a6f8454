#include "fir/fade.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::fir {
namespace {

// Fades one sample of the new taps' output in place, as cl/fir/fade.cl does. The output may be misaligned.
template <class T>
void mix_parts(const std::byte* old, double weight, std::size_t parts, std::byte* output) {
    for (std::size_t at = 0; at < parts * sizeof(T); at += sizeof(T)) {
        T before{};
        T after{};
        std::memcpy(&before, old + at, sizeof(T));
        std::memcpy(&after, output + at, sizeof(T));
        after = before + static_cast<T>(weight) * (after - before);
        std::memcpy(output + at, &after, sizeof(T));
    }
}

}  // namespace

dispatch::Stage Fade::stage_for(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t streams = problem.output_signals();
    const std::size_t lanes = facts.suits_lanes() ? 4 : 1;
    dispatch::Stage stage{.program = dispatch::program_for("fir/fade.cl", facts, problem.output, lanes),
                          .kernel = "fade",
                          .geometry = dispatch::job_geometry(facts, lanes, streams, 4096)};
    stage.program.define("STREAMS", streams)
        .define("OUT_PARTS", problem.out_parts())
        .define("OUT_STEP", problem.layout == Layout::planar ? 1 : streams);
    return stage;
}

Fade::Fade(runtime::Engine& engine, const Problem& problem, stream::Taps old_taps, Plans old_plans, std::size_t frames)
    : problem_(problem),
      old_taps_(std::move(old_taps)),
      old_plans_(std::move(old_plans)),
      frames_(frames),
      most_outputs_(math::ceil_div(frames, problem.decimation)) {
    const std::size_t frame_bytes = problem.channels * problem.filters * format_of(problem.output).bytes();
    if (old_plans_.device) {
        mix_.emplace(engine, stage_for(problem, engine.facts()));
        old_output_ = engine.allocate(most_outputs_ * frame_bytes, "the old taps' output");
    }
    if (old_plans_.native) {
        old_tile_ = native::Array<std::byte>(old_plans_.native->tiling().frames * frame_bytes);
    }
}

void Fade::run(const stream::NativeTile& tile, std::size_t channel) {
    const bool planar = problem_.layout == Layout::planar;
    stream::NativeTile old = tile;
    old.output = call::View::on_host(old_tile_.data(), planar ? tile.outputs : 1);
    old_plans_.run(old, channel);

    const std::size_t bytes = format_of(problem_.output).bytes();
    const std::size_t step = planar ? 1 : problem_.channels * problem_.filters;
    const auto mix = format_of(problem_.output).is_double() ? mix_parts<double> : mix_parts<float>;
    for (std::size_t stream = channel * problem_.filters; stream < (channel + 1) * problem_.filters; ++stream) {
        std::size_t faded = done_ + static_cast<std::size_t>(tile.first) + 1;
        for (std::size_t index = 0; index < tile.outputs && faded < frames_; ++index, faded += problem_.decimation) {
            mix(old.output.address(bytes, stream * old.output.pitch + index * step),
                static_cast<double>(faded) / static_cast<double>(frames_), problem_.out_parts(),
                tile.output.address(bytes, stream * tile.output.pitch + index * step));
        }
    }
    if (channel + 1 == problem_.channels) {
        done_ += tile.frames;
    }
}

runtime::CompletionPtr Fade::launch(stream::KernelCall call) {
    const call::View output = call.output;
    const auto first = static_cast<std::size_t>(call.first);
    call.frames = std::min(call.frames, frames_ - done_);
    call.outputs = call.frames > first ? math::ceil_div(call.frames - first, problem_.decimation) : 0;
    call.output = {old_output_.get(), 0, problem_.layout == Layout::planar ? most_outputs_ : 1};
    call.next_held = 0;
    old_plans_.launch(call, {});
    const std::size_t done = std::exchange(done_, done_ + call.frames);
    return mix_->launch({{"output", output.memory},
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
