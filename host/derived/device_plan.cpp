#include "derived/device_plan.hpp"

#include <algorithm>
#include <utility>

#include "runtime/memory.hpp"

namespace clsignal::derived {
namespace {

bool start_together(const call::View& input, SampleType input_type, const call::View& output, SampleType output_type) {
    const runtime::MemoryFacts from = runtime::facts_of(*input.memory);
    const runtime::MemoryFacts to = runtime::facts_of(*output.memory);
    return from.allocation == to.allocation && from.origin_bytes + input.offset * format_of(input_type).bytes() ==
                                                   to.origin_bytes + output.offset * format_of(output_type).bytes();
}

dispatch::Arguments transposing(const call::View& from, const call::View& to, std::size_t matrices) {
    return {{"input", from.memory},
            {"in_offset", from.offset},
            {"output", to.memory},
            {"out_offset", to.offset},
            {"matrices", matrices}};
}

}  // namespace

DevicePlan::DevicePlan(runtime::Engine& engine, Workspace& workspace, const Problem& problem, Recipe recipe,
                       const Tables& tables, double zero_point)
    : engine_(engine),
      workspace_(workspace),
      problem_(problem),
      zero_point_(zero_point),
      fft_(engine, workspace.of_fft, fft_problem_of(problem), std::move(recipe.lines)) {
    if (recipe.transpositions) {
        const dispatch::Arguments fixed{{"zero_point", zero_point}};
        deinterleave_.emplace(engine, recipe.transpositions->deinterleave, fixed);
        interleave_.emplace(engine, recipe.transpositions->interleave, fixed);
        reserve(chunk_for(std::max<std::size_t>(problem.batch, 1)));
    }
    dispatch::Table factors(format_of(problem.input).is_double());
    for (const Values* values : {&tables.input_factors, &tables.output_factors}) {
        factors.add_runs(values->size(), fft_.lanes(), [values](std::size_t k) { return (*values)[k]; });
    }
    factors_ = factors.upload(engine, "the transform's factors");
    if (!tables.response.empty()) {
        response_ = fft_.upload_response(tables.response);
    }
}

std::size_t DevicePlan::chunk_for(std::size_t arrays) const {
    const std::size_t matrix_bytes =
        problem_.interleaved_lines() * std::max(problem_.input_line_bytes(), problem_.output_line_bytes());
    const std::size_t matrices = arrays * problem_.lines_per_array() / problem_.interleaved_lines();
    return std::clamp<std::size_t>(dispatch::chunk_bytes(engine_.facts()) / matrix_bytes, 1, matrices);
}

std::array<call::View, 2> DevicePlan::reserve(std::size_t matrices) {
    const std::size_t lines = matrices * problem_.interleaved_lines();
    const call::View input{workspace_.input_lines.reserve(engine_, lines * problem_.input_line_bytes())};
    if (problem_.input_line_bytes() == problem_.output_line_bytes()) {
        return {input, input};
    }
    return {input, {workspace_.output_lines.reserve(engine_, lines * problem_.output_line_bytes())}};
}

call::View DevicePlan::protected_input(const call::Piece& piece) {
    const call::View& input = piece.views[0];
    if (problem_.channels == 1 || problem_.input_line_bytes() == problem_.output_line_bytes() ||
        !start_together(input, problem_.input, piece.views[1], problem_.output)) {
        return input;
    }
    const std::size_t bytes = piece.count * problem_.channels * problem_.input_line_bytes();
    const runtime::Memory* copy = workspace_.input_lines.reserve(engine_, bytes);
    engine_.mark(piece.after);
    engine_.copy(*input.memory, input.offset * format_of(problem_.input).bytes(), *copy, 0, bytes);
    return {copy};
}

runtime::CompletionPtr DevicePlan::enqueue_lines(const call::View& from, const call::View& to, std::size_t lines,
                                                 double scale, runtime::WaitList after) {
    return fft_.enqueue({.input = from,
                         .output = to,
                         .batch = lines,
                         .inverse = fft_.problem().kind == fft::TransformKind::to_real,
                         .scale = scale,
                         .zero_point = zero_point_,
                         .user_data = {factors_.get()},
                         .response = response_.get()},
                        after);
}

runtime::CompletionPtr DevicePlan::enqueue_interleaved(const call::Piece& piece, double scale) {
    const std::size_t width = problem_.interleaved_lines();
    const std::size_t matrices = piece.count * problem_.lines_per_array() / width;
    const std::size_t chunk = chunk_for(piece.count);
    const auto [input_lines, output_lines] = reserve(chunk);
    // The kernels count the samples of lines, of which a complex sample may hold two.
    const call::View input{piece.views[0].memory, piece.views[0].offset * problem_.lines_per_channel()};
    const call::View output{piece.views[1].memory, piece.views[1].offset * problem_.lines_per_channel()};
    runtime::WaitList after = piece.after;
    runtime::CompletionPtr done;
    for (std::size_t queued = 0; queued < matrices; queued += chunk) {
        const std::size_t count = std::min(chunk, matrices - queued);
        const std::size_t first = problem_.grows() ? matrices - queued - count : queued;
        deinterleave_->launch(transposing(input.advanced(first * width * problem_.size), input_lines, count), count,
                              std::exchange(after, {}));
        enqueue_lines(input_lines, output_lines, count * width, scale, {});
        done = interleave_->launch(transposing(output_lines, output.advanced(first * width * problem_.points), count),
                                   count);
    }
    return done;
}

runtime::CompletionPtr DevicePlan::enqueue(const call::Piece& piece, double scale) {
    if (deinterleave_) {
        return enqueue_interleaved(piece, scale);
    }
    return enqueue_lines(protected_input(piece), piece.views[1], piece.count * problem_.channels, scale, piece.after);
}

}  // namespace clsignal::derived
