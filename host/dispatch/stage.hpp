// One kernel of a recipe, as data, and the same made ready on a device.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/sample_format.hpp"
#include "runtime/engine.hpp"

namespace clsignal::dispatch {

/// Constant data for a kernel, in its precision.
class Table {
public:
    explicit Table(bool double_precision) : double_precision_(double_precision) {}

    void add(double value);
    void add(std::complex<double> value);
    /// All the real parts and then all the imaginary ones: a `cplx` of vectors.
    void add_split(std::span<const std::complex<double>> values);

    /// `size` entries as a table of runs (cl/fft/runs.cl).
    void add_runs(std::size_t size, std::size_t lanes, const std::function<std::complex<double>(std::size_t)>& entry);
    void add_indices(std::span<const std::size_t> indices);

    /// How many complex numbers it holds.
    [[nodiscard]] std::size_t complex_size() const { return bytes_.size() / (double_precision_ ? 16 : 8); }
    [[nodiscard]] runtime::MemoryPtr upload(runtime::Engine& engine, std::string_view purpose) const;

private:
    bool double_precision_;
    std::vector<std::byte> bytes_;
};

/// How a call's jobs map to work-groups, by way of pieces. Kernels with a `max_groups` loop over their share.
struct Geometry {
    std::size_t group_size = 1;
    std::size_t pieces_per_job = 1;
    std::size_t pieces_per_group = 1;
    std::size_t max_groups = std::numeric_limits<std::size_t>::max();

    [[nodiscard]] std::size_t groups(std::size_t jobs) const;
};

/// The kernel's arguments are the call's own, then the tables, the constants, and the scratch if it has any.
struct Stage {
    runtime::Program program{};
    std::string kernel{};
    Geometry geometry{};
    std::vector<Table> tables{};
    std::vector<std::uint32_t> constants{};
    std::size_t scratch_bytes_per_group = 0;
    std::size_t local_bytes = 0;  ///< What the kernel declares.
    /// A bound on one work-item's loop steps for a group's pieces. 0 stands for one for each byte of scratch.
    std::size_t loop_steps = 0;
};

/// A program with the defines that cl/common/ expects.
runtime::Program program_for(std::string file, const runtime::DeviceFacts& facts, SampleType input, std::size_t lanes);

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

/// Device memory that only grows. Its contents do not survive that.
class Scratch {
public:
    const runtime::Memory* reserve(runtime::Engine& engine, std::size_t bytes);
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    [[nodiscard]] const runtime::Memory* memory() const { return memory_.get(); }

private:
    runtime::MemoryPtr memory_;
    std::size_t bytes_ = 0;
};

class ReadyStage {
public:
    /// Builds and uploads. Throws if the stage does not fit the device.
    ReadyStage(runtime::Engine& engine, const Stage& stage);

    /// Allocates what a launch of this many jobs needs. Stages that run in turn can share one scratch.
    const runtime::Memory* reserve(Scratch& scratch, std::size_t jobs) const;

    runtime::CompletionPtr launch(std::vector<runtime::Argument> arguments, std::size_t jobs, Scratch& scratch,
                                  runtime::WaitList after = {});

private:
    runtime::Engine* engine_;
    Geometry geometry_;
    runtime::KernelPtr kernel_;
    std::size_t scratch_bytes_per_group_;
    std::vector<runtime::MemoryPtr> tables_;
    std::vector<runtime::Argument> fixed_arguments_;
};

inline runtime::Argument as_long(std::size_t value) { return static_cast<std::int64_t>(value); }

inline runtime::Argument as_uint(std::size_t value) { return static_cast<std::uint32_t>(value); }

inline runtime::Argument as_scalar(double value, SampleType type) {
    return format_of(type).is_double() ? runtime::Argument(value) : runtime::Argument(static_cast<float>(value));
}

/// Refuses double precision on a device without it.
void require_precision(const runtime::DeviceFacts& facts, SampleType type);

}  // namespace clsignal::dispatch
