// Scrambling and QAM (TS 38.211, 5.1 and 5.2.1).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/owned.hpp"

namespace clsignal::nr {

namespace core {
class Scrambling;
class Qam;
}  // namespace core

/// Returns the first `bits` bits of the Gold sequence c(n) of TS 38.211, 5.2.1.
/// The bits are packed most significant bit first, and padded with zeros to whole bytes.
/// `c_init` is below 2^31, and `bits` is at most 2^31.
CLSIGNAL_API std::vector<std::uint8_t> gold_sequence(std::uint32_t c_init, std::size_t bits);

/// Returns the scrambler's seed c_init for a PDSCH codeword (TS 38.211, 7.3.1.1).
/// `rnti` is from 0 to 65535, `scrambling_id` is from 0 to 1023, and `codeword` is 0 or 1.
CLSIGNAL_API std::uint32_t pdsch_c_init(std::size_t rnti, std::size_t scrambling_id, std::size_t codeword = 0);

/// Scrambles hard bits and descrambles soft bits with the Gold sequence c(n) of TS 38.211, 5.2.1.
/// Every call starts again at c(0). The output may be the input's own memory.
class CLSIGNAL_API Scrambler {
public:
    /// Makes a scrambler for the seed `c_init`, which is below 2^31. pdsch_c_init() gives the seed for a PDSCH.
    Scrambler(const Context& context, std::uint32_t c_init);

    /// Writes the XOR of the packed `bits` and the sequence. Blocks.
    void scramble(std::span<const std::uint8_t> bits, std::span<std::uint8_t> output);
    /// Copies the soft bits, and negates soft bit n wherever c(n) is 1. Blocks.
    void descramble(std::span<const std::int8_t> soft_bits, std::span<std::int8_t> output);
    /// Queues scramble() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue_scramble(const Buffer<std::uint8_t>& bits, const Buffer<std::uint8_t>& output,
                           const std::vector<Event>& after = {});
    /// Queues descramble() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue_descramble(const Buffer<std::int8_t>& soft_bits, const Buffer<std::int8_t>& output,
                             const std::vector<Event>& after = {});

private:
    detail::Owned<call::Callable<core::Scrambling>> core_;
};

/// Maps bits to the QAM symbols of TS 38.211, 5.1, and demaps symbols to soft bits.
/// Every constellation has a mean power of 1.
class CLSIGNAL_API Mapper {
public:
    /// `bits_per_symbol` is 2 for QPSK, 4 for 16-QAM, 6 for 64-QAM or 8 for 256-QAM.
    Mapper(const Context& context, std::size_t bits_per_symbol);

    /// Fills all of `symbols` from packed bits. Blocks.
    /// `bits` must hold exactly bits_per_symbol bits for each symbol, padded at the end to a whole byte.
    void map(std::span<const std::uint8_t> bits, std::span<cf32> symbols);
    /// Writes bits_per_symbol max-log soft bits for each symbol. Blocks.
    /// A soft bit holds 5 ln(P(0) / P(1)), clipped to +-127.
    /// `noise_variance` is the power of the complex noise, I and Q together, from 1e-30 to 1e30.
    void demap(std::span<const cf32> symbols, std::span<std::int8_t> soft_bits, double noise_variance);
    /// Queues map() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue_map(const Buffer<std::uint8_t>& bits, const Buffer<cf32>& symbols,
                      const std::vector<Event>& after = {});
    /// Queues demap() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue_demap(const Buffer<cf32>& symbols, const Buffer<std::int8_t>& soft_bits, double noise_variance,
                        const std::vector<Event>& after = {});

private:
    detail::Owned<call::Callable<core::Qam>> core_;
};

}  // namespace clsignal::nr
