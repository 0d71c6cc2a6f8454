// The operator for cl/nr/transport.cl, around the LDPC code.
#pragma once

#include <optional>
#include <string>

#include "nr/kernels.hpp"
#include "nr/ldpc.hpp"
#include "nr/sizes.hpp"

namespace clsignal::nr::core {

/// A whole codeword of soft bits for each code block.
struct Combined {
    Combined(runtime::Engine& device, const Segmentation& blocks);

    std::shared_ptr<runtime::Engine> engine;
    Segmentation cut;
    runtime::MemoryPtr sums;
    bool empty = true;
};

/// Bit i of symbol j lies at j * symbol_spacing + i * bit_spacing.
struct SoftBits {
    Place place{};
    std::size_t symbol_spacing = 0;
    std::size_t bit_spacing = 1;
};

template <class Result>
Place in_words(const Place& place) {
    return {place.memory, place.offset * sizeof(Result) / sizeof(std::uint32_t)};
}

class Transport {
public:
    /// With `decoding` it decodes, and else it encodes. The constraints are on its own kernels.
    Transport(runtime::Engine& engine, const TransportFormat& format, const std::optional<DecoderOptions>& decoding,
              const dispatch::Constraints& constraints = {});

    [[nodiscard]] runtime::Engine& engine() const { return ldpc_.engine(); }
    [[nodiscard]] const TransportFormat& format() const { return format_; }
    [[nodiscard]] std::size_t payload_bytes() const { return format_.payload_bits / 8; }
    [[nodiscard]] std::string describe() const { return ldpc_.description() + "\n" + kernels_.description(); }

    /// These refuse what does not suit the format or the device. Without a buffer, the sums start afresh in its own.
    [[nodiscard]] RateMatching admit(const Transmission& transmission) const;
    Combined& admit(SoftBuffer* buffer);

    runtime::CompletionPtr encode(const Place& payload, const Place& coded, const RateMatching& rate);
    /// The result's offset counts words.
    runtime::CompletionPtr decode(const SoftBits& input, const Place& payload, const Place& result,
                                  const RateMatching& rate, Combined& combined);

private:
    [[nodiscard]] std::vector<runtime::Argument> with_pieces(std::vector<runtime::Argument> arguments) const;
    void cut_up(const Place& payload);
    runtime::CompletionPtr select(const Place& coded, const RateMatching& rate);
    void recover(const SoftBits& input, const RateMatching& rate, const Combined& combined);
    runtime::CompletionPtr join(const Place& payload, const Place& result);

    TransportFormat format_;
    Segmentation cut_;
    Ldpc ldpc_;
    Kernels kernels_;
    runtime::MemoryPtr crcs_, parts_, messages_, codewords_, results_;
    std::optional<Combined> own_sums_;
};

}  // namespace clsignal::nr::core
