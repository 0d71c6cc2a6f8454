// Uniformly partitioned convolution (cl/fir/partitions.cl): the ring of input spectra, and the blocks of each launch.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "dispatch/ready_stage.hpp"
#include "fir/problem.hpp"

namespace clsignal::fir {

inline constexpr std::size_t smallest_partition = 32;
inline constexpr std::size_t most_partitions = 1 << 15;

/// The sizes of partition that are worth trying.
std::vector<std::size_t> partition_sizes(const Problem& problem);

/// A recipe with the table of responses but no stages yet. `lanes` is 1 for the `group` family.
Recipe partitioned_recipe(const Partitioning& partitioning, std::size_t lanes);

/// Each kernel family derives a class that launches its kernels.
class Partitions {
public:
    Partitions(runtime::Engine& engine, const Problem& problem, const Partitioning& partitioning);
    Partitions(const Partitions&) = delete;
    Partitions(Partitions&&) = delete;
    Partitions& operator=(const Partitions&) = delete;
    Partitions& operator=(Partitions&&) = delete;
    virtual ~Partitions() = default;

    /// The choices of any FFTs that are kernels of their own.
    [[nodiscard]] virtual std::vector<KernelChoice> choices() const { return {}; }

    runtime::CompletionPtr launch(const stream::KernelCall& call, const runtime::Memory* responses,
                                  runtime::WaitList after);
    void reset() { oldest_.reset(); }

protected:
    /// Consecutive blocks that go to the kernels together.
    struct Batch {
        std::size_t blocks;
        std::size_t ring_slot;  ///< Of the first block.
        std::size_t next_held;  ///< The frames of history that the kernels must save.
        bool has_output;        ///< False for old blocks that only fill the ring.
        dispatch::Arguments arguments;
    };

    /// The most blocks in a batch that starts at this slot of the ring.
    [[nodiscard]] virtual std::size_t most_blocks(std::size_t ring_slot) const = 0;
    virtual runtime::CompletionPtr launch_batch(const Batch& batch, runtime::WaitList after) = 0;
    [[nodiscard]] std::size_t spectrum_bytes() const { return partitioning_.pitch * 2 * problem_.scalar_bytes(); }

    Problem problem_;
    Partitioning partitioning_;
    runtime::MemoryPtr ring_;

private:
    /// The stream index of the first block that entered the ring. Unset while the ring is empty.
    std::optional<std::uint64_t> oldest_;
};

std::unique_ptr<Partitions> make_lanes_partitions(runtime::Engine& engine, const Problem& problem, const Recipe& recipe,
                                                  double zero_point);
std::unique_ptr<Partitions> make_group_partitions(runtime::Engine& engine, const Problem& problem, const Recipe& recipe,
                                                  double zero_point);

}  // namespace clsignal::fir
