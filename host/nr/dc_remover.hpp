// Removes a receiver's DC offset, whose power would otherwise hide a PSS. Works on fixed blocks of the recording.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "clsignal/aligned.hpp"
#include "clsignal/types.hpp"

namespace clsignal::nr::core {

class DcRemover {
public:
    explicit DcRemover(std::size_t block_size) : block_size_(block_size) {}

    /// Calls `sink` with each block that these samples complete.
    template <class Sink>
    void process(std::span<const cf32> samples, const Sink& sink) {
        while (!samples.empty()) {
            const std::span<const cf32> part = samples.first(std::min(samples.size(), block_size_ - block_.size()));
            block_.insert(block_.end(), part.begin(), part.end());
            samples = samples.subspan(part.size());
            if (block_.size() == block_size_) {
                pass_on(sink);
            }
        }
    }

    /// Calls `sink` with the last, partial block, and starts a new recording.
    template <class Sink>
    void flush(const Sink& sink) {
        pass_on(sink);
        previous_ = {};
    }

private:
    struct Sum {
        cf64 total = 0;
        double count = 0;
    };

    static bool is_finite(cf32 sample) { return std::isfinite(sample.real()) && std::isfinite(sample.imag()); }

    // The mean includes the previous block, since the last block may be short. A sample that is not finite becomes 0.
    template <class Sink>
    void pass_on(const Sink& sink) {
        Sum sum;
        for (const cf32 sample : block_) {
            if (is_finite(sample)) {
                sum.total += cf64(sample);
                ++sum.count;
            }
        }
        const cf32 mean((sum.total + previous_.total) / std::max(sum.count + previous_.count, 1.0));
        previous_ = sum;
        for (cf32& sample : block_) {
            sample = is_finite(sample) ? sample - mean : 0;
        }
        sink(std::span<const cf32>(block_));
        block_.clear();
    }

    std::size_t block_size_;
    AlignedVector<cf32> block_;
    Sum previous_;
};

}  // namespace clsignal::nr::core
