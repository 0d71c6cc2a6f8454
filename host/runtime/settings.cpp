#include "runtime/settings.hpp"

#include <cstdio>
#include <cstdlib>

#include "common/fail.hpp"

namespace clsignal::runtime {
namespace {

KernelFamily family_from_environment() {
    const std::string name = environment("CLSIGNAL_KERNELS");
    for (const KernelFamily family : {KernelFamily::automatic, KernelFamily::lanes, KernelFamily::group,
                                      KernelFamily::clfft, KernelFamily::native}) {
        if (name.empty() || name == name_of(family)) {
            return family;
        }
    }
    refuse("CLSIGNAL_KERNELS is '{}', but must be lanes, group, clfft, native or auto", name);
}

std::optional<bool> switch_named(const char* name) {
    const std::string value = environment(name);
    return value.empty() ? std::nullopt : std::optional(value != "0");
}

// Follows the XDG base directory rules, under which a relative path counts as unset.
std::filesystem::path user_folder(const char* own_variable, const char* xdg_variable, const char* below_home,
                                  const char* name) {
    const std::filesystem::path own = environment(own_variable);
    const std::filesystem::path xdg = environment(xdg_variable);
    const std::filesystem::path home = environment("HOME");
    if (!own.empty()) {
        std::error_code no_working_folder;
        return std::filesystem::absolute(own, no_working_folder);
    }
    if (xdg.is_absolute()) {
        return xdg / name;
    }
    return home.is_absolute() ? home / below_home / name : "";
}

TuningOptions checked(TuningOptions tuning) {
    constexpr double a_year = 3e7;
    require_enumerator("tuning.mode", tuning.mode, Tuning::again);
    if (!(tuning.seconds > 0 && tuning.seconds <= a_year)) {
        refuse("tuning.seconds is {}, but must be above 0 and at most {}", tuning.seconds, a_year);
    }
    if (tuning.mode == Tuning::automatic) {
        tuning.mode = switch_named("CLSIGNAL_TUNE").value_or(false) ? Tuning::missing : Tuning::stored;
    }
    return tuning;
}

std::function<void(std::string_view)> log_destination(const ContextOptions& options) {
    if (options.log || !switch_named("CLSIGNAL_LOG").value_or(false)) {
        return options.log;
    }
    return [](std::string_view text) {
        static_cast<void>(std::fputs(fmt::format("clsignal: {}\n", text).c_str(), stderr));
    };
}

}  // namespace

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::string_view name_of(KernelFamily family) {
    switch (family) {
        case KernelFamily::lanes:
            return "lanes";
        case KernelFamily::group:
            return "group";
        case KernelFamily::clfft:
            return "clfft";
        case KernelFamily::native:
            return "native";
        case KernelFamily::automatic:
            break;
    }
    return "auto";
}

Settings read_settings(const ContextOptions& options) {
    require_enumerator("kernels", options.kernels, KernelFamily::native);
    return {.kernels = options.kernels == KernelFamily::automatic ? family_from_environment() : options.kernels,
            .log = log_destination(options),
            .dump_dir = environment("CLSIGNAL_DUMP_DIR"),
            .tuning = checked(options.tuning),
            .tuning_dir = user_folder("CLSIGNAL_TUNING_DIR", "XDG_DATA_HOME", ".local/share", "clsignal/tuning"),
            .cache_dir = user_folder("CLSIGNAL_CACHE_DIR", "XDG_CACHE_HOME", ".cache", "clsignal"),
            .binary_cache = switch_named("CLSIGNAL_BINARY_CACHE")};
}

}  // namespace clsignal::runtime
