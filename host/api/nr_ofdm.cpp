// OfdmModulator and OfdmDemodulator. A unit of work is one symbol.
#include "api/handles.hpp"
#include "nr/ofdm.hpp"

namespace clsignal::nr {
namespace {

Queued transform_symbols(call::Callable<core::Ofdm>& ofdm, const call::Operand& input, const call::Operand& output,
                         std::size_t first_symbol, const std::vector<Event>& after) {
    const std::size_t symbols = ofdm.core.symbols_in(input, first_symbol);
    const std::size_t in_subframe = first_symbol % core::subframe_symbols(ofdm.core.carrier());
    const call::RegionOf grid = ofdm.core.grid_region();
    const call::RegionOf samples = ofdm.core.samples_region(in_subframe);
    const call::RegionOf& from = ofdm.core.modulates() ? grid : samples;
    const call::RegionOf& to = ofdm.core.modulates() ? samples : grid;
    const auto submit = [&](const call::Piece& piece) {
        return ofdm.core.submit(piece.views[0], piece.views[1], piece.count, in_subframe + piece.first);
    };
    return {ofdm.run({{reads(input, from), writes(output, to)}, symbols, submit}, after), to(0, symbols).length};
}

}  // namespace

OfdmModulator::OfdmModulator(const Context& context, const Carrier& carrier)
    : core_(api::make_callable<core::Ofdm>(context, carrier, true, 0U)) {}

std::size_t OfdmModulator::modulate(std::span<const cf32> grid, std::span<cf32> samples, std::size_t first_symbol) {
    return transform_symbols(*core_, {"grid", grid}, {"samples", samples}, first_symbol, {}).count;
}

Event OfdmModulator::enqueue(const Buffer<cf32>& grid, const Buffer<cf32>& samples, std::size_t first_symbol,
                             const std::vector<Event>& after) {
    return transform_symbols(*core_, {"grid", grid}, {"samples", samples}, first_symbol, after).done;
}

std::vector<KernelChoice> OfdmModulator::choices() const { return {core_->core.choice()}; }
std::string OfdmModulator::describe() const { return dispatch::describe(choices(), "\n"); }

OfdmDemodulator::OfdmDemodulator(const Context& context, const Carrier& carrier)
    : core_(api::make_callable<core::Ofdm>(context, carrier, false, 0U)) {}

std::size_t OfdmDemodulator::demodulate(std::span<const cf32> samples, std::span<cf32> grid, std::size_t first_symbol) {
    return transform_symbols(*core_, {"samples", samples}, {"grid", grid}, first_symbol, {}).count;
}

Event OfdmDemodulator::enqueue(const Buffer<cf32>& samples, const Buffer<cf32>& grid, std::size_t first_symbol,
                               const std::vector<Event>& after) {
    return transform_symbols(*core_, {"samples", samples}, {"grid", grid}, first_symbol, after).done;
}

std::vector<KernelChoice> OfdmDemodulator::choices() const { return {core_->core.choice()}; }
std::string OfdmDemodulator::describe() const { return dispatch::describe(choices(), "\n"); }

}  // namespace clsignal::nr
