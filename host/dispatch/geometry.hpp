// How work is divided on a device: vector widths, work-groups and chunks.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "clsignal/context.hpp"
#include "runtime/facts.hpp"

namespace clsignal::dispatch {

/// How a call's jobs map to work-groups, by way of pieces. Kernels with a `max_groups` loop over their share.
struct Geometry {
    std::size_t group_size = 1;
    std::size_t pieces_per_job = 1;
    std::size_t pieces_per_group = 1;
    std::size_t max_groups = std::numeric_limits<std::size_t>::max();

    [[nodiscard]] std::size_t groups(std::size_t jobs) const;
};

/// One work-item per group and a few groups per core, so that a core that is held up does not hold up the call.
/// There are fewer where their scratch would crowd the cache.
Geometry lanes_geometry(const runtime::DeviceFacts& facts, std::size_t scratch_bytes_per_group);

/// The vector widths to try for scalars of this size, the device's own first.
std::vector<std::size_t> lane_counts(const runtime::DeviceFacts& facts, std::size_t scalar_bytes);

/// The first of those for `lanes`, and 1 for `group`.
std::size_t lanes_of(KernelFamily family, const runtime::DeviceFacts& facts, std::size_t scalar_bytes);

/// For FOR_EACH_JOB in cl/common/shares.cl. A GPU's work-item takes one piece; a core is woken for `pieces_per_core`.
Geometry job_geometry(const runtime::DeviceFacts& facts, std::size_t lanes, std::size_t pieces_per_job,
                      std::size_t pieces_per_core);

/// How much one kernel should hand to the next: on a CPU little enough to stay in the cache, on a GPU enough to
/// fill it.
std::size_t chunk_bytes(const runtime::DeviceFacts& facts);

/// The local memory that kernels may plan with. Drivers keep a little for themselves.
std::size_t usable_local_bytes(const runtime::DeviceFacts& facts);

}  // namespace clsignal::dispatch
