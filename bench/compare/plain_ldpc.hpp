// A layered offset min-sum decoder in plain C++, in loops that a compiler can vectorise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace compare {

/// Base graph 1, lifted by 384.
struct PlainLdpc {
    static constexpr std::size_t lifting = 384;
    static constexpr std::size_t message_bits = 22 * lifting;
    static constexpr std::size_t codeword_bits = 66 * lifting;

    std::size_t rows;
    std::size_t iterations;
    std::size_t threads;

    void decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> messages) const;
};

}  // namespace compare
