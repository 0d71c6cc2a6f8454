#include "nr/gold_labels.hpp"

#include <array>

#include "nr/sequences.hpp"

namespace clsignal::nr::core {
namespace {

// Writes whole words, and so up to a word of labels beyond `count`.
template <std::size_t Bits>
void write_labels(GoldGenerator generator, std::uint8_t* labels, std::size_t count) {
    constexpr std::size_t per_word = GoldGenerator::word_bits / Bits;
    for (std::size_t n = 0; n < count; n += per_word) {
        const std::uint32_t word = generator.next_word(GoldGenerator::word_bits);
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
    std::vector<std::uint8_t> labels(bytes + GoldGenerator::word_bits);
    for (std::size_t row = 0; row < rows.c_inits.size(); ++row) {
        writers.at(rows.bits / 2 - 1)(GoldGenerator(rows.c_inits[row], rows.first * rows.bits),
                                      &labels[row * rows.count], rows.count);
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
