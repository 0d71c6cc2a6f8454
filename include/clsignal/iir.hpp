// Streaming recursive filters, as cascades of second-order sections.
#pragma once

#include <cstddef>
#include <optional>

#include "clsignal/types.hpp"

namespace clsignal {

/// The channels of an Iir.
struct IirOptions {
    /// The number of channels, from 1 to 65536. Each channel is filtered separately, with the same sections.
    std::size_t channels = 1;
    /// How the channels share a span, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels, so set it if calls are short. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
};

}  // namespace clsignal
