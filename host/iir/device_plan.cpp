#include "iir/device_plan.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "iir/carry_table.hpp"
#include "iir/timing.hpp"
#include "math/integers.hpp"

namespace clsignal::iir {
namespace {

const runtime::Memory* upload(runtime::Engine& engine, runtime::Scratch& to, std::span<const std::byte> bytes) {
    const runtime::Memory* memory = to.reserve(engine, bytes.size());
    engine.write(*memory, {bytes.begin(), bytes.end()});
    return memory;
}

}  // namespace

DevicePlan::DevicePlan(runtime::Engine& engine, const Problem& problem, const Recipe& recipe, double zero_point)
    : engine_(engine),
      problem_(problem),
      rules_(recipe.rules),
      filter_(engine, recipe.filter, {{"zero_point", zero_point}}),
      carry_(engine, recipe.carry),
      spread_faults_(engine, recipe.spread_faults),
      first_faults_(engine.allocate(problem.signals() * sizeof(std::uint32_t), "a filter's state")) {
    // The padding of the rows is read back with the state, so the padding must be zero in both buffers.
    const std::size_t bytes = problem.state_scalars() * format_of(problem.input).scalar_bytes();
    for (runtime::MemoryPtr& state : states_) {
        state = engine.allocate(bytes, "a filter's state");
        engine.clear(*state, bytes);
    }
}

void DevicePlan::set_cascade(const Cascade& cascade, std::span<const std::byte> coefficients) {
    filter_.fix({{"coefficients", upload(engine_, coefficients_, coefficients)}});
    cascade_ = cascade;
    history_ = history_of(cascade, problem_.input);
    carries_ = {};
}

void DevicePlan::write_state(std::span<const std::byte> state) {
    engine_.write(*states_[0], {state.begin(), state.end()});
}

void DevicePlan::read_state(std::span<std::byte> state) {
    engine_.wait(engine_.read(*states_[0], 0, state.data(), state.size()));
}

DevicePlan::Division DevicePlan::in_one_span(std::size_t frames) const {
    const std::size_t count = std::clamp<std::size_t>(rules_.longest_frames, 1, frames);
    return {count, count, 1, 0};
}

// Each span costs up to `history_` frames in the first pass, so a filter with a long memory gets few spans.
DevicePlan::Division DevicePlan::in_parallel_spans(std::size_t frames) const {
    constexpr std::size_t histories_per_span = 16;
    constexpr std::size_t fewest_tiles = 3;
    const bool is_cheap = frames / rules_.most_spans / histories_per_span >= history_;
    const std::size_t wanted = is_cheap ? rules_.most_spans : rules_.fewest_spans;
    if (wanted == 1 || frames <= rules_.undivided_frames) {
        return in_one_span(frames);
    }
    const std::size_t tiles = std::max(fewest_tiles, math::ceil_div(frames, wanted * rules_.tile_frames)) | 1U;
    const std::size_t most_tiles = std::max<std::size_t>(1, rules_.longest_frames / rules_.tile_frames);
    Division division{};
    division.span_frames = std::min(tiles, most_tiles) * rules_.tile_frames;
    division.frames = std::min(frames, wanted * division.span_frames);
    division.spans = math::ceil_div(division.frames, division.span_frames);
    const std::size_t spans_remembered = std::min(division.spans - 1, (history_ - 1) / division.span_frames + 1);
    for (std::size_t reach = 1; reach < spans_remembered; reach *= carry_radix) {
        ++division.carry_levels;
    }
    return division;
}

bool DevicePlan::prepare_carries(const Division& division) {
    if (division.carry_levels == 0) {
        return true;
    }
    if (division.span_frames != carries_.span_frames || division.carry_levels != carries_.levels) {
        const auto table =
            carry_table(cascade_, division.span_frames, division.carry_levels, format_of(problem_.input).is_double());
        if (table) {
            carry_.fix({{"transitions", upload(engine_, carry_table_, table->bytes())}});
        }
        carries_ = {division.span_frames, division.carry_levels, !table};
    }
    return !carries_.overflows;
}

const runtime::Memory* DevicePlan::find_span_ends(const Division& division, runtime::WaitList after) {
    const std::size_t spans = division.spans - 1;
    const std::size_t end_pitch = spans * problem_.signals();
    const std::size_t bytes = 2 * problem_.sections * end_pitch * format_of(problem_.input).scalar_bytes();
    const std::size_t forgotten = division.span_frames - std::min(history_, division.span_frames);
    const runtime::Memory* ends = ends_[0].reserve(engine_, bytes);
    filter_.launch({{"frames", spans * division.span_frames},
                    {"skipped_frames", forgotten / rules_.tile_frames * rules_.tile_frames},
                    {"is_final_pass", 0},
                    {"ends", ends},
                    {"end_pitch", end_pitch}},
                   spans, after);
    std::size_t distance = 1;
    for (std::size_t level = 0; level < division.carry_levels; ++level) {
        const runtime::Memory* next_ends = ends_.at((level + 1) % 2).reserve(engine_, bytes);
        carry_.launch(
            {{"ends", ends}, {"next_ends", next_ends}, {"spans", spans}, {"level", level}, {"distance", distance}},
            spans);
        ends = next_ends;
        distance *= carry_radix;
    }
    return ends;
}

runtime::CompletionPtr DevicePlan::launch(const Division& division, runtime::WaitList after) {
    const dispatch::Arguments common{{"span_frames", division.span_frames},
                                     {"state", states_[0]},
                                     {"next_state", states_[1]},
                                     {"first_faults", first_faults_}};
    filter_.fix(common);
    const runtime::Memory* ends = division.spans > 1 ? find_span_ends(division, std::exchange(after, {})) : nullptr;
    runtime::CompletionPtr done = filter_.launch({{"frames", division.frames},
                                                  {"skipped_frames", 0},
                                                  {"is_final_pass", 1},
                                                  {"ends", ends},
                                                  {"end_pitch", (division.spans - 1) * problem_.signals()}},
                                                 division.spans, after);
    if (history_ < (division.spans - 1) * division.span_frames) {
        spread_faults_.fix(common);
        done = spread_faults_.launch({{"frames", division.frames}}, division.spans);
    }
    std::swap(states_[0], states_[1]);
    return done;
}

runtime::CompletionPtr DevicePlan::submit(call::View input, std::size_t frames, call::View output,
                                          runtime::WaitList after) {
    const std::size_t parts = problem_.parts();
    runtime::CompletionPtr done;
    while (frames > 0) {
        Division division = in_parallel_spans(frames);
        if (!prepare_carries(division)) {
            division = in_one_span(frames);
        }
        const dispatch::Arguments operands{
            {"input", input.memory},   {"in_offset", input.offset * parts},   {"in_pitch", input.pitch * parts},
            {"output", output.memory}, {"out_offset", output.offset * parts}, {"out_pitch", output.pitch * parts}};
        filter_.fix(operands);
        spread_faults_.fix(operands);
        done = launch(division, std::exchange(after, {}));
        const std::size_t samples = division.frames * problem_.width() / parts;
        input = input.advanced(samples);
        output = output.advanced(samples);
        frames -= division.frames;
    }
    return done;
}

}  // namespace clsignal::iir
