#include "nr/pdsch.hpp"

#include "math/integers.hpp"

namespace clsignal::nr::core {
namespace {

// A subframe has one, two or four slots.
std::size_t first_symbol_of(const Slot& slot) { return slot.number % 4 * slot_symbols; }

}  // namespace

Pdsch::Pdsch(runtime::Engine& engine, const Carrier& carrier, const PdschConfig& config,
             const std::optional<DecoderOptions>& decoding)
    : config_(completed(config, completed(carrier))),
      transport_(engine, {config_.payload_bits, config_.mcs.code_rate, config_.buffer_limit}, decoding),
      grid_(engine, carrier, config_, !decoding),
      ofdm_(engine, carrier, !decoding, slot_symbols),
      elements_(engine.allocate(slot_symbols * carrier.subcarriers() * sizeof(cf32), "a slot's grid")),
      coded_(engine.allocate(decoding ? 0 : math::ceil_div(grid_.coded_bits(), 8), "coded bits")) {
    // An allocation that is too small is refused now, and not at the first slot.
    static_cast<void>(rate_for({}));
}

std::vector<KernelChoice> Pdsch::choices() const {
    std::vector<KernelChoice> all = transport_.choices();
    all.insert(all.begin(), {ofdm_.choice(), grid_.choice()});
    return all;
}

std::size_t Pdsch::samples_in(const Slot& slot) const {
    return ofdm_.carrier().samples_in(slot_symbols, first_symbol_of(slot));
}

RateMatching Pdsch::rate_for(const Slot& slot) const {
    return transport_.validate(
        Transmission{config_.mcs.bits_per_symbol, 1, grid_.coded_bits(), slot.redundancy_version});
}

runtime::CompletionPtr Pdsch::transmit(const call::View& payload, const call::View& samples, const Slot& slot,
                                       const RateMatching& rate) {
    transport_.encode(payload, {coded_.get()}, rate);
    grid_.fill(coded_.get(), elements_.get(), slot.number);
    return ofdm_.submit({elements_.get()}, samples, slot_symbols, first_symbol_of(slot));
}

runtime::CompletionPtr Pdsch::receive(const call::View& samples, const call::View& payload, const call::View& result,
                                      const Slot& slot, const RateMatching& rate, HarqBuffer& harq) {
    ofdm_.submit(samples, {elements_.get()}, slot_symbols, first_symbol_of(slot));
    const SoftBits soft_bits = grid_.read(elements_.get(), result, slot.number);
    return transport_.decode(soft_bits, payload, in_words<PdschResult>(result), rate, harq);
}

}  // namespace clsignal::nr::core
