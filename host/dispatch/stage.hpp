// The description of one kernel: its program, launch geometry and constant data. A recipe has one or more stages.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "common/sample_format.hpp"
#include "dispatch/geometry.hpp"
#include "dispatch/table.hpp"
#include "runtime/source.hpp"

namespace clsignal::dispatch {

struct Stage {
    runtime::Program program{};
    std::string kernel{};
    Geometry geometry{};
    /// Tables and constants go to the kernel parameters of the same names.
    std::map<std::string, Table> tables{};
    std::map<std::string, std::size_t> constants{};
    /// The kernel parameter named `scratch` gets this much memory for each work-group.
    std::size_t scratch_bytes_per_group = 0;
    /// The local memory that the kernel declares.
    std::size_t local_bytes = 0;
    /// A bound on one work-item's loop iterations, for DeviceFacts::max_loop_steps.
    /// If 0, the bound is one iteration for each byte of scratch.
    std::size_t loop_steps = 0;

    /// Adds an empty table in the program's precision, for the kernel parameter `name`.
    Table& add_table(const std::string& name);
};

/// A program with the defines that cl/common/ expects.
runtime::Program program_for(std::string file, const runtime::DeviceFacts& facts, SampleType input, std::size_t lanes);

bool has_double_precision(const runtime::Program& program);

}  // namespace clsignal::dispatch
