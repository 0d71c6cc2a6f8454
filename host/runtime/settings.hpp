// A context's options, completed from the environment.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "clsignal/context.hpp"

namespace clsignal::runtime {

struct Settings {
    KernelFamily kernels = KernelFamily::automatic;
    bool log = false;
    std::string dump_dir{};
    TuningOptions tuning{};  ///< Its mode is never automatic.
    /// Empty where the user has no home folder.
    std::filesystem::path tuning_dir{};
    std::filesystem::path cache_dir{};
    std::optional<bool> binary_cache{};  ///< By default the runtime decides.
};

Settings read_settings(const ContextOptions& options);

/// A variable's value; empty if it is not set.
std::string environment(const char* name);

std::string_view name_of(KernelFamily family);

}  // namespace clsignal::runtime
