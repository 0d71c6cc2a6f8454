// A kernel's parameters, read from its declaration in the .cl file.
//
// The declaration is the only place that gives their order and types. The host passes values by name.
// OpenCL's own query cannot serve, since it does not work on a program that was loaded as a binary.
#pragma once

#include <string>
#include <vector>

#include "dispatch/stage.hpp"

namespace clsignal::dispatch {

enum class ParameterType { memory, int64, uint32, float32, float64 };

struct KernelParameter {
    std::string name;
    ParameterType type;

    bool operator==(const KernelParameter&) const = default;
};

/// A parameter is a pointer, a `long`, a `uint`, a `float` or a `scalar`.
/// A macro that stands alone in the list, such as STREAM_ARGS, is expanded.
std::vector<KernelParameter> signature_of(const Stage& stage);

}  // namespace clsignal::dispatch
