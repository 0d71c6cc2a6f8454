// Memory between canaries, at an odd offset, on the host and optionally on the device.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "clsignal/context.hpp"
#include "support/testing.hpp"

namespace clsignal::test {

/// The canary is NaN in either precision, so reading one spoils the result too.
class Guarded {
public:
    static constexpr std::byte canary{0xFF};

    Guarded(std::size_t size, std::size_t sample_bytes, Random& random)
        : size_(size),
          sample_bytes_(sample_bytes),
          offset_(2 * between(random, 0, 20) + 1),
          bytes_((offset_ + size + 33) * sample_bytes, canary) {}

    std::span<std::byte> sample(std::size_t index) {
        return std::span(bytes_).subspan((offset_ + index) * sample_bytes_, sample_bytes_);
    }
    std::byte* data() { return sample(0).data(); }

    detail::RawBuffer to_device(const Context& context) {
        on_device_ = context.upload(bytes_);
        detail::RawBuffer view = untyped(on_device_);
        view.offset = offset_;
        view.size = size_;
        return view;
    }
    void from_device(const Context& context) { context.download(on_device_, bytes_); }

    /// Returns a sample and puts a canary in its place.
    cf64 take(SampleType type, std::size_t index) {
        const cf64 value = decode(type, sample(index)).front();
        std::ranges::fill(sample(index), canary);
        return value;
    }
    [[nodiscard]] bool only_canaries() const { return std::ranges::count(bytes_, canary) == std::ssize(bytes_); }

private:
    std::size_t size_;
    std::size_t sample_bytes_;
    std::size_t offset_;
    Bytes bytes_;
    Buffer<std::byte> on_device_;
};

}  // namespace clsignal::test
