// The LDPC code of TS 38.212, 5.3.2, on batches of code blocks.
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
class Ldpc;
}

/// One of the LDPC codes of TS 38.212, 5.3.2.
struct LdpcCode {
    /// The base graph: 1 for long blocks and high rates, or 2 for short blocks and low rates.
    std::size_t base_graph = 1;
    /// The lifting size Z: one of the values of lifting_sizes(), from 2 to 384.
    std::size_t lifting_size = 384;

    /// Returns the bits in one message, K: 22 Z for base graph 1, and 10 Z for base graph 2.
    [[nodiscard]] std::size_t message_bits() const { return (base_graph == 1 ? 22 : 10) * lifting_size; }
    /// Returns the bits in one codeword, N: 66 Z for base graph 1, and 50 Z for base graph 2.
    /// The count leaves out the first 2 Z message bits, which are punctured.
    [[nodiscard]] std::size_t codeword_bits() const { return (base_graph == 1 ? 66 : 50) * lifting_size; }
};

/// Returns the standard's 51 lifting sizes, in rising order.
CLSIGNAL_API std::vector<std::size_t> lifting_sizes();

/// When the LDPC decoder stops iterating.
struct DecoderOptions {
    /// The most iterations for one code block, from 1 to 1000.
    std::size_t max_iterations = 20;
    /// Stops decoding a code block as soon as the block converges. If false, every block takes `max_iterations`.
    bool early_stop = true;
};

/// The outcome of decoding one code block.
struct BlockResult {
    /// True if every parity check holds and no message bit is undecided.
    /// Beyond the four core rows, a check is ignored if its own parity bit was not received.
    bool converged = false;
    /// The iterations that the block took.
    std::uint32_t iterations = 0;
};

/// Encodes batches of code blocks with an LDPC code of TS 38.212, 5.3.2.
/// Bits are packed most significant bit first. Each message and each codeword is padded to whole bytes.
class CLSIGNAL_API LdpcEncoder {
public:
    /// Compiles the encoder for one code.
    LdpcEncoder(const Context& context, const LdpcCode& code);

    /// Encodes any whole number of messages of message_bits() into codewords of codeword_bits(). Blocks.
    void encode(std::span<const std::uint8_t> messages, std::span<std::uint8_t> codewords);
    /// Queues encode() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue(const Buffer<std::uint8_t>& messages, const Buffer<std::uint8_t>& codewords,
                  const std::vector<Event>& after = {});
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Ldpc>> core_;
};

/// Decodes batches of code blocks of an LDPC code of TS 38.212, 5.3.2, by layered min-sum with a correction term.
/// A soft bit holds 5 ln(P(0) / P(1)), and is 0 for a bit that was not received. The decoder clips soft bits to +-40.
class CLSIGNAL_API LdpcDecoder {
public:
    /// Compiles the decoder for one code.
    LdpcDecoder(const Context& context, const LdpcCode& code, const DecoderOptions& options = {});

    /// Decodes any whole number of blocks of codeword_bits() soft bits, and returns one result for each block. Blocks.
    /// Each message is packed most significant bit first, and padded to whole bytes.
    /// A block that does not converge is a result, not an exception.
    std::vector<BlockResult> decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> messages);
    /// Queues decode() on device buffers, to start once the events in `after` are complete. Does not block.
    /// `results` receives one result for each block.
    Event enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& messages,
                  const Buffer<BlockResult>& results, const std::vector<Event>& after = {});
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Ldpc>> core_;
};

}  // namespace clsignal::nr
