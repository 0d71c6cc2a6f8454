// From steps to a recipe: which memory each one uses, and the defines and tables of cl/fft/io.cl and planes.cl.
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

bool works_in_place(const Step& step) {
    return step.rest == 1 && step.in_plane == step.out_plane && step.real_in == RealMap::none;
}

// Steps go back and forth between two scratch buffers. The output stands in for the second where it has that shape.
void assign_memory(const Problem& problem, const std::vector<Step>& steps, Recipe& recipe) {
    Holder held = Holder::input;
    for (const Step& step : steps) {
        Holder next = held == Holder::scratch_a ? Holder::scratch_b : Holder::scratch_a;
        if (step.is_last) {
            next = Holder::output;
        } else {
            next = held != Holder::input && works_in_place(step) ? held : next;
            std::size_t& points = recipe.scratch_points.at(next == Holder::scratch_a ? 0 : 1);
            points = std::max(points, step.planes * step.out_plane);
        }
        recipe.launches.push_back(
            {.from = held, .to = next, .turns_back = step.turns_back, .follows_clfft = step.follows_clfft});
        held = next;
    }
    const bool same_shape = problem.to.is_packed() && problem.to.distance == problem.to.extent() &&
                            format_of(problem.output).parts == 2 && !problem.io_hooks;
    bool all_alike = true;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        all_alike = all_alike && (recipe.launches[i].to != Holder::scratch_b ||
                                  steps[i].planes * steps[i].out_plane == problem.to.distance);
    }
    if (same_shape && all_alike && recipe.launches.back().from == Holder::scratch_b && works_in_place(steps.back())) {
        recipe.scratch_points[1] = 0;
        for (Launch& launch : recipe.launches) {
            launch.from = launch.from == Holder::scratch_b ? Holder::output : launch.from;
            launch.to = launch.to == Holder::scratch_b ? Holder::output : launch.to;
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

// Between steps, arrays are packed and complex, and lie as far apart as that step needs.
IoLayout passed_layout(std::size_t points) { return IoLayout::packed({points}, {points}); }

// An IoLayout of cl/fft/io.cl, which always has three axes.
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

void add_io_hooks(runtime::Program& program, const std::optional<IoHooks>& hooks, const Step& step) {
    program.flag("IO_HOOKS", hooks.has_value());
    if (hooks) {
        program.hook_files.push_back(hooks->file);
        program.flag("FIRST_STEP", step.is_first).flag("LAST_STEP", step.is_last);
        for (const auto& [name, value] : hooks->defines) {
            program.define(name, value);
        }
    }
}

void define_io(runtime::Program& program, const Problem& problem, const Step& step) {
    const bool first = step.is_first;
    const bool last = step.is_last;
    const IoLayout from = first ? problem.from : passed_layout(step.planes * step.in_plane);
    const IoLayout to = last ? problem.to : passed_layout(step.planes * step.out_plane);
    const bool user_load = first && !problem.code.load.empty();
    const bool user_store = last && !problem.code.store.empty();
    std::size_t user_spectrum = step.ends_forward_half && !problem.code.spectrum.empty() ? spectrum_at_output : 0;
    user_spectrum = step.convolution == Step::Convolution::user_spectrum ? spectrum_in_convolution : user_spectrum;
    program.define("IN_LAYOUT", initialiser_of(from))
        .define("IN_DISTANCE", from.distance)
        .define("OUT_LAYOUT", initialiser_of(to))
        .define("OUT_DISTANCE", to.distance)
        .define("OUT_PARTS", last ? format_of(problem.output).parts : 2)
        .define("DETECT", static_cast<std::size_t>(last ? problem.detect : Detect::none))
        .flag("WINDOWED", first && problem.windowed)
        .flag("RESPONSE", step.ends_forward_half && problem.has_response)
        .flag("USER_LOAD", user_load)
        .define("USER_SPECTRUM", user_spectrum)
        .flag("USER_STORE", user_store);
    if (user_load || user_store || user_spectrum != 0) {
        program.user_source = problem.code.source(problem.is_double());
    }
}

std::size_t chirp_out_size(const Step& step) {
    if (step.chirp_out == Step::ChirpOut::none) {
        return 0;
    }
    return step.chirp_out == Step::ChirpOut::values ? step.chirp.size : step.chirp.padded;
}

void define_planes(runtime::Program& program, const Step& step) {
    program.define("PLANES", step.planes)
        .define("IN_PLANE", step.in_plane)
        .define("OUT_PLANE", step.out_plane)
        .define("REST", step.rest)
        .define("RUN", step.run)
        .flag("CONVOLUTION", step.convolution != Step::Convolution::none)
        .define("REAL_IN", static_cast<std::size_t>(step.real_in))
        .define("REAL_OUT", static_cast<std::size_t>(step.real_out))
        .define("REAL_SIZE", step.real_size)
        .define("CHIRP_IN", step.chirp_in ? step.chirp.size * step.chirp.run : 0)
        .define("CHIRP_OUT", chirp_out_size(step) * step.chirp.run)
        .define("CHIRP_RUN", step.chirp.run);
}

void add_plane_tables(dispatch::Stage& stage, const Step& step, std::size_t lanes) {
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
    if (step.chirp_out != Step::ChirpOut::none) {
        const bool spectrum = step.chirp_out == Step::ChirpOut::spectrum;
        const std::vector<std::complex<double>> values = spectrum ? step.chirp.spectrum() : step.chirp.values();
        chirp_out.add_runs(values.size(), lanes,
                           [&](std::size_t k) { return spectrum ? std::conj(values[k]) : values[k]; });
    }
}

}  // namespace

Recipe recipe_for(const Problem& problem, std::vector<Step> steps, const Family& family,
                  const runtime::DeviceFacts& facts) {
    Recipe recipe{.lanes = family.lanes()};
    steps.front().is_first = steps.back().is_last = true;
    assign_memory(problem, steps, recipe);
    require_room(problem, recipe, facts);
    const SampleType passed = computed_type(problem.input, 2);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        dispatch::Stage& stage = recipe.launches[i].stage;
        stage.program = dispatch::program_for({}, facts, i == 0 ? problem.input : passed, family.lanes());
        define_io(stage.program, problem, steps[i]);
        add_io_hooks(stage.program, problem.io_hooks, steps[i]);
        define_planes(stage.program, steps[i]);
        add_plane_tables(stage, steps[i], family.lanes());
        family.complete(steps[i], stage);
    }
    return recipe;
}

}  // namespace clsignal::fft
