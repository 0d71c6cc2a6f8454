// The strategies for cl/spectrum/average.cl, their trial, and the problems of their self-test.
#include <fmt/core.h>

#include <algorithm>

#include "families/spectrum.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"
#include "native/samples.hpp"
#include "spectrum/welch.hpp"
#include "stream/trial.hpp"

namespace clsignal::spectrum {
namespace {

std::vector<dispatch::Candidate> in_chunks(std::vector<dispatch::Parameters> parameter_sets,
                                           const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (dispatch::Parameters& parameters : parameter_sets) {
        for (const std::size_t quarters : {4U, 1U, 16U}) {
            parameters["chunk_kib"] = std::max<std::size_t>(1, dispatch::chunk_bytes(facts) * quarters / 4096);
            found.push_back({parameters, dispatch::cost_by_order(found.size())});
        }
    }
    return found;
}

std::vector<dispatch::Candidate> lanes_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t lanes = dispatch::lanes_of(KernelFamily::lanes, facts, format_of(problem.input).scalar_bytes());
    const std::size_t pieces = std::max(facts.device.compute_units, problem.bins() / 1024);
    return in_chunks(
        {{{"lanes", lanes}, {"piece", math::round_up(math::ceil_div(problem.bins(), pieces), 16)}, {"slices", 1}}},
        facts);
}

std::vector<dispatch::Candidate> group_candidates(const Problem& /*problem*/, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Parameters> parameter_sets;
    for (const auto& [piece, slices] : {std::pair(16U, 16U), {8U, 32U}, {16U, 4U}, {1U, 1U}}) {
        if (piece * slices <= facts.max_group_size) {
            parameter_sets.push_back({{"lanes", 1}, {"piece", piece}, {"slices", slices}});
        }
    }
    return in_chunks(parameter_sets, facts);
}

std::vector<dispatch::Candidate> native_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    const fft::Setup setup = frames_setup(problem.input, problem.framing, Detect::power, 0, problem.bins());
    return {{{{"lanes", native::widest_lanes(facts, problem.input)}},
             fft::NativePlan::cycles(setup.forward, facts) / static_cast<double>(problem.framing.hop)}};
}

Recipe averaging_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                        const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t piece = parameters.at("piece");
    Recipe result{.stage = {dispatch::program_for("spectrum/average.cl", facts, problem.input, lanes), "average"},
                  .family = lanes == 1 ? KernelFamily::group : KernelFamily::lanes,
                  .pitch = math::round_up(problem.bins(), piece),
                  .slices = parameters.at("slices")};
    const std::size_t steps_per_row = lanes == 1 ? 8 + result.slices : 16 * piece / lanes;
    const std::size_t affordable =
        facts.max_loop_steps > 0 ? facts.max_loop_steps / steps_per_row : problem.framing.usual_samples();
    result.chunk = std::max<std::size_t>(
        1, std::min({(parameters.at("chunk_kib") << 10U) / (result.pitch * format_of(problem.input).scalar_bytes()),
                     problem.framing.usual_samples() / problem.framing.hop + 1, affordable}));
    result.stage.program.define("BINS", problem.bins())
        .define("PITCH", result.pitch)
        .define("PIECE", piece)
        .define("SLICES", result.slices)
        .define("DETECT", static_cast<std::size_t>(problem.decibels ? Detect::power_db : Detect::power));
    result.stage.geometry = lanes == 1 ? dispatch::Geometry{piece * result.slices, result.pitch / piece}
                                       : dispatch::job_geometry(facts, lanes, result.pitch / piece, 1);
    return result;
}

}  // namespace

dispatch::Table Problem::weights(std::size_t pitch) const {
    dispatch::Table table(format_of(input).is_double());
    const bool doubled = one_sided && format_of(input).parts == 1;
    for (std::size_t bin = 0; bin < pitch; ++bin) {
        table.add(doubled && bin > 0 && 2 * bin < framing.fft_size ? 2 : 1);
    }
    return table;
}

std::string Problem::describe() const {
    const std::string text =
        fmt::format("mean powers of {} points {} apart, {}", framing.fft_size, framing.hop, format_of(input).name);
    return framing.block_size > 0 ? fmt::format("{}, in calls of {}", text, framing.block_size) : text;
}

dispatch::Key Problem::key() const {
    return {.op = "welch",
            .traits = {{"input", std::string(format_of(input).name)}, {"points", std::to_string(framing.fft_size)}},
            .sizes = {{"hop", framing.hop}, {"frames", framing.usual_samples()}},
            .reach = {{"hop", 4}, {"frames", 4}}};
}

std::array<dispatch::Strategy<Problem, Recipe>, 3> strategies() {
    return {{{"average/lanes", "average", KernelFamily::lanes, lanes_candidates, averaging_recipe},
             {"average/group", "average", KernelFamily::group, group_candidates, averaging_recipe},
             {"average/native", "average", KernelFamily::native, native_candidates}}};
}

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full) {
    Problem problem = full;
    problem.averages = std::clamp<std::size_t>(full.framing.usual_samples() / full.framing.hop / 2, 1,
                                               full.averages > 0 ? full.averages : 4096);
    problem.decibels = problem.one_sided = problem.framing.shift = false;
    problem.framing.zero_point = 127.5;
    const Framing& framing = problem.framing;
    const math::Roots roots(framing.fft_size);
    const auto mean_power = [&](const stream::Signal& input, std::size_t bin, std::size_t index) {
        double total = 0;
        for (std::size_t frame = index * problem.averages; frame < (index + 1) * problem.averages; ++frame) {
            std::complex<double> sum;
            for (std::size_t n = 0; n < framing.size; ++n) {
                sum += math::product(input(static_cast<std::ptrdiff_t>(frame * framing.hop + n)),
                                     roots(n * bin % framing.fft_size)) *
                       (framing.window.empty() ? 1 : framing.window[n]);
            }
            total += std::norm(sum * framing.scale);
        }
        return total / static_cast<double>(problem.averages);
    };
    return stream::make_trial(
        engine,
        {.input = problem.input,
         .output = computed_type(problem.input, 1),
         .output_streams = problem.bins(),
         .usual_frames = framing.usual_samples(),
         .outputs = [problem](std::size_t samples) { return problem.framing.frames_in(samples) / problem.averages; },
         .answer = mean_power,
         .products = 4 * problem.averages * framing.size,
         .memory = framing.size + problem.averages * framing.hop,
         .make =
             [&engine, problem](const dispatch::Constraints& constraints) {
                 return std::make_unique<Periodogram>(engine, problem, constraints);
             }});
}

std::vector<dispatch::Task> self_test_tasks() {
    return {task_for(strategies(), problem_for(SampleType::i16, {.size = 40, .block_size = 900}))};
}

}  // namespace clsignal::spectrum
