#include "runtime/settings.hpp"

#include <cstdlib>

#include "common/fail.hpp"

namespace clsignal::runtime {
namespace {

KernelFamily family_from_environment() {
    const std::string name = environment("CLSIGNAL_KERNELS");
    for (const KernelFamily family :
         {KernelFamily::automatic, KernelFamily::lanes, KernelFamily::group, KernelFamily::clfft}) {
        if (name.empty() || name == name_of(family)) {
            return family;
        }
    }
    refuse("CLSIGNAL_KERNELS is '{}', but must be lanes, group, clfft or auto", name);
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
        case KernelFamily::automatic:
            break;
    }
    return "auto";
}

Settings read_settings(const ContextOptions& options) {
    const std::string log = environment("CLSIGNAL_LOG");
    return {.kernels = options.kernels == KernelFamily::automatic ? family_from_environment() : options.kernels,
            .log = !log.empty() && log != "0",
            .dump_dir = environment("CLSIGNAL_DUMP_DIR")};
}

}  // namespace clsignal::runtime
