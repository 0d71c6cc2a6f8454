#include "peaks/device_search.hpp"

#include <cstdint>

#include "dispatch/fixture.hpp"

namespace clsignal::peaks {

DeviceSearch::DeviceSearch(runtime::Engine& engine, const Problem& problem, const Recipe& recipe, double zero_point)
    : engine_(engine),
      problem_(problem),
      pitch_(recipe.pitch),
      tiles_per_row_(recipe.tiles_per_row),
      slots_(recipe.slots),
      fill_plane_(engine, recipe.fill_plane, {{"zero_point", zero_point}}),
      search_tiles_(engine, recipe.search_tiles, {{"threshold", problem.threshold}, {"factor", problem.factor}}),
      scan_counts_(engine, recipe.scan_counts),
      write_list_(engine, recipe.write_list),
      totals_(engine.allocate(2 * sizeof(std::uint64_t), "the count of peaks")),
      list_cells_(engine.allocate(problem.max_peaks * sizeof(std::uint64_t), "the list of peaks")),
      list_levels_(
          engine.allocate(problem.max_peaks * 2 * format_of(problem.input).scalar_bytes(), "the list of peaks")) {
    reserve(1);
}

dispatch::Arguments DeviceSearch::reserve(std::size_t units) {
    const std::size_t scalar_bytes = format_of(problem_.input).scalar_bytes();
    const std::size_t rows = units * problem_.interleaved() * problem_.rows.length;
    const std::size_t tiles = rows * tiles_per_row_;
    return {{"plane", scratch_[0].reserve(engine_, rows * pitch_ * scalar_bytes)},
            {"counts", scratch_[1].reserve(engine_, tiles * sizeof(std::uint32_t))},
            {"starts", scratch_[2].reserve(engine_, tiles * sizeof(std::uint32_t))},
            {"slot_places", scratch_[3].reserve(engine_, tiles * slots_ * sizeof(std::uint16_t))},
            {"slot_thresholds", scratch_[4].reserve(engine_, tiles * slots_ * scalar_bytes)},
            {"totals", totals_},
            {"list_cells", list_cells_},
            {"list_levels", list_levels_}};
}

runtime::CompletionPtr DeviceSearch::submit(const call::View& input, std::size_t first, std::size_t units) {
    const std::size_t unit_rows = problem_.interleaved() * problem_.rows.length;
    const std::size_t plane_bytes = unit_rows * pitch_ * format_of(problem_.input).scalar_bytes();
    const std::size_t chunk = std::clamp<std::size_t>(dispatch::chunk_bytes(engine_.facts()) / plane_bytes, 1, units);
    const dispatch::Arguments memory = reserve(chunk);
    for (std::size_t unit = 0; unit < units; unit += chunk) {
        const std::size_t rows = std::min(chunk, units - unit) * unit_rows;
        const std::size_t tiles = rows * tiles_per_row_;
        dispatch::Arguments arguments = memory;
        arguments.insert(arguments.end(), {{"input", input.memory},
                                           {"in_offset", input.offset + unit * problem_.unit_cells()},
                                           {"first_cell", (first + unit) * problem_.unit_cells()},
                                           {"plane_rows", rows},
                                           {"tiles", tiles},
                                           {"scratch", runtime::MemoryPtr()}});
        fill_plane_.launch(arguments, rows);
        search_tiles_.launch(arguments, tiles);
        scan_counts_.launch(arguments, 1);
        searched_ = write_list_.launch(arguments, tiles);
    }
    return searched_;
}

void DeviceSearch::download(PeakList& list) {
    // A search that failed must throw, and not leave an old list to be read.
    engine_.wait(searched_);
    std::uint64_t found = 0;
    engine_.wait(engine_.read(*totals_, sizeof found, &found, sizeof found));
    const std::size_t kept = std::min<std::size_t>(found, problem_.max_peaks);
    if (kept > 0) {
        const SampleType pair_type = computed_type(problem_.input, 2);
        std::vector<std::uint64_t> cells(kept);
        dispatch::Samples levels{pair_type, std::vector<std::byte>(kept * format_of(pair_type).bytes())};
        engine_.wait(engine_.read(*list_cells_, 0, cells.data(), kept * sizeof(std::uint64_t)));
        engine_.wait(engine_.read(*list_levels_, 0, levels.bytes.data(), levels.bytes.size()));
        const std::size_t columns = problem_.columns.length;
        for (std::size_t i = 0; i < kept; ++i) {
            list.peaks.push_back({cells[i] / problem_.cells(), cells[i] % problem_.cells() / columns,
                                  cells[i] % columns, levels[i].real(), levels[i].imag()});
        }
    }
    list.found = found;
}

}  // namespace clsignal::peaks
