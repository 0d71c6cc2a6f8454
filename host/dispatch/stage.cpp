#include "dispatch/stage.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::dispatch {
namespace {

template <class T>
void append(std::vector<std::byte>& bytes, T value) {
    const auto raw = std::bit_cast<std::array<std::byte, sizeof(T)>>(value);
    for (const std::byte byte : raw) {
        bytes.push_back(byte);
    }
}

}  // namespace

void Table::add(double value) {
    if (double_precision_) {
        append(bytes_, value);
    } else {
        append(bytes_, static_cast<float>(value));
    }
}

void Table::add(std::complex<double> value) {
    add(value.real());
    add(value.imag());
}

void Table::add_split(std::span<const std::complex<double>> values) {
    for (const std::complex<double>& value : values) {
        add(value.real());
    }
    for (const std::complex<double>& value : values) {
        add(value.imag());
    }
}

runtime::MemoryPtr Table::upload(runtime::Engine& engine, std::string_view purpose) const {
    return engine.allocate(bytes_.size(), purpose, bytes_.data());
}

std::size_t Geometry::groups(std::size_t jobs) const {
    return std::clamp<std::size_t>(math::ceil_div(jobs, jobs_per_group), 1, max_groups);
}

runtime::Program program_for(std::string file, const runtime::DeviceFacts& facts, SampleType input, std::size_t lanes) {
    const SampleFormat& format = format_of(input);
    runtime::Program program{.file = std::move(file)};
    program.flag("PLAIN_OPENCL", !facts.compiler_extensions)
        .flag("DOUBLE_PRECISION", format.is_double())
        .define("LANES", lanes)
        .define("IN_PART", format.part_type)
        .define("IN_PARTS", format.parts)
        .define("IN_BITS", format.is_integer ? 8 * format.part_bytes : 0)
        .flag("IN_UNSIGNED", format.is_unsigned);
    return program;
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

ReadyStage::ReadyStage(runtime::Engine& engine, const Stage& stage)
    : engine_(&engine),
      kernel_(engine.kernel(stage.program, stage.kernel, stage.geometry.group_size)),
      geometry_(stage.geometry) {
    const auto keep = [this](runtime::MemoryPtr memory) {
        fixed_arguments_.emplace_back(memory.get());
        memory_.push_back(std::move(memory));
    };
    for (const Table& table : stage.tables) {
        keep(table.upload(engine, "a table of constants"));
    }
    fixed_arguments_.insert(fixed_arguments_.end(), stage.constants.begin(), stage.constants.end());
    if (stage.scratch_bytes_per_group > 0) {
        keep(engine.allocate(stage.scratch_bytes_per_group * geometry_.max_groups, "scratch memory"));
    }
}

runtime::CompletionPtr ReadyStage::launch(std::vector<runtime::Argument> arguments, std::size_t jobs,
                                          runtime::WaitList after) {
    arguments.insert(arguments.end(), fixed_arguments_.begin(), fixed_arguments_.end());
    return engine_->launch(*kernel_, arguments, geometry_.groups(jobs), after);
}

}  // namespace clsignal::dispatch
