// Converts a transform's steps to a recipe.
// Each step gets its buffers, and the defines and tables of cl/fft/io.cl and planes.cl.
#include <fmt/format.h>

#include <algorithm>

#include "common/fail.hpp"
#include "fft/steps.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

// The values of USER_SPECTRUM.
constexpr std::size_t spectrum_at_output = 1;
constexpr std::size_t spectrum_in_convolution = 2;

bool works_in_place(const TransformStep& step) {
    return step.rest == 1 && step.in_plane == step.out_plane && step.real_in == RealMap::none;
}

// Steps alternate between two scratch buffers. The output replaces the second buffer if its layout is the same.
void assign_memory(const Problem& problem, const std::vector<TransformStep>& steps, Recipe& recipe) {
    BufferRole current = BufferRole::input;
    for (const TransformStep& step : steps) {
        BufferRole next = current == BufferRole::scratch_a ? BufferRole::scratch_b : BufferRole::scratch_a;
        if (step.is_last) {
            next = BufferRole::output;
        } else {
            next = current != BufferRole::input && works_in_place(step) ? current : next;
            std::size_t& points = recipe.scratch_points.at(next == BufferRole::scratch_a ? 0 : 1);
            points = std::max(points, step.planes * step.out_plane);
        }
        recipe.launches.push_back(
            {.from = current, .to = next, .starts_inverse = step.starts_inverse, .follows_clfft = step.follows_clfft});
        current = next;
    }
    const bool same_shape = problem.to.is_packed() && problem.to.distance == problem.to.extent() &&
                            format_of(problem.output).parts == 2 && !problem.io_hooks && !problem.map_hooks;
    bool all_alike = true;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        all_alike = all_alike && (recipe.launches[i].to != BufferRole::scratch_b ||
                                  steps[i].planes * steps[i].out_plane == problem.to.distance);
    }
    if (same_shape && all_alike && recipe.launches.back().from == BufferRole::scratch_b &&
        works_in_place(steps.back())) {
        recipe.scratch_points[1] = 0;
        for (Launch& launch : recipe.launches) {
            launch.from = launch.from == BufferRole::scratch_b ? BufferRole::output : launch.from;
            launch.to = launch.to == BufferRole::scratch_b ? BufferRole::output : launch.to;
        }
    }
}

void require_room(const Problem& problem, const Recipe& recipe, const runtime::DeviceFacts& facts) {
    const std::size_t points = std::ranges::max(recipe.scratch_points);
    const std::size_t bytes = points * 2 * problem.scalar_bytes();
    if (bytes > facts.device.max_allocation_bytes) {
        fail(ErrorCode::out_of_memory, "its scratch needs {} bytes, but {} allows {} in one allocation", bytes,
             facts.device.name, facts.device.max_allocation_bytes);
    }
    if (points > 2 * max_points) {
        fail(ErrorCode::unsupported, "its large prime factors pad it to {} points, but the limit is {}", points,
             2 * max_points);
    }
}

// The layout of the intermediate arrays between steps, which are packed and complex.
IoLayout intermediate_layout(std::size_t points) { return IoLayout::packed({points}, {points}); }

// The OpenCL C initialiser of an IoLayout in cl/fft/io.cl, which always has three axes.
std::string initialiser_of(const IoLayout& layout) {
    std::vector<Axis> three(3 - layout.axes.size());
    three.insert(three.end(), layout.axes.begin(), layout.axes.end());
    std::vector<std::string> texts;
    texts.reserve(three.size());
    for (const Axis& axis : three) {
        texts.push_back(
            fmt::format("{{{}, {}, {}, {}, {}}}", axis.size, axis.rotation, axis.start, axis.kept, axis.stride));
    }
    return fmt::format("{{{}, {{{}}}}}", layout.is_packed(), fmt::join(texts, ", "));
}

void add_io_hooks(runtime::Program& program, const std::optional<IoHooks>& hooks, const TransformStep& step) {
    program.flag("IO_HOOKS", hooks.has_value());
    if (hooks) {
        program.hook_files.push_back(hooks->file);
        program.flag("FIRST_STEP", step.is_first).flag("LAST_STEP", step.is_last);
        for (const auto& [name, value] : hooks->defines) {
            program.define(name, value);
        }
    }
}

void add_map_hooks(runtime::Program& program, const std::optional<MapHooks>& hooks, const TransformStep& step) {
    program.flag("MAPPED_INPUT", hooks && step.is_first).flag("MAPPED_OUTPUT", hooks && step.is_last);
    if (hooks && (step.is_first || step.is_last)) {
        program.hook_files.push_back(hooks->file);
        program.defines.insert(hooks->defines.begin(), hooks->defines.end());
    }
}

void define_io(runtime::Program& program, const Problem& problem, const TransformStep& step) {
    const bool first = step.is_first;
    const bool last = step.is_last;
    const IoLayout from = first ? problem.from : intermediate_layout(step.planes * step.in_plane);
    const IoLayout to = last ? problem.to : intermediate_layout(step.planes * step.out_plane);
    const bool user_load = first && !problem.code.load.empty();
    const bool user_store = last && !problem.code.store.empty();
    std::size_t user_spectrum = step.ends_forward_half && !problem.code.spectrum.empty() ? spectrum_at_output : 0;
    user_spectrum =
        step.convolution == TransformStep::Convolution::user_spectrum ? spectrum_in_convolution : user_spectrum;
    program.define("IN_LAYOUT", initialiser_of(from))
        .define("IN_DISTANCE", from.distance)
        .define("OUT_LAYOUT", initialiser_of(to))
        .define("OUT_DISTANCE", to.distance)
        .define("OUT_PARTS", last ? format_of(problem.output).parts : 2)
        .define("DETECT", static_cast<std::size_t>(last ? problem.detect : Detect::none))
        .flag("WINDOWED", first && problem.windowed)
        .flag("RESPONSE", step.ends_forward_half && problem.has_response)
        .flag("RESPONSE_IN_CONVOLUTION", step.convolution == TransformStep::Convolution::response)
        .flag("USER_LOAD", user_load)
        .define("USER_SPECTRUM", user_spectrum)
        .flag("USER_STORE", user_store);
    if (user_load || user_store || user_spectrum != 0) {
        program.user_source = problem.code.source(problem.is_double());
    }
}

std::size_t chirp_out_size(const TransformStep& step) {
    if (step.chirp_out == TransformStep::ChirpOut::none) {
        return 0;
    }
    return step.chirp_out == TransformStep::ChirpOut::values ? step.chirp.size : step.chirp.padded;
}

void define_planes(runtime::Program& program, const TransformStep& step) {
    program.define("PLANES", step.planes)
        .define("IN_PLANE", step.in_plane)
        .define("OUT_PLANE", step.out_plane)
        .define("REST", step.rest)
        .define("RUN", step.stride)
        .flag("CONVOLUTION", step.convolution != TransformStep::Convolution::none)
        .define("REAL_IN", static_cast<std::size_t>(step.real_in))
        .define("REAL_OUT", static_cast<std::size_t>(step.real_out))
        .define("REAL_SIZE", step.real_size)
        .define("CHIRP_IN", step.chirp_in ? step.chirp.size * step.chirp.stride : 0)
        .define("CHIRP_OUT", chirp_out_size(step) * step.chirp.stride)
        .define("CHIRP_RUN", step.chirp.stride);
}

void add_plane_tables(dispatch::Stage& stage, const TransformStep& step, std::size_t lanes) {
    dispatch::Table& real_twiddles = stage.add_table("real_twiddles");
    dispatch::Table& chirp_in = stage.add_table("chirp_in");
    dispatch::Table& chirp_out = stage.add_table("chirp_out");
    if (step.real_in == RealMap::preprocess || step.real_in == RealMap::postprocess ||
        step.real_out == RealMap::postprocess) {
        const math::Roots roots(step.real_size);
        real_twiddles.add_runs(step.real_size / 2 + 1, lanes, [&](std::size_t k) {
            const std::complex<double> root = roots(k);
            return std::complex(root.imag(), -root.real());
        });
    }
    if (step.chirp_in) {
        chirp_in.add_runs(step.chirp.size, lanes, [values = step.chirp.values()](std::size_t k) { return values[k]; });
    }
    if (step.chirp_out != TransformStep::ChirpOut::none) {
        const bool spectrum = step.chirp_out == TransformStep::ChirpOut::spectrum;
        const std::vector<std::complex<double>> values = spectrum ? step.chirp.spectrum() : step.chirp.values();
        chirp_out.add_runs(values.size(), lanes,
                           [&](std::size_t k) { return spectrum ? std::conj(values[k]) : values[k]; });
    }
}

}  // namespace

Recipe recipe_for(const Problem& problem, std::vector<TransformStep> steps, const Family& family,
                  const runtime::DeviceFacts& facts) {
    Recipe recipe{.lanes = family.lanes()};
    steps.front().is_first = steps.back().is_last = true;
    assign_memory(problem, steps, recipe);
    require_room(problem, recipe, facts);
    const SampleType intermediate_type = computed_type(problem.input, 2);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        dispatch::Stage& stage = recipe.launches[i].stage;
        stage.program = dispatch::program_for({}, facts, i == 0 ? problem.input : intermediate_type, family.lanes());
        define_io(stage.program, problem, steps[i]);
        add_io_hooks(stage.program, problem.io_hooks, steps[i]);
        add_map_hooks(stage.program, problem.map_hooks, steps[i]);
        define_planes(stage.program, steps[i]);
        add_plane_tables(stage, steps[i], family.lanes());
        family.complete(steps[i], stage);
    }
    return recipe;
}

}  // namespace clsignal::fft
