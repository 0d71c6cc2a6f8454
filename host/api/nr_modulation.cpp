// Scrambler and Mapper. A unit of work is the least that fills whole bytes of packed bits.
#include <algorithm>

#include "api/handles.hpp"
#include "math/integers.hpp"
#include "nr/modulation.hpp"

namespace clsignal::nr {
namespace {

// Each unit takes the next `elements` of an operand, but the last unit ends at `total`.
call::RegionOf per_unit_up_to(std::size_t elements, std::size_t total) {
    return [=](std::size_t first, std::size_t count) {
        return call::Region{first * elements, std::min(count * elements, total - first * elements)};
    };
}

// A unit is one byte of the sequence.
Event apply_sequence(call::Callable<core::Scrambling>& scrambling, bool soft, const call::Operand& input,
                     const call::Operand& output, const std::vector<Event>& after) {
    const std::size_t unit = soft ? 8 : 1;
    const call::RegionOf region = per_unit_up_to(unit, input.size);
    const auto submit = [&](const call::Piece& piece) {
        const std::size_t bytes = region(piece.first, piece.count).length;
        return scrambling.core.apply(soft, piece.views[0], piece.views[1], bytes, piece.first);
    };
    return scrambling.run({.operands = {reads(input, region), writes(output, region)},
                           .units = math::ceil_div(input.size, unit),
                           .submit = submit,
                           .validate_in_place = [] {}},
                          after);
}

// A unit is eight symbols.
Event map_symbols(call::Callable<core::Qam>& qam, const call::Operand& bits, const call::Operand& symbols,
                  const std::vector<Event>& after) {
    const std::size_t bits_per_symbol = qam.core.bits_per_symbol();
    bits.require_size(math::ceil_div(symbols.size * bits_per_symbol, 8), "the number of symbols");
    const call::RegionOf symbols_region = per_unit_up_to(8, symbols.size);
    const auto submit = [&](const call::Piece& piece) {
        return qam.core.map(piece.views[0], piece.views[1], symbols_region(piece.first, piece.count).length);
    };
    return qam.run(
        {.operands = {reads(bits, per_unit_up_to(bits_per_symbol, bits.size)), writes(symbols, symbols_region)},
         .units = math::ceil_div(symbols.size, 8),
         .submit = submit},
        after);
}

Event demap_symbols(call::Callable<core::Qam>& qam, const call::Operand& symbols, const call::Operand& soft_bits,
                    double noise_variance, const std::vector<Event>& after) {
    if (!(noise_variance >= 1e-30 && noise_variance <= 1e30)) {
        refuse("noise_variance is {}, but must be from 1e-30 to 1e30", noise_variance);
    }
    const auto submit = [&](const call::Piece& piece) {
        return qam.core.demap(piece.views[0], piece.views[1], piece.count, noise_variance);
    };
    return qam.run(
        {.operands = {reads(symbols, call::per_unit(1)), writes(soft_bits, call::per_unit(qam.core.bits_per_symbol()))},
         .units = symbols.size,
         .submit = submit},
        after);
}

}  // namespace

Scrambler::Scrambler(const Context& context, std::uint32_t c_init)
    : core_(api::make_callable<core::Scrambling>(context, c_init)) {}

void Scrambler::scramble(std::span<const std::uint8_t> bits, std::span<std::uint8_t> output) {
    apply_sequence(*core_, false, {"bits", bits}, {"output", output}, {});
}

void Scrambler::descramble(std::span<const std::int8_t> soft_bits, std::span<std::int8_t> output) {
    apply_sequence(*core_, true, {"soft_bits", soft_bits}, {"output", output}, {});
}

Event Scrambler::enqueue_scramble(const Buffer<std::uint8_t>& bits, const Buffer<std::uint8_t>& output,
                                  const std::vector<Event>& after) {
    return apply_sequence(*core_, false, {"bits", bits}, {"output", output}, after);
}

Event Scrambler::enqueue_descramble(const Buffer<std::int8_t>& soft_bits, const Buffer<std::int8_t>& output,
                                    const std::vector<Event>& after) {
    return apply_sequence(*core_, true, {"soft_bits", soft_bits}, {"output", output}, after);
}

Mapper::Mapper(const Context& context, std::size_t bits_per_symbol)
    : core_(api::make_callable<core::Qam>(context, bits_per_symbol)) {}

void Mapper::map(std::span<const std::uint8_t> bits, std::span<cf32> symbols) {
    map_symbols(*core_, {"bits", bits}, {"symbols", symbols}, {});
}

void Mapper::demap(std::span<const cf32> symbols, std::span<std::int8_t> soft_bits, double noise_variance) {
    demap_symbols(*core_, {"symbols", symbols}, {"soft_bits", soft_bits}, noise_variance, {});
}

Event Mapper::enqueue_map(const Buffer<std::uint8_t>& bits, const Buffer<cf32>& symbols,
                          const std::vector<Event>& after) {
    return map_symbols(*core_, {"bits", bits}, {"symbols", symbols}, after);
}

Event Mapper::enqueue_demap(const Buffer<cf32>& symbols, const Buffer<std::int8_t>& soft_bits, double noise_variance,
                            const std::vector<Event>& after) {
    return demap_symbols(*core_, {"symbols", symbols}, {"soft_bits", soft_bits}, noise_variance, after);
}

}  // namespace clsignal::nr
