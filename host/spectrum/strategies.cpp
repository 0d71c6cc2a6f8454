// The strategies of Stft, Welch and CrossSpectra.
#include <algorithm>
#include <array>

#include "native/samples.hpp"
#include "spectrum/chunks.hpp"
#include "spectrum/row_copier.hpp"
#include "spectrum/stages.hpp"

namespace clsignal::spectrum {
namespace {

// A fused kernel saves a pass through memory.
constexpr double fused_cost = 0.6;

dispatch::Parameters lanes_parameters(const Problem& problem, const runtime::DeviceFacts& facts) {
    dispatch::Parameters parameters{
        {"lanes", dispatch::lanes_of(KernelFamily::lanes, facts, format_of(problem.input).scalar_bytes())}};
    if (problem.product != Product::bins) {
        const std::size_t cores = math::ceil_div(facts.device.compute_units, problem.output_channels());
        const std::size_t pieces = std::max(cores, problem.bins() / 1024);
        parameters["piece"] = whole_vectors(math::ceil_div(problem.bins(), pieces)) * problem.output_parts();
        parameters["slices"] = 1;
    }
    return parameters;
}

std::vector<dispatch::Candidate> lanes_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    return in_chunks({lanes_parameters(problem, facts)}, facts);
}

std::vector<dispatch::Candidate> fused_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    if (!can_fuse(problem, facts)) {
        return found;
    }
    dispatch::Parameters parameters = lanes_parameters(problem, facts);
    parameters["chunk_kib"] = std::max<std::size_t>(1, dispatch::chunk_bytes(facts) >> 10U);
    for (const std::size_t block : {16U, 8U, 32U, 64U}) {
        for (const std::size_t job_kib : {128U, 256U, 512U}) {
            parameters["block"] = block;
            parameters["job_kib"] = job_kib;
            found.push_back({parameters, fused_cost * dispatch::cost_by_order(found.size())});
        }
    }
    return found;
}

// The parameters of cl/spectrum/group_average.cl, the best guess first.
// Narrow pieces spread one long average over the device. Many columns or many averages need few slices.
std::vector<dispatch::Parameters> average_shapes(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t averages = std::max<std::size_t>(1, problem.usual_frames() / problem.average_length());
    const std::size_t columns = problem.output_channels() * problem.columns() * averages;
    std::vector<std::pair<std::size_t, std::size_t>> shapes{{64, 1}, {16, 16}, {8, 32}, {4, 64},
                                                            {16, 4}, {8, 4},   {1, 1}};
    const auto fills_the_device = [&](const auto& shape) {
        const std::size_t groups_per_unit = shape.second == 1 ? 4 : 1;
        return columns / shape.first >= groups_per_unit * facts.device.compute_units || shape.first == 4;
    };
    const auto best = std::ranges::find_if(shapes, fills_the_device);
    std::rotate(shapes.begin(), best, best + 1);
    std::vector<dispatch::Parameters> parameter_sets;
    for (const auto& [piece, slices] : shapes) {
        if (facts.allows_group(piece * slices)) {
            parameter_sets.push_back({{"lanes", 1}, {"piece", piece}, {"slices", slices}});
        }
    }
    return parameter_sets;
}

std::vector<dispatch::Candidate> group_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    if (problem.product == Product::bins) {
        return in_chunks({{{"lanes", 1}}}, facts);
    }
    return in_chunks(average_shapes(problem, facts), facts);
}

std::vector<dispatch::Candidate> power_sums_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    if (problem.product != Product::powers) {
        return found;
    }
    const bool is_double = format_of(problem.input).is_double();
    dispatch::Parameters parameters = average_shapes(problem, facts).front();
    parameters["chunk_kib"] = std::max<std::size_t>(1, dispatch::chunk_bytes(facts) >> 10U);
    for (const std::size_t points : is_double ? std::array{8U, 16U} : std::array{16U, 8U}) {
        for (const std::size_t group : {256U, 128U, 64U}) {
            for (const std::size_t groups_per_unit : {2U, 4U, 8U}) {
                parameters["points"] = points;
                parameters["group"] = group;
                parameters["groups_per_unit"] = groups_per_unit;
                if (can_sum_powers(problem, parameters, facts)) {
                    found.push_back({parameters, fused_cost * dispatch::cost_by_order(found.size())});
                }
            }
        }
    }
    return found;
}

std::vector<dispatch::Candidate> native_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    const Framing& framing = problem.framing;
    const std::size_t lanes = native::widest_lanes(facts, problem.input);
    const fft::Setup setup =
        framing.only_windows()
            ? frames_setup(problem.input, framing, problem.detect, 0, problem.bins())
            : prepared_frames_setup(problem.input, framing, framing.fft_size, problem.detect, 0, problem.bins());
    const std::size_t gathering = framing.sample_step() > 1 ? 2 * framing.size : 0;
    const std::size_t preparing = framing.only_windows() ? 0 : 8 * framing.size / lanes;
    const std::size_t products =
        problem.product == Product::pairs ? 8 * problem.output_channels() * problem.bins() / lanes : 0;
    const double cycles = static_cast<double>(framing.channels) * fft::NativePlan::cycles(setup.forward, facts) +
                          static_cast<double>(framing.channels * (gathering + preparing) + products);
    return {{{{"lanes", lanes}}, cycles / static_cast<double>(framing.hop)}};
}

// The part of a recipe that all strategies share.
Recipe recipe_without_fft(const Problem& problem, const dispatch::Parameters& parameters,
                          const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    Recipe recipe{.family = lanes == 1 ? KernelFamily::group : KernelFamily::lanes};
    if (problem.product != Product::bins) {
        recipe.pitch = math::round_up(problem.columns(), parameters.at("piece"));
        recipe.slices = parameters.at("slices");
        recipe.average = average_stage(problem, recipe, facts, lanes, parameters.at("piece"));
    }
    if (problem.framing.is_planar()) {
        recipe.copy_rows = RowCopier::stage_for(problem.input, facts, lanes);
    }
    return recipe;
}

std::size_t row_bytes_of(const Problem& problem, const Recipe& recipe) {
    return problem.output_channels() * recipe.pitch * format_of(problem.input).scalar_bytes();
}

// The rows in each launch, if each row takes `row_bytes` of scratch memory.
std::size_t chunk_for(const Problem& problem, const Recipe& recipe, const dispatch::Parameters& parameters,
                      const runtime::DeviceFacts& facts, std::size_t row_bytes) {
    const RowMap map{.frames_per_row = recipe.frames_per_row, .averages = problem.average_length()};
    std::size_t rows = std::min((parameters.at("chunk_kib") << 10U) / row_bytes, map.rows_for(problem.usual_frames()));
    if (facts.max_loop_steps > 0 && recipe.average) {
        const std::size_t lanes = parameters.at("lanes");
        rows = std::min(rows,
                        facts.max_loop_steps / (lanes == 1 ? 8 + recipe.slices : 16 * parameters.at("piece") / lanes));
    }
    return std::max<std::size_t>(1, rows);
}

Recipe separate_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                       const runtime::DeviceFacts& facts) {
    const Framing& framing = problem.framing;
    const SampleFormat& format = format_of(problem.input);
    const std::size_t lanes = parameters.at("lanes");
    Recipe recipe = recipe_without_fft(problem, parameters, facts);
    const std::size_t row_bytes = row_bytes_of(problem, recipe);
    std::size_t frame_scalars = 0;
    if (!problem.is_direct()) {
        add_segments(recipe, problem, facts, lanes);
        frame_scalars = whole_vectors(framing.folded_size()) * format.parts;
    }
    if (problem.product == Product::pairs || (problem.product == Product::bins && framing.is_planar())) {
        frame_scalars += whole_vectors(problem.bins()) * problem.output_parts();
    }
    const std::size_t frame_bytes = framing.channels * frame_scalars * format.scalar_bytes();
    if (problem.product == Product::pairs) {
        // A row of many pairs is large, and is only worth writing for the products of many frames.
        const std::size_t budget = std::min<std::size_t>(std::max(parameters.at("chunk_kib") << 10U, row_bytes),
                                                         facts.device.max_allocation_bytes);
        recipe.frames_per_row = std::max<std::size_t>(
            1, std::min({budget / frame_bytes, problem.usual_frames(), problem.average_length(), longest_row / 2}));
        recipe.correlate = correlate_stage(problem, recipe, facts, lanes);
    }
    recipe.chunk = chunk_for(problem, recipe, parameters, facts, recipe.frames_per_row * frame_bytes + row_bytes);
    return recipe;
}

Recipe fused_recipe(const Problem& problem, const dispatch::Parameters& parameters, const runtime::DeviceFacts& facts) {
    // An Stft's rows are its output, so any call is one launch.
    constexpr std::size_t unlimited = std::size_t{1} << 40;
    Recipe recipe = recipe_without_fft(problem, parameters, facts);
    add_fused(recipe, problem, facts, parameters.at("block"), parameters.at("job_kib") << 10U);
    recipe.chunk =
        recipe.average ? chunk_for(problem, recipe, parameters, facts, row_bytes_of(problem, recipe)) : unlimited;
    return recipe;
}

Recipe power_sums_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                         const runtime::DeviceFacts& facts) {
    Recipe recipe = recipe_without_fft(problem, parameters, facts);
    add_power_sums(recipe, problem, parameters, facts);
    recipe.chunk = chunk_for(problem, recipe, parameters, facts, row_bytes_of(problem, recipe));
    return recipe;
}

}  // namespace

std::vector<dispatch::Strategy<Problem, Recipe>> strategies(Product product) {
    struct Names {
        std::string_view method, lanes, group, native, fused;
    };
    constexpr std::array<Names, 3> names{
        {{"segments", "segments/lanes", "segments/group", "segments/native", "segments-fused/lanes"},
         {"average", "average/lanes", "average/group", "average/native", "average-fused/lanes"},
         {"correlate", "correlate/lanes", "correlate/group", "correlate/native", "correlate-fused/lanes"}}};
    const Names& own = names.at(static_cast<std::size_t>(product));
    return {{own.lanes, own.method, KernelFamily::lanes, lanes_candidates, separate_recipe},
            {own.group, own.method, KernelFamily::group, group_candidates, separate_recipe},
            {own.native, own.method, KernelFamily::native, native_candidates},
            {own.fused, own.method, KernelFamily::lanes, fused_candidates, fused_recipe},
            {"average-fused/group", own.method, KernelFamily::group, power_sums_candidates, power_sums_recipe}};
}

}  // namespace clsignal::spectrum
