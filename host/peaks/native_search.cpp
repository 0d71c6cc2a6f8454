// One array at a time goes into the plane, whose rows are then searched in tiles, as in cl/peaks/search.cl.
#include "peaks/native_search.hpp"

#include "math/integers.hpp"
#include "native/array.hpp"
#include "native/peaks_loops.hpp"
#include "native/samples.hpp"

namespace clsignal::peaks {
namespace {

template <class T>
class TiledSearch final : public NativeSearch {
public:
    TiledSearch(const runtime::DeviceFacts& facts, const Problem& problem, double zero_point)
        : problem_(problem),
          loops_(native::widest_loops<T>(facts)),
          peaks_loops_(native::peaks_loops<T>(facts)),
          reader_(facts, problem.input, zero_point),
          pitch_(problem.pitch(loops_.lanes)),
          plane_(problem.rows.length * pitch_),
          samples_(2 * tile),
          beyond_(tile + 2 * (problem.columns.reach() + loops_.lanes)),
          whole_(beyond_.size()),
          places_(tile),
          thresholds_(tile) {
        terms_.reserve(2 * problem.rows.reach() + 2);
    }

    void run(const std::byte* input, std::size_t units, PeakList& list) override {
        const std::size_t step = problem_.interleaved();
        for (std::size_t array = 0; array < units * step; ++array) {
            fill_plane(input + (array / step * problem_.unit_cells() + array % step) * reader_.format().bytes());
            for (std::size_t row = 0; row < problem_.rows.length; ++row) {
                for (std::size_t column = 0; column < problem_.columns.length; column += tile) {
                    search_tile({array, row, column}, list);
                }
            }
        }
    }

private:
    static constexpr std::size_t tile = 1024;

    void read_values(const std::byte* from, std::size_t count, T* to) const {
        const bool is_complex = reader_.format().parts == 2;
        reader_.read(from, problem_.interleaved(), count, is_complex ? samples_.data() : to);
        if (is_complex) {
            loops_.detect(samples_.data(), Detect::power, count, to);
        } else if (problem_.takes_power()) {
            loops_.multiply(to, to, count, to);
        }
    }

    // A halo that does not wrap keeps its first zeros.
    void fill_plane(const std::byte* array) {
        const std::size_t columns = problem_.columns.length;
        const std::size_t halo = problem_.columns.halo();
        const std::size_t cell_bytes = problem_.interleaved() * reader_.format().bytes();
        for (std::size_t row = 0; row < problem_.rows.length; ++row) {
            T* cells = plane_.data() + row * pitch_ + halo;
            for (std::size_t column = 0; column < columns; column += tile) {
                read_values(array + (row * columns + column) * cell_bytes, std::min(tile, columns - column),
                            cells + column);
            }
            if (problem_.columns.wraps) {
                std::copy_n(cells + columns - halo, halo, cells - halo);
                std::copy_n(cells, halo, cells + columns);
            }
        }
    }

    // The cell that lies `distance` rows below the tile's first cell, or null if there is none.
    [[nodiscard]] const T* cell_below(const Peak& first, std::ptrdiff_t distance) const {
        const auto rows = static_cast<std::ptrdiff_t>(problem_.rows.length);
        std::ptrdiff_t row = static_cast<std::ptrdiff_t>(first.row) + distance;
        if (row < 0 || row >= rows) {
            if (!problem_.rows.wraps) {
                return nullptr;
            }
            row += row < 0 ? rows : -rows;
        }
        return plane_.data() + static_cast<std::size_t>(row) * pitch_ + problem_.columns.halo() + first.column;
    }

    void add_terms(const Peak& first, std::ptrdiff_t nearest, std::ptrdiff_t farthest) {
        for (std::ptrdiff_t distance = nearest; distance <= farthest; ++distance) {
            if (const T* cell = cell_below(first, distance)) {
                terms_.push_back(cell - problem_.columns.reach());
            }
        }
    }

    void sum_columns(const Peak& first, std::size_t cells) {
        const auto guard = static_cast<std::ptrdiff_t>(problem_.rows.guard);
        const auto reach = static_cast<std::ptrdiff_t>(problem_.rows.reach());
        const std::size_t count = math::round_up(cells, loops_.lanes) + 2 * problem_.columns.reach();
        terms_.clear();
        add_terms(first, -reach, -guard - 1);
        add_terms(first, guard + 1, reach);
        peaks_loops_.sum_rows(terms_, count, beyond_.data());
        terms_.assign(1, beyond_.data());
        add_terms(first, -guard, guard);
        peaks_loops_.sum_rows(terms_, count, whole_.data());
    }

    static native::PeaksAxis axis_at(const Axis& axis, std::size_t index) {
        const std::size_t beyond_the_ends = axis.wraps ? axis.length : 0;
        return {axis.guard, axis.reach(), index + beyond_the_ends, axis.length - 1 - index + beyond_the_ends};
    }

    void search_tile(const Peak& first, PeakList& list) {
        const std::size_t cells = std::min(tile, problem_.columns.length - first.column);
        const T* own = cell_below(first, 0);
        const T* above = cell_below(first, -1);
        const T* below = cell_below(first, 1);
        const bool sums_rows = problem_.rows.reach() > 0;
        if (sums_rows) {
            sum_columns(first, cells);
        }
        const std::size_t found =
            peaks_loops_.search({.rows = {above != nullptr ? above : own, own, below != nullptr ? below : own},
                                 .cells = cells,
                                 .vertical = axis_at(problem_.rows, first.row),
                                 .horizontal = axis_at(problem_.columns, first.column),
                                 .beyond = beyond_.data(),
                                 .whole = sums_rows ? whole_.data() : own - problem_.columns.reach(),
                                 .threshold = static_cast<T>(problem_.threshold),
                                 .factor = static_cast<T>(problem_.factor)},
                                places_.data(), thresholds_.data());
        for (std::size_t i = 0; i < found && list.peaks.size() < problem_.max_peaks; ++i) {
            list.peaks.push_back({first.array, first.row, first.column + places_[i], own[places_[i]], thresholds_[i]});
        }
        list.found += found;
    }

    Problem problem_;
    const native::Loops<T>& loops_;
    const native::PeaksLoops<T>& peaks_loops_;
    native::SampleReader reader_;
    std::size_t pitch_;
    native::Array<T> plane_;
    native::Array<T> samples_;
    native::Array<T> beyond_;
    native::Array<T> whole_;
    native::Array<std::uint32_t> places_;
    native::Array<T> thresholds_;
    std::vector<const T*> terms_;  // The rows of one sum.
};

}  // namespace

std::unique_ptr<NativeSearch> NativeSearch::make(const runtime::DeviceFacts& facts, const Problem& problem,
                                                 double zero_point) {
    return native::make_in_precision<NativeSearch, TiledSearch>(problem.input, facts, problem, zero_point);
}

}  // namespace clsignal::peaks
