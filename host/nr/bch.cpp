#include "nr/bch.hpp"

#include <algorithm>
#include <bit>

#include "nr/sequences.hpp"

namespace clsignal::nr::core {
namespace {

constexpr std::size_t mib_length = 24;
// The six upper bits of the frame number follow the message's first bit.
constexpr unsigned sfn_shift_in_mib = 17;

// G(j) of TS 38.212, table 7.1.1-1. The fields take its entries in the order of the constants below.
constexpr std::array<std::uint8_t, 32> payload_pattern{16, 23, 18, 17, 8,  30, 10, 6,  24, 7,  0,  5,  3,  2,  1,  4,
                                                       9,  11, 12, 13, 14, 15, 19, 20, 21, 22, 25, 26, 27, 28, 29, 31};

// A run of entries of the pattern. The first entry takes the field's highest bit.
struct PayloadField {
    std::size_t first;
    std::size_t bits;
};

constexpr PayloadField sfn_field{0, 10};
constexpr PayloadField half_frame_field{10, 1};
// The last bits hold the block's index above its three lowest bits. The first bit, if it is free, is the top of k_SSB.
constexpr PayloadField index_field{11, 3};
constexpr PayloadField message_class_field{14, 1};
constexpr PayloadField rest_of_mib_field{15, sfn_shift_in_mib};
// The third and the second lowest bit of the frame number, which choose a segment of the first scrambling sequence.
constexpr PayloadField scrambling_phase_field{7, 2};

// The bits of `index_field` that belong to the index: none for up to 8 candidates, and all three for 64.
std::size_t index_mask(const PbchFormat& format) { return std::bit_ceil((format.candidates + 7) / 8) - 1; }

void write_field(BchMessage& message, PayloadField field, std::size_t value) {
    for (std::size_t bit = 0; bit < field.bits; ++bit) {
        message.at(payload_pattern.at(field.first + bit)) =
            static_cast<std::uint8_t>(value >> (field.bits - 1 - bit) & 1U);
    }
}

std::size_t read_field(const BchMessage& message, PayloadField field) {
    std::size_t value = 0;
    for (std::size_t bit = 0; bit < field.bits; ++bit) {
        value = value << 1U | message.at(payload_pattern.at(field.first + bit));
    }
    return value;
}

// TS 38.212, 7.1.2. The bits that choose the sequence are not scrambled, so the function is its own inverse.
void scramble_payload(const PbchFormat& format, BchMessage& message) {
    BchMessage in_clear{};
    write_field(in_clear, scrambling_phase_field, 0b11);
    write_field(in_clear, half_frame_field, 1);
    write_field(in_clear, index_field, index_mask(format));
    const auto scrambled_bits = static_cast<std::size_t>(std::ranges::count(in_clear, 0));
    const std::vector<std::int8_t> signs =
        gold_signs(static_cast<std::uint32_t>(format.cell_id),
                   read_field(message, scrambling_phase_field) * scrambled_bits, scrambled_bits);
    auto sign = signs.begin();
    for (std::size_t n = 0; n < message.size(); ++n) {
        if (in_clear.at(n) == 0 && *sign++ < 0) {
            message.at(n) ^= 1U;
        }
    }
}

}  // namespace

std::size_t dmrs_index(const PbchFormat& format, const Broadcast& broadcast) {
    return format.candidates == 4 ? broadcast.ssb_index + 4 * broadcast.half_frame : broadcast.ssb_index % 8;
}

std::vector<std::int8_t> pbch_scrambling(const PbchFormat& format, std::size_t dmrs_index) {
    const std::size_t segment = dmrs_index % format.candidates;
    return gold_signs(static_cast<std::uint32_t>(format.cell_id), segment * pbch_coded_bits, pbch_coded_bits);
}

BchMessage bch_message(const PbchFormat& format, const Broadcast& broadcast) {
    BchMessage message{};
    const std::size_t offset_bit = broadcast.subcarrier_offset_msb ? 0b100 : 0;
    write_field(message, sfn_field, broadcast.sfn);
    write_field(message, half_frame_field, broadcast.half_frame);
    write_field(message, index_field, offset_bit | broadcast.ssb_index / 8);
    write_field(message, message_class_field, broadcast.mib_bits >> (mib_length - 1));
    write_field(message, rest_of_mib_field, broadcast.mib_bits);
    scramble_payload(format, message);
    return message;
}

Broadcast broadcast_in(const PbchFormat& format, BchMessage message, std::size_t dmrs_index) {
    scramble_payload(format, message);
    const std::size_t sfn = read_field(message, sfn_field);
    const std::size_t index_bits = read_field(message, index_field);
    const std::size_t mib_bits = read_field(message, message_class_field) << (mib_length - 1) |
                                 sfn / 16 << sfn_shift_in_mib | read_field(message, rest_of_mib_field);
    return {.mib_bits = static_cast<std::uint32_t>(mib_bits),
            .sfn = sfn,
            .half_frame = read_field(message, half_frame_field),
            .ssb_index = 8 * (index_bits & index_mask(format)) + dmrs_index % format.candidates,
            .subcarrier_offset_msb = (index_bits & ~index_mask(format) & 0b100U) != 0};
}

std::optional<Mib> mib_in(const Broadcast& broadcast, std::size_t spacing_khz) {
    std::size_t unread = mib_length;
    const auto next = [&](std::size_t bits) {
        unread -= bits;
        return std::size_t{broadcast.mib_bits} >> unread & ((1U << bits) - 1);
    };
    if (next(1) != 0) {
        return std::nullopt;
    }
    next(6);  // systemFrameNumber
    Mib mib;
    mib.common_spacing_khz = std::size_t{spacing_khz == 120 ? 60U : 15U} << next(1);
    mib.subcarrier_offset = next(4) + (broadcast.subcarrier_offset_msb ? 16 : 0);
    mib.dmrs_type_a_position = 2 + next(1);
    mib.coreset_zero = next(4);
    mib.search_space_zero = next(4);
    mib.cell_barred = next(1) == 0;
    mib.intra_frequency_reselection = next(1) == 0;
    return mib;
}

}  // namespace clsignal::nr::core
