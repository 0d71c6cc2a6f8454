#include "nr/raster.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace clsignal::nr::core {
namespace {

// TS 38.104, table 5.4.3.1-1.
constexpr std::size_t first_gscn = 2;
constexpr std::size_t first_gscn_from_3_ghz = 7499;
constexpr std::size_t first_gscn_from_24_ghz = 22256;
constexpr std::size_t last_gscn = 26639;

double frequency_of_gscn(std::size_t gscn) {
    if (gscn >= first_gscn_from_24_ghz) {
        return 24250.08e6 + 17.28e6 * static_cast<double>(gscn - first_gscn_from_24_ghz);
    }
    if (gscn >= first_gscn_from_3_ghz) {
        return 3000e6 + 1.44e6 * static_cast<double>(gscn - first_gscn_from_3_ghz);
    }
    const std::size_t n = (gscn + 1) / 3;
    const std::size_t m = 1 + 2 * ((gscn + 1) % 3);
    return 1200e3 * static_cast<double>(n) + 50e3 * static_cast<double>(m);
}

// At 30 kHz, bands n5, n24 and n66 have case B, and the other bands have case C (TS 38.104, table 5.4.3.3-1).
bool has_case_b(double frequency_hz) {
    constexpr std::array<std::pair<double, double>, 3> downlinks{{{869e6, 894e6}, {1525e6, 1559e6}, {2110e6, 2200e6}}};
    return std::ranges::any_of(
        downlinks, [&](const auto& band) { return frequency_hz >= band.first && frequency_hz <= band.second; });
}

// The first symbol of a candidate block, counted from the start of the half frame (TS 38.213, 4.1).
std::size_t first_symbol_in_case_a_or_c(std::size_t index) { return 14 * (index / 2) + (index % 2 == 0 ? 2 : 8); }

std::size_t first_symbol_in_case_b_or_d(std::size_t index) {
    constexpr std::array<std::size_t, 4> in_two_slots{4, 8, 16, 20};
    // Case D leaves two slots empty after every 16 candidates.
    return 28 * (index / 4 + index / 16) + in_two_slots.at(index % 4);
}

}  // namespace

std::vector<RasterPoint> raster_points(double lowest_hz, double highest_hz) {
    std::vector<RasterPoint> points;
    for (std::size_t gscn = first_gscn; gscn <= last_gscn; ++gscn) {
        const double frequency_hz = frequency_of_gscn(gscn);
        if (frequency_hz >= lowest_hz && frequency_hz <= highest_hz) {
            points.push_back({gscn, frequency_hz});
        }
    }
    return points;
}

std::optional<double> seconds_into_frame(const Broadcast& broadcast, std::size_t spacing_khz,
                                         std::optional<double> frequency_hz) {
    if (spacing_khz == 60 || (spacing_khz == 30 && !frequency_hz)) {
        return std::nullopt;
    }
    const bool case_b_or_d = spacing_khz == 120 || (spacing_khz == 30 && has_case_b(frequency_hz.value_or(0)));
    const std::size_t symbol = case_b_or_d ? first_symbol_in_case_b_or_d(broadcast.ssb_index)
                                           : first_symbol_in_case_a_or_c(broadcast.ssb_index);

    // The first symbol of each half millisecond has the longer cyclic prefix. No block starts with such a symbol.
    const std::size_t symbols_in_half_ms = 7 * spacing_khz / 15;
    const std::size_t half_ms = 10 * broadcast.half_frame + symbol / symbols_in_half_ms;
    const std::size_t symbols_to_next = symbols_in_half_ms - symbol % symbols_in_half_ms;
    const double symbol_seconds = (137.0 / 128) / (1e3 * static_cast<double>(spacing_khz));
    return 0.5e-3 * static_cast<double>(half_ms + 1) - symbol_seconds * static_cast<double>(symbols_to_next);
}

}  // namespace clsignal::nr::core
