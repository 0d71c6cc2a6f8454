#include "nr/ofdm.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "math/integers.hpp"

namespace clsignal::nr {
namespace core {
namespace {

std::size_t subframe_symbols(const Carrier& carrier) { return slot_symbols * carrier.spacing_khz / 15; }

// The first symbol of each half of a subframe has the long one.
fft::Prefix prefix_of(const Carrier& carrier) {
    const std::size_t unit = carrier.fft_size / 128;
    return {9 * unit, carrier.spacing_khz / 15 * unit, subframe_symbols(carrier) / 2};
}

// The carrier's phase at the end of each symbol's prefix, counted from the subframe's start. It makes millions of
// turns, so whole ones are taken out while the numbers are still exact.
runtime::MemoryPtr upload_phases(runtime::Engine& engine, const Carrier& carrier, double sign) {
    const double rate = carrier.sample_rate_hz();
    dispatch::Table table(false);
    for (std::size_t symbol = 0; symbol < subframe_symbols(carrier); ++symbol) {
        const auto elapsed = static_cast<double>(carrier.samples_in(symbol + 1) - carrier.fft_size);
        const double turns = std::fmod(std::fmod(carrier.center_hz, rate) * elapsed, rate) / rate;
        table.add(std::polar(1.0, sign * 2 * std::numbers::pi * turns));
    }
    return table.upload(engine, "the phases of symbols");
}

std::size_t symbols_in(const Ofdm& ofdm, std::size_t size, std::size_t first_symbol) {
    const Carrier& carrier = ofdm.carrier();
    if (ofdm.modulates()) {
        return units_in("grid", size, carrier.subcarriers(), "symbols");
    }
    const std::size_t period = subframe_symbols(carrier);
    std::size_t symbols = size / carrier.samples_in(period) * period;
    while (carrier.samples_in(symbols, first_symbol) < size) {
        ++symbols;
    }
    if (carrier.samples_in(symbols, first_symbol) != size) {
        refuse("samples has a length of {}, but whole symbols from number {} on take {} or {}", size, first_symbol,
               carrier.samples_in(symbols - 1, first_symbol), carrier.samples_in(symbols, first_symbol));
    }
    return symbols;
}

std::size_t size_of(const Ofdm& ofdm, bool input, std::size_t symbols, std::size_t first_symbol) {
    return input == ofdm.modulates() ? symbols * ofdm.carrier().subcarriers()
                                     : ofdm.carrier().samples_in(symbols, first_symbol);
}

Event enqueue_symbols(Ofdm& ofdm, const Buffer<cf32>& input, const Buffer<cf32>& output, std::size_t first_symbol,
                      const std::vector<Event>& after) {
    const std::size_t symbols = symbols_in(ofdm, input.size(), first_symbol);
    DeviceCall call(ofdm.engine(), after);
    const Place from = call.input(ofdm.modulates() ? "grid" : "samples", input);
    const Place to =
        call.output(ofdm.modulates() ? "samples" : "grid", output, size_of(ofdm, false, symbols, first_symbol));
    return call.run([&] { return ofdm.submit(from, to, symbols, first_symbol); });
}

std::size_t transform_spans(Ofdm& ofdm, std::span<const cf32> input, std::span<cf32> output, std::size_t first_symbol) {
    first_symbol %= subframe_symbols(ofdm.carrier());
    const std::size_t symbols = symbols_in(ofdm, input.size(), first_symbol);
    output =
        room_for(ofdm.modulates() ? "samples" : "grid", output, size_of(ofdm, false, symbols, first_symbol), input);
    in_pieces(ofdm.engine(), symbols, ofdm.carrier().samples_in(1) * sizeof(cf32),
              [&](std::size_t first, std::size_t count) {
                  const auto piece = [&](auto span, bool is_input) {
                      return span.subspan(size_of(ofdm, is_input, first, first_symbol),
                                          size_of(ofdm, is_input, count, first_symbol + first));
                  };
                  HostCall call(ofdm.engine());
                  call.finish(enqueue_symbols(ofdm, call.input(piece(input, true)), call.output(piece(output, false)),
                                              first_symbol + first, {}));
              });
    return output.size();
}

}  // namespace

void require_spacing(std::size_t spacing_khz) {
    if (spacing_khz != 15 && spacing_khz != 30 && spacing_khz != 60) {
        refuse("spacing_khz is {}, but must be 15, 30 or 60", spacing_khz);
    }
}

Carrier completed(Carrier carrier) {
    require_spacing(carrier.spacing_khz);
    require_within("the carrier's resource_blocks", carrier.resource_blocks, 1, 275);
    if (carrier.fft_size == 0) {
        carrier.fft_size = std::bit_ceil(std::max<std::size_t>(128, carrier.subcarriers() * 100 / 85));
    }
    require_within("fft_size", carrier.fft_size, carrier.subcarriers(), 65536);
    if (carrier.fft_size % 128 != 0) {
        refuse("fft_size is {}, but only a multiple of 128 gives prefixes of whole samples", carrier.fft_size);
    }
    if (!std::isfinite(carrier.center_hz)) {
        refuse("center_hz is {}", carrier.center_hz);
    }
    return carrier;
}

fft::Problem ofdm_problem(const Carrier& carrier, bool modulating, std::size_t usual_symbols) {
    const Shape shape{carrier.fft_size};
    fft::End grid = fft::End::packed(shape, {carrier.subcarriers()});
    grid.axes[0].rotation = carrier.subcarriers() / 2;
    fft::End samples = fft::End::packed(shape, shape);
    samples.prefix = prefix_of(carrier);
    samples.distance += samples.prefix.length;
    fft::Problem problem{
        .shape = shape, .from = modulating ? grid : samples, .to = modulating ? samples : grid, .batch = usual_symbols};
    problem.to.phases = subframe_symbols(carrier);
    return problem;
}

Ofdm::Ofdm(runtime::Engine& engine, const Carrier& carrier, bool modulating, std::size_t usual_symbols)
    : engine_(engine.shared_from_this()),
      carrier_(completed(carrier)),
      modulating_(modulating),
      plan_(engine, workspace_, ofdm_problem(carrier_, modulating, usual_symbols), {}),
      phases_(upload_phases(engine, carrier_, modulating ? -1 : 1)) {}

// Kernels count the long prefixes from the subframe's start, so those before the first symbol are taken off. That
// may wrap below zero, and their own sum brings it back.
runtime::CompletionPtr Ofdm::submit(Place input, Place output, std::size_t symbols, std::size_t first_symbol) {
    const std::size_t first = first_symbol % subframe_symbols(carrier_);
    const fft::Prefix prefix = prefix_of(carrier_);
    (modulating_ ? output : input).offset += prefix.length - prefix.extra * math::ceil_div(first, prefix.period);
    return plan_.enqueue({.input = input,
                          .output = output,
                          .batch = symbols,
                          .inverse = modulating_,
                          .scale = modulating_ ? 1 : 1 / static_cast<double>(carrier_.fft_size),
                          .user_data = {phases_.get()},
                          .first = first},
                         {});
}

}  // namespace core

double Carrier::sample_rate_hz() const {
    return 1e3 * static_cast<double>(spacing_khz * core::completed(*this).fft_size);
}

std::size_t Carrier::samples_in(std::size_t symbols, std::size_t first_symbol) const {
    const Carrier carrier = core::completed(*this);
    const fft::Prefix prefix = core::prefix_of(carrier);
    const std::size_t first = first_symbol % prefix.period;
    const std::size_t long_ones = math::ceil_div(first + symbols, prefix.period) - math::ceil_div(first, prefix.period);
    return symbols * (carrier.fft_size + prefix.length) + long_ones * prefix.extra;
}

OfdmModulator::OfdmModulator(const Context& context, const Carrier& carrier)
    : core_(std::make_unique<core::Ofdm>(*detail::Access::engine(context), carrier, true, 0)) {}

std::size_t OfdmModulator::modulate(std::span<const cf32> grid, std::span<cf32> samples, std::size_t first_symbol) {
    return core::transform_spans(*core_, grid, samples, first_symbol);
}

Event OfdmModulator::enqueue(const Buffer<cf32>& grid, const Buffer<cf32>& samples, std::size_t first_symbol,
                             const std::vector<Event>& after) {
    return core::enqueue_symbols(*core_, grid, samples, first_symbol, after);
}

std::string OfdmModulator::describe() const { return core_->description(); }

OfdmDemodulator::OfdmDemodulator(const Context& context, const Carrier& carrier)
    : core_(std::make_unique<core::Ofdm>(*detail::Access::engine(context), carrier, false, 0)) {}

std::size_t OfdmDemodulator::demodulate(std::span<const cf32> samples, std::span<cf32> grid, std::size_t first_symbol) {
    return core::transform_spans(*core_, samples, grid, first_symbol);
}

Event OfdmDemodulator::enqueue(const Buffer<cf32>& samples, const Buffer<cf32>& grid, std::size_t first_symbol,
                               const std::vector<Event>& after) {
    return core::enqueue_symbols(*core_, samples, grid, first_symbol, after);
}

std::string OfdmDemodulator::describe() const { return core_->description(); }

}  // namespace clsignal::nr
