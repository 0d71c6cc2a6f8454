// The transmitter and the receiver: transport block, grid and OFDM in a row.
#include "math/integers.hpp"
#include "nr/grid.hpp"
#include "nr/ofdm.hpp"

namespace clsignal::nr {
namespace core {

class Pdsch {
public:
    /// With `decoding` it receives.
    Pdsch(runtime::Engine& engine, const Carrier& carrier, const PdschConfig& config,
          const std::optional<DecoderOptions>& decoding)
        : config_(completed(config, completed(carrier))),
          transport_(engine, {config_.payload_bits, config_.mcs.code_rate, config_.buffer_limit}, decoding),
          grid_(engine, carrier, config_, !decoding),
          ofdm_(engine, carrier, !decoding, slot_symbols),
          elements_(engine.allocate(slot_symbols * carrier.subcarriers() * sizeof(cf32), "a slot's grid")),
          coded_(engine.allocate(decoding ? 0 : math::ceil_div(grid_.coded_bits(), 8), "coded bits")) {
        static_cast<void>(rate_for({}));
    }

    [[nodiscard]] const Transport& transport() const { return transport_; }

    [[nodiscard]] std::string describe() const {
        return fmt::format("{}\n{}\n{}", ofdm_.description(), grid_.description(), transport_.describe());
    }

    [[nodiscard]] std::size_t samples_in(const Slot& slot) const {
        return ofdm_.carrier().samples_in(slot_symbols, first_symbol_of(slot));
    }

    Event transmit(const Buffer<std::uint8_t>& payload, const Buffer<cf32>& samples, const Slot& slot,
                   const std::vector<Event>& after) {
        const RateMatching rate = rate_for(slot);
        require_size("payload", payload.size(), transport_.payload_bytes(), "the format's payload_bits");
        DeviceCall call(transport_.engine(), after);
        const Place from = call.input("payload", payload);
        const Place to = call.output("samples", samples, samples_in(slot));
        return call.run([&] {
            transport_.encode(from, {coded_.get()}, rate);
            grid_.fill(coded_.get(), elements_.get(), slot.number);
            return ofdm_.submit({elements_.get()}, to, slot_symbols, first_symbol_of(slot));
        });
    }

    Event receive(const Buffer<cf32>& samples, const Buffer<std::uint8_t>& payload, const Buffer<PdschResult>& result,
                  const Slot& slot, SoftBuffer* buffer, const std::vector<Event>& after) {
        const RateMatching rate = rate_for(slot);
        require_size("samples", samples.size(), samples_in(slot), "the slot");
        Combined& combined = transport_.admit(buffer);
        DeviceCall call(transport_.engine(), after);
        const Place from = call.input("samples", samples);
        const Place to = call.output("payload", payload, transport_.payload_bytes());
        const Place verdict = call.output("result", result, 1);
        return call.run([&] {
            ofdm_.submit(from, {elements_.get()}, slot_symbols, first_symbol_of(slot));
            const SoftBits soft_bits = grid_.read(elements_.get(), verdict, slot.number);
            return transport_.decode(soft_bits, to, in_words<PdschResult>(verdict), rate, combined);
        });
    }

    PdschResult receive(std::span<const cf32> samples, std::span<std::uint8_t> payload, const Slot& slot,
                        SoftBuffer* buffer) {
        payload = room_for("payload", payload, transport_.payload_bytes(), samples);
        PdschResult result;
        HostCall call(transport_.engine());
        call.finish(
            receive(call.input(samples), call.output(payload), call.output(std::span(&result, 1)), slot, buffer, {}));
        return result;
    }

private:
    // A subframe has one, two or four slots.
    static std::size_t first_symbol_of(const Slot& slot) { return slot.number % 4 * slot_symbols; }

    [[nodiscard]] RateMatching rate_for(const Slot& slot) const {
        return transport_.admit({config_.mcs.bits_per_symbol, 1, grid_.coded_bits(), slot.redundancy_version});
    }

    PdschConfig config_;
    Transport transport_;
    Grid grid_;
    Ofdm ofdm_;
    runtime::MemoryPtr elements_;
    runtime::MemoryPtr coded_;
};

}  // namespace core

PdschTransmitter::PdschTransmitter(const Context& context, const Carrier& carrier, const PdschConfig& config)
    : core_(std::make_unique<core::Pdsch>(*detail::Access::engine(context), carrier, config, std::nullopt)) {}

TransportFormat PdschTransmitter::format() const { return core_->transport().format(); }

std::size_t PdschTransmitter::transmit(std::span<const std::uint8_t> payload, std::span<cf32> samples,
                                       const Slot& slot) {
    samples = core::room_for("samples", samples, core_->samples_in(slot), payload);
    core::HostCall call(core_->transport().engine());
    call.finish(enqueue(call.input(payload), call.output(samples), slot));
    return samples.size();
}

Event PdschTransmitter::enqueue(const Buffer<std::uint8_t>& payload, const Buffer<cf32>& samples, const Slot& slot,
                                const std::vector<Event>& after) {
    return core_->transmit(payload, samples, slot, after);
}

std::string PdschTransmitter::describe() const { return core_->describe(); }

PdschReceiver::PdschReceiver(const Context& context, const Carrier& carrier, const PdschConfig& config,
                             const DecoderOptions& options)
    : core_(std::make_unique<core::Pdsch>(*detail::Access::engine(context), carrier, config, options)) {}

TransportFormat PdschReceiver::format() const { return core_->transport().format(); }

PdschResult PdschReceiver::receive(std::span<const cf32> samples, std::span<std::uint8_t> payload, const Slot& slot) {
    return core_->receive(samples, payload, slot, nullptr);
}

PdschResult PdschReceiver::receive(std::span<const cf32> samples, std::span<std::uint8_t> payload, const Slot& slot,
                                   SoftBuffer& combined) {
    return core_->receive(samples, payload, slot, &combined);
}

Event PdschReceiver::enqueue(const Buffer<cf32>& samples, const Buffer<std::uint8_t>& payload,
                             const Buffer<PdschResult>& result, const Slot& slot, const std::vector<Event>& after) {
    return core_->receive(samples, payload, result, slot, nullptr, after);
}

Event PdschReceiver::enqueue(const Buffer<cf32>& samples, const Buffer<std::uint8_t>& payload,
                             const Buffer<PdschResult>& result, const Slot& slot, SoftBuffer& combined,
                             const std::vector<Event>& after) {
    return core_->receive(samples, payload, result, slot, &combined, after);
}

std::string PdschReceiver::describe() const { return core_->describe(); }

}  // namespace clsignal::nr
