// Runs a transform that rests on the FFT, and checks it against a definition for one channel.
#pragma once

#include <cstddef>
#include <functional>

#include "fft/harness.hpp"
#include "support/testing.hpp"

namespace clsignal::test {

/// Gives output k of one channel, from that channel's input.
using ChannelDefinition = std::function<cf64(const Signal& input, std::size_t k)>;

struct ChannelCheck {
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;
    std::size_t arrays = 3;
    bool inverse = false;
    Detect detect = Detect::none;  ///< The detector that the transform applies to the definition's values.
    double error_gain = 1;         ///< The factor by which the error may exceed the bound of a plain transform.
};

/// Checks a host call between canaries, at odd offsets. Long outputs are checked at both ends and at scattered places.
/// The same input then goes through device buffers, if there is a device, and one array is transformed in place.
void check_channels(const Context& context, AnyTransform& transform, const ChannelCheck& check,
                    const ChannelDefinition& definition);

/// exp(2 pi i numerator / denominator), with the angle reduced exactly.
cf64 turn(std::size_t numerator, std::size_t denominator);

}  // namespace clsignal::test
