#include "nr/polar_code.hpp"

#include <algorithm>
#include <bit>

#include "common/fail.hpp"
#include "math/integers.hpp"
#include "nr/polar_tables.hpp"

namespace clsignal::nr::core {
namespace {

// K: the message with its CRC.
std::size_t information_count(const PolarCode& code) { return code.message_bits + polar_crc_bits; }

PolarCode validated(const PolarCode& code) {
    require_within("message_bits", code.message_bits, 1, polar_input_pattern.size() - polar_crc_bits);
    require_within("coded_bits", code.coded_bits, information_count(code), 8192);
    require_enumerator("channel", code.channel, PolarChannel::pdcch);
    return code;
}

// 5.3.1. A code of low rate that is just longer than a power of two repeats a few bits of the shorter mother code.
std::size_t mother_length(const PolarCode& code) {
    std::size_t length = std::bit_ceil(code.coded_bits);
    if (16 * code.coded_bits <= 9 * length && 16 * information_count(code) < 9 * code.coded_bits) {
        length /= 2;
    }
    const std::size_t at_lowest_rate = std::bit_ceil(8 * information_count(code));
    return std::clamp<std::size_t>(std::min(length, at_lowest_rate), 32, polar_reliability_order.size());
}

}  // namespace

PolarConstruction::PolarConstruction(const PolarCode& code) : code_(validated(code)), length_(mother_length(code)) {
    // 5.3.1.2: the information bits take the most reliable channels that rate matching leaves.
    const std::size_t count = information_count(code);
    const std::vector<bool> frozen = frozen_by_rate_matching();
    std::vector<std::size_t> channels;
    std::copy_if(polar_reliability_order.rbegin(), polar_reliability_order.rend(), std::back_inserter(channels),
                 [&](std::size_t channel) { return channel < length_ && !frozen[channel]; });
    channels.resize(count);
    std::ranges::sort(channels);

    // 5.3.1.1: a shorter message takes the last positions of the interleaver's input.
    const std::size_t unused = polar_input_pattern.size() - count;
    for (const std::size_t position : polar_input_pattern) {
        if (position >= unused) {
            information_bits_.push_back({channels[information_bits_.size()], position - unused});
        }
    }
}

bool PolarConstruction::shortened() const {
    return code_.coded_bits < length_ && 16 * information_count(code_) > 7 * code_.coded_bits;
}

// J(n) of 5.4.1.1.
std::size_t PolarConstruction::sub_block_interleaved(std::size_t index) const {
    const std::size_t sub_block = length_ / polar_sub_block_pattern.size();
    return polar_sub_block_pattern.at(index / sub_block) * sub_block + index % sub_block;
}

// 5.4.1.2: puncturing drops the first bits of the circular buffer, and shortening drops the last.
std::size_t PolarConstruction::mother_bit(std::size_t coded_bit) const {
    const bool punctured = code_.coded_bits < length_ && !shortened();
    return sub_block_interleaved((coded_bit + (punctured ? length_ - code_.coded_bits : 0)) % length_);
}

// 5.4.1.1: the channels with the indices of the unsent bits are frozen. Puncturing also freezes the first channels.
std::vector<bool> PolarConstruction::frozen_by_rate_matching() const {
    const std::size_t sent = code_.coded_bits;
    std::vector<bool> frozen(length_, true);
    for (std::size_t bit = 0; bit < sent; ++bit) {
        frozen[mother_bit(bit)] = false;
    }
    if (sent < length_ && !shortened()) {
        const std::size_t first_channels = 4 * sent >= 3 * length_ ? math::ceil_div(3 * length_ - 2 * sent, 4)
                                                                   : math::ceil_div(9 * length_ - 4 * sent, 16);
        std::fill_n(frozen.begin(), first_channels, true);
    }
    return frozen;
}

std::uint32_t PolarConstruction::crc(std::span<const std::uint8_t> message) const {
    constexpr std::uint32_t generator_24c = 0x1B2B117;  // 5.1
    std::uint32_t remainder = 0;
    const auto shift_in = [&](std::uint32_t bit) {
        remainder = remainder << 1U ^ bit << polar_crc_bits;
        remainder ^= (remainder >> polar_crc_bits) * generator_24c;
    };
    for (std::size_t n = 0; code_.channel == PolarChannel::pdcch && n < polar_crc_bits; ++n) {
        shift_in(1);
    }
    std::ranges::for_each(message, shift_in);
    return remainder;
}

std::vector<std::uint8_t> PolarConstruction::encode(std::span<const std::uint8_t> message, std::uint32_t rnti) const {
    std::vector<std::uint8_t> with_crc(message.begin(), message.end());
    const std::uint32_t parity = crc(message) ^ rnti;
    for (std::size_t bit = polar_crc_bits; bit-- > 0;) {
        with_crc.push_back(static_cast<std::uint8_t>(parity >> bit & 1U));
    }
    std::vector<std::uint8_t> mother(length_);
    for (const InformationBit& bit : information_bits_) {
        mother[bit.channel] = with_crc[bit.source];
    }
    for (std::size_t half = 1; half < length_; half *= 2) {
        for (std::size_t n = 0; n < length_; ++n) {
            if ((n & half) == 0) {
                mother[n] ^= mother[n + half];
            }
        }
    }
    std::vector<std::uint8_t> coded(code_.coded_bits);
    for (std::size_t bit = 0; bit < coded.size(); ++bit) {
        coded[bit] = mother[mother_bit(bit)];
    }
    return coded;
}

}  // namespace clsignal::nr::core
