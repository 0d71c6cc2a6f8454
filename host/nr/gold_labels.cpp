#include "nr/gold_labels.hpp"

#include <array>

namespace clsignal::nr::core {
namespace {

// The generator of TS 38.211, 5.2.1, which advances by many bits at once. Bit i of a register is x(n + i).
class GoldWords {
public:
    // A whole number of labels of every size. The recurrences reach 3 bits ahead, and so allow steps of up to 28.
    static constexpr std::size_t word_bits = 24;

    // Starts at c(first).
    GoldWords(std::uint32_t c_init, std::size_t first) : x2_(c_init) {
        constexpr std::size_t warm_up = 1600;
        for (std::size_t word = 0; word < (warm_up + first) / word_bits; ++word) {
            next(word_bits);
        }
        next((warm_up + first) % word_bits);
    }

    // Returns the next `count` bits, with the first bit lowest.
    std::uint32_t next(std::size_t count) {
        const std::uint32_t mask = (1U << count) - 1;
        const std::uint32_t bits = (x1_ ^ x2_) & mask;
        x1_ = x1_ >> count | ((x1_ ^ x1_ >> 3U) & mask) << (31 - count);
        x2_ = x2_ >> count | ((x2_ ^ x2_ >> 1U ^ x2_ >> 2U ^ x2_ >> 3U) & mask) << (31 - count);
        return bits;
    }

private:
    std::uint32_t x1_ = 1;
    std::uint32_t x2_;
};

// Writes whole words, and so up to a word of labels beyond `count`.
template <std::size_t Bits>
void write_labels(GoldWords words, std::uint8_t* labels, std::size_t count) {
    constexpr std::size_t per_word = GoldWords::word_bits / Bits;
    for (std::size_t n = 0; n < count; n += per_word) {
        const std::uint32_t word = words.next(GoldWords::word_bits);
        for (std::size_t i = 0; i < per_word; ++i) {
            labels[n + i] = static_cast<std::uint8_t>(word >> i * Bits & ((1U << Bits) - 1));
        }
    }
}

}  // namespace

runtime::MemoryPtr GoldLabels::get(const LabelRows& rows) {
    constexpr std::size_t most_bytes = 4 << 20;
    constexpr std::size_t most_tables = 1024;
    constexpr std::array writers{write_labels<2>, write_labels<4>, write_labels<6>, write_labels<8>};
    if (const auto found = tables_.find(rows); found != tables_.end()) {
        return found->second;
    }
    const std::size_t bytes = rows.c_inits.size() * rows.count;
    std::vector<std::uint8_t> labels(bytes + GoldWords::word_bits);
    for (std::size_t row = 0; row < rows.c_inits.size(); ++row) {
        writers.at(rows.bits / 2 - 1)({rows.c_inits[row], rows.first * rows.bits}, &labels[row * rows.count],
                                      rows.count);
    }
    runtime::MemoryPtr table = engine_.allocate(bytes, "a Gold sequence", labels.data());
    if (bytes_ + bytes > most_bytes || tables_.size() == most_tables) {
        tables_.clear();
        bytes_ = 0;
    }
    tables_.emplace(rows, table);
    bytes_ += bytes;
    return table;
}

}  // namespace clsignal::nr::core
