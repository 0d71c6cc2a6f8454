// Bits, one to an element or packed, and what the tests of the NR operators do with them.
#pragma once

#include <cstdint>
#include <vector>

#include "support/testing.hpp"

namespace clsignal::test {

using Packed = std::vector<std::uint8_t>;
using Bits = std::vector<std::uint8_t>;
using Soft = std::vector<std::int8_t>;

inline Bits unpacked(std::span<const std::uint8_t> bytes, std::size_t count) {
    Bits bits(count);
    for (std::size_t n = 0; n < count; ++n) {
        bits[n] = (bytes[n / 8] & 0x80U >> n % 8) != 0 ? 1 : 0;
    }
    return bits;
}

inline Packed packed(const Bits& bits) {
    Packed bytes((bits.size() + 7) / 8);
    for (std::size_t n = 0; n < bits.size(); ++n) {
        bytes[n / 8] |= static_cast<std::uint8_t>(bits[n] << (7 - n % 8));
    }
    return bytes;
}

inline Packed random_bits(std::size_t count, Random& random) {
    Bits bits(count);
    std::ranges::generate(bits, [&] { return static_cast<std::uint8_t>(random() & 1U); });
    return packed(bits);
}

inline Soft softened(std::span<const std::uint8_t> bytes, std::size_t count, int size = 20) {
    Soft soft(count);
    std::ranges::transform(unpacked(bytes, count), soft.begin(),
                           [&](int bit) { return static_cast<std::int8_t>(bit != 0 ? -size : size); });
    return soft;
}

inline Packed encoded(nr::TransportEncoder& encoder, const Packed& payload, const nr::Transmission& transmission) {
    Packed coded((transmission.coded_bits + 7) / 8);
    encoder.encode(payload, coded, transmission);
    return coded;
}

/// The CRC as the encoder sends it. Zeros before a message leave its CRC alone, so they fill up a block whose size
/// selects the generator.
inline std::uint32_t crc_by_encoder(const Context& context, const std::string& name, const Bits& message) {
    const std::size_t length = name == "16" ? 16 : 24;
    const std::size_t end = name == "16" ? 3824 : 8424;
    const nr::TransportFormat format{name == "24B" ? 2 * end - 24 : end, 0.9};
    Bits payload(format.payload_bits);
    std::ranges::copy(message, payload.begin() + static_cast<std::ptrdiff_t>(end - message.size()));
    nr::TransportEncoder encoder(context, format);
    const nr::Segmentation cut = nr::segmentation(format);
    const Bits coded = unpacked(encoded(encoder, packed(payload), {2, 1, 20'000 * cut.blocks}), 20'000);
    std::uint32_t crc = 0;
    for (std::size_t n = end; n < end + length; ++n) {
        crc = crc << 1U | coded[2 * (n - 2 * cut.code.lifting_size)];
    }
    return crc;
}

inline void add_noise(std::span<cf32> samples, double variance, Random& random) {
    std::normal_distribution<float> normal(0, static_cast<float>(std::sqrt(variance / 2)));
    for (cf32& sample : samples) {
        sample += cf32{normal(random), normal(random)};
    }
}

}  // namespace clsignal::test
