// How work is divided on a device: vector widths, work-groups and chunks.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "clsignal/context.hpp"
#include "runtime/facts.hpp"

namespace clsignal::dispatch {

/// The launch geometry of a kernel. A call consists of jobs, such as transforms or tiles of output.
/// Each job divides into `pieces_per_job` pieces, and one work-group takes `pieces_per_group` pieces.
/// If `max_groups` limits the launch, each work-group loops over its share of the pieces.
struct Geometry {
    std::size_t group_size = 1;
    std::size_t pieces_per_job = 1;
    std::size_t pieces_per_group = 1;
    std::size_t max_groups = std::numeric_limits<std::size_t>::max();

    [[nodiscard]] std::size_t groups(std::size_t jobs) const;
};

/// The geometry of a `lanes` kernel: one work-item per group and a few groups per core.
/// With several groups per core, one delayed core does not delay the whole call.
/// There are fewer groups if their scratch memory would overflow the cache.
Geometry lanes_geometry(const runtime::DeviceFacts& facts, std::size_t scratch_bytes_per_group);

/// The vector widths to try for scalars of this size, starting with the device's native width.
std::vector<std::size_t> lane_counts(const runtime::DeviceFacts& facts, std::size_t scalar_bytes);

/// The default vector width: the first of lane_counts() for the `lanes` family, and 1 for the others.
std::size_t lanes_of(KernelFamily family, const runtime::DeviceFacts& facts, std::size_t scalar_bytes);

/// The geometry for FOR_EACH_JOB in cl/common/shares.cl. On a GPU, each work-item takes one piece.
/// On a CPU, `pieces_per_core` is the least work for which another core is used.
Geometry job_geometry(const runtime::DeviceFacts& facts, std::size_t lanes, std::size_t pieces_per_job,
                      std::size_t pieces_per_core);

/// The size of an intermediate buffer between two kernels.
/// A chunk is small enough to stay in a CPU's cache, or large enough to keep a GPU busy.
std::size_t chunk_bytes(const runtime::DeviceFacts& facts);

/// The local memory that kernels may plan with. Drivers keep a little for themselves.
std::size_t usable_local_bytes(const runtime::DeviceFacts& facts);

/// The most local memory with which two work-groups still share a multiprocessor, and so hide each other's latency.
std::size_t resident_local_bytes(const runtime::DeviceFacts& facts);

/// The least time that a compute unit spends on each of a launch's `groups`, in instructions, if every work-item makes
/// this many `loads`, four at a time (LOADS_IN_FLIGHT in cl/stream/stream.cl).
/// Only the groups that are resident together wait at the same time.
double memory_latency_cost(const runtime::DeviceFacts& facts, std::size_t loads, std::size_t group_size,
                           std::size_t local_bytes, std::size_t groups);

/// How many interleaved signals neighbouring work-items should take, so that their accesses coalesce.
/// The counts are powers of two, best first, and the last count is 1.
std::vector<std::size_t> coalescing_counts(std::size_t signals);

/// The bytes that cross the memory bus for each useful byte, if neighbouring work-items take `neighbours` of so many
/// interleaved signals.
double wasted_transactions(std::size_t signals, std::size_t neighbours, std::size_t sample_bytes);

}  // namespace clsignal::dispatch
