// The operator for cl/nr/transport.cl: CRCs, segmentation and rate matching around the LDPC code.
#pragma once

#include <optional>
#include <string>

#include "nr/kernels.hpp"
#include "nr/ldpc.hpp"
#include "nr/sizes.hpp"

namespace clsignal::nr::core {

/// The soft-combined transmissions of one transport block: a whole codeword of soft bits for each code block.
struct HarqBuffer {
    HarqBuffer(runtime::Engine& device, const Segmentation& blocks);

    std::shared_ptr<runtime::Engine> engine;
    Segmentation segments;
    runtime::MemoryPtr sums;
    bool empty = true;
};

/// Bit i of symbol j lies at j * symbol_spacing + i * bit_spacing.
struct SoftBits {
    call::View place{};
    std::size_t symbol_spacing = 0;
    std::size_t bit_spacing = 1;
};

/// Converts the view's offset from Result elements to 32-bit words.
template <class Result>
call::View in_words(const call::View& place) {
    return {place.memory, place.offset * sizeof(Result) / sizeof(std::uint32_t)};
}

class Transport {
public:
    /// Makes a decoder if `decoding` is set, and an encoder otherwise.
    /// The LDPC kernel follows only the family of `constraints`.
    Transport(runtime::Engine& engine, const TransportFormat& format, const std::optional<DecoderOptions>& decoding,
              const dispatch::Constraints& constraints = {});

    [[nodiscard]] const TransportFormat& format() const { return format_; }
    [[nodiscard]] std::size_t payload_bytes() const { return format_.payload_bits / 8; }
    [[nodiscard]] std::vector<KernelChoice> choices() const { return {ldpc_.choice(), kernels_->choice()}; }

    /// Refuses a transmission that does not suit the format or the device.
    [[nodiscard]] RateMatching validate(const Transmission& transmission) const;
    /// Refuses a buffer of another context or format. For a null `buffer`, empties and returns the decoder's own.
    HarqBuffer& validate(HarqBuffer* buffer);

    runtime::CompletionPtr encode(const call::View& payload, const call::View& coded, const RateMatching& rate);
    /// The offset of `result` is in 32-bit words: see in_words().
    runtime::CompletionPtr decode(const SoftBits& input, const call::View& payload, const call::View& result,
                                  const RateMatching& rate, HarqBuffer& harq);

private:
    runtime::Engine& engine_;
    TransportFormat format_;
    Segmentation segments_;
    Ldpc ldpc_;
    std::optional<Kernels> kernels_;
    runtime::MemoryPtr crcs_, parts_, messages_, codewords_, results_;
    std::optional<HarqBuffer> own_sums_;
};

}  // namespace clsignal::nr::core
