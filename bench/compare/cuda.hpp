// The CUDA driver and cuFFT, loaded at run time, so that one binary uses whichever versions its host has.
// The build needs no CUDA toolkit. The declarations here follow cuda.h and cufft.h.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "compare/transforms.hpp"

namespace compare {

/// One card. Every method throws std::runtime_error if CUDA fails.
class Cuda {
public:
    using Address = std::uint64_t;
    using Memory = std::shared_ptr<const Address>;
    enum class Direction { forward = -1, inverse = 1 };
    using Transform = std::function<void(Address from, Address to, Direction direction)>;
    /// Queues a kernel with two pointers and three 32-bit numbers. The last number is the count of threads.
    using Kernel = std::function<void(Address first, Address second, std::array<std::uint32_t, 3> numbers)>;

    /// Opens the card of this name. `cufft_file` is cuFFT's library, or empty for the one that the system finds.
    /// The error says why there is no cuFFT.
    Cuda(const std::string& card_name, const std::string& cufft_file);

    /// Such as "cuFFT 12.0.0".
    [[nodiscard]] std::string version() const;
    [[nodiscard]] Memory allocate(std::size_t bytes) const;
    void upload(Address to, std::span<const std::byte> from) const;
    void download(std::span<std::byte> to, Address from) const;
    void fill(Address to, std::size_t bytes, std::uint8_t value) const;
    void finish() const;

    [[nodiscard]] Transform plan(const TransformSpec& spec) const;
    [[nodiscard]] Kernel kernel(const char* ptx, const char* name) const;

private:
    void select_card(const std::string& card_name) const;

    void* driver_;
    void* cufft_ = nullptr;
};

}  // namespace compare
