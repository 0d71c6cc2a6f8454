// The strategies for cl/spectrum/overlap_add.cl, their trial, and the problems of their self-test.
#include <algorithm>
#include <utility>

#include "families/spectrum.hpp"
#include "math/roots.hpp"
#include "native/samples.hpp"
#include "spectrum/chunks.hpp"
#include "spectrum/istft.hpp"
#include "stream/trial.hpp"

namespace clsignal::spectrum {
namespace {

template <KernelFamily Family>
std::vector<dispatch::Candidate> overlap_add_candidates(const SynthesisProblem& problem,
                                                        const runtime::DeviceFacts& facts) {
    return in_chunks({{{"lanes", dispatch::lanes_of(Family, facts, format_of(problem.input).scalar_bytes())}}}, facts);
}

std::vector<dispatch::Candidate> native_overlap_add_candidates(const SynthesisProblem& problem,
                                                               const runtime::DeviceFacts& facts) {
    const Framing& framing = problem.framing;
    const std::size_t lanes = native::widest_lanes(facts, problem.input);
    const std::size_t adding = 4 * framing.size / lanes + (framing.sample_step() > 1 ? 2 * framing.hop : 0);
    const double cycles =
        fft::NativePlan::cycles(problem.inverse_fft(problem.bins(), 0), facts) + static_cast<double>(adding);
    return {{{{"lanes", lanes}}, static_cast<double>(framing.channels) * cycles}};
}

SynthesisRecipe overlap_add_recipe(const SynthesisProblem& problem, const dispatch::Parameters& parameters,
                                   const runtime::DeviceFacts& facts) {
    const Framing& framing = problem.framing;
    const std::size_t lanes = parameters.at("lanes");
    // Interleaved channels are read along time and written across the channels.
    // A short strip of times keeps both kinds of access within whole sectors of a GPU's memory.
    const std::size_t interleaved_strip = lanes == 1 ? 8 : 1;
    const std::size_t vectors = math::ceil_div(framing.hop, lanes);
    const std::size_t strip = framing.sample_step() > 1 ? std::min(interleaved_strip, vectors) : vectors;
    const std::size_t job_channels = framing.sample_step() % lanes == 0 ? lanes : 1;

    dispatch::Stage stage{dispatch::program_for("spectrum/overlap_add.cl", facts, problem.output, lanes),
                          "overlap_add"};
    stage.program.define("HOP", framing.hop)
        .define("OVERLAP", problem.overlap())
        .define("CHANNELS", framing.channels)
        .define("PITCH", problem.pitch())
        .define("OUT_STEP", framing.sample_step())
        .define("JOB_CHANNELS", job_channels)
        .define("STRIP", strip);
    dispatch::Table& window = stage.add_table("window");
    for (std::size_t n = 0; n < problem.pitch(); ++n) {
        window.add(framing.weight(n));
    }
    const std::size_t jobs_per_block = framing.channels / job_channels * math::round_up(vectors, strip);
    stage.geometry = dispatch::job_geometry(facts, lanes, jobs_per_block, 256 / job_channels);
    stage.loop_steps =
        (lanes == 1 ? 1 : stage.geometry.pieces_per_group) * (problem.overlap() + job_channels * lanes + 4);

    SynthesisRecipe recipe{.overlap_add = std::move(stage),
                           .family = lanes == 1 ? KernelFamily::group : KernelFamily::lanes};
    std::size_t segment_bytes = problem.pitch() * format_of(problem.output).bytes();
    if (framing.is_planar()) {
        recipe.copy_rows = RowCopier::stage_for(problem.input, facts, lanes);
        segment_bytes += problem.bins() * format_of(problem.input).bytes();
    }
    recipe.chunk = std::clamp<std::size_t>((parameters.at("chunk_kib") << 10U) / (framing.channels * segment_bytes), 1,
                                           problem.usual_frames());
    return recipe;
}

// Sample n of a frame's unscaled inverse transform, by the definition.
std::complex<double> segment_sample(const stream::Signal& input, const SynthesisProblem& problem,
                                    const math::Roots& roots, std::size_t frame, std::size_t n) {
    const std::size_t points = problem.framing.fft_size;
    const bool is_real = format_of(problem.output).parts == 1;
    std::complex<double> sum;
    for (std::size_t bin = 0; bin < problem.bins(); ++bin) {
        const double sides = is_real && bin > 0 && 2 * bin < points ? 2 : 1;
        sum += sides * math::product(input(static_cast<std::ptrdiff_t>(frame * problem.bins() + bin)),
                                     std::conj(roots(n * bin % points)));
    }
    return is_real ? sum.real() : sum;
}

}  // namespace

std::vector<dispatch::Stage> stages_of(SynthesisRecipe recipe) {
    std::vector<dispatch::Stage> stages{std::move(recipe.overlap_add)};
    if (recipe.copy_rows) {
        stages.push_back(std::move(*recipe.copy_rows));
    }
    return stages;
}

std::array<dispatch::Strategy<SynthesisProblem, SynthesisRecipe>, 3> synthesis_strategies() {
    constexpr KernelFamily lanes = KernelFamily::lanes;
    constexpr KernelFamily group = KernelFamily::group;
    return {{{"overlap-add/lanes", "overlap-add", lanes, overlap_add_candidates<lanes>, overlap_add_recipe},
             {"overlap-add/group", "overlap-add", group, overlap_add_candidates<group>, overlap_add_recipe},
             {"overlap-add/native", "overlap-add", KernelFamily::native, native_overlap_add_candidates}}};
}

// The trial has its own window, which is never small. A small weight would magnify the first samples and their errors.
dispatch::Trial trial_for(runtime::Engine& engine, const SynthesisProblem& full) {
    SynthesisProblem problem = full;
    Framing& framing = problem.framing;
    framing.shift = false;
    framing.window = make_window<double>(WindowKind::hann, framing.size);
    for (double& weight : framing.window) {
        weight = (1 + weight) / 2;
    }
    const math::Roots roots(framing.fft_size);
    const auto answer = [&](const stream::Signal& input, std::size_t /*branch*/, std::size_t time) {
        const std::size_t latest = time / framing.hop;
        std::complex<double> sum;
        for (std::size_t frame = latest - std::min(latest, problem.overlap() - 1); frame <= latest; ++frame) {
            const std::size_t n = time - frame * framing.hop;
            sum += framing.weight(n) * segment_sample(input, problem, roots, frame, n);
        }
        return sum * framing.scale / problem.total_weight(time % framing.hop, latest);
    };
    return stream::make_trial(engine, {.input = problem.input,
                                       .output = problem.output,
                                       .input_streams = framing.channels,
                                       .output_streams = framing.channels,
                                       .layout = framing.layout,
                                       .usual_frames = problem.usual_frames(),
                                       .outputs = [hop = framing.hop](std::size_t frames) { return frames * hop; },
                                       .answer = answer,
                                       .products = 4 * problem.overlap() * problem.bins(),
                                       .memory = problem.overlap(),
                                       .make =
                                           [&engine, problem](const dispatch::Constraints& constraints) {
                                               return std::make_unique<Synthesis>(engine, problem, constraints);
                                           },
                                       .input_bins = problem.bins()});
}

std::vector<dispatch::Task> istft_self_test_tasks() {
    const IstftOptions planar{.size = 48, .hop = 20, .channels = 2, .layout = Layout::planar, .block_size = 6};
    const IstftOptions interleaved{.size = 32, .hop = 20, .channels = 16, .block_size = 3};
    return {task_for(synthesis_strategies(), istft_problem(SampleType::f32, planar)),
            task_for(synthesis_strategies(), istft_problem(SampleType::f32, interleaved))};
}

}  // namespace clsignal::spectrum
