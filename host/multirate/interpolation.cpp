#include "multirate/interpolation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "math/integers.hpp"
#include "native/samples.hpp"
#include "stream/kernel_call.hpp"

namespace clsignal::multirate {
namespace {

dispatch::Stage interpolation_stage(std::string file, const Interpolation& problem, const runtime::DeviceFacts& facts,
                                    std::size_t lanes) {
    dispatch::Stage stage{stream::stream_program(std::move(file), problem.shape(), 1, facts, lanes), "interpolate"};
    stage.program.define("TAPS", problem.kernel.taps)
        .define("DEGREE", problem.kernel.degree)
        .define("PHASE_BITS", InterpolationKernel::phase_bits);
    stage.constants["zero_point"] = 0;
    return stage;
}

std::vector<dispatch::Candidate> lanes_interpolation_candidates(const Interpolation& problem,
                                                                const runtime::DeviceFacts& facts) {
    const std::size_t lanes = dispatch::lanes_of(KernelFamily::lanes, facts, format_of(problem.input).scalar_bytes());
    // With channels in the lanes, an output takes whole vectors of the first-level cache.
    const std::size_t best_tile = fills_lanes_with_channels(problem.shape(), lanes) ? 64 : 512;
    std::vector<dispatch::Candidate> found;
    for (const std::size_t tile : {best_tile, best_tile / 2, best_tile * 2}) {
        found.push_back({{{"lanes", lanes}, {"tile", tile}}, dispatch::cost_by_order(found.size())});
    }
    return found;
}

Recipe lanes_interpolation_recipe(const Interpolation& problem, const dispatch::Parameters& parameters,
                                  const runtime::DeviceFacts& facts) {
    const InterpolationKernel& kernel = problem.kernel;
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t tile = parameters.at("tile");
    const bool across_channels = fills_lanes_with_channels(problem.shape(), lanes);
    const std::size_t window = math::round_up(kernel.taps, lanes);
    const std::size_t staged_scalars = (tile * max_interpolation_step + window) * problem.parts();
    // With channels in the lanes, scratch also holds the tile's weights and results.
    const std::size_t scratch_vectors = math::round_up(
        across_channels ? staged_scalars + tile * (window / lanes + problem.parts()) : staged_scalars / lanes, 8);

    Recipe result{.stage = interpolation_stage("multirate/lanes_interpolate.cl", problem, facts, lanes),
                  .outputs_per_job = tile};
    dispatch::Stage& stage = result.stage;
    stage.program.flag("ACROSS_CHANNELS", across_channels);
    stage.constants["tile"] = tile;
    stage.constants["scratch_vectors"] = scratch_vectors;
    stage.scratch_bytes_per_group = scratch_vectors * lanes * format_of(problem.input).scalar_bytes();
    stage.loop_steps = 4 * staged_scalars * (across_channels ? problem.channels : 1);
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    stage.geometry.pieces_per_job = across_channels ? 1 : problem.channels;
    for (std::size_t phase = 0; phase < InterpolationKernel::phases; ++phase) {
        for (std::size_t end = window; end > 0; end -= lanes) {
            for (std::size_t entry = 0; entry < (kernel.degree + 1) * lanes; ++entry) {
                result.taps.add(kernel.index_of(end - 1 - entry % lanes, phase, entry / lanes));
            }
        }
    }
    return result;
}

std::vector<dispatch::Candidate> group_interpolation_candidates(const Interpolation& problem,
                                                                const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (const std::size_t items : {128U, 256U, 64U, 1U}) {
        for (const std::size_t shared_channels : {4U, 2U, 1U}) {
            if (facts.allows_group(items) && problem.channels % shared_channels == 0) {
                found.push_back({{{"items", items}, {"run", shared_channels}}, dispatch::cost_by_order(found.size())});
            }
        }
    }
    return found;
}

Recipe group_interpolation_recipe(const Interpolation& problem, const dispatch::Parameters& parameters,
                                  const runtime::DeviceFacts& facts) {
    const InterpolationKernel& kernel = problem.kernel;
    const std::size_t items = parameters.at("items");
    Recipe result{.stage = interpolation_stage("multirate/group_interpolate.cl", problem, facts, 1)};
    result.stage.program.define("RUN", parameters.at("run"));
    result.stage.geometry = {
        .group_size = items, .pieces_per_job = problem.channels / parameters.at("run"), .pieces_per_group = items};
    result.stage.loop_steps = kernel.taps * (2 + math::ceil_div(problem.channels, items));
    for (std::size_t age = kernel.taps; age-- > 0;) {
        for (std::size_t power = 0; power <= kernel.degree; ++power) {
            for (std::size_t phase = 0; phase < InterpolationKernel::phases; ++phase) {
                result.taps.add(kernel.index_of(age, phase, power));
            }
        }
    }
    return result;
}

std::vector<dispatch::Candidate> native_interpolation_candidates(const Interpolation& problem,
                                                                 const runtime::DeviceFacts& facts) {
    const std::size_t lanes = native::widest_lanes(facts, problem.input);
    const std::size_t loads =
        math::ceil_div(problem.kernel.taps * problem.parts(), lanes) * (problem.kernel.degree + 2);
    const double output = 8 + 0.7 * static_cast<double>(loads);
    return {{{{"lanes", lanes}}, (0.3 + output / problem.step) * static_cast<double>(problem.channels)}};
}

}  // namespace

StreamShape Interpolation::shape() const {
    return {.input_type = input,
            .output_type = input,
            .input_channels = channels,
            .output_channels = channels,
            .layout = layout};
}

std::size_t Interpolation::usual_outputs() const {
    return static_cast<std::size_t>(std::ceil(static_cast<double>(usual_frames) / step));
}

dispatch::CallUnit Interpolation::call_unit() const {
    return stream::frame_unit(shape(), usual_outputs(), usual_frames);
}

std::string Interpolation::describe() const {
    return fmt::format("interpolation every {:.6g} frames, {} taps, {}{}{}, in calls of {}", step, kernel.taps,
                       format_of(input).name, channels > 1 ? fmt::format(", {} channels", channels) : "",
                       channels > 1 && layout == Layout::planar ? ", planar" : "", usual_frames);
}

dispatch::Key Interpolation::key() const {
    return {.op = "interpolate",
            .traits = {{"input", std::string(format_of(input).name)},
                       {"taps", std::to_string(kernel.taps)},
                       {"degree", std::to_string(kernel.degree)},
                       {"channels", std::to_string(channels)},
                       {"layout", layout == Layout::planar && channels > 1 ? "planar" : "interleaved"}},
            .sizes = {{"frames", usual_frames}, {"outputs", usual_outputs()}},
            .reach = {{"frames", 4}, {"outputs", 4}}};
}

std::array<dispatch::Strategy<Interpolation, Recipe>, 3> interpolation_strategies() {
    return {{{"interpolate/lanes", "polyphase", KernelFamily::lanes, lanes_interpolation_candidates,
              lanes_interpolation_recipe},
             {"interpolate/group", "polyphase", KernelFamily::group, group_interpolation_candidates,
              group_interpolation_recipe},
             {"interpolate/native", "polyphase", KernelFamily::native, native_interpolation_candidates}}};
}

}  // namespace clsignal::multirate
