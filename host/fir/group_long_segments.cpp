// The strategy for cl/fir/group_long_segments.cl and group_segment_rows.cl.
#include <algorithm>
#include <bit>
#include <optional>

#include "fft/group_plan.hpp"
#include "fft/radices.hpp"
#include "fir/segments.hpp"
#include "fir/strategies.hpp"

namespace clsignal::fir {
namespace {

constexpr std::size_t smallest_size = 1024;

struct Matrix {
    fft::GroupPlan columns;
    fft::GroupPlan rows;
};

std::size_t neighbouring_channels(const Problem& problem) {
    return problem.layout == Layout::interleaved ? std::min<std::size_t>(std::bit_floor(problem.channels), 4) : 1;
}

// A work-group can take many short columns side by side, so columns only grow if the rows would not fit.
std::optional<Matrix> matrix_for(const Problem& problem, std::size_t size, std::size_t points,
                                 const runtime::DeviceFacts& facts) {
    for (std::size_t height = std::clamp<std::size_t>(size / 1024, 16, 256); height < size; height *= 2) {
        const auto columns = fft::GroupPlan::fit(height, points, problem.scalar_bytes(), facts, true);
        const auto rows = fft::GroupPlan::fit(size / height, points, problem.scalar_bytes(), facts);
        if (columns && rows) {
            return Matrix{*columns, *rows};
        }
    }
    return std::nullopt;
}

// Every compute unit works on each segment.
double long_segments_cost(const Problem& problem, const Segments& segments, const Matrix& matrix,
                          const runtime::DeviceFacts& facts) {
    constexpr double launches = 3;
    constexpr double twiddle_instructions = 24;  // Two loads, their indices and two complex products.
    const auto points = static_cast<double>(segments.size);
    const double one_pass = instructions_per_byte * 2 * static_cast<double>(problem.scalar_bytes()) * points;
    // Between the columns and the rows, each point gets a twiddle, and is written to global memory and read back.
    const double one_way = matrix.columns.cost() * static_cast<double>(matrix.rows.size) +
                           matrix.rows.cost(problem.filters > 1) * static_cast<double>(matrix.columns.size) +
                           twiddle_instructions * points + 2 * one_pass;
    const double segment =
        one_way * static_cast<double>(problem.filters + problem.inputs) +
        one_pass * static_cast<double>(problem.filters * (problem.inputs - 1)) +
        uncoalesced_cost(problem, neighbouring_channels(problem)) * static_cast<double>(segments.frames_per_transform);
    const double shared = segment / static_cast<double>(facts.device.compute_units);
    return launches * launch_instructions + call_cost(problem, segments.frames_per_transform, shared, 1);
}

std::vector<dispatch::Candidate> group_long_segments_candidates(const Problem& problem,
                                                                const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (const Segments& segments : possible_segments(problem, smallest_size, 1)) {
        for (const std::size_t points : {16U, 8U}) {
            if (const std::optional<Matrix> matrix = matrix_for(problem, segments.size, points, facts)) {
                found.push_back({{{"fft_size", segments.size}, {"points", points}},
                                 long_segments_cost(problem, segments, *matrix, facts)});
            }
        }
    }
    return found;
}

dispatch::Stage column_stage(const Problem& problem, const Segments& segments, const Matrix& matrix,
                             const runtime::DeviceFacts& facts) {
    dispatch::Stage stage{.program = stream_program("fir/group_long_segments.cl", problem, facts, 1),
                          .kernel = "forward_columns",
                          .constants = {{"overlap", segments.overlap}}};
    stage.program.define("SEGMENT_SIZE", segments.size).define("NEIGHBOURS", neighbouring_channels(problem));
    matrix.columns.add_to(stage, {true, true});
    fft::add_roots(stage, segments.size);
    stage.geometry.pieces_per_job = matrix.rows.size;
    return stage;
}

dispatch::Stage row_stage(const Problem& problem, const Matrix& matrix, const runtime::DeviceFacts& facts) {
    const SampleType points = computed_type(problem.input, 2);
    dispatch::Stage stage{.program = dispatch::program_for("fir/group_segment_rows.cl", facts, points, 1),
                          .kernel = "convolve_rows",
                          .constants = {{"banks", problem.channels}, {"rows", matrix.columns.size}}};
    define_matrix(stage.program, problem);
    matrix.rows.add_to(stage);
    stage.geometry.pieces_per_job = matrix.columns.size;
    return stage;
}

Recipe group_long_segments_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                                  const runtime::DeviceFacts& facts) {
    const Segments segments(problem, parameters.at("fft_size"), 1);
    const Matrix matrix = matrix_for(problem, segments.size, parameters.at("points"), facts).value();
    dispatch::Stage forward = column_stage(problem, segments, matrix, facts);
    dispatch::Stage inverse = forward;
    forward.geometry.pieces_per_job *= problem.inputs;
    inverse.kernel = "inverse_columns";
    inverse.geometry.pieces_per_job *= problem.filters;
    Recipe result{.stages = {forward, row_stage(problem, matrix, facts), inverse},
                  .taps = {.fft_size = segments.size},
                  .frames_per_job = segments.frames_per_transform,
                  .intermediate_bytes = segments.size * 2 * problem.scalar_bytes(),
                  .jobs_together = neighbouring_channels(problem)};
    for (std::size_t row = 0; row < matrix.columns.size; ++row) {
        for (std::size_t column = 0; column < matrix.rows.size; ++column) {
            result.taps.order.push_back(static_cast<std::uint32_t>(row + column * matrix.columns.size));
        }
    }
    return result;
}

}  // namespace

Strategy group_long_segments() {
    return {"overlap-save-long/group", overlap_save_method, KernelFamily::group, group_long_segments_candidates,
            group_long_segments_recipe};
}

}  // namespace clsignal::fir
