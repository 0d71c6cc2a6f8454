// The host's side of cl/fft/lanes_round_trip.cl.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "dispatch/stage.hpp"

namespace clsignal::fft {

class LanesPlan {
public:
    /// `size` is a power of two, at least smallest_size(lanes).
    LanesPlan(std::size_t size, std::size_t lanes, std::size_t largest_radix, std::size_t scalar_bytes);

    static std::size_t smallest_size(std::size_t lanes) { return 2 * lanes * lanes; }

    /// Adds the defines, and the two tables of a `Twiddles`.
    void add_to(dispatch::Stage& stage) const;

    /// The bin in each lane of each row, as the spectrum hook meets them.
    [[nodiscard]] std::vector<std::uint32_t> bin_order() const;

    /// WORK_ROWS: the rows of scratch that one signal takes.
    [[nodiscard]] std::size_t work_rows() const { return rows_ + rows_ / pad_every_; }

    /// An estimate, for choosing among plans.
    [[nodiscard]] double round_trip_cycles(const runtime::DeviceFacts& facts) const;

private:
    [[nodiscard]] std::size_t frequency_of(std::size_t row) const;

    std::size_t lanes_;
    std::size_t rows_;
    std::size_t scalar_bytes_;
    std::size_t pad_every_;
    std::vector<std::size_t> radices_;  ///< Down the rows; the last is the tiles'.
};

}  // namespace clsignal::fft
