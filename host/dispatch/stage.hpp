// One kernel of a recipe, as data, and the same made ready on a device.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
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

    /// How many complex numbers it holds.
    [[nodiscard]] std::size_t complex_size() const { return bytes_.size() / (double_precision_ ? 16 : 8); }
    [[nodiscard]] runtime::MemoryPtr upload(runtime::Engine& engine, std::string_view purpose) const;

private:
    bool double_precision_;
    std::vector<std::byte> bytes_;
};

/// How a call's jobs map to work-groups. Kernels with a `max_groups` loop over their share.
struct Geometry {
    std::size_t group_size = 1;
    std::size_t jobs_per_group = 1;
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
};

/// A program with the defines that cl/common/ expects.
runtime::Program program_for(std::string file, const runtime::DeviceFacts& facts, SampleType input, std::size_t lanes);

/// One work-item per group and a few groups per core, so that a core that is held up does not hold up the call.
/// There are fewer where their scratch would crowd the cache.
Geometry lanes_geometry(const runtime::DeviceFacts& facts, std::size_t scratch_bytes_per_group);

/// The vector widths to try for scalars of this size, the device's own first.
std::vector<std::size_t> lane_counts(const runtime::DeviceFacts& facts, std::size_t scalar_bytes);

class ReadyStage {
public:
    /// Builds, uploads and allocates. Throws if the stage does not fit the device.
    ReadyStage(runtime::Engine& engine, const Stage& stage);

    runtime::CompletionPtr launch(std::vector<runtime::Argument> arguments, std::size_t jobs,
                                  runtime::WaitList after = {});

private:
    runtime::Engine* engine_;
    runtime::KernelPtr kernel_;
    Geometry geometry_;
    std::vector<runtime::MemoryPtr> memory_;
    std::vector<runtime::Argument> fixed_arguments_;
};

}  // namespace clsignal::dispatch
