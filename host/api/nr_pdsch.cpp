// PdschTransmitter and PdschReceiver. A call is one unit of work: one slot.
#include "api/handles.hpp"
#include "nr/pdsch.hpp"

namespace clsignal::nr {
namespace {

Event transmit_slot(call::Callable<core::Pdsch>& pdsch, const call::Operand& payload, const call::Operand& samples,
                    const Slot& slot, const std::vector<Event>& after) {
    const core::RateMatching rate = pdsch.core.rate_for(slot);
    payload.require_size(pdsch.core.transport().payload_bytes(), "the format's payload_bits");
    const auto submit = [&](const call::Piece& piece) {
        return pdsch.core.transmit(piece.views[0], piece.views[1], slot, rate);
    };
    return pdsch.run({.operands = {reads(payload, call::per_unit(payload.size)),
                                   writes(samples, call::per_unit(pdsch.core.samples_in(slot)))},
                      .units = 1,
                      .submit = submit},
                     after);
}

Event receive_slot(call::Callable<core::Pdsch>& pdsch, const call::Operand& samples, const call::Operand& payload,
                   const call::Operand& result, const Slot& slot, core::HarqBuffer* buffer,
                   const std::vector<Event>& after) {
    const SampleFormat& input = format_of(pdsch.core.input());
    if (samples.element_bytes != input.bytes()) {
        refuse("the samples are not {}, which ReceiverOptions::input gives as this receiver's type", input.name);
    }
    const core::RateMatching rate = pdsch.core.rate_for(slot);
    samples.require_size(pdsch.core.samples_in(slot), "the slot");
    core::HarqBuffer& harq = pdsch.core.transport().buffer_for(buffer, rate);
    const auto submit = [&](const call::Piece& piece) {
        return pdsch.core.receive(piece.views[0], piece.views[1], piece.views[2], slot, rate, harq);
    };
    return pdsch.run({.operands = {reads(samples, call::per_unit(samples.size)),
                                   writes(payload, call::per_unit(pdsch.core.transport().payload_bytes())),
                                   writes(result, call::per_unit(1))},
                      .units = 1,
                      .submit = submit},
                     after);
}

PdschResult receive_spans(call::Callable<core::Pdsch>& pdsch, const call::Operand& samples,
                          std::span<std::uint8_t> payload, const Slot& slot, core::HarqBuffer* buffer) {
    PdschResult result;
    receive_slot(pdsch, samples, {"payload", payload}, {"result", std::span(&result, 1)}, slot, buffer, {});
    return result;
}

}  // namespace

PdschTransmitter::PdschTransmitter(const Context& context, const Carrier& carrier, const PdschConfig& config)
    : core_(api::make_callable<core::Pdsch>(context, carrier, config, std::nullopt, ReceiverOptions{})) {}

void PdschTransmitter::set_config(const PdschConfig& config) { core_->core.set_config(config); }
TransportFormat PdschTransmitter::format() const { return core_->core.transport().format(); }

std::size_t PdschTransmitter::transmit(std::span<const std::uint8_t> payload, std::span<cf32> samples,
                                       const Slot& slot) {
    transmit_slot(*core_, {"payload", payload}, {"samples", samples}, slot, {});
    return core_->core.samples_in(slot);
}

Event PdschTransmitter::enqueue(const Buffer<std::uint8_t>& payload, const Buffer<cf32>& samples, const Slot& slot,
                                const std::vector<Event>& after) {
    return transmit_slot(*core_, {"payload", payload}, {"samples", samples}, slot, after);
}

std::vector<KernelChoice> PdschTransmitter::choices() const { return core_->core.choices(); }
std::string PdschTransmitter::describe() const { return dispatch::describe(choices(), "\n"); }

PdschReceiver::PdschReceiver(const Context& context, const Carrier& carrier, const PdschConfig& config,
                             const DecoderOptions& options, const ReceiverOptions& receiving)
    : core_(api::make_callable<core::Pdsch>(context, carrier, config, options, receiving)) {}

void PdschReceiver::set_config(const PdschConfig& config) { core_->core.set_config(config); }
void PdschReceiver::reset() { core_->core.reset(); }
TransportFormat PdschReceiver::format() const { return core_->core.transport().format(); }

PdschResult PdschReceiver::receive(std::span<const cf32> samples, std::span<std::uint8_t> payload, const Slot& slot) {
    return receive_spans(*core_, {"samples", samples}, payload, slot, nullptr);
}

PdschResult PdschReceiver::receive(std::span<const cf32> samples, std::span<std::uint8_t> payload, const Slot& slot,
                                   SoftBuffer& combined) {
    return receive_spans(*core_, {"samples", samples}, payload, slot, &detail::Access::core(combined));
}

Event PdschReceiver::enqueue(const Buffer<cf32>& samples, const Buffer<std::uint8_t>& payload,
                             const Buffer<PdschResult>& result, const Slot& slot, const std::vector<Event>& after) {
    return receive_slot(*core_, {"samples", samples}, {"payload", payload}, {"result", result}, slot, nullptr, after);
}

Event PdschReceiver::enqueue(const Buffer<cf32>& samples, const Buffer<std::uint8_t>& payload,
                             const Buffer<PdschResult>& result, const Slot& slot, SoftBuffer& combined,
                             const std::vector<Event>& after) {
    return receive_slot(*core_, {"samples", samples}, {"payload", payload}, {"result", result}, slot,
                        &detail::Access::core(combined), after);
}

PdschResult PdschReceiver::receive(std::span<const ci16> samples, std::span<std::uint8_t> payload, const Slot& slot) {
    return receive_spans(*core_, {"samples", samples}, payload, slot, nullptr);
}

PdschResult PdschReceiver::receive(std::span<const ci16> samples, std::span<std::uint8_t> payload, const Slot& slot,
                                   SoftBuffer& combined) {
    return receive_spans(*core_, {"samples", samples}, payload, slot, &detail::Access::core(combined));
}

Event PdschReceiver::enqueue(const Buffer<ci16>& samples, const Buffer<std::uint8_t>& payload,
                             const Buffer<PdschResult>& result, const Slot& slot, const std::vector<Event>& after) {
    return receive_slot(*core_, {"samples", samples}, {"payload", payload}, {"result", result}, slot, nullptr, after);
}

Event PdschReceiver::enqueue(const Buffer<ci16>& samples, const Buffer<std::uint8_t>& payload,
                             const Buffer<PdschResult>& result, const Slot& slot, SoftBuffer& combined,
                             const std::vector<Event>& after) {
    return receive_slot(*core_, {"samples", samples}, {"payload", payload}, {"result", result}, slot,
                        &detail::Access::core(combined), after);
}

std::vector<KernelChoice> PdschReceiver::choices() const { return core_->core.choices(); }
std::string PdschReceiver::describe() const { return dispatch::describe(choices(), "\n"); }

}  // namespace clsignal::nr
