// The transmitter's steps on the host, bit by bit as the standard gives them. They are the self-test's answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clsignal/nr/pdsch.hpp"

namespace clsignal::nr::core::reference {

/// One bit in each element.
using Bits = std::vector<std::uint8_t>;

Bits random_bits(std::size_t count, unsigned seed);
/// Eight bits to a byte, the first bit highest, padded with zeros.
std::vector<std::uint8_t> packed(const Bits& bits);

/// TS 38.212, 5.3.2. The codeword leaves out the message's first 2 Z bits.
Bits ldpc_codeword(const LdpcCode& code, Bits message);
/// TS 38.212, 7.2: CRCs, segmentation, LDPC coding, rate matching and concatenation.
Bits coded_transport_block(Bits payload, const TransportFormat& format, const Transmission& transmission);

/// TS 38.211, 7.3.1.1.
Bits scrambled(Bits bits, std::uint32_t c_init);
/// TS 38.211, 5.1.
std::vector<cf32> qam_symbols(const Bits& bits, std::size_t bits_per_symbol);
/// Max-log soft bits by a search of the whole constellation, before rounding and saturation.
std::vector<double> qam_soft_bits(std::span<const cf32> symbols, std::size_t bits_per_symbol, double noise_variance);
/// TS 38.211, 7.3.1 and 7.4.1.1: a slot's grid with the scrambled codeword and the DM-RS. `config` is completed.
std::vector<cf32> pdsch_grid(const Bits& codeword, const Carrier& carrier, const PdschConfig& config, std::size_t slot);

}  // namespace clsignal::nr::core::reference
