#include "dispatch/geometry.hpp"

#include <algorithm>
#include <bit>

#include "math/integers.hpp"

namespace clsignal::dispatch {

std::size_t Geometry::groups(std::size_t jobs) const {
    return std::clamp<std::size_t>(math::ceil_div(math::saturating_product(jobs, pieces_per_job), pieces_per_group), 1,
                                   max_groups);
}

Geometry lanes_geometry(const runtime::DeviceFacts& facts, std::size_t scratch_bytes_per_group) {
    constexpr std::size_t small_scratch = 256 << 10;
    constexpr std::size_t scratch_budget = std::size_t{1} << 30;
    const std::size_t wanted = facts.device.compute_units * (scratch_bytes_per_group <= small_scratch ? 4 : 1);
    const std::size_t affordable = std::min<std::size_t>(scratch_budget, facts.device.max_allocation_bytes) /
                                   std::max<std::size_t>(1, scratch_bytes_per_group);
    return {.max_groups = std::clamp<std::size_t>(affordable, 1, wanted)};
}

std::vector<std::size_t> lane_counts(const runtime::DeviceFacts& facts, std::size_t scalar_bytes) {
    constexpr std::size_t fewest = 4;
    std::vector<std::size_t> counts;
    for (std::size_t lanes = std::max(fewest, facts.vector_bytes / scalar_bytes); lanes >= fewest; lanes /= 2) {
        counts.push_back(lanes);
    }
    return counts;
}

std::size_t lanes_of(KernelFamily family, const runtime::DeviceFacts& facts, std::size_t scalar_bytes) {
    return family == KernelFamily::lanes ? lane_counts(facts, scalar_bytes).front() : 1;
}

Geometry job_geometry(const runtime::DeviceFacts& facts, std::size_t lanes, std::size_t pieces_per_job,
                      std::size_t pieces_per_core) {
    if (lanes > 1) {
        return {1, pieces_per_job, pieces_per_core, lanes_geometry(facts, 0).max_groups};
    }
    const std::size_t items = std::min<std::size_t>(facts.max_group_size, 128);
    return {items, pieces_per_job, items};
}

std::size_t chunk_bytes(const runtime::DeviceFacts& facts) {
    const std::size_t wanted =
        facts.device.kind == DeviceKind::cpu ? std::max<std::size_t>(1 << 20, facts.cache_bytes / 8) : 32 << 20;
    return std::min<std::size_t>(wanted, facts.device.max_allocation_bytes / 2);
}

std::size_t usable_local_bytes(const runtime::DeviceFacts& facts) {
    constexpr std::size_t headroom = 256;
    return std::max<std::size_t>(facts.device.local_memory_bytes, headroom) - headroom;
}

// A device that reports 64 KiB or more may be reporting a whole multiprocessor's memory.
// The other devices report a limit for one group, and a multiprocessor has room for two such groups.
std::size_t resident_local_bytes(const runtime::DeviceFacts& facts) {
    constexpr std::size_t whole_multiprocessor = 64 << 10;
    const std::size_t reported = facts.device.local_memory_bytes;
    return reported >= whole_multiprocessor ? reported / 2 : usable_local_bytes(facts);
}

// A load takes about 500 nanoseconds, in which a compute unit could run 50,000 instructions.
double memory_latency_cost(const runtime::DeviceFacts& facts, std::size_t loads, std::size_t group_size,
                           std::size_t local_bytes, std::size_t groups) {
    constexpr double load_instructions = 5e4;
    constexpr std::size_t loads_in_flight = 4;
    constexpr std::size_t most_groups = 32;
    constexpr std::size_t most_items = 2048;
    const std::size_t resident =
        std::min({most_groups, most_items / group_size, 2 * resident_local_bytes(facts) / local_bytes,
                  math::ceil_div(groups, facts.device.compute_units)});
    return load_instructions * static_cast<double>(math::ceil_div(loads, loads_in_flight)) /
           static_cast<double>(std::max<std::size_t>(resident, 1));
}

std::vector<std::size_t> coalescing_counts(std::size_t signals) {
    constexpr std::size_t most_neighbours = 8;
    std::vector<std::size_t> counts;
    for (std::size_t count = std::min(std::bit_ceil(signals), most_neighbours); count > 0; count /= 2) {
        counts.push_back(count);
    }
    return counts;
}

// A transaction is at least 32 bytes long.
double wasted_transactions(std::size_t signals, std::size_t neighbours, std::size_t sample_bytes) {
    const std::size_t run_bytes = std::min(neighbours, signals) * sample_bytes;
    const std::size_t fetched_bytes = std::clamp<std::size_t>(32, run_bytes, signals * sample_bytes);
    return static_cast<double>(fetched_bytes) / static_cast<double>(run_bytes);
}

}  // namespace clsignal::dispatch
