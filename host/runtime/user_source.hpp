// Prevents name clashes between a user's OpenCL C and a kernel's source in one program.
#pragma once

#include <string>
#include <string_view>

namespace clsignal::runtime {

/// Returns the user's source followed by the kernel's source.
/// The user's macros are undefined in between, and the kernel's functions and types get a prefix.
/// So the user's code may use any name.
std::string join_without_clashes(std::string_view user_source, std::string_view kernel_source);

}  // namespace clsignal::runtime
