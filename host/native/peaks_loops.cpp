// Compiles the loops of Peaks for each instruction set, through Highway, which includes this file once for each set.
#include "native/peaks_loops.hpp"

#include <cmath>

#include "native/samples.hpp"

#define LOOPS_FILE "native/peaks_loops.cpp"
#include "native/each_set-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace clsignal::native::HWY_NAMESPACE {
namespace for_peaks {

namespace hn = hwy::HWY_NAMESPACE;

#include "native/vectors-inl.hpp"

template <class T, std::size_t Lanes>
struct Search {
    using V = Simd<T, Lanes>;
    using scalar = T;
    using real = typename V::real;

    INLINE real splat(scalar value) { return V::splat(value); }

#include "common/peak_rule.cl"

    // Two sums halve the chain of dependent additions.
    static void sum_rows(std::span<const T* const> rows, std::size_t count, T* to) {
        for (std::size_t i = 0; i < count; i += Lanes) {
            real even = rows.size() % 2 == 1 ? V::load(rows[0] + i) : splat(0);
            real odd = splat(0);
            for (std::size_t row = rows.size() % 2; row < rows.size(); row += 2) {
                even += V::load(rows[row] + i);
                odd += V::load(rows[row + 1] + i);
            }
            V::store(to + i, even + odd);
        }
    }

    // The counts stop early enough to be exact in single precision.
    INLINE Room room_at(const PeaksAxis& axis, std::size_t place, real steps) {
        const auto capped = [](std::size_t cells) { return static_cast<T>(static_cast<int>(HWY_MIN(cells, 1024U))); };
        return {splat(capped(axis.before + place)) + steps, splat(capped(axis.after - place)) - steps};
    }

    INLINE real training_sum(const PeaksTile<T>& tile, std::size_t place) {
        const std::size_t training = tile.horizontal.reach - tile.horizontal.guard;
        const std::size_t guarded = 2 * tile.horizontal.guard + 1;
        real left = splat(0);
        real middle = splat(0);
        real right = splat(0);
        for (std::size_t i = place; i < place + training; ++i) {
            left += V::load(tile.whole + i);
            right += V::load(tile.whole + i + training + guarded);
        }
        for (std::size_t i = place; tile.vertical.reach > tile.vertical.guard && i < place + guarded; ++i) {
            middle += V::load(tile.beyond + i + training);
        }
        return left + middle + right;
    }

    static std::size_t search(const PeaksTile<T>& given, std::uint32_t* places, T* thresholds) {
        const PeaksTile<T> tile = given;
        const hn::CappedTag<T, Lanes> tag;
        std::array<T, Lanes> marks{};
        hn::StoreU(hn::Iota(tag, 0), tag, marks.data());
        const real numbers = V::load(marks.data());
        const Room vertical = room_at(tile.vertical, 0, splat(0));
        const std::array distances{static_cast<T>(tile.vertical.guard), static_cast<T>(tile.vertical.reach),
                                   static_cast<T>(tile.horizontal.guard), static_cast<T>(tile.horizontal.reach)};
        std::size_t found = 0;
        for (std::size_t place = 0; place < tile.cells; place += Lanes) {
            const Room horizontal = room_at(tile.horizontal, place, numbers);
            real averaged = splat(tile.threshold);
            if (tile.vertical.reach + tile.horizontal.reach > 0) {
                averaged =
                    training_sum(tile, place) /
                    training_cells(vertical, distances[0], distances[1], horizontal, distances[2], distances[3]) *
                    splat(tile.factor);
            }
            Neighbourhood cells;
            unrolled_for (std::size_t i = 0; i < 9; ++i) {
                cells.at[i] = V::load(tile.rows[i / 3] + place + i % 3 - 1);
            }
            V::store(marks.data(), peak_mark(&cells, vertical, horizontal, splat(tile.threshold), averaged));
            const auto loaded = hn::LoadU(tag, marks.data());
            const std::size_t lanes =
                hn::AllFalse(tag, hn::Eq(loaded, loaded)) ? 0 : HWY_MIN(Lanes, tile.cells - place);
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                places[found] = static_cast<std::uint32_t>(place + lane);
                thresholds[found] = marks[lane];
                found += std::isnan(marks[lane]) ? 0U : 1U;
            }
        }
        return found;
    }
};

}  // namespace for_peaks

template <class T>
constexpr PeaksLoops<T> own_peaks_loops{for_peaks::Search<T, LANES_OF(T)>::sum_rows,
                                        for_peaks::Search<T, LANES_OF(T)>::search};

}  // namespace clsignal::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clsignal::native {

template <class T>
const PeaksLoops<T>& peaks_loops(const runtime::DeviceFacts& facts) {
    return *FOR_TARGET(widest_loops<T>(facts).target, own_peaks_loops<T>);
}

template const PeaksLoops<float>& peaks_loops(const runtime::DeviceFacts&);
template const PeaksLoops<double>& peaks_loops(const runtime::DeviceFacts&);

}  // namespace clsignal::native
#endif
