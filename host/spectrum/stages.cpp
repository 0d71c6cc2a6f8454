#include "spectrum/stages.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace clsignal::spectrum {
namespace {

// A core that takes fewer samples than this would finish before another core has woken up.
constexpr std::size_t samples_per_core = 4096;

void complete_lanes_segments(dispatch::Stage& stage, const Framing& framing, const runtime::DeviceFacts& facts,
                             std::size_t lanes) {
    const bool across = framing.sample_step() >= lanes;
    const std::size_t job_channels = across ? lanes : 1;
    stage.program.flag("ACROSS", across);
    stage.geometry = dispatch::job_geometry(facts, lanes, math::ceil_div(framing.channels, job_channels),
                                            math::ceil_div(samples_per_core, framing.size * job_channels));
    stage.loop_steps = 4 * stage.geometry.pieces_per_group * whole_vectors(framing.size);
}

// Returns the segments that one work-group takes.
std::size_t complete_group_segments(dispatch::Stage& stage, const Problem& problem, const runtime::DeviceFacts& facts) {
    constexpr std::size_t tiles_per_piece = 4;
    const Framing& framing = problem.framing;
    const std::size_t items = std::bit_floor(std::min<std::size_t>(facts.max_group_size, 256));
    const std::size_t channels_read = std::min({std::bit_ceil(framing.sample_step()), std::size_t{16}, items});
    const std::size_t times = std::min(items / channels_read, std::bit_ceil(framing.folded_size()));
    const std::size_t rows = items / times;
    const std::size_t tiles = math::ceil_div(framing.folded_size(), times);
    // A trend needs the whole segment, so one work-group then takes all of it.
    const std::size_t own_tiles = framing.detrend == Detrend::none ? std::min(tiles, tiles_per_piece) : tiles;
    stage.program.define("TILE_ROWS", rows).define("TILE_TIMES", times).define("PIECE", own_tiles * times);
    stage.geometry = {items, math::ceil_div(tiles, own_tiles)};
    stage.local_bytes = rows * (times + 1) * 2 * format_of(problem.input).scalar_bytes();
    stage.loop_steps = 4 * own_tiles * math::ceil_div(framing.size, framing.fft_size);
    return rows;
}

}  // namespace

dispatch::Stage segments_stage(std::string file, std::string kernel, const Problem& problem,
                               const runtime::DeviceFacts& facts, std::size_t lanes) {
    const Framing& framing = problem.framing;
    dispatch::Stage stage{dispatch::program_for(std::move(file), facts, problem.input, lanes), std::move(kernel)};
    stage.program.define("SIZE", framing.size)
        .define("FOLDED", framing.folded_size())
        .define("HOP", framing.hop)
        .define("CHANNELS", framing.channels)
        .define("PITCH", whole_vectors(framing.folded_size()))
        .define("IN_STEP", framing.sample_step())
        .define("DETREND", static_cast<std::size_t>(framing.detrend));
    dispatch::Table& window = stage.add_table("window");
    for (std::size_t n = 0; n < framing.size + lanes; ++n) {
        window.add(framing.weight(n));
    }
    return stage;
}

void add_segments(Recipe& recipe, const Problem& problem, const runtime::DeviceFacts& facts, std::size_t lanes) {
    const Framing& framing = problem.framing;
    const char* file = lanes == 1 ? "spectrum/group_segments.cl" : "spectrum/lanes_segments.cl";
    dispatch::Stage stage = segments_stage(file, "prepare_segments", problem, facts, lanes);
    if (lanes == 1) {
        recipe.segments_per_job = complete_group_segments(stage, problem, facts);
    } else {
        complete_lanes_segments(stage, framing, facts, lanes);
        recipe.segments_per_job = framing.channels;
    }
    recipe.segments = std::move(stage);
}

// The sums of 3 by 3 pairs fill the vector registers of a CPU.
std::size_t define_pair_tiles(runtime::Program& program, const Problem& problem, std::size_t pitch, std::size_t lanes) {
    const std::size_t tile = std::min<std::size_t>(problem.framing.channels, lanes == 1 ? 4 : 3);
    program.define("CHANNELS", problem.framing.channels)
        .define("TILE", tile)
        .define("SPECTRUM_PITCH", whole_vectors(problem.bins()))
        .define("PITCH", pitch);
    return tile;
}

dispatch::Stage correlate_stage(const Problem& problem, const Recipe& recipe, const runtime::DeviceFacts& facts,
                                std::size_t lanes) {
    dispatch::Stage stage{dispatch::program_for("spectrum/correlate.cl", facts, problem.input, lanes), "correlate"};
    const std::size_t tile = define_pair_tiles(stage.program, problem, recipe.pitch, lanes);
    stage.program.define("BINS", problem.bins());
    std::vector<std::size_t> corners;
    for (std::size_t top = 0; top < problem.framing.channels; top += tile) {
        for (std::size_t left = top; left < problem.framing.channels; left += tile) {
            corners.insert(corners.end(), {top, left});
        }
    }
    stage.add_table("corners").add_indices(corners);
    stage.geometry =
        dispatch::job_geometry(facts, lanes, corners.size() / 2 * math::ceil_div(problem.bins(), lanes), 16);
    return stage;
}

dispatch::Stage average_stage(const Problem& problem, const Recipe& recipe, const runtime::DeviceFacts& facts,
                              std::size_t lanes, std::size_t piece) {
    const char* file = lanes == 1 ? "spectrum/group_average.cl" : "spectrum/lanes_average.cl";
    dispatch::Stage stage{dispatch::program_for(file, facts, problem.input, lanes), "average"};
    stage.program.define("BINS", problem.columns())
        .define("PITCH", recipe.pitch)
        .define("OUT_CHANNELS", problem.output_channels())
        .define("PIECE", piece)
        .define("SLICES", recipe.slices)
        .define("DETECT", static_cast<std::size_t>(problem.decibels ? Detect::power_db : Detect::power));
    stage.tables.emplace("weights", problem.weights(recipe.pitch));
    const std::size_t pieces = problem.output_channels() * recipe.pitch / piece;
    // A job is one of the averages that end in a launch. A `lanes` kernel makes them one after another.
    stage.geometry = dispatch::Geometry{piece * recipe.slices, pieces};
    if (lanes > 1) {
        stage.geometry = dispatch::job_geometry(facts, lanes, pieces, 1);
        stage.geometry.max_groups = stage.geometry.groups(1);
    }
    return stage;
}

}  // namespace clsignal::spectrum
