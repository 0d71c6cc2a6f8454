// Marks the symbols that the shared library exports.
#pragma once

#if defined(__GNUC__)
#define CLSIGNAL_API __attribute__((visibility("default")))
#else
#define CLSIGNAL_API
#endif
