// The construction of a polar code (TS 38.212, 5.3.1 and 5.4.1), and its encoder on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clsignal/nr/polar.hpp"

namespace clsignal::nr::core {

inline constexpr std::size_t polar_crc_bits = 24;
inline constexpr std::size_t rnti_bits = 16;

/// An input of the polar transform that is not frozen.
struct InformationBit {
    std::size_t channel;  ///< The bit's index among the transform's inputs.
    std::size_t source;   ///< The bit's index in the message followed by the CRC.
};

class PolarConstruction {
public:
    /// Refuses an illegal code.
    explicit PolarConstruction(const PolarCode& code);

    [[nodiscard]] const PolarCode& code() const { return code_; }
    [[nodiscard]] std::size_t message_bytes() const { return (code_.message_bits + 7) / 8; }
    [[nodiscard]] std::size_t codeword_bytes() const { return (code_.coded_bits + 7) / 8; }
    /// The length N of the mother code.
    [[nodiscard]] std::size_t length() const { return length_; }
    /// True if the mother code's bits that are not sent are known to be zero. Otherwise those bits are punctured.
    [[nodiscard]] bool shortened() const;
    /// In the order of their channels, which is the order of decoding.
    [[nodiscard]] const std::vector<InformationBit>& information_bits() const { return information_bits_; }
    /// Returns the index in the mother codeword of the coded bit with this index.
    [[nodiscard]] std::size_t mother_bit(std::size_t coded_bit) const;

    /// Returns the CRC of a message that has one bit in each element. The CRC's first bit is bit 23.
    [[nodiscard]] std::uint32_t crc(std::span<const std::uint8_t> message) const;
    /// Returns the rate-matched codeword. The message and the codeword have one bit in each element.
    [[nodiscard]] std::vector<std::uint8_t> encode(std::span<const std::uint8_t> message, std::uint32_t rnti = 0) const;

private:
    [[nodiscard]] std::size_t sub_block_interleaved(std::size_t index) const;
    [[nodiscard]] std::vector<bool> frozen_by_rate_matching() const;

    PolarCode code_;
    std::size_t length_;
    std::vector<InformationBit> information_bits_;
};

}  // namespace clsignal::nr::core
