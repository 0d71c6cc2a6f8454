// Host memory for the tables and the scratch of native operators.
#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstring>
#include <span>

#include "common/fail.hpp"

namespace clsignal::native {

/// Asks Linux to back a large allocation with huge pages. A page fault for each 4 KiB would cost more than filling it.
void ask_for_huge_pages(void* memory, std::size_t bytes);

/// A fixed number of scalars that start on a cache line, and are zero at first.
template <class T>
class Array {
public:
    Array() = default;

    explicit Array(std::size_t size) : size_(size) {
        if (size > 0) {
            values_ = hwy::AllocateAligned<T>(size);
            if (!values_) {
                fail(ErrorCode::out_of_memory, "the host could not allocate {} values of {} bytes", size, sizeof(T));
            }
            ask_for_huge_pages(values_.get(), bytes());
            std::fill_n(values_.get(), size, T{});
        }
    }

    /// A copy of scalars that are given as bytes, such as a dispatch::Table.
    static Array from_bytes(std::span<const std::byte> bytes) {
        Array copy(bytes.size() / sizeof(T));
        std::ranges::copy(bytes, reinterpret_cast<std::byte*>(copy.data()));
        return copy;
    }

    /// The parts of the values, interleaved.
    static Array from_complex(std::span<const std::complex<double>> values) {
        Array parts(2 * values.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            parts[2 * i] = static_cast<T>(values[i].real());
            parts[2 * i + 1] = static_cast<T>(values[i].imag());
        }
        return parts;
    }

    [[nodiscard]] T* data() const { return values_.get(); }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
    T& operator[](std::size_t index) const { return values_[index]; }

private:
    hwy::AlignedFreeUniquePtr<T[]> values_;
    std::size_t size_ = 0;
};

}  // namespace clsignal::native
