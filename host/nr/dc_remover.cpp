// The offset is the median of the means of short segments.
// A plain mean would spread a strong burst's own subcarrier at 0 Hz over the quiet times, and hide weak cells there.
#include "nr/dc_remover.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clsignal::nr::core {
namespace {

constexpr std::size_t segments_per_block = 256;

// A block lasts 5 ms, unless that would take too much memory.
std::size_t dc_segment_size(double sample_rate_hz) {
    return static_cast<std::size_t>(std::min(5e-3 * sample_rate_hz / segments_per_block, 8192.0));
}

bool is_finite(cf32 sample) { return std::isfinite(sample.real()) && std::isfinite(sample.imag()); }

// Leaves out a segment with a sample that is not finite.
std::vector<cf32> segment_means(std::span<const cf32> samples, std::size_t segment_size) {
    std::vector<cf32> means;
    for (; samples.size() >= segment_size; samples = samples.subspan(segment_size)) {
        cf64 sum = 0;
        for (const cf32& sample : samples.first(segment_size)) {
            sum += cf64(sample);
        }
        if (const cf32 mean(sum / static_cast<double>(segment_size)); is_finite(mean)) {
            means.push_back(mean);
        }
    }
    return means;
}

cf32 median_of_each_part(std::vector<cf32> values) {
    if (values.empty()) {
        return 0;
    }
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle, {}, [](cf32 value) { return value.real(); });
    const float real = middle->real();
    std::ranges::nth_element(values, middle, {}, [](cf32 value) { return value.imag(); });
    return {real, middle->imag()};
}

}  // namespace

DcRemover::DcRemover(double sample_rate_hz) : segment_size_(dc_segment_size(sample_rate_hz)) {}

void DcRemover::process(std::span<const cf32> samples, const Sink& sink) {
    const std::size_t block_size = segments_per_block * segment_size_;
    block_.reserve(block_size);
    while (!samples.empty()) {
        const std::span<const cf32> part = samples.first(std::min(samples.size(), block_size - block_.size()));
        block_.insert(block_.end(), part.begin(), part.end());
        samples = samples.subspan(part.size());
        if (block_.size() == block_size) {
            pass_on(sink);
        }
    }
}

void DcRemover::flush(const Sink& sink) {
    pass_on(sink);
    previous_means_.clear();
}

void DcRemover::pass_on(const Sink& sink) {
    // The median includes the previous block, since the last block may be short.
    std::vector<cf32> means = previous_means_;
    previous_means_ = segment_means(block_, segment_size_);
    means.insert(means.end(), previous_means_.begin(), previous_means_.end());
    const cf32 offset = median_of_each_part(std::move(means));
    for (cf32& sample : block_) {
        sample = is_finite(sample) ? sample - offset : 0;
    }
    sink(block_);
    block_.clear();
}

}  // namespace clsignal::nr::core
