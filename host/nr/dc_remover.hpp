// Removes a receiver's DC offset, whose power would otherwise hide a PSS. Works on fixed blocks of the recording.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "clsignal/aligned.hpp"
#include "clsignal/types.hpp"

namespace clsignal::nr::core {

class DcRemover {
public:
    using Sink = std::function<void(std::span<const cf32>)>;

    explicit DcRemover(double sample_rate_hz);

    /// Calls `sink` with each block that these samples complete. A sample that is not finite becomes zero.
    void process(std::span<const cf32> samples, const Sink& sink);
    /// Calls `sink` with the last, partial block, and starts a new recording.
    void flush(const Sink& sink);

private:
    void pass_on(const Sink& sink);

    std::size_t segment_size_;
    AlignedVector<cf32> block_;
    std::vector<cf32> previous_means_;
};

}  // namespace clsignal::nr::core
