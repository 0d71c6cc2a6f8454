#include "nr/sequences.hpp"

#include "clsignal/nr/modulation.hpp"
#include "common/fail.hpp"
#include "math/integers.hpp"

namespace clsignal::nr {

std::vector<std::uint8_t> gold_sequence(std::uint32_t c_init, std::size_t bits) {
    core::GoldGenerator generator(c_init);
    require_within("the length of a Gold sequence", bits, 0, std::size_t{1} << 31U);
    return generator.next(bits);
}

std::uint32_t pdsch_c_init(std::size_t rnti, std::size_t scrambling_id, std::size_t codeword) {
    require_within("rnti", rnti, 0, 65535);
    require_within("scrambling_id", scrambling_id, 0, 1023);
    require_within("codeword", codeword, 0, 1);
    return static_cast<std::uint32_t>(rnti << 15U | codeword << 14U | scrambling_id);
}

namespace core {
namespace {

// x(i + 7) = x(i + tap) + x(i), from x(shift) on. Bit i of `state` is x(i).
SyncSequence m_sequence(unsigned state, unsigned tap, std::size_t shift) {
    SyncSequence signs{};
    for (std::size_t i = 0; i < sync_length; ++i) {
        signs.at((i + sync_length - shift) % sync_length) = (state & 1U) != 0 ? -1 : 1;
        state = state >> 1U | ((state ^ state >> tap) & 1U) << 6U;
    }
    return signs;
}

}  // namespace

GoldGenerator::GoldGenerator(std::uint32_t c_init, std::size_t first) : x2_(c_init) {
    require_within("c_init", c_init, 0, (1U << 31U) - 1);
    const std::size_t skipped = 1600 + first;
    for (std::size_t word = 0; word < skipped / word_bits; ++word) {
        next_word(word_bits);
    }
    next_word(skipped % word_bits);
}

std::vector<std::uint8_t> GoldGenerator::next(std::size_t count) {
    std::vector<std::uint8_t> packed(math::ceil_div(count, 8));
    for (std::size_t n = 0; n < count; ++n) {
        packed[n / 8] |= static_cast<std::uint8_t>(next_word(1) << (7 - n % 8));
    }
    return packed;
}

SyncSequence pss(std::size_t cell_id) { return m_sequence(0b1110110, 4, 43 * (cell_id % 3)); }

SyncSequence sss(std::size_t cell_id) {
    const std::size_t group = cell_id / 3;
    SyncSequence signs = m_sequence(1, 4, 15 * (group / 112) + 5 * (cell_id % 3));
    const SyncSequence second = m_sequence(1, 1, group % 112);
    for (std::size_t n = 0; n < sync_length; ++n) {
        signs.at(n) = signs.at(n) == second.at(n) ? 1 : -1;
    }
    return signs;
}

std::vector<std::int8_t> gold_signs(std::uint32_t c_init, std::size_t first, std::size_t count) {
    GoldGenerator generator(c_init, first);
    std::vector<std::int8_t> signs(count);
    for (std::int8_t& sign : signs) {
        sign = generator.next_word(1) != 0 ? -1 : 1;
    }
    return signs;
}

std::uint32_t dmrs_c_init(std::size_t symbol, std::size_t id, std::size_t n_scid) {
    return static_cast<std::uint32_t>((((symbol + 1) * (2 * id + 1) << 17U) + 2 * id + n_scid) % (1U << 31U));
}

}  // namespace core
}  // namespace clsignal::nr
