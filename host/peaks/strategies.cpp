// The strategies of Peaks. Both kernel families search a row in tiles: a CPU's work-item, or a GPU's work-group, to
// each.
#include <bit>

#include "math/integers.hpp"
#include "native/samples.hpp"
#include "peaks/problem.hpp"

namespace clsignal::peaks {
namespace {

constexpr std::size_t lanes_tile = 1024;
// As in cl/peaks/peaks.cl.
constexpr std::size_t fill_piece = 512;
constexpr std::size_t group_writers = 8;

// The two rows of column sums of one tile.
std::size_t sums_bytes(const Problem& problem, std::size_t tile, std::size_t lanes) {
    return 2 * (tile + math::round_up(2 * problem.columns.reach(), lanes)) * format_of(problem.input).scalar_bytes();
}

std::vector<dispatch::Candidate> lanes_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t lanes = dispatch::lanes_of(KernelFamily::lanes, facts, format_of(problem.input).scalar_bytes());
    return {{{{"lanes", lanes}, {"tile", lanes_tile}}, 1}};
}

// A long tile shares its halo among more cells. The shorter tiles are for kernels that do not fit.
std::vector<dispatch::Candidate> group_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t longest = std::clamp<std::size_t>(std::bit_ceil(problem.columns.length), 32, 256);
    std::vector<dispatch::Candidate> candidates;
    for (std::size_t tile = std::min(longest, std::bit_floor(facts.max_group_size)); tile > 0; tile /= 2) {
        if (facts.allows_group(tile) && sums_bytes(problem, tile, 1) + tile < dispatch::usable_local_bytes(facts)) {
            candidates.push_back({{{"lanes", 1}, {"tile", tile}}, dispatch::cost_by_order(candidates.size())});
        }
    }
    return candidates;
}

// A vector takes a cycle for each term of its sums, and about 30 cycles for the rest.
std::vector<dispatch::Candidate> native_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t lanes = native::widest_lanes(facts, problem.input);
    const std::size_t vector_cycles = 30 + 2 * (problem.rows.reach() + problem.columns.reach());
    return {
        {{{"lanes", lanes}}, static_cast<double>(vector_cycles * problem.unit_cells()) / static_cast<double>(lanes)}};
}

Recipe tiles_recipe(const Problem& problem, const dispatch::Parameters& parameters, const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t tile = parameters.at("tile");
    const std::size_t items = lanes == 1 ? tile : 1;
    const std::size_t pitch = problem.pitch(lanes);
    const std::size_t tiles_per_row = math::ceil_div(problem.columns.length, tile);
    const std::size_t slots = math::ceil_div(std::min(tile, problem.columns.length), 2);

    runtime::Program program = dispatch::program_for("peaks/peaks.cl", facts, problem.input, lanes);
    program.define("TILE", tile)
        .define("INTERLEAVED", problem.interleaved())
        .flag("POWER", problem.takes_power())
        .define("ROW_GUARD", problem.rows.guard)
        .define("ROW_REACH", problem.rows.reach())
        .flag("ROW_WRAPS", problem.rows.wraps)
        .define("COLUMN_GUARD", problem.columns.guard)
        .define("COLUMN_REACH", problem.columns.reach())
        .flag("COLUMN_WRAPS", problem.columns.wraps);
    const auto stage = [&](const char* kernel, const dispatch::Geometry& geometry, std::size_t loop_steps) {
        return dispatch::Stage{.program = program,
                               .kernel = kernel,
                               .geometry = geometry,
                               .constants = {{"rows", problem.rows.length},
                                             {"columns", problem.columns.length},
                                             {"pitch", pitch},
                                             {"slots", slots},
                                             {"max_peaks", problem.max_peaks}},
                               .loop_steps = loop_steps};
    };
    const std::size_t tiles_per_core = math::ceil_div(16384, 2 * slots);
    const dispatch::Geometry by_tile =
        lanes == 1 ? dispatch::Geometry{.group_size = items} : dispatch::job_geometry(facts, lanes, 1, tiles_per_core);
    const std::size_t cell_steps = 2 * (problem.rows.reach() + problem.columns.reach()) + 16;
    const std::size_t sums_per_item = math::ceil_div(tile + 2 * problem.columns.reach(), items * lanes);
    const std::size_t tiles_per_unit = problem.interleaved() * problem.rows.length * tiles_per_row;
    Recipe recipe{
        .fill_plane =
            stage("fill_plane", dispatch::job_geometry(facts, lanes, pitch, 32 * fill_piece), 32 * fill_piece),
        .search_tiles = stage("search_tiles", by_tile, by_tile.pieces_per_group * sums_per_item * cell_steps),
        .scan_counts = stage("scan_counts", {.group_size = items}, 2 * tiles_per_unit / items + 32),
        .write_list = stage("write_list", dispatch::job_geometry(facts, lanes, lanes == 1 ? group_writers : 1, 1024),
                            lanes == 1 ? slots : 1024 * slots),
        .pitch = pitch,
        .tiles_per_row = tiles_per_row,
        .slots = slots};
    if (lanes == 1) {
        recipe.search_tiles.local_bytes = sums_bytes(problem, tile, 1) + tile;
        recipe.scan_counts.local_bytes = items * sizeof(std::uint32_t);
    } else {
        recipe.search_tiles.scratch_bytes_per_group = sums_bytes(problem, tile, lanes);
    }
    return recipe;
}

}  // namespace

std::array<dispatch::Strategy<Problem, Recipe>, 3> strategies() {
    return {{{"peaks/lanes", "peaks", KernelFamily::lanes, lanes_candidates, tiles_recipe},
             {"peaks/group", "peaks", KernelFamily::group, group_candidates, tiles_recipe},
             {"peaks/native", "peaks", KernelFamily::native, native_candidates}}};
}

}  // namespace clsignal::peaks
