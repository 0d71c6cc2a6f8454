// The host's side of cl/fft/lanes_convolution.cl: an FFT convolution on one CPU core, with no reordering of bins.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fft/lanes_passes.hpp"

namespace clsignal::fft {

class LanesConvolution {
public:
    /// `radices` must not be empty, and their product is the tiles() of the FFT size.
    LanesConvolution(std::vector<std::size_t> radices, std::size_t lanes, std::size_t scalar_bytes);

    static std::size_t smallest_size(std::size_t lanes) { return 2 * lanes * lanes; }
    /// The number of tiles in an FFT of `size` points, a multiple of lanes^2.
    static std::size_t tiles(std::size_t size, std::size_t lanes);

    /// Adds the defines, and the two tables that make up the kernel's `Twiddles`.
    void add_to(dispatch::Stage& stage) const;

    /// Entry row * lanes + lane is the index of the bin that the kernel's spectrum hook sees there.
    [[nodiscard]] std::vector<std::uint32_t> bin_order() const;

    [[nodiscard]] std::size_t work_rows() const { return passes_.work_rows(); }

    /// Estimates the cycles of one forward and one inverse transform, for choosing among plans.
    [[nodiscard]] double cycles(const runtime::DeviceFacts& facts) const;

private:
    LanesPasses passes_;
    std::size_t lanes_;
    std::size_t scalar_bytes_;
};

}  // namespace clsignal::fft
