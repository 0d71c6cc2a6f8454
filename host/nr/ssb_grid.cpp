#include "nr/ssb_grid.hpp"

#include <algorithm>
#include <numbers>
#include <span>

#include "nr/polar_code.hpp"
#include "nr/sequences.hpp"

namespace clsignal::nr::core {
namespace {

// The PBCH fills symbols 1 and 3, and 48 subcarriers at each end of the SSS's symbol. Every fourth element is DM-RS.
std::vector<ResourceElement> pbch_region(std::size_t cell_id, bool dmrs) {
    constexpr std::size_t beside_sss = 48;
    std::vector<ResourceElement> elements;
    for (std::size_t symbol = 1; symbol < ssb_symbols; ++symbol) {
        for (std::size_t k = 0; k < ssb_subcarriers; ++k) {
            const bool in_pbch = symbol != sss_symbol || k < beside_sss || k >= ssb_subcarriers - beside_sss;
            if (in_pbch && (k % 4 == cell_id % 4) == dmrs) {
                elements.push_back({symbol, k});
            }
        }
    }
    return elements;
}

void place_qpsk(std::span<const std::int8_t> signs, const std::vector<ResourceElement>& elements, SsbGrid& grid) {
    for (std::size_t m = 0; m < elements.size(); ++m) {
        grid.at(elements[m].symbol).at(elements[m].subcarrier) =
            cf32(signs[2 * m], signs[2 * m + 1]) / std::numbers::sqrt2_v<float>;
    }
}

}  // namespace

std::vector<ResourceElement> pbch_elements(std::size_t cell_id) { return pbch_region(cell_id, false); }

SsbGrid sync_grid(std::size_t cell_id) {
    SsbGrid grid{};
    std::ranges::copy(pss(cell_id), grid[pss_symbol].begin() + first_sync_subcarrier);
    std::ranges::copy(sss(cell_id), grid[sss_symbol].begin() + first_sync_subcarrier);
    return grid;
}

SsbGrid pilot_grid(std::size_t cell_id, std::size_t dmrs_index) {
    // TS 38.211, 7.4.1.4.1.
    const std::size_t c_init = ((dmrs_index + 1) * (cell_id / 4 + 1) << 11U) + ((dmrs_index + 1) << 6U) + cell_id % 4;
    const std::vector<ResourceElement> elements = pbch_region(cell_id, true);
    SsbGrid grid = sync_grid(cell_id);
    place_qpsk(gold_signs(static_cast<std::uint32_t>(c_init), 0, 2 * elements.size()), elements, grid);
    return grid;
}

// One codeword takes the host less time than a launch of PolarEncoder.
SsbGrid whole_grid(const PbchFormat& format, const BchMessage& message, std::size_t dmrs_index) {
    static const PolarConstruction code{PolarCode()};
    const std::vector<std::uint8_t> codeword = code.encode(message);
    std::vector<std::int8_t> signs = pbch_scrambling(format, dmrs_index);
    std::ranges::transform(signs, codeword, signs.begin(), [](std::int8_t sign, std::uint8_t bit) {
        return static_cast<std::int8_t>(bit != 0 ? -sign : sign);
    });
    SsbGrid grid = pilot_grid(format.cell_id, dmrs_index);
    place_qpsk(signs, pbch_elements(format.cell_id), grid);
    return grid;
}

}  // namespace clsignal::nr::core
