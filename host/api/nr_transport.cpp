// SoftBuffer, TransportEncoder and TransportDecoder. A call is one unit of work: one transport block.
#include "api/handles.hpp"
#include "math/integers.hpp"
#include "nr/transport.hpp"

namespace clsignal::nr {
namespace {

Event encode_transport(call::Callable<core::Transport>& encoder, const call::Operand& payload,
                       const call::Operand& coded, const Transmission& transmission, const std::vector<Event>& after) {
    const core::RateMatching rate = encoder.core.validate(transmission);
    payload.require_size(encoder.core.payload_bytes(), "payload_bits");
    const auto submit = [&](const call::Piece& piece) {
        return encoder.core.encode(piece.views[0], piece.views[1], rate);
    };
    return encoder.run({.operands = {reads(payload, call::per_unit(payload.size)),
                                     writes(coded, call::per_unit(math::ceil_div(transmission.coded_bits, 8)))},
                        .units = 1,
                        .submit = submit},
                       after);
}

Event decode_transport(call::Callable<core::Transport>& decoder, const call::Operand& soft_bits,
                       const call::Operand& payload, const call::Operand& result, const Transmission& transmission,
                       core::HarqBuffer* buffer, const std::vector<Event>& after) {
    const core::RateMatching rate = decoder.core.validate(transmission);
    soft_bits.require_size(transmission.coded_bits, "coded_bits");
    core::HarqBuffer& harq = decoder.core.buffer_for(buffer, rate);
    const auto submit = [&](const call::Piece& piece) {
        decoder.core.recover(piece.views[0], rate, harq);
        return decoder.core.decode(harq, piece.views[1], core::in_words<TransportResult>(piece.views[2]));
    };
    return decoder.run(
        {.operands = {reads(soft_bits, call::per_unit(soft_bits.size)),
                      writes(payload, call::per_unit(decoder.core.payload_bytes())), writes(result, call::per_unit(1))},
         .units = 1,
         .submit = submit},
        after);
}

TransportResult decode_spans(call::Callable<core::Transport>& decoder, std::span<const std::int8_t> soft_bits,
                             std::span<std::uint8_t> payload, const Transmission& transmission,
                             core::HarqBuffer* buffer) {
    TransportResult result;
    decode_transport(decoder, {"soft_bits", soft_bits}, {"payload", payload}, {"result", std::span(&result, 1)},
                     transmission, buffer, {});
    return result;
}

}  // namespace

SoftBuffer::SoftBuffer(const Context& context, const TransportFormat& format)
    : core_(std::make_unique<core::HarqBuffer>(api::engine_of(context), segmentation(format))) {}

void SoftBuffer::clear() { core_->empty = true; }
void SoftBuffer::clear_for(const TransportFormat& format) { core_->clear(segmentation(format)); }

TransportEncoder::TransportEncoder(const Context& context, const TransportFormat& format)
    : core_(api::make_callable<core::Transport>(context, format, std::nullopt)) {}

void TransportEncoder::encode(std::span<const std::uint8_t> payload, std::span<std::uint8_t> coded,
                              const Transmission& transmission) {
    encode_transport(*core_, {"payload", payload}, {"coded", coded}, transmission, {});
}

Event TransportEncoder::enqueue(const Buffer<std::uint8_t>& payload, const Buffer<std::uint8_t>& coded,
                                const Transmission& transmission, const std::vector<Event>& after) {
    return encode_transport(*core_, {"payload", payload}, {"coded", coded}, transmission, after);
}

std::vector<KernelChoice> TransportEncoder::choices() const { return core_->core.choices(); }
std::string TransportEncoder::describe() const { return dispatch::describe(choices(), "\n"); }

TransportDecoder::TransportDecoder(const Context& context, const TransportFormat& format, const DecoderOptions& options)
    : core_(api::make_callable<core::Transport>(context, format, options)) {}

TransportResult TransportDecoder::decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> payload,
                                         const Transmission& transmission) {
    return decode_spans(*core_, soft_bits, payload, transmission, nullptr);
}

TransportResult TransportDecoder::decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> payload,
                                         const Transmission& transmission, SoftBuffer& combined) {
    return decode_spans(*core_, soft_bits, payload, transmission, &detail::Access::core(combined));
}

Event TransportDecoder::enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& payload,
                                const Buffer<TransportResult>& result, const Transmission& transmission,
                                const std::vector<Event>& after) {
    return decode_transport(*core_, {"soft_bits", soft_bits}, {"payload", payload}, {"result", result}, transmission,
                            nullptr, after);
}

Event TransportDecoder::enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& payload,
                                const Buffer<TransportResult>& result, const Transmission& transmission,
                                SoftBuffer& combined, const std::vector<Event>& after) {
    return decode_transport(*core_, {"soft_bits", soft_bits}, {"payload", payload}, {"result", result}, transmission,
                            &detail::Access::core(combined), after);
}

std::vector<KernelChoice> TransportDecoder::choices() const { return core_->core.choices(); }
std::string TransportDecoder::describe() const { return dispatch::describe(choices(), "\n"); }

}  // namespace clsignal::nr
