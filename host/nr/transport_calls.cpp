// The public classes for transport blocks.
#include "math/integers.hpp"
#include "nr/transport.hpp"

namespace clsignal::nr {
namespace {

Event enqueue_decoding(core::Transport& transport, const Buffer<std::int8_t>& soft_bits,
                       const Buffer<std::uint8_t>& payload, const Buffer<TransportResult>& result,
                       const Transmission& transmission, SoftBuffer* buffer, const std::vector<Event>& after) {
    const core::RateMatching rate = transport.admit(transmission);
    core::require_size("soft_bits", soft_bits.size(), transmission.coded_bits, "coded_bits");
    core::Combined& combined = transport.admit(buffer);
    core::DeviceCall call(transport.engine(), after);
    const core::Place from = call.input("soft_bits", soft_bits);
    const core::Place to = call.output("payload", payload, transport.payload_bytes());
    const core::Place verdict = core::in_words<TransportResult>(call.output("result", result, 1));
    return call.run([&] { return transport.decode({from, rate.bits_per_symbol}, to, verdict, rate, combined); });
}

TransportResult decode_spans(core::Transport& transport, std::span<const std::int8_t> soft_bits,
                             std::span<std::uint8_t> payload, const Transmission& transmission, SoftBuffer* buffer) {
    payload = core::room_for("payload", payload, transport.payload_bytes(), soft_bits);
    TransportResult result;
    core::HostCall call(transport.engine());
    call.finish(enqueue_decoding(transport, call.input(soft_bits), call.output(payload),
                                 call.output(std::span(&result, 1)), transmission, buffer, {}));
    return result;
}

}  // namespace

SoftBuffer::SoftBuffer(const Context& context, const TransportFormat& format)
    : core_(std::make_unique<core::Combined>(*detail::Access::engine(context), segmentation(format))) {}

void SoftBuffer::clear() { core_->empty = true; }

TransportEncoder::TransportEncoder(const Context& context, const TransportFormat& format)
    : core_(std::make_unique<core::Transport>(*detail::Access::engine(context), format, std::nullopt)) {}

void TransportEncoder::encode(std::span<const std::uint8_t> payload, std::span<std::uint8_t> coded,
                              const Transmission& transmission) {
    static_cast<void>(core_->admit(transmission));
    coded = core::room_for("coded", coded, math::ceil_div(transmission.coded_bits, 8), payload);
    core::HostCall call(core_->engine());
    call.finish(enqueue(call.input(payload), call.output(coded), transmission));
}

Event TransportEncoder::enqueue(const Buffer<std::uint8_t>& payload, const Buffer<std::uint8_t>& coded,
                                const Transmission& transmission, const std::vector<Event>& after) {
    const core::RateMatching rate = core_->admit(transmission);
    core::require_size("payload", payload.size(), core_->payload_bytes(), "payload_bits");
    core::DeviceCall call(core_->engine(), after);
    const core::Place from = call.input("payload", payload);
    const core::Place to = call.output("coded", coded, math::ceil_div(transmission.coded_bits, 8));
    return call.run([&] { return core_->encode(from, to, rate); });
}

std::string TransportEncoder::describe() const { return core_->describe(); }

TransportDecoder::TransportDecoder(const Context& context, const TransportFormat& format, const DecoderOptions& options)
    : core_(std::make_unique<core::Transport>(*detail::Access::engine(context), format, options)) {}

TransportResult TransportDecoder::decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> payload,
                                         const Transmission& transmission) {
    return decode_spans(*core_, soft_bits, payload, transmission, nullptr);
}

TransportResult TransportDecoder::decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> payload,
                                         const Transmission& transmission, SoftBuffer& combined) {
    return decode_spans(*core_, soft_bits, payload, transmission, &combined);
}

Event TransportDecoder::enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& payload,
                                const Buffer<TransportResult>& result, const Transmission& transmission,
                                const std::vector<Event>& after) {
    return enqueue_decoding(*core_, soft_bits, payload, result, transmission, nullptr, after);
}

Event TransportDecoder::enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& payload,
                                const Buffer<TransportResult>& result, const Transmission& transmission,
                                SoftBuffer& combined, const std::vector<Event>& after) {
    return enqueue_decoding(*core_, soft_bits, payload, result, transmission, &combined, after);
}

std::string TransportDecoder::describe() const { return core_->describe(); }

}  // namespace clsignal::nr
