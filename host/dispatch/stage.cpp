#include "dispatch/stage.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "common/fail.hpp"
#include "math/integers.hpp"

namespace clsignal::dispatch {
namespace {

template <class T>
void append(std::vector<std::byte>& bytes, T value) {
    const auto raw = std::bit_cast<std::array<std::byte, sizeof(T)>>(value);
    bytes.resize(bytes.size() + raw.size());
    std::ranges::copy(raw, bytes.end() - raw.size());
}

// Where loops are cut short, a group takes no more pieces than it must.
Geometry geometry_on(const runtime::DeviceFacts& facts, const Stage& stage) {
    Geometry geometry = stage.geometry;
    if (facts.max_loop_steps > 0) {
        if ((stage.loop_steps > 0 ? stage.loop_steps : stage.scratch_bytes_per_group) > facts.max_loop_steps) {
            fail(ErrorCode::unsupported, "{} ends loops after {} steps, which {} may exceed", facts.device.name,
                 facts.max_loop_steps, stage.program.file);
        }
        geometry.max_groups = Geometry{}.max_groups;
    }
    return geometry;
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

void Table::add_runs(std::size_t size, std::size_t lanes,
                     const std::function<std::complex<double>(std::size_t)>& entry) {
    Table imaginary(double_precision_);
    for (std::size_t i = 0; i < size + lanes; ++i) {
        const std::complex<double> value = i < size ? entry(i) : 0;
        add(value.real());
        imaginary.add(value.imag());
    }
    bytes_.insert(bytes_.end(), imaginary.bytes_.begin(), imaginary.bytes_.end());
}

void Table::add_indices(std::span<const std::size_t> indices) {
    for (const std::size_t index : indices) {
        append(bytes_, static_cast<std::uint32_t>(index));
    }
}

runtime::MemoryPtr Table::upload(runtime::Engine& engine, std::string_view purpose) const {
    return engine.allocate(bytes_.size(), purpose, bytes_.data());
}

std::size_t Geometry::groups(std::size_t jobs) const {
    return std::clamp<std::size_t>(math::ceil_div(math::saturating_product(jobs, pieces_per_job), pieces_per_group), 1,
                                   max_groups);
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

void require_precision(const runtime::DeviceFacts& facts, SampleType type) {
    if (format_of(type).is_double() && !facts.device.double_precision) {
        fail(ErrorCode::unsupported, "{} has no double precision, which {} samples need", facts.device.name,
             format_of(type).name);
    }
}

const runtime::Memory* Scratch::reserve(runtime::Engine& engine, std::size_t bytes) {
    if (bytes > bytes_) {
        memory_ = engine.allocate(bytes, "scratch memory");
        bytes_ = bytes;
    }
    return memory_.get();
}

ReadyStage::ReadyStage(runtime::Engine& engine, const Stage& stage)
    : engine_(&engine),
      geometry_(geometry_on(engine.facts(), stage)),
      kernel_(engine.kernel(stage.program, stage.kernel, stage.geometry.group_size)),
      scratch_bytes_per_group_(stage.scratch_bytes_per_group) {
    for (const Table& table : stage.tables) {
        tables_.push_back(table.upload(engine, "a table of constants"));
        fixed_arguments_.emplace_back(tables_.back().get());
    }
    fixed_arguments_.insert(fixed_arguments_.end(), stage.constants.begin(), stage.constants.end());
}

const runtime::Memory* ReadyStage::reserve(Scratch& scratch, std::size_t jobs) const {
    return scratch.reserve(*engine_, scratch_bytes_per_group_ * geometry_.groups(jobs));
}

runtime::CompletionPtr ReadyStage::launch(std::vector<runtime::Argument> arguments, std::size_t jobs, Scratch& scratch,
                                          runtime::WaitList after) {
    arguments.insert(arguments.end(), fixed_arguments_.begin(), fixed_arguments_.end());
    if (scratch_bytes_per_group_ > 0) {
        arguments.emplace_back(reserve(scratch, jobs));
    }
    return engine_->launch(*kernel_, arguments, geometry_.groups(jobs), after);
}

}  // namespace clsignal::dispatch
