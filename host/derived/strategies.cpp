// The strategies. A device strategy has the candidates and the kernels of the FFT's own strategy in its family.
// The transform enters those kernels through cl/derived/map_hooks.cl, and so costs no pass over memory of its own.
#include <fmt/core.h>

#include <algorithm>

#include "derived/native_plan.hpp"
#include "derived/reduction.hpp"
#include "fft/strategies.hpp"
#include "math/integers.hpp"
#include "native/samples.hpp"

namespace clsignal::derived {
namespace {

// A list that the hooks expand with a macro of their own: "SEGMENT(0, 0, 32, 0, 2, 1) ".
std::string segment_list(const std::vector<Segment>& segments) {
    std::string list;
    for (const Segment& segment : segments) {
        if (segment.count > 0) {
            list += fmt::format("SEGMENT({}, {}, {}, {}, {}, {}) ", static_cast<int>(segment.part), segment.first,
                                segment.count, segment.sample, segment.step, segment.sign);
        }
    }
    return list;
}

fft::MapHooks hooks_for(const Reduction& reduction) {
    return {"derived/map_hooks.cl",
            {{"REORDERED", reduction.input.segments.empty() ? "0" : "1"},
             {"INPUT_SEGMENTS(SEGMENT)", segment_list(reduction.input.segments)},
             {"OUTPUT_SEGMENTS(SEGMENT)", segment_list(reduction.output.segments)},
             {"INPUT_FACTORS", std::to_string(reduction.input.factors)},
             {"OUTPUT_FACTORS", std::to_string(reduction.output.factors)}}};
}

// The matrices that one kernel transposes. The parts of a complex sample may count as real samples.
struct Matrices {
    SampleType type;
    std::size_t parts;
    std::size_t rows;
    std::size_t columns;
};

dispatch::Stage transposition(const Matrices& matrices, std::size_t lanes, const runtime::DeviceFacts& facts) {
    constexpr std::size_t samples_per_core = 8192;
    // On a GPU, a tile has 32 samples on each side. A narrower tile is longer, so that it still fills a work-group.
    const auto tile_side = [lanes](std::size_t side, std::size_t other_side) {
        return std::min(side, lanes > 1 ? lanes : std::max<std::size_t>(32, 512 / other_side));
    };
    const std::size_t tile_rows = tile_side(matrices.rows, matrices.columns);
    const std::size_t tile_columns = tile_side(matrices.columns, matrices.rows);
    const std::size_t tiles = math::ceil_div(matrices.rows, tile_rows) * math::ceil_div(matrices.columns, tile_columns);
    dispatch::Stage stage{dispatch::program_for("derived/lanes_transpose.cl", facts, matrices.type, lanes),
                          "transpose_tiles",
                          dispatch::job_geometry(facts, lanes, tiles, samples_per_core / (tile_rows * tile_columns))};
    stage.program.define("IN_PARTS", matrices.parts)
        .define("ROWS", matrices.rows)
        .define("COLUMNS", matrices.columns)
        .define("TILE_ROWS", tile_rows)
        .define("TILE_COLUMNS", tile_columns);
    stage.loop_steps = 4 * samples_per_core;
    if (lanes == 1) {
        stage.program.file = "derived/group_transpose.cl";
        stage.program.define("ITEMS", stage.geometry.group_size);
        stage.geometry.pieces_per_group = 1;
        stage.local_bytes = matrices.parts * tile_rows * (tile_columns | 1U) * format_of(matrices.type).scalar_bytes();
    }
    return stage;
}

template <fft::Strategy (*FftStrategy)()>
std::vector<dispatch::Candidate> device_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    return FftStrategy().candidates(fft_problem_of(problem), facts);
}

template <fft::Strategy (*FftStrategy)()>
Recipe device_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                     const runtime::DeviceFacts& facts) {
    Recipe recipe{FftStrategy().recipe(fft_problem_of(problem), parameters, facts)};
    if (const std::size_t lines = problem.interleaved_lines(); lines > 1) {
        runtime::DeviceFacts limited = facts;
        if (const auto limit = parameters.find("group_limit"); limit != parameters.end()) {
            limited.max_group_size = std::min(facts.max_group_size, limit->second);
        }
        const Matrices input{problem.input, format_of(problem.line_input()).parts, problem.size, lines};
        const Matrices output{problem.output, format_of(problem.line_output()).parts, lines, problem.points};
        recipe.transpositions = {transposition(input, recipe.lines.lanes, limited),
                                 transposition(output, recipe.lines.lanes, limited)};
    }
    return recipe;
}

std::vector<dispatch::Candidate> native_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    return {{{{"lanes", native::widest_lanes(facts, problem.input)}}, NativePlan::cycles(problem, facts)}};
}

}  // namespace

fft::Problem fft_problem_of(const Problem& problem) {
    const Reduction reduction = reduction_of(problem);
    const bool is_unknown = problem.batch == 0 && problem.lines_per_array() == 1;
    fft::Problem lines{.kind = reduction.fft_kind,
                       .shape = {reduction.fft_size},
                       .input = problem.line_input(),
                       .output = problem.line_output(),
                       .from = call::IoLayout::packed({problem.size}, {problem.size}),
                       .to = call::IoLayout::packed({problem.points}, {problem.points}),
                       .batch = is_unknown ? 0 : problem.usual_batch() * problem.lines_per_array(),
                       .detect = problem.detect};
    if (lines.is_filter()) {
        lines.has_response = true;
        lines.from.axes = call::IoLayout::packed(lines.shape, {problem.used_samples()}).axes;
        lines.to = call::IoLayout::packed(lines.shape, {problem.points});
    }
    if (problem.kind != Kind::hilbert) {
        lines.map_hooks = hooks_for(reduction);
    }
    return lines;
}

std::array<Strategy, 3> strategies() {
    return {Strategy{"derived/lanes", "derived", KernelFamily::lanes, device_candidates<fft::lanes_strategy>,
                     device_recipe<fft::lanes_strategy>},
            Strategy{"derived/group", "derived", KernelFamily::group, device_candidates<fft::group_strategy>,
                     device_recipe<fft::group_strategy>},
            Strategy{"derived/native", "derived", KernelFamily::native, native_candidates}};
}

std::vector<dispatch::Stage> stages_of(Recipe recipe) {
    std::vector<dispatch::Stage> stages = fft::stages_of(std::move(recipe.lines));
    if (recipe.transpositions) {
        stages.insert(stages.begin(), std::move(recipe.transpositions->deinterleave));
        stages.push_back(std::move(recipe.transpositions->interleave));
    }
    return stages;
}

}  // namespace clsignal::derived
