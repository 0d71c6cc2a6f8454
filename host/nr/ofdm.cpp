#include "nr/ofdm.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "common/fail.hpp"
#include "math/integers.hpp"

namespace clsignal::nr {
namespace core {
namespace {

// The cyclic prefix has `length` samples, and `extra` more on every `period`-th symbol.
struct Prefix {
    std::size_t length;
    std::size_t extra;
    std::size_t period;
};

// The first symbol of each half subframe has the longer cyclic prefix.
Prefix prefix_of(const Carrier& carrier) {
    const std::size_t unit = carrier.fft_size / 128;
    return {9 * unit, carrier.spacing_khz / 15 * unit, subframe_symbols(carrier) / 2};
}

// The carrier's phase at the end of each symbol's cyclic prefix, relative to the start of the subframe.
// The carrier makes millions of cycles in a subframe, so whole cycles are removed before any rounding.
runtime::MemoryPtr upload_phases(runtime::Engine& engine, const Carrier& carrier, double sign) {
    const double rate = carrier.sample_rate_hz();
    dispatch::Table table(false);
    for (std::size_t symbol = 0; symbol < subframe_symbols(carrier); ++symbol) {
        const auto elapsed = static_cast<double>(carrier.samples_in(symbol + 1) - carrier.fft_size);
        const double cycles = std::fmod(std::fmod(carrier.center_hz, rate) * elapsed, rate) / rate;
        table.add(std::polar(1.0, sign * 2 * std::numbers::pi * cycles));
    }
    return table.upload(engine, "the phases of symbols");
}

}  // namespace

std::size_t subframe_symbols(const Carrier& carrier) { return slot_symbols * carrier.spacing_khz / 15; }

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

fft::Problem ofdm_problem(const Carrier& carrier, bool modulating, std::size_t usual_symbols, const OfdmInput& input) {
    const Shape shape{carrier.fft_size};
    fft::IoLayout grid = fft::IoLayout::packed(shape, {carrier.subcarriers()});
    grid.axes[0].rotation = carrier.subcarriers() / 2;
    fft::IoLayout samples = fft::IoLayout::packed(shape, shape);
    const Prefix prefix = prefix_of(carrier);
    samples.distance += prefix.length;
    const fft::IoHooks hooks{"nr/ofdm_hooks.cl",
                             {{"PREFIX_LENGTH", prefix.length},
                              {"PREFIX_EXTRA", prefix.extra},
                              {"PREFIX_PERIOD", prefix.period},
                              {"SUBFRAME_SYMBOLS", subframe_symbols(carrier)},
                              {"OFDM_SIZE", carrier.fft_size},
                              {"MODULATING", modulating ? 1 : 0},
                              {"CORRECTED", input.corrected ? 1 : 0}},
                             ofdm_trial};
    return {.shape = shape,
            .input = input.type,
            .from = modulating ? grid : samples,
            .to = modulating ? samples : grid,
            .batch = usual_symbols,
            .io_hooks = hooks,
            .map_hooks = input.corrected ? std::optional(fft::MapHooks{hooks.file}) : std::nullopt};
}

Ofdm::Ofdm(runtime::Engine& engine, const Carrier& carrier, bool modulating, std::size_t usual_symbols,
           const dispatch::Constraints& constraints, const OfdmInput& input)
    : carrier_(completed(carrier)),
      modulating_(modulating),
      plan_(engine, workspace_, ofdm_problem(carrier_, modulating, usual_symbols, input), constraints),
      phases_(upload_phases(engine, carrier_, modulating ? -1 : 1)) {}

std::size_t Ofdm::symbols_in(const call::Operand& input, std::size_t first_symbol) const {
    if (modulating_) {
        return input.whole_units(carrier_.subcarriers(), "symbols");
    }
    const std::size_t period = subframe_symbols(carrier_);
    std::size_t symbols = input.size / carrier_.samples_in(period) * period;
    while (carrier_.samples_in(symbols, first_symbol) < input.size) {
        ++symbols;
    }
    if (carrier_.samples_in(symbols, first_symbol) != input.size) {
        refuse("samples has a length of {}, but whole symbols from number {} on take {} or {}", input.size,
               first_symbol, carrier_.samples_in(symbols - 1, first_symbol),
               carrier_.samples_in(symbols, first_symbol));
    }
    return symbols;
}

call::RegionOf Ofdm::samples_region(std::size_t first_symbol) const {
    return [this, first_symbol](std::size_t first, std::size_t count) {
        return call::Region{carrier_.samples_in(first, first_symbol), carrier_.samples_in(count, first_symbol + first)};
    };
}

// Kernels count the long prefixes from the start of the subframe, so those before the first symbol are subtracted here.
// The unsigned offset may wrap below zero. The kernel's addition wraps it back.
runtime::CompletionPtr Ofdm::submit(call::View input, call::View output, std::size_t symbols, std::size_t first_symbol,
                                    const runtime::Memory* corrections) {
    const std::size_t first = first_symbol % subframe_symbols(carrier_);
    const Prefix prefix = prefix_of(carrier_);
    (modulating_ ? output : input).offset += prefix.length - prefix.extra * math::ceil_div(first, prefix.period);
    return plan_.enqueue({.input = input,
                          .output = output,
                          .batch = symbols,
                          .inverse = modulating_,
                          .scale = modulating_ ? 1 : 1 / static_cast<double>(carrier_.fft_size),
                          .user_data = {corrections != nullptr ? corrections : phases_.get()},
                          .first = first},
                         {});
}

}  // namespace core

double Carrier::sample_rate_hz() const {
    return 1e3 * static_cast<double>(spacing_khz * core::completed(*this).fft_size);
}

std::size_t Carrier::samples_in(std::size_t symbols, std::size_t first_symbol) const {
    const Carrier carrier = core::completed(*this);
    const core::Prefix prefix = core::prefix_of(carrier);
    const std::size_t first = first_symbol % prefix.period;
    const std::size_t long_ones = math::ceil_div(first + symbols, prefix.period) - math::ceil_div(first, prefix.period);
    return symbols * (carrier.fft_size + prefix.length) + long_ones * prefix.extra;
}

}  // namespace clsignal::nr
