// The version of these headers, and the version of the library that a program is linked with.
#pragma once

#include <string>

#include "clsignal/export.hpp"

// The build reads the project's version from these three lines.
#define CLSIGNAL_VERSION_MAJOR 0
#define CLSIGNAL_VERSION_MINOR 2
#define CLSIGNAL_VERSION_PATCH 0

/// The headers' version as one number for comparisons, also in `#if`. Version 1.2.3 is 10203.
#define CLSIGNAL_VERSION_NUMBER (CLSIGNAL_VERSION_MAJOR * 10000 + CLSIGNAL_VERSION_MINOR * 100 + CLSIGNAL_VERSION_PATCH)

#define CLSIGNAL_DETAIL_QUOTE(tokens) #tokens
#define CLSIGNAL_DETAIL_TEXT(macro) CLSIGNAL_DETAIL_QUOTE(macro)

/// The headers' version as a string literal, such as "1.2.3".
#define CLSIGNAL_VERSION                         \
    CLSIGNAL_DETAIL_TEXT(CLSIGNAL_VERSION_MAJOR) \
    "." CLSIGNAL_DETAIL_TEXT(CLSIGNAL_VERSION_MINOR) "." CLSIGNAL_DETAIL_TEXT(CLSIGNAL_VERSION_PATCH)

namespace clsignal {

/// A version of the library, as major.minor.patch.
struct Version {
    int major = 0;       ///< The 1 of version 1.2.3.
    int minor = 0;       ///< The 2 of version 1.2.3.
    int patch = 0;       ///< The 3 of version 1.2.3.
    int number = 0;      ///< major * 10000 + minor * 100 + patch, for comparison with CLSIGNAL_VERSION_NUMBER.
    std::string text{};  ///< The version as text, such as "1.2.3".
};

/// Returns the version of the linked library.
/// A shared library may be newer than the headers that a program was built with.
[[nodiscard]] CLSIGNAL_API Version version();

}  // namespace clsignal
