// The stage of cl/spectrum/lanes_fused.cl, which extends the stage of an FFT that is one `lanes` kernel.
#include <algorithm>
#include <utility>

#include "fft/strategies.hpp"
#include "spectrum/stages.hpp"
#include "stream/deinterleaver.hpp"

namespace clsignal::spectrum {
namespace {

using stream::Deinterleaver;

// Returns the FFT's own stage for one segment at a time, if the fused kernel has the passes of that stage.
std::optional<dispatch::Stage> segment_fft(const Problem& problem, const runtime::DeviceFacts& facts) {
    const fft::Problem transform =
        frames_setup(problem.input, problem.framing, problem.detect, 1, problem.bins()).forward;
    const fft::Strategy strategy = fft::lanes_strategy();
    fft::Recipe recipe = strategy.recipe(transform, strategy.candidates(transform, facts).front().parameters, facts);
    dispatch::Stage& stage = recipe.launches.front().stage;
    if (recipe.launches.size() > 1 || (stage.kernel != "transform_whole" && stage.kernel != "transform_tiles")) {
        return std::nullopt;
    }
    return std::move(stage);
}

}  // namespace

// A longer segment of a few channels would overflow a core's own cache.
bool can_fuse(const Problem& problem, const runtime::DeviceFacts& facts) {
    constexpr std::size_t longest_segment = 1 << 14;
    const Framing& framing = problem.framing;
    return !problem.is_direct() && framing.only_windows() && framing.fft_size <= longest_segment &&
           (problem.product != Product::pairs || framing.channels <= Deinterleaver::tile_channels) &&
           facts.max_loop_steps == 0 && segment_fft(problem, facts).has_value();
}

void add_fused(Recipe& recipe, const Problem& problem, const runtime::DeviceFacts& facts, std::size_t block,
               std::size_t job_bytes) {
    const Framing& framing = problem.framing;
    const SampleFormat& format = format_of(problem.input);
    const std::size_t lanes = dispatch::lanes_of(KernelFamily::lanes, facts, format.scalar_bytes());
    const bool is_staged = framing.sample_step() > 1;
    const bool has_pairs = problem.product == Product::pairs;
    block = Deinterleaver::block_for(framing.channels, block);
    const std::size_t blocks = math::ceil_div(framing.channels, block);

    // The padding keeps the spectra of a batch in different sets of the cache.
    const std::size_t spectrum_pitch = whole_vectors(problem.bins() + 1);
    const std::size_t spectrum_bytes = spectrum_pitch * 2 * format.scalar_bytes();
    const std::size_t frame_bytes =
        block * ((is_staged ? framing.hop * format.bytes() : 1) + (has_pairs ? spectrum_bytes : 0));
    const std::size_t frames_per_core = problem.usual_frames() * blocks / facts.device.compute_units;
    const std::size_t most_frames = std::max<std::size_t>(
        1, std::min({frames_per_core, problem.usual_frames(), problem.average_length(), longest_row}));
    const std::size_t batch = std::clamp<std::size_t>(job_bytes / frame_bytes, 1, most_frames);
    // Longer rows leave less to average. But several blocks share their input, which must then stay in the cache.
    recipe.frames_per_row = blocks == 1 ? most_frames / batch * batch : batch;

    const Deinterleaver rows{problem.input, block, is_staged ? (batch - 1) * framing.hop + framing.size : 0};

    dispatch::Stage stage = segment_fft(problem, facts).value();
    const std::size_t vector_bytes = 2 * lanes * format.scalar_bytes();
    const std::size_t stage_start = stage.scratch_bytes_per_group / vector_bytes;
    const std::size_t spectra_start = stage_start + math::ceil_div(rows.bytes(), vector_bytes);
    const std::size_t spectra = has_pairs ? batch * block : 1;
    const std::size_t scratch_rows = math::round_up(spectra_start + spectra * spectrum_bytes / vector_bytes, 4);

    stage.program.file =
        stage.kernel == "transform_whole" ? "spectrum/lanes_fused_whole.cl" : "spectrum/lanes_fused_tile.cl";
    stage.kernel = "transform_channels";
    define_pair_tiles(stage.program, problem, recipe.pitch, lanes);
    rows.add_defines(stage.program);
    stage.program.define("SEGMENT", framing.size)
        .define("HOP", framing.hop)
        .flag("PLANAR", !is_staged)
        .define("PRODUCT", static_cast<std::size_t>(problem.product))
        .define("BATCH", batch)
        .define("SPECTRUM_PITCH", spectrum_pitch)
        .define("STAGE_START", stage_start)
        .define("SPECTRA_START", spectra_start)
        .define("WORK_ITEM_ROWS", scratch_rows);
    dispatch::Table& window = stage.add_table("window");
    for (std::size_t n = 0; n < framing.fft_size + lanes; ++n) {
        window.add(framing.weight(n));
    }
    stage.scratch_bytes_per_group = scratch_rows * vector_bytes;
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    stage.geometry.pieces_per_job = blocks;
    recipe.fused = std::move(stage);
}

}  // namespace clsignal::spectrum
