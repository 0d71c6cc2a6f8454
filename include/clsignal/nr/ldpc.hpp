// The LDPC code of TS 38.212, 5.3.2, on batches of code blocks. Each block of hard bits is padded to whole bytes.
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

struct LdpcCode {
    std::size_t base_graph = 1;
    std::size_t lifting_size = 384;

    [[nodiscard]] std::size_t message_bits() const { return (base_graph == 1 ? 22 : 10) * lifting_size; }
    /// Without the message's first 2 Z bits, which are never sent.
    [[nodiscard]] std::size_t codeword_bits() const { return (base_graph == 1 ? 66 : 50) * lifting_size; }
};

/// All 51, in rising order.
CLSIGNAL_API std::vector<std::size_t> lifting_sizes();

struct DecoderOptions {
    std::size_t max_iterations = 20;  ///< From 1 to 1000.
    bool early_stop = true;           ///< A block is finished as soon as it converges.
};

struct BlockResult {
    bool converged = false;  ///< Every bit of the message is decided, and every check that received anything holds.
    std::uint32_t iterations = 0;
};

class CLSIGNAL_API LdpcEncoder {
public:
    LdpcEncoder(const Context& context, const LdpcCode& code);

    void encode(std::span<const std::uint8_t> messages, std::span<std::uint8_t> codewords);
    Event enqueue(const Buffer<std::uint8_t>& messages, const Buffer<std::uint8_t>& codewords,
                  const std::vector<Event>& after = {});
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Ldpc>> core_;
};

/// Layered, corrected min-sum. Its input is codeword_bits() soft bits for each block, with 0 for those not received.
class CLSIGNAL_API LdpcDecoder {
public:
    LdpcDecoder(const Context& context, const LdpcCode& code, const DecoderOptions& options = {});

    std::vector<BlockResult> decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> messages);
    Event enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& messages,
                  const Buffer<BlockResult>& results, const std::vector<Event>& after = {});
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Ldpc>> core_;
};

}  // namespace clsignal::nr
