// The operator for cl/nr/transport.cl: CRCs, segmentation and rate matching around the LDPC code.
#pragma once

#include <optional>
#include <string>

#include "nr/kernels.hpp"
#include "nr/ldpc.hpp"
#include "nr/sizes.hpp"
#include "runtime/scratch.hpp"

namespace clsignal::nr::core {

/// The soft-combined transmissions of one transport block: a codeword of soft bits for each code block.
struct HarqBuffer {
    HarqBuffer(runtime::Engine& device, const Segmentation& blocks);

    /// Empties the buffer, and makes room for these blocks.
    void clear(const Segmentation& blocks);

    std::shared_ptr<runtime::Engine> engine;
    Segmentation segments;
    runtime::MemoryPtr sums;
    std::size_t capacity = 0;  ///< The bytes in `sums`, which never shrinks.
    std::size_t length = 0;    ///< The soft bits of each code block in `sums`.
    bool empty = true;
};

/// The arguments with which a kernel calls recover_block() of cl/nr/rate.cl: RATE_ARGS, `blocks`, `buffers` and `keep`.
dispatch::Arguments recovery_arguments(RateMatching rate, const HarqBuffer& harq);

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
              const dispatch::Constraints& constraints = {}, Codes codes = Codes::one);

    /// Changes the format without a build or a wait. Needs Codes::any. Changes nothing if it throws.
    void set_format(const TransportFormat& format);

    [[nodiscard]] const TransportFormat& format() const { return format_; }
    [[nodiscard]] std::size_t payload_bytes() const { return format_.payload_bits / 8; }
    [[nodiscard]] std::vector<KernelChoice> choices() const { return {ldpc_.choice(), kernels_.choice()}; }

    /// Refuses a transmission that does not suit the blocks or the device.
    [[nodiscard]] RateMatching validate(const Segmentation& segments, const Transmission& transmission) const;
    [[nodiscard]] RateMatching validate(const Transmission& transmission) const {
        return validate(segments_, transmission);
    }
    /// Refuses a buffer of another context or format. For a null `buffer`, empties and returns the decoder's own.
    /// The decoder's own buffer holds only as much of each codeword as `rate` reaches.
    HarqBuffer& buffer_for(HarqBuffer* buffer, const RateMatching& rate);

    runtime::CompletionPtr encode(const call::View& payload, const call::View& coded, const RateMatching& rate);
    /// Adds a transmission's soft bits to `harq`.
    void recover(const call::View& soft_bits, const RateMatching& rate, HarqBuffer& harq);
    /// Decodes the sums in `harq`. The offset of `result` is in 32-bit words: see in_words().
    runtime::CompletionPtr decode(const HarqBuffer& harq, const call::View& payload, const call::View& result);

private:
    /// The memory between the kernels.
    struct Buffers {
        const runtime::Memory *parts, *messages, *codewords, *results;
    };

    Buffers reserve(const Segmentation& segments);
    /// PIECE_ARGS of cl/nr/transport.cl, the buffers, and the payload.
    [[nodiscard]] dispatch::Arguments piece_arguments(const Buffers& buffers, const call::View& payload) const;

    runtime::Engine& engine_;
    TransportFormat format_;
    Segmentation segments_;
    Ldpc ldpc_;
    runtime::MemoryPtr crcs_;
    Kernels kernels_;
    runtime::Scratch parts_, messages_, codewords_, results_;
    std::optional<HarqBuffer> own_sums_;
};

}  // namespace clsignal::nr::core
