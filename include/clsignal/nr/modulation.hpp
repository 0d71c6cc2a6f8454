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

/// The first `bits` of the Gold sequence c(n), padded with zeros to whole bytes.
CLSIGNAL_API std::vector<std::uint8_t> gold_sequence(std::uint32_t c_init, std::size_t bits);

/// The c_init of a PDSCH codeword.
CLSIGNAL_API std::uint32_t pdsch_c_init(std::size_t rnti, std::size_t scrambling_id, std::size_t codeword = 0);

/// Every call begins at c(0), and may work in place.
class CLSIGNAL_API Scrambler {
public:
    Scrambler(const Context& context, std::uint32_t c_init);

    void scramble(std::span<const std::uint8_t> bits, std::span<std::uint8_t> output);
    void descramble(std::span<const std::int8_t> soft_bits, std::span<std::int8_t> output);
    Event enqueue_scramble(const Buffer<std::uint8_t>& bits, const Buffer<std::uint8_t>& output,
                           const std::vector<Event>& after = {});
    Event enqueue_descramble(const Buffer<std::int8_t>& soft_bits, const Buffer<std::int8_t>& output,
                             const std::vector<Event>& after = {});

private:
    detail::Owned<call::Callable<core::Scrambling>> core_;
};

/// QPSK, 16-, 64- or 256-QAM, at a mean power of one.
class CLSIGNAL_API Mapper {
public:
    Mapper(const Context& context, std::size_t bits_per_symbol);

    /// Fills `symbols`. `bits` holds just their bits, padded to whole bytes.
    void map(std::span<const std::uint8_t> bits, std::span<cf32> symbols);
    /// Max-log soft bits. `noise_variance` is that of the complex noise.
    void demap(std::span<const cf32> symbols, std::span<std::int8_t> soft_bits, double noise_variance);
    Event enqueue_map(const Buffer<std::uint8_t>& bits, const Buffer<cf32>& symbols,
                      const std::vector<Event>& after = {});
    Event enqueue_demap(const Buffer<cf32>& symbols, const Buffer<std::int8_t>& soft_bits, double noise_variance,
                        const std::vector<Event>& after = {});

private:
    detail::Owned<call::Callable<core::Qam>> core_;
};

}  // namespace clsignal::nr
