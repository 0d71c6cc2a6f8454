// Samples from and to raw files, in the machine's byte order.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "clsignal/aligned.hpp"
#include "tool/files.hpp"
#include "tool/formats.hpp"

namespace tool {

template <class T>
class SampleReader {
public:
    /// Hands out at most `block` samples at a time, and always whole records of `record` samples.
    SampleReader(InputFile& file, std::size_t block, std::size_t record = 1)
        : file_(file), samples_(block), record_bytes_(record * sizeof(T)) {}

    /// Valid until the next call. Empty at the end, where an incomplete record is reported.
    std::span<const T> next() {
        const std::span<std::byte> bytes = std::as_writable_bytes(std::span(samples_));
        std::ranges::copy(leftover_, bytes.begin());
        std::size_t filled = leftover_.size();
        while (filled < record_bytes_) {
            const std::size_t count = file_.read(bytes.subspan(filled));
            if (count == 0) {
                report_incomplete(filled);
                filled = 0;
                break;
            }
            filled += count;
        }
        const std::size_t whole = filled - filled % record_bytes_;
        const std::span<std::byte> rest = bytes.subspan(whole, filled - whole);
        leftover_.assign(rest.begin(), rest.end());
        return {samples_.data(), whole / sizeof(T)};
    }

private:
    void report_incomplete(std::size_t bytes) const {
        if (bytes > 0) {
            fmt::print(stderr, "clsignal: {} ends with {} of the {} bytes of a {}, which are left out\n", file_.name(),
                       bytes, record_bytes_, record_bytes_ == sizeof(T) ? "sample" : "block");
        }
    }

    InputFile& file_;
    clsignal::AlignedVector<T> samples_;
    std::size_t record_bytes_;
    std::vector<std::byte> leftover_;
};

/// Writes floating-point samples in any format with as many parts. Integers are rounded, and saturate.
class SampleWriter {
public:
    SampleWriter(const std::string& path, const Format& format) : file_(path), format_(format) {}

    template <class T>
    void write(std::span<const T> samples) {
        const auto* parts = static_cast<const RealFor<T>*>(static_cast<const void*>(samples.data()));
        write_parts(std::span(parts, samples.size_bytes() / sizeof(RealFor<T>)));
    }

    /// Makes the file appear, and reports any clipping.
    void commit();

private:
    template <class Real>
    void write_parts(std::span<const Real> parts);

    OutputFile file_;
    Format format_;
    std::vector<std::byte> converted_;
    std::size_t clipped_ = 0;
};

}  // namespace tool
