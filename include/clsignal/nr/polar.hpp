// The polar codes of the downlink (TS 38.212, 5.3.1 and 5.4.1), with CRC 24C, on batches of code blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "clsignal/choice.hpp"
#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/owned.hpp"

namespace clsignal::nr {

namespace core {
class PolarEncoding;
class PolarDecoding;
}  // namespace core

/// The downlink channels that have a polar code. The two differ only in how the CRC starts.
enum class PolarChannel {
    pbch,  ///< The CRC covers the message alone (TS 38.212, 7.1.3).
    pdcch  ///< The CRC covers 24 ones and then the message. The ones are not sent (TS 38.212, 7.3.2).
};

/// A polar code with its CRC and its rate matching. The default is the PBCH's code.
/// The two sizes determine the mother code, and whether its bits are repeated, punctured or shortened.
struct PolarCode {
    /// The bits in one message, A, without the CRC: from 1 to 140.
    std::size_t message_bits = 32;
    /// The bits in one codeword after rate matching, E: from message_bits + 24 to 8192.
    std::size_t coded_bits = 864;
    /// Selects how the CRC starts.
    PolarChannel channel = PolarChannel::pbch;
};

/// The effort of the polar decoder.
struct PolarDecoderOptions {
    /// The candidate paths that the decoder keeps, from 1 to 8. A list of 1 is plain successive cancellation.
    /// A shorter list makes more errors and fewer false alarms, and is no faster.
    std::size_t list_size = 8;
};

/// The outcome of decoding one polar code block.
struct PolarResult {
    /// True if a path in the list has a valid CRC. Noise passes about list_size times in 2^24.
    /// False also if fewer of the mother code's bits were received than the message and its CRC have.
    bool crc_ok = false;
};

/// Encodes batches of messages: CRC 24C, input interleaving, polar coding and rate matching. Does not scramble.
/// Bits are packed most significant bit first. Each message and each codeword is padded to whole bytes.
class CLSIGNAL_API PolarEncoder {
public:
    /// Makes the encoder for one code. All codes share one compiled program.
    PolarEncoder(const Context& context, const PolarCode& code);

    /// Encodes any whole number of messages of `message_bits` into codewords of `coded_bits`. Blocks.
    /// `rnti`, from 0 to 65535, is added modulo 2 to the last 16 bits of every CRC. The PBCH has no RNTI, and uses 0.
    void encode(std::span<const std::uint8_t> messages, std::span<std::uint8_t> codewords, std::size_t rnti = 0);
    /// Queues encode() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue(const Buffer<std::uint8_t>& messages, const Buffer<std::uint8_t>& codewords, std::size_t rnti = 0,
                  const std::vector<Event>& after = {});
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::PolarEncoding>> core_;
};

/// Decodes batches of polar code blocks: rate recovery, and CRC-aided successive-cancellation list decoding.
/// A positive soft bit means 0, and zero means that nothing was received. The soft bits may have any common scale.
class CLSIGNAL_API PolarDecoder {
public:
    /// Makes the decoder for one code. All codes share one compiled program.
    PolarDecoder(const Context& context, const PolarCode& code, const PolarDecoderOptions& options = {});

    /// Decodes any whole number of blocks of `coded_bits` soft bits, and returns one result for each block. Blocks.
    /// Each message is packed most significant bit first, and padded to whole bytes.
    /// The message is that of the likeliest path whose CRC holds with `rnti`, or else that of the likeliest path.
    std::vector<PolarResult> decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> messages,
                                    std::size_t rnti = 0);
    /// Queues decode() on device buffers, to start once the events in `after` are complete. Does not block.
    /// `results` receives one result for each block.
    Event enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& messages,
                  const Buffer<PolarResult>& results, std::size_t rnti = 0, const std::vector<Event>& after = {});
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::PolarDecoding>> core_;
};

}  // namespace clsignal::nr
