// Transport blocks of the DL-SCH (TS 38.212, 7.2): CRCs, segmentation, LDPC coding and rate matching.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "clsignal/choice.hpp"
#include "clsignal/nr/ldpc.hpp"

namespace clsignal::nr {

namespace core {
class Transport;
struct HarqBuffer;
}  // namespace core

/// A modulation and coding scheme. The default is MCS index 0.
struct Mcs {
    /// The modulation order: 2 for QPSK, 4 for 16-QAM, 6 for 64-QAM or 8 for 256-QAM.
    std::size_t bits_per_symbol = 2;
    /// The target code rate R, above 0 and below 1.
    double code_rate = 120.0 / 1024;
};

/// The PDSCH MCS tables of TS 38.214.
enum class McsTable {
    qam64,  ///< Table 5.1.3.1-1, up to 64-QAM.
    qam256  ///< Table 5.1.3.1-2, up to 256-QAM.
};

/// Returns the modulation and the code rate of an MCS index: 0 to 28 for `qam64`, or 0 to 27 for `qam256`.
CLSIGNAL_API Mcs mcs(std::size_t index, McsTable table = McsTable::qam64);

/// The resources of a PDSCH in one slot, as transport_block_size() needs them.
struct Allocation {
    /// The number of allocated resource blocks, from 1 to 275. Required.
    std::size_t resource_blocks = 0;
    /// The resource elements for data in each resource block, without DM-RS and overhead, from 1 to 168. Required.
    /// The standard counts at most 156.
    std::size_t elements_per_block = 0;
    /// The number of MIMO layers, from 1 to 4.
    std::size_t layers = 1;
};

/// Returns the transport block size in bits for an allocation and a scheme (TS 38.214, 5.1.3.2).
CLSIGNAL_API std::size_t transport_block_size(const Allocation& allocation, const Mcs& scheme);

/// The parameters that all transmissions of one transport block share.
struct TransportFormat {
    /// The transport block size in bits, without CRCs, from 8 to 2^21. Required.
    /// The size must divide into code blocks of whole bytes, as every result of transport_block_size() does.
    std::size_t payload_bits = 0;
    /// The signalled target code rate, above 0 and below 1. Required. The rate only selects the LDPC base graph.
    double code_rate = 0;
    /// The limit N_ref on each code block's circular buffer, in bits, for limited-buffer rate matching.
    /// 0 means no limit. The downlink always has a limit, which nr::buffer_limit() computes.
    std::size_t buffer_limit = 0;
};

/// The cell's configuration from which the downlink limits its circular buffers (TS 38.212, 5.4.2.1).
/// These values are the largest that the cell has configured for the receiver, and not those of one slot.
struct LimitedBuffer {
    /// The width of the widest configured bandwidth part in resource blocks, from 1 to 275. Required.
    std::size_t resource_blocks = 0;
    /// `qam256` if any bandwidth part is configured with that table.
    McsTable table = McsTable::qam64;
    /// The most MIMO layers that the cell may send to the receiver, from 1 to 4.
    std::size_t layers = 1;
};

/// Returns N_ref, the value for `format.buffer_limit`. The present value of that field is ignored.
/// N_ref depends on the number of code blocks, and so differs from one transport block to the next.
CLSIGNAL_API std::size_t buffer_limit(const TransportFormat& format, const LimitedBuffer& cell);

/// How a transport block is divided into code blocks (TS 38.212, 5.2.2).
struct Segmentation {
    LdpcCode code{};              ///< The LDPC code of every code block.
    std::size_t blocks = 0;       ///< The number of code blocks, C.
    std::size_t block_bits = 0;   ///< The bits in each code block, with CRCs and without filler bits: K'.
    std::size_t buffer_bits = 0;  ///< The length of each code block's circular buffer, N_cb.

    /// Returns true if the base graph and all three sizes are equal.
    bool operator==(const Segmentation& other) const {
        return code.base_graph == other.code.base_graph && blocks == other.blocks && block_bits == other.block_bits &&
               buffer_bits == other.buffer_bits;
    }
};

/// Returns the LDPC code, and the number and the size of the code blocks, for a transport format.
CLSIGNAL_API Segmentation segmentation(const TransportFormat& format);

/// The rate-matching parameters of one transmission of a transport block. A retransmission may use other values.
struct Transmission {
    /// The modulation order: 2 for QPSK, 4 for 16-QAM, 6 for 64-QAM or 8 for 256-QAM.
    std::size_t bits_per_symbol = 2;
    /// The number of MIMO layers, from 1 to 4.
    std::size_t layers = 1;
    /// The number of coded bits G, up to 2^24. Required.
    /// G must be a multiple of layers * bits_per_symbol, and give each code block at least that many bits.
    std::size_t coded_bits = 0;
    /// The redundancy version, from 0 to 3, which sets where the transmission starts in the circular buffer.
    std::size_t redundancy_version = 0;
};

/// The outcome of decoding one transport block.
struct TransportResult {
    bool crc_ok = false;              ///< True if every code block converged and every CRC holds.
    std::uint32_t failed_blocks = 0;  ///< The code blocks that did not converge, or whose own CRC failed.
    std::uint32_t iterations = 0;     ///< The most decoder iterations that any code block took.
};

/// A HARQ soft buffer in device memory, which sums the soft bits of all transmissions of one transport block.
/// The decoder that uses the buffer must have the same context and the same segmentation.
class CLSIGNAL_API SoftBuffer {
public:
    /// Allocates an empty buffer for transport blocks of this format.
    SoftBuffer(const Context& context, const TransportFormat& format);

    /// Empties the buffer for a new transport block. Calls that are already queued are not affected.
    void clear();
    /// Empties the buffer for a new transport block of another format. Calls that are already queued are not affected.
    void clear_for(const TransportFormat& format);

private:
    friend struct detail::Access;
    detail::Owned<core::HarqBuffer> core_;
};

/// Encodes a DL-SCH transport block: CRCs, segmentation, LDPC coding, rate matching and interleaving (TS 38.212, 7.2).
/// The output is not scrambled.
class CLSIGNAL_API TransportEncoder {
public:
    /// Compiles the encoder for one transport format.
    TransportEncoder(const Context& context, const TransportFormat& format);

    /// Encodes exactly `payload_bits` bits into `transmission.coded_bits` bits, padded to whole bytes. Blocks.
    /// Bits are packed most significant bit first.
    void encode(std::span<const std::uint8_t> payload, std::span<std::uint8_t> coded, const Transmission& transmission);
    /// Queues encode() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue(const Buffer<std::uint8_t>& payload, const Buffer<std::uint8_t>& coded,
                  const Transmission& transmission, const std::vector<Event>& after = {});
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Transport>> core_;
};

/// Decodes a DL-SCH transport block: rate recovery, optional HARQ combining, LDPC decoding and CRC checks.
/// The input is descrambled soft bits, each of which holds 5 ln(P(0) / P(1)).
/// A failed decode is a result, not an exception. The payload is written even if its CRC fails.
class CLSIGNAL_API TransportDecoder {
public:
    /// Compiles the decoder for one transport format.
    TransportDecoder(const Context& context, const TransportFormat& format, const DecoderOptions& options = {});

    /// Decodes exactly `transmission.coded_bits` soft bits, without HARQ combining. Blocks.
    /// Writes `payload_bits` bits, packed most significant bit first.
    TransportResult decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> payload,
                           const Transmission& transmission);
    /// Adds exactly `transmission.coded_bits` soft bits to the HARQ buffer `combined`, and decodes the sum. Blocks.
    TransportResult decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> payload,
                           const Transmission& transmission, SoftBuffer& combined);
    /// Queues decode() on device buffers, to start once the events in `after` are complete. Does not block.
    /// `result` receives one TransportResult.
    Event enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& payload,
                  const Buffer<TransportResult>& result, const Transmission& transmission,
                  const std::vector<Event>& after = {});
    /// Queues decode() with HARQ combining, to start once the events in `after` are complete. Does not block.
    /// `result` receives one TransportResult.
    Event enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& payload,
                  const Buffer<TransportResult>& result, const Transmission& transmission, SoftBuffer& combined,
                  const std::vector<Event>& after = {});
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Transport>> core_;
};

}  // namespace clsignal::nr
