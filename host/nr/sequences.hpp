// The standard's sequences, as signs: +1 for a bit of 0, and -1 for a bit of 1.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace clsignal::nr::core {

inline constexpr std::size_t sync_length = 127;
using SyncSequence = std::array<std::int8_t, sync_length>;

/// TS 38.211, 7.4.2. A cell's PSS depends only on its identity modulo 3.
SyncSequence pss(std::size_t cell_id);
SyncSequence sss(std::size_t cell_id);

/// Generates the Gold sequence c(n) of TS 38.211, 5.2.1, a word at a time.
class GoldGenerator {
public:
    /// A whole number of QAM labels of every size. The recurrences reach 3 bits ahead, and so allow steps of up to 28.
    static constexpr std::size_t word_bits = 24;

    /// Starts at c(first).
    explicit GoldGenerator(std::uint32_t c_init, std::size_t first = 0);

    /// The next `count` bits, packed and padded with zeros to whole bytes.
    std::vector<std::uint8_t> next(std::size_t count);

    /// The next `count` bits, at most `word_bits`, with the first bit lowest.
    std::uint32_t next_word(std::size_t count) {
        const std::uint32_t mask = (1U << count) - 1;
        const std::uint32_t bits = (x1_ ^ x2_) & mask;
        x1_ = x1_ >> count | ((x1_ ^ x1_ >> 3U) & mask) << (31 - count);
        x2_ = x2_ >> count | ((x2_ ^ x2_ >> 1U ^ x2_ >> 2U ^ x2_ >> 3U) & mask) << (31 - count);
        return bits;
    }

private:
    // Bit i of a register is x(n + i).
    std::uint32_t x1_ = 1;
    std::uint32_t x2_;
};

/// The signs of c(first) to c(first + count - 1).
std::vector<std::int8_t> gold_signs(std::uint32_t c_init, std::size_t first, std::size_t count);

/// TS 38.211, 7.4.1.1.1. `symbol` counts from the start of the frame.
std::uint32_t dmrs_c_init(std::size_t symbol, std::size_t id, std::size_t n_scid);

}  // namespace clsignal::nr::core
