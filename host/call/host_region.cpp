#include "call/host_region.hpp"

#include <algorithm>

#include "math/integers.hpp"

namespace clsignal::call {

HostRegion::HostRegion(const Use& use, std::size_t first, std::size_t count)
    : region(use.region(first, count)),
      element_bytes(use.operand.element_bytes),
      written(use.written),
      // Only an output is written to, and an output comes from a mutable span.
      start(static_cast<std::byte*>(const_cast<void*>(use.operand.host)) + region.offset * element_bytes) {}

std::vector<HostRegion> regions_of(const Request& request, std::size_t first, std::size_t count) {
    std::vector<HostRegion> regions;
    regions.reserve(request.operands.size());
    for (const Use& use : request.operands) {
        regions.emplace_back(use, first, count);
    }
    return regions;
}

std::size_t largest_bytes(const Request& request, std::size_t first, std::size_t count, RegionBytes measure) {
    std::size_t bytes = 0;
    for (const Use& use : request.operands) {
        bytes = std::max(bytes, (HostRegion(use, first, count).*measure)());
    }
    return bytes;
}

std::size_t units_within(const Request& request, std::size_t first, std::size_t most, std::size_t limit_bytes,
                         RegionBytes measure) {
    const auto exceeds = [&](std::size_t count) { return largest_bytes(request, first, count, measure) > limit_bytes; };
    if (!exceeds(most)) {
        return most;
    }
    return math::least_where(1, most, [&](std::size_t count) { return exceeds(count + 1); });
}

}  // namespace clsignal::call
