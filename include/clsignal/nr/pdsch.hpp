// The PDSCH on one layer, port 1000, with single-symbol DM-RS of type 1: between a payload and a slot's samples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clsignal/choice.hpp"
#include "clsignal/nr/ofdm.hpp"
#include "clsignal/nr/transport.hpp"

namespace clsignal::nr {

namespace core {
class Pdsch;
}

struct PdschConfig {
    std::size_t first_block = 0;
    std::size_t resource_blocks = 0;  ///< 0 means up to the carrier's end.
    std::size_t first_symbol = 0;
    std::size_t symbols = 0;                          ///< 0 means up to the slot's end.
    std::vector<std::size_t> dmrs_symbols{2, 7, 11};  ///< One to four, in rising order, numbered within the slot.
    std::ptrdiff_t dmrs_reference_block = 0;  ///< Where the DM-RS sequence begins. It may lie below the carrier.
    std::size_t cdm_groups_without_data = 2;  ///< With 1, data lie between the pilots.
    std::size_t rnti = 0;
    std::size_t scrambling_id = 0;         ///< The cell's identity, unless another is configured.
    std::optional<std::size_t> dmrs_id{};  ///< If it is not `scrambling_id`.
    std::size_t n_scid = 0;
    Mcs mcs{};
    std::size_t payload_bits = 0;  ///< 0 means the standard's size for this allocation, with no overhead.
    std::size_t buffer_limit = 0;  ///< As in TransportFormat.
};

/// Slot n is the 14 symbols from 14 n on: Carrier::samples_in(14, 14 * n) samples.
struct Slot {
    std::size_t number = 0;  ///< From the start of a frame. It may go on counting into the next.
    std::size_t redundancy_version = 0;
};

struct PdschResult : TransportResult {
    float snr_db = 0;  ///< For each resource element, as the pilots show it.
};

/// Data have a mean power of one on the grid, which is empty outside the allocation.
class CLSIGNAL_API PdschTransmitter {
public:
    PdschTransmitter(const Context& context, const Carrier& carrier, const PdschConfig& config);

    [[nodiscard]] TransportFormat format() const;
    /// Returns how many samples it wrote.
    std::size_t transmit(std::span<const std::uint8_t> payload, std::span<cf32> samples, const Slot& slot = {});
    Event enqueue(const Buffer<std::uint8_t>& payload, const Buffer<cf32>& samples, const Slot& slot = {},
                  const std::vector<Event>& after = {});
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Pdsch>> core_;
};

/// Takes one slot at any level, on time to within the prefix and on frequency. The rest is as for TransportDecoder.
class CLSIGNAL_API PdschReceiver {
public:
    PdschReceiver(const Context& context, const Carrier& carrier, const PdschConfig& config,
                  const DecoderOptions& options = {});

    [[nodiscard]] TransportFormat format() const;
    PdschResult receive(std::span<const cf32> samples, std::span<std::uint8_t> payload, const Slot& slot = {});
    PdschResult receive(std::span<const cf32> samples, std::span<std::uint8_t> payload, const Slot& slot,
                        SoftBuffer& combined);
    Event enqueue(const Buffer<cf32>& samples, const Buffer<std::uint8_t>& payload, const Buffer<PdschResult>& result,
                  const Slot& slot = {}, const std::vector<Event>& after = {});
    Event enqueue(const Buffer<cf32>& samples, const Buffer<std::uint8_t>& payload, const Buffer<PdschResult>& result,
                  const Slot& slot, SoftBuffer& combined, const std::vector<Event>& after = {});
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Pdsch>> core_;
};

}  // namespace clsignal::nr
