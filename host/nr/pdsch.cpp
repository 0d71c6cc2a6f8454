#include "nr/pdsch.hpp"

namespace clsignal::nr::core {

// A resource element has at most a byte of coded bits.
Pdsch::Pdsch(runtime::Engine& engine, const Carrier& carrier, const PdschConfig& config,
             const std::optional<DecoderOptions>& decoding, const ReceiverOptions& receiving)
    : carrier_(completed(carrier)),
      receiving_(checked(receiving, carrier_)),
      transport_(engine, transport_format(completed(config, carrier_)), decoding, {}, Codes::any),
      grid_(engine, carrier_, !decoding),
      ofdm_(engine, carrier_, !decoding, slot_symbols, {}, {receiving.input, receiving.tracking}),
      coded_(engine.allocate(decoding ? 0 : slot_symbols * carrier_.subcarriers(), "coded bits")) {
    set_config(config);
    if (receiving.tracking) {
        tracker_.emplace(engine, carrier_, receiving, ofdm_.phases());
    }
}

void Pdsch::set_config(const PdschConfig& config) {
    Mapping mapping = grid_.mapping_of(completed(config, carrier_));
    const TransportFormat format = transport_format(mapping.config);
    // An allocation that is too small is refused now, and not at the first slot.
    static_cast<void>(transport_.validate(segmentation(format), mapping.transmission(0)));
    transport_.set_format(format);
    mapping_ = std::move(mapping);
}

void Pdsch::reset() {
    if (tracker_) {
        tracker_->reset();
    }
}

std::vector<KernelChoice> Pdsch::choices() const {
    std::vector<KernelChoice> all = transport_.choices();
    all.insert(all.begin(), {ofdm_.choice(), grid_.choice()});
    if (tracker_) {
        all.push_back(tracker_->choice());
    }
    return all;
}

std::size_t Pdsch::samples_in(const Slot& slot) const {
    return carrier_.samples_in(slot_symbols, first_symbol_of(carrier_, slot.number));
}

RateMatching Pdsch::rate_for(const Slot& slot) const {
    return transport_.validate(mapping_.transmission(slot.redundancy_version));
}

runtime::CompletionPtr Pdsch::transmit(const call::View& payload, const call::View& samples, const Slot& slot,
                                       const RateMatching& rate) {
    transport_.encode(payload, {coded_.get()}, rate);
    grid_.fill(mapping_, grid_.arguments_of(mapping_, slot.number), coded_.get());
    return ofdm_.submit({grid_.elements()}, samples, slot_symbols, first_symbol_of(carrier_, slot.number));
}

// Only the allocation's symbols are demodulated.
void Pdsch::demodulate(const call::View& samples, const Slot& slot) {
    const PdschConfig& config = mapping_.config;
    const std::size_t slot_start = first_symbol_of(carrier_, slot.number);
    const runtime::Memory* corrections = tracker_ ? tracker_->predict(samples, config, slot) : nullptr;
    ofdm_.submit(samples.advanced(carrier_.samples_in(config.first_symbol, slot_start)),
                 {grid_.elements(), config.first_symbol * carrier_.subcarriers()}, config.symbols,
                 slot_start + config.first_symbol, corrections);
}

runtime::CompletionPtr Pdsch::receive(const call::View& samples, const call::View& payload, const call::View& result,
                                      const Slot& slot, const RateMatching& rate, HarqBuffer& harq) {
    const GridArguments arguments = grid_.arguments_of(mapping_, slot.number);
    demodulate(samples, slot);
    grid_.read(mapping_, arguments, rate, harq, result, slot.slip);
    if (tracker_) {
        tracker_->track(arguments, slot, result);
    }
    return transport_.decode(harq, payload, in_words<PdschResult>(result));
}

}  // namespace clsignal::nr::core
