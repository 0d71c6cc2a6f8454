// A context's options, completed from the environment.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "clsignal/context.hpp"

namespace clsignal::runtime {

struct Settings {
    KernelFamily kernels = KernelFamily::automatic;
    std::function<void(std::string_view)> log{};  ///< Empty if nothing is logged.
    std::string dump_dir{};
    TuningOptions tuning{};  ///< The mode has been resolved, and is never Tuning::automatic.
    /// Each folder is empty if neither its variables nor HOME give a path.
    std::filesystem::path tuning_dir{};
    std::filesystem::path cache_dir{};
    std::optional<bool> binary_cache{};  ///< If unset, gains_from_binaries() decides.
    std::size_t cached_programs = 64;    ///< The most built programs that a context keeps for reuse.
    /// If set, replaces every operator's estimated or tuned crossover. For tests.
    std::optional<std::size_t> crossover{};
};

Settings read_settings(const ContextOptions& options);

/// Returns an environment variable's value, or an empty string if the variable is not set.
std::string environment(const char* name);

std::string_view name_of(KernelFamily family);

}  // namespace clsignal::runtime
