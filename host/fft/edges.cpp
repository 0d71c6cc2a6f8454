#include "fft/edges.hpp"

#include <array>

#include "fft/edges_native.hpp"

namespace clsignal::fft {
namespace {

// Both reflections have a period of 2 (length - 1). In each period, the odd one rises by twice the last frame less the
// first frame.
EdgeFrame reflected_frame(std::ptrdiff_t frame, std::ptrdiff_t length, bool is_odd) {
    const std::ptrdiff_t period = 2 * (length - 1);
    const std::ptrdiff_t phase = (frame % period + period) % period;
    const bool is_mirrored = phase >= length;
    const auto source = static_cast<std::size_t>(is_mirrored ? period - phase : phase);
    if (!is_odd) {
        return {source, {1, 0, 0}};
    }
    const std::ptrdiff_t periods = (frame - phase) / period;
    const auto rise = static_cast<double>(2 * periods);
    return {source, {is_mirrored ? -1.0 : 1.0, -rise, is_mirrored ? rise + 2 : rise}};
}

EdgeFrame edge_frame(std::ptrdiff_t frame, std::ptrdiff_t length, Edges edges) {
    if (edges == Edges::zeros) {
        return {};
    }
    if (edges == Edges::constant || length == 1) {
        return {static_cast<std::size_t>(frame < 0 ? 0 : length - 1), {1, 0, 0}};
    }
    if (edges == Edges::wrap) {
        return {static_cast<std::size_t>((frame % length + length) % length), {1, 0, 0}};
    }
    return reflected_frame(frame, length, edges == Edges::odd);
}

template <KernelFamily Family>
std::vector<dispatch::Candidate> extension_candidates(const ExtensionProblem& problem,
                                                      const runtime::DeviceFacts& facts) {
    return {{{{"lanes", dispatch::lanes_of(Family, facts, format_of(problem.input).scalar_bytes())}}, 1}};
}

std::vector<dispatch::Candidate> native_extension_candidates(const ExtensionProblem& problem,
                                                             const runtime::DeviceFacts& /*facts*/) {
    return {{{}, static_cast<double>(format_of(problem.input).parts)}};
}

ExtensionRecipe extension_recipe(const ExtensionProblem& problem, const dispatch::Parameters& parameters,
                                 const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t width = problem.frame_scalars();
    const std::size_t piece = lanes == 1 ? 1 : std::max<std::size_t>(8, 2048 / width);
    dispatch::Stage stage{.program = dispatch::program_for("fft/edges.cl", facts, problem.input, lanes),
                          .kernel = "extend",
                          .geometry = dispatch::job_geometry(facts, lanes, problem.output_frames() * width, 16384),
                          .constants = {{"length", problem.length},
                                        {"count", problem.output_frames()},
                                        {"reversed", problem.reversed ? 1 : 0},
                                        {"baseline", static_cast<std::size_t>(problem.baseline)}},
                          .loop_steps = lanes == 1 ? 1 : 16384 + piece * width};
    stage.program.define("WIDTH", width).define("PIECE", piece);
    dispatch::Table& weights = stage.add_table("weights");
    std::vector<std::size_t> sources;
    for (const EdgeFrame& frame : problem.edge_frames()) {
        sources.push_back(frame.source);
        for (const double weight : frame.weights) {
            weights.add(weight);
        }
    }
    stage.add_table("sources").add_indices(sources);
    return {stage};
}

auto extension_strategies() {
    using Strategy = dispatch::Strategy<ExtensionProblem, ExtensionRecipe>;
    return std::array{Strategy{"extend/lanes", "extend", KernelFamily::lanes, extension_candidates<KernelFamily::lanes>,
                               extension_recipe},
                      Strategy{"extend/group", "extend", KernelFamily::group, extension_candidates<KernelFamily::group>,
                               extension_recipe},
                      Strategy{"extend/native", "extend", KernelFamily::native, native_extension_candidates}};
}

}  // namespace

std::vector<EdgeFrame> ExtensionProblem::edge_frames() const {
    const auto end = static_cast<std::ptrdiff_t>(length);
    std::vector<EdgeFrame> frames;
    for (std::ptrdiff_t frame = -before; frame < 0; ++frame) {
        frames.push_back(edge_frame(frame, end, edges));
    }
    for (std::ptrdiff_t frame = end; frame < end + after; ++frame) {
        frames.push_back(edge_frame(frame, end, edges));
    }
    return frames;
}

std::string ExtensionProblem::describe() const {
    constexpr std::array names{"zeros", "odd", "even", "constant", "wrap"};
    const std::string mode = before + after > 0 ? fmt::format(" by {}", names.at(static_cast<std::size_t>(edges))) : "";
    return fmt::format("{} frames of {} {} to {}{}{}", length, frame_samples, format_of(input).name, output_frames(),
                       mode, reversed ? ", reversed" : "");
}

dispatch::Key ExtensionProblem::key() const {
    return {.op = "edges", .traits = {{"input", std::string(format_of(input).name)}}};
}

dispatch::Task extension_task(const ExtensionProblem& problem) { return task_for(extension_strategies(), problem); }

Extension::Extension(runtime::Engine& engine, const ExtensionProblem& problem, double zero_point,
                     dispatch::Constraints constraints)
    : problem_(problem) {
    // Each family has one candidate, so there is nothing to search.
    constraints.may_search = false;
    paths_ = choose_paths(
        engine, extension_strategies(), problem, constraints,
        [&](const ExtensionRecipe& recipe) {
            stage_.emplace(
                engine, recipe.stage,
                dispatch::Arguments{{"first", -problem.before}, {"gain", problem.gain}, {"zero_point", zero_point}});
        },
        [&](const dispatch::Candidate& /*candidate*/) {
            native_ = NativeExtension::make(engine.facts(), problem, zero_point);
        });
}

runtime::CompletionPtr Extension::submit(const call::View& input, std::size_t blocks, const call::View& output,
                                         const call::View& baselines, runtime::WaitList after) {
    const SampleFormat& format = format_of(problem_.input);
    if (output.is_native) {
        native_->run(input.address(format.bytes()), blocks, output.address(format_of(problem_.output()).bytes()),
                     baselines.host);
        return {};
    }
    return stage_->launch({{"input", input.memory},
                           {"in_offset", input.offset * format.parts},
                           {"output", output.memory},
                           {"out_offset", output.offset * format.parts},
                           {"blocks", blocks},
                           {"baselines", baselines.memory}},
                          blocks, after);
}

}  // namespace clsignal::fft
