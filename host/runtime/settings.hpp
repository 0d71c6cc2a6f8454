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
    TuningOptions tuning{};  ///< Its mode is never automatic.
    /// Empty where the user has no home folder.
    std::filesystem::path tuning_dir{};
    std::filesystem::path cache_dir{};
    std::optional<bool> binary_cache{};  ///< By default the runtime decides.
    std::size_t cached_programs = 64;    ///< The most built programs that a context keeps for reuse.
};

Settings read_settings(const ContextOptions& options);

/// A variable's value; empty if it is not set.
std::string environment(const char* name);

std::string_view name_of(KernelFamily family);

}  // namespace clsignal::runtime
