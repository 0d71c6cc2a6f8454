// The PDSCH transmitter and receiver, for one layer on port 1000 with single-symbol DM-RS of type 1.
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

/// The allocation, the DM-RS, the scrambling and the coding of a PDSCH. The PDSCH has one layer, on port 1000.
struct PdschConfig {
    /// The allocation's lowest resource block, counted from the carrier's lowest resource block.
    std::size_t first_block = 0;
    /// The number of allocated resource blocks. 0 means up to the carrier's upper edge.
    std::size_t resource_blocks = 0;
    /// The allocation's first OFDM symbol in the slot, from 0 to 13.
    std::size_t first_symbol = 0;
    /// The number of allocated OFDM symbols. 0 means up to the end of the slot.
    std::size_t symbols = 0;
    /// The one to four OFDM symbols that carry DM-RS, in rising order.
    /// The symbols are numbered from the start of the slot, and must lie in the allocation.
    std::vector<std::size_t> dmrs_symbols{2, 7, 11};
    /// The resource block at which the DM-RS sequence starts, counted from the carrier's lowest resource block.
    /// The value is from -2199 to `first_block`. A negative value lies below the carrier.
    std::ptrdiff_t dmrs_reference_block = 0;
    /// The DM-RS CDM groups without data: 1 or 2. With 1, the subcarriers between the pilots carry data.
    std::size_t cdm_groups_without_data = 2;
    /// The RNTI that seeds the data scrambling, from 0 to 65535.
    std::size_t rnti = 0;
    /// The data scrambling identity n_ID, from 0 to 1023. Use the physical cell identity unless another is configured.
    std::size_t scrambling_id = 0;
    /// The DM-RS scrambling identity N_ID, from 0 to 65535. Unset means `scrambling_id`.
    std::optional<std::size_t> dmrs_id{};
    /// The DM-RS sequence initialisation n_SCID: 0 or 1.
    std::size_t n_scid = 0;
    /// The modulation order and the target code rate. nr::mcs() looks them up from an MCS index.
    Mcs mcs{};
    /// The transport block size in bits. 0 means transport_block_size() for this allocation, with no overhead.
    std::size_t payload_bits = 0;
    /// The limit N_ref on each code block's circular buffer, in bits, for limited-buffer rate matching.
    /// 0 means no limit, unless `limited_buffer` is set.
    std::size_t buffer_limit = 0;
    /// If set, N_ref is computed for each transport block, as a base station does. `buffer_limit` must then be 0.
    std::optional<LimitedBuffer> limited_buffer{};
};

/// The parameters of a PDSCH that change from slot to slot.
struct Slot {
    /// The slot's number from the start of a radio frame. The numbers may run on into later frames.
    /// For tracking, the numbers must run on if more than a frame passes between two slots.
    /// Slot n has 14 OFDM symbols and Carrier::samples_in(14, 14 * n) samples.
    std::size_t number = 0;
    /// The redundancy version, from 0 to 3, which sets where the transmission starts in the circular buffer.
    std::size_t redundancy_version = 0;
    /// For a receiver that tracks: how many samples after the slot's nominal position the given samples start.
    /// Pass the `slip` of the latest result that you have, and move the samples' start by as much.
    std::int64_t slip = 0;
};

/// The samples that a PdschReceiver takes, and whether the receiver follows their clock.
struct ReceiverOptions {
    /// The type of the samples: cf32 or ci16.
    SampleType input = SampleType::cf32;
    /// Tracks and corrects the frequency offset and the timing. The slots must then come in order, from one stream.
    bool tracking = false;
    /// The frequency offset at which tracking starts, such as Cell::frequency_offset_hz. Up to 32 subcarriers.
    /// The receiver acquires an offset that is less than half a subcarrier from this value.
    double frequency_offset_hz = 0;
};

/// The outcome of receiving one slot: the decoder's result, and the measurements from the DM-RS.
struct PdschResult : TransportResult {
    /// The signal-to-noise ratio per resource element, estimated from the DM-RS.
    float snr_db = 0;
    /// The tracked frequency offset of the signal, measured on its allocations. 0 without tracking.
    float frequency_offset_hz = 0;
    /// The tracked delay of the slot in the given samples, in samples, as a mean over the echoes. 0 without tracking.
    float timing_offset = 0;
    /// The Slot::slip that aligns the next slots: this slot's slip plus the rounded `timing_offset`.
    std::int64_t slip = 0;
};

/// Turns a transport block into one slot of samples: coding, scrambling, QAM, DM-RS and OFDM, all on the device.
/// Data resource elements have a mean power of 1. The grid is zero outside the allocation.
class CLSIGNAL_API PdschTransmitter {
public:
    /// Compiles the transmitter for one carrier. `config` applies until set_config() replaces it.
    PdschTransmitter(const Context& context, const Carrier& carrier, const PdschConfig& config);

    /// Changes the allocation, the scheme and all the other parameters, from the next call on.
    /// Does not compile and does not block. Calls that are already queued are not affected.
    void set_config(const PdschConfig& config);
    /// Returns the present transport block's format, whose `payload_bits` gives the size of a payload.
    [[nodiscard]] TransportFormat format() const;
    /// Writes the samples of one slot, and returns their number. Blocks.
    /// `payload` holds exactly format().payload_bits bits, packed most significant bit first.
    std::size_t transmit(std::span<const std::uint8_t> payload, std::span<cf32> samples, const Slot& slot = {});
    /// Queues transmit() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue(const Buffer<std::uint8_t>& payload, const Buffer<cf32>& samples, const Slot& slot = {},
                  const std::vector<Event>& after = {});
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Pdsch>> core_;
};

/// Recovers a transport block from one slot of samples: OFDM, channel estimation, equalisation, demapping and decoding.
///
/// The samples need no scaling. Tracking needs their level to be from 10^-6 to 10^6.
/// Without ReceiverOptions::tracking, each slot is received on its own. The slot may then lie up to a cyclic prefix
/// late in the samples, but not early. The frequency error must be within 2% of the subcarrier spacing. A failed decode
/// is a result, not an exception. The payload is written even if its CRC fails.
class CLSIGNAL_API PdschReceiver {
public:
    /// Compiles the receiver for one carrier. `config` applies until set_config() replaces it.
    PdschReceiver(const Context& context, const Carrier& carrier, const PdschConfig& config,
                  const DecoderOptions& options = {}, const ReceiverOptions& receiving = {});

    /// Changes the allocation, the scheme and all the other parameters, from the next call on. Tracking goes on.
    /// Does not compile and does not block. Calls that are already queued are not affected.
    /// For a retransmission, keep the first transmission's `payload_bits`, `mcs.code_rate` and `limited_buffer`.
    void set_config(const PdschConfig& config);
    /// Forgets the tracked offsets, so that the next slot starts a new stream. Does not block.
    void reset();
    /// Returns the present transport block's format, which gives the size of a payload and suits a SoftBuffer.
    [[nodiscard]] TransportFormat format() const;
    /// Decodes the samples of exactly one slot, without HARQ combining. Blocks.
    /// Writes format().payload_bits bits, packed most significant bit first.
    PdschResult receive(std::span<const cf32> samples, std::span<std::uint8_t> payload, const Slot& slot = {});
    /// Adds the soft bits of exactly one slot to the HARQ buffer `combined`, and decodes the sum. Blocks.
    PdschResult receive(std::span<const cf32> samples, std::span<std::uint8_t> payload, const Slot& slot,
                        SoftBuffer& combined);
    /// Queues receive() on device buffers, to start once the events in `after` are complete. Does not block.
    /// `result` receives one PdschResult.
    Event enqueue(const Buffer<cf32>& samples, const Buffer<std::uint8_t>& payload, const Buffer<PdschResult>& result,
                  const Slot& slot = {}, const std::vector<Event>& after = {});
    /// Queues receive() with HARQ combining, to start once the events in `after` are complete. Does not block.
    /// `result` receives one PdschResult.
    Event enqueue(const Buffer<cf32>& samples, const Buffer<std::uint8_t>& payload, const Buffer<PdschResult>& result,
                  const Slot& slot, SoftBuffer& combined, const std::vector<Event>& after = {});

    /// The same four calls, for a receiver whose ReceiverOptions::input is ci16.
    PdschResult receive(std::span<const ci16> samples, std::span<std::uint8_t> payload, const Slot& slot = {});
    PdschResult receive(std::span<const ci16> samples, std::span<std::uint8_t> payload, const Slot& slot,
                        SoftBuffer& combined);
    Event enqueue(const Buffer<ci16>& samples, const Buffer<std::uint8_t>& payload, const Buffer<PdschResult>& result,
                  const Slot& slot = {}, const std::vector<Event>& after = {});
    Event enqueue(const Buffer<ci16>& samples, const Buffer<std::uint8_t>& payload, const Buffer<PdschResult>& result,
                  const Slot& slot, SoftBuffer& combined, const std::vector<Event>& after = {});

    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Pdsch>> core_;
};

}  // namespace clsignal::nr
