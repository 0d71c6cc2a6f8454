// The version that the library was compiled as.
#include "clsignal/version.hpp"

namespace clsignal {

static_assert(CLSIGNAL_VERSION_MINOR < 100 && CLSIGNAL_VERSION_PATCH < 100, "the number has two digits for each");

Version version() {
    return {.major = CLSIGNAL_VERSION_MAJOR,
            .minor = CLSIGNAL_VERSION_MINOR,
            .patch = CLSIGNAL_VERSION_PATCH,
            .number = CLSIGNAL_VERSION_NUMBER,
            .text = CLSIGNAL_VERSION};
}

}  // namespace clsignal
