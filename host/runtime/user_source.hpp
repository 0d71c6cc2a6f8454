// Keeps a user's OpenCL C and a kernel's own apart within one program.
#pragma once

#include <string>
#include <string_view>

namespace clsignal::runtime {

/// The user's source and then the kernel's. The user's macros end with their text, and the kernel's functions and
/// types get other names, so that either side may use any name.
std::string joined_apart(std::string_view user_source, std::string_view kernel_source);

}  // namespace clsignal::runtime
