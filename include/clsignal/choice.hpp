// Which kernels an operator runs, as data.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "clsignal/context.hpp"

namespace clsignal {

/// The kernel that the library chose for one part of an operator, and the reason for the choice.
/// On an OpenCL device, the fields describe the device's kernel, and `description` also names the native path.
struct KernelChoice {
    /// The sizes and types that the choice was made for. The wording may change.
    std::string problem{};
    /// The stable name of the algorithm and its kernel family, such as "overlap-save/lanes".
    std::string strategy{};
    /// The kernel family that the strategy belongs to.
    KernelFamily family = KernelFamily::automatic;
    /// The strategy's parameters, by their stable names, such as "fft_size".
    std::map<std::string, std::size_t> parameters{};
    /// True if the preferred candidate did not build or did not fit the device, so that a later one runs.
    bool fallback = false;
    /// The TuningRecord::problem of the record that decided the choice. Empty if the cost estimate decided.
    std::string tuned_for{};
    /// The choice, the device and the reason in one line of text. The wording may change.
    std::string description{};
};

}  // namespace clsignal
