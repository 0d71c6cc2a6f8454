// Memory between canaries, at an odd offset, on the host and optionally on the device.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

#include "clsignal/context.hpp"
#include "support/testing.hpp"

namespace clsignal::test {

/// The canary is NaN in either precision, so reading one spoils the result too.
class Guarded {
public:
    static constexpr std::byte canary{0xFF};

    Guarded(std::size_t size, SampleType type, Random& random)
        : size_(size),
          type_(type),
          sample_bytes_(sample_bytes(type)),
          offset_(2 * between(random, 0, 20) + 1),
          bytes_((offset_ + size + 33) * sample_bytes_, canary) {}

    std::span<std::byte> sample(std::size_t index) {
        return std::span(bytes_).subspan((offset_ + index) * sample_bytes_, sample_bytes_);
    }
    std::byte* data() { return sample(0).data(); }

    AnySpan span() { return {type_, data(), size_}; }

    AnyBuffer to_device(const Context& context) { return on_device_.emplace(context, whole()).view(offset_, size_); }
    void from_device() { on_device_->download(whole()); }

    /// Returns a sample and puts a canary in its place.
    cf64 take(std::size_t index) {
        const cf64 value = decode(type_, sample(index)).front();
        std::ranges::fill(sample(index), canary);
        return value;
    }
    [[nodiscard]] bool only_canaries() const { return std::ranges::count(bytes_, canary) == std::ssize(bytes_); }

private:
    AnySpan whole() { return {type_, bytes_.data(), bytes_.size() / sample_bytes_}; }

    std::size_t size_;
    SampleType type_;
    std::size_t sample_bytes_;
    std::size_t offset_;
    Bytes bytes_;
    std::optional<AnyBuffer> on_device_;
};

}  // namespace clsignal::test
