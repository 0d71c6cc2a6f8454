// The user's memory that a piece of a host call uses, and how a host call is split into pieces.
#pragma once

#include <cstddef>
#include <vector>

#include "call/request.hpp"

namespace clsignal::call {

/// One operand's region for a piece of a host call.
struct HostRegion {
    HostRegion(const Use& use, std::size_t first, std::size_t count);

    /// From the start of the first row to the end of the last row.
    [[nodiscard]] std::size_t extent_bytes() const { return region.extent() * element_bytes; }
    /// All the rows, with nothing between them.
    [[nodiscard]] std::size_t packed_bytes() const { return region.rows * row_bytes(); }
    [[nodiscard]] std::size_t row_bytes() const { return region.length * element_bytes; }
    [[nodiscard]] std::size_t pitch_bytes() const { return region.pitch * element_bytes; }
    [[nodiscard]] std::size_t rows() const { return region.length == 0 ? 0 : region.rows; }

    Region region;
    std::size_t element_bytes;
    bool written;
    std::byte* start;
};

/// The region of each operand, for `count` units from unit `first` on.
std::vector<HostRegion> regions_of(const Request& request, std::size_t first, std::size_t count);

/// HostRegion::extent_bytes or HostRegion::packed_bytes.
using RegionBytes = std::size_t (HostRegion::*)() const;

/// The size of the largest operand's region.
std::size_t largest_bytes(const Request& request, std::size_t first, std::size_t count, RegionBytes measure);

/// The most units from `first` on, from 1 to `most`, for which no operand's region is larger than `limit_bytes`.
std::size_t units_within(const Request& request, std::size_t first, std::size_t most, std::size_t limit_bytes,
                         RegionBytes measure);

}  // namespace clsignal::call
