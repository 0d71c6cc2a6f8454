#include "nr/tracker.hpp"

#include "nr/ofdm.hpp"

namespace clsignal::nr::core {
namespace {

// The size of `Loops` in cl/nr/tracking.cl.
constexpr std::size_t loops_bytes = 7 * sizeof(float);

// For each symbol of a subframe, the samples from the start of its slot to the end of its cyclic prefix.
runtime::MemoryPtr upload_starts(runtime::Engine& engine, const Carrier& carrier) {
    std::vector<std::size_t> starts;
    for (std::size_t symbol = 0; symbol < subframe_symbols(carrier); ++symbol) {
        const std::size_t in_slot = symbol % slot_symbols;
        starts.push_back(carrier.samples_in(in_slot + 1, symbol - in_slot) - carrier.fft_size);
    }
    dispatch::Table table(false);
    table.add_indices(starts);
    return table.upload(engine, "the starts of symbols");
}

double spacing_hz_of(const Carrier& carrier) { return 1e3 * static_cast<double>(carrier.spacing_khz); }

}  // namespace

Tracker::Tracker(runtime::Engine& engine, const Carrier& carrier, const ReceiverOptions& options,
                 const runtime::Memory* phases, const dispatch::Constraints& constraints)
    : carrier_(carrier),
      starts_(upload_starts(engine, carrier)),
      loops_(engine.allocate(loops_bytes, "the tracking loops")),
      corrections_(uploaded(engine, std::vector<float>(Corrections::floats(carrier.fft_size)), "a slot's corrections")),
      kernels_(engine, {KernelSet::tracking, options.input}, {"predict_offsets", "track_offsets"}, constraints,
               {{"fft_size", carrier.fft_size},
                {"spacing_hz", spacing_hz_of(carrier)},
                {"first_frequency", options.frequency_offset_hz / spacing_hz_of(carrier)},
                {"phases", phases},
                {"starts", starts_},
                {"loops", loops_},
                {"corrections", corrections_}}) {}

// A number that does not rise has started again with a new radio frame.
std::size_t Tracker::slots_between(const Slot& earlier, const Slot& later) const {
    const std::size_t frame = frame_slots(carrier_);
    return later.number > earlier.number ? later.number - earlier.number
                                         : frame - (earlier.number - later.number) % frame;
}

const runtime::Memory* Tracker::predict(const call::View& samples, const PdschConfig& config, const Slot& slot) {
    const Slot previous = previous_.value_or(slot);
    kernels_.launch("predict_offsets", 1,
                    {{"tasks", 1},
                     {"samples", samples.memory},
                     {"offset", samples.offset},
                     {"first_symbol", first_symbol_of(carrier_, slot.number) + config.first_symbol},
                     {"symbols", config.symbols},
                     {"restart", !previous_},
                     {"elapsed", static_cast<double>(slots_between(previous, slot))},
                     {"slipped", static_cast<double>(slot.slip) - static_cast<double>(previous.slip)}});
    previous_ = slot;
    return corrections_.get();
}

void Tracker::track(const GridArguments& grid, const Slot& slot, const call::View& result) {
    kernels_.launch(
        "track_offsets", 1,
        grid.with({{"tasks", 1}, {"slip", slot.slip}, {"result", result.memory}, {"result_offset", result.offset}}));
}

}  // namespace clsignal::nr::core
