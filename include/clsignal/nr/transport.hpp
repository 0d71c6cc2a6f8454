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

struct Mcs {
    std::size_t bits_per_symbol = 2;
    double code_rate = 120.0 / 1024;
};

/// Tables 5.1.3.1-1 and 5.1.3.1-2 of TS 38.214.
enum class McsTable { qam64, qam256 };

CLSIGNAL_API Mcs mcs(std::size_t index, McsTable table = McsTable::qam64);

struct Allocation {
    std::size_t resource_blocks = 0;
    std::size_t elements_per_block = 0;  ///< Without DM-RS and overhead. At most 156 of them count.
    std::size_t layers = 1;
};

/// In bits, after TS 38.214, 5.1.3.2.
CLSIGNAL_API std::size_t transport_block_size(const Allocation& allocation, const Mcs& scheme);

/// What all the transmissions of a block share.
struct TransportFormat {
    std::size_t payload_bits = 0;
    double code_rate = 0;          ///< As signalled. It only chooses the base graph.
    std::size_t buffer_limit = 0;  ///< N_ref, in bits for each code block. 0 means none.
};

struct Segmentation {
    LdpcCode code{};
    std::size_t blocks = 0;
    std::size_t block_bits = 0;   ///< With CRCs and without filler: K'.
    std::size_t buffer_bits = 0;  ///< N_cb.

    bool operator==(const Segmentation& other) const {
        return code.base_graph == other.code.base_graph && blocks == other.blocks && block_bits == other.block_bits &&
               buffer_bits == other.buffer_bits;
    }
};

CLSIGNAL_API Segmentation segmentation(const TransportFormat& format);

struct Transmission {
    std::size_t bits_per_symbol = 2;
    std::size_t layers = 1;
    std::size_t coded_bits = 0;
    std::size_t redundancy_version = 0;
};

struct TransportResult {
    bool crc_ok = false;              ///< Every code block converged, and every CRC holds.
    std::uint32_t failed_blocks = 0;  ///< Code blocks that did not converge, or whose own CRC is wrong.
    std::uint32_t iterations = 0;     ///< The most that a code block took.
};

/// The sum of one transport block's transmissions so far. It lies on the device.
class CLSIGNAL_API SoftBuffer {
public:
    SoftBuffer(const Context& context, const TransportFormat& format);

    /// Makes it ready for a new block. Work that is already queued is not affected.
    void clear();

private:
    friend struct detail::Access;
    detail::Owned<core::HarqBuffer> core_;
};

/// Gives the coded bits as they are before scrambling, padded to whole bytes.
class CLSIGNAL_API TransportEncoder {
public:
    TransportEncoder(const Context& context, const TransportFormat& format);

    void encode(std::span<const std::uint8_t> payload, std::span<std::uint8_t> coded, const Transmission& transmission);
    Event enqueue(const Buffer<std::uint8_t>& payload, const Buffer<std::uint8_t>& coded,
                  const Transmission& transmission, const std::vector<Event>& after = {});
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Transport>> core_;
};

/// Takes descrambled soft bits. The payload is written even if it is wrong. With a SoftBuffer, the transmission is
/// added to that, and the sum is decoded.
class CLSIGNAL_API TransportDecoder {
public:
    TransportDecoder(const Context& context, const TransportFormat& format, const DecoderOptions& options = {});

    TransportResult decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> payload,
                           const Transmission& transmission);
    TransportResult decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> payload,
                           const Transmission& transmission, SoftBuffer& combined);
    Event enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& payload,
                  const Buffer<TransportResult>& result, const Transmission& transmission,
                  const std::vector<Event>& after = {});
    Event enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& payload,
                  const Buffer<TransportResult>& result, const Transmission& transmission, SoftBuffer& combined,
                  const std::vector<Event>& after = {});
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Transport>> core_;
};

}  // namespace clsignal::nr
