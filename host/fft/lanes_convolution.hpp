// The host's side of cl/fft/lanes_convolution.cl.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fft/lanes_passes.hpp"

namespace clsignal::fft {

class LanesConvolution {
public:
    /// The size is lanes squared times the product of `radices`, of which there is at least one.
    LanesConvolution(std::vector<std::size_t> radices, std::size_t lanes, std::size_t scalar_bytes);

    static std::size_t smallest_size(std::size_t lanes) { return 2 * lanes * lanes; }

    /// Adds the defines, and the two tables of a `Twiddles`.
    void add_to(dispatch::Stage& stage) const;

    /// The bin in each lane of each row, as the spectrum hook meets them.
    [[nodiscard]] std::vector<std::uint32_t> bin_order() const;

    [[nodiscard]] std::size_t work_rows() const { return passes_.work_rows(); }

    /// An estimate, for choosing among plans.
    [[nodiscard]] double cycles(const runtime::DeviceFacts& facts) const;

private:
    LanesPasses passes_;
    std::size_t lanes_;
    std::size_t scalar_bytes_;
};

}  // namespace clsignal::fft
