#include "nr/modulation.hpp"

#include "math/integers.hpp"
#include "nr/sizes.hpp"

namespace clsignal::nr {
namespace core {

using dispatch::as_long;
using dispatch::as_uint;

Scrambling::Scrambling(runtime::Engine& engine, std::uint32_t c_init, const dispatch::Constraints& constraints)
    : engine_(engine.shared_from_this()), c_init_(c_init) {
    static_cast<void>(gold_sequence(c_init, 0));
    kernels_.choose(engine, KernelSet::modulation, constraints,
                    [&] { apply(false, {}, {}, 0), apply(true, {}, {}, 0); });
}

runtime::CompletionPtr Scrambling::apply(bool soft, const Place& input, const Place& output, std::size_t count) {
    if (const std::size_t bytes = soft ? math::ceil_div(count, 8) : count; bytes > sequence_bytes_) {
        sequence_ = engine_->allocate(bytes, "a scrambling sequence", gold_sequence(c_init_, 8 * bytes).data());
        sequence_bytes_ = bytes;
    }
    return kernels_.launch(
        soft ? "descramble" : "scramble", count,
        {input.memory, as_long(input.offset), output.memory, as_long(output.offset), sequence_.get()});
}

Qam::Qam(runtime::Engine& engine, std::size_t bits_per_symbol, const dispatch::Constraints& constraints)
    : engine_(engine.shared_from_this()), bits_per_symbol_(bits_per_symbol) {
    require_modulation(bits_per_symbol);
    kernels_.choose(engine, KernelSet::modulation, constraints, [&] { map({}, {}, 0), demap({}, {}, 0, 1); });
}

runtime::CompletionPtr Qam::map(const Place& bits, const Place& symbols, std::size_t count) {
    return kernels_.launch(
        "map_bits", count,
        {bits.memory, as_long(bits.offset), symbols.memory, as_long(symbols.offset), as_uint(bits_per_symbol_)});
}

runtime::CompletionPtr Qam::demap(const Place& symbols, const Place& soft_bits, std::size_t count,
                                  double noise_variance) {
    if (!(noise_variance >= 1e-30 && noise_variance <= 1e30)) {
        refuse("noise_variance is {}, but must be from 1e-30 to 1e30", noise_variance);
    }
    return kernels_.launch("demap", count,
                           {symbols.memory, as_long(symbols.offset), soft_bits.memory, as_long(soft_bits.offset),
                            as_uint(bits_per_symbol_), static_cast<float>(noise_variance)});
}

}  // namespace core

namespace {

template <class Byte>
Event enqueue_scrambling(core::Scrambling& scrambling, const Buffer<Byte>& input, const Buffer<Byte>& output,
                         const std::vector<Event>& after) {
    core::DeviceCall call(scrambling.engine(), after);
    const core::Place from = call.input("the input", input);
    const core::Place to = call.output("output", output, input.size(), true);
    return call.run([&] { return scrambling.apply(std::is_signed_v<Byte>, from, to, input.size()); });
}

template <class Byte>
void scramble_spans(core::Scrambling& scrambling, std::span<const Byte> input, std::span<Byte> output) {
    const bool in_place = input.data() == output.data();
    output = core::room_for("output", output, input.size(), in_place ? std::span<const Byte>() : input);
    core::HostCall call(scrambling.engine());
    const Buffer<Byte> to = call.output(output);
    call.finish(enqueue_scrambling(scrambling, in_place ? to : call.input(input), to, {}));
}

void require_bits_of(std::size_t bytes, std::size_t symbols, const core::Qam& qam) {
    core::require_size("bits", bytes, math::ceil_div(symbols * qam.bits_per_symbol(), 8), "the number of symbols");
}

}  // namespace

Scrambler::Scrambler(const Context& context, std::uint32_t c_init)
    : core_(std::make_unique<core::Scrambling>(*detail::Access::engine(context), c_init)) {}

void Scrambler::scramble(std::span<const std::uint8_t> bits, std::span<std::uint8_t> output) {
    scramble_spans(*core_, bits, output);
}

void Scrambler::descramble(std::span<const std::int8_t> soft_bits, std::span<std::int8_t> output) {
    scramble_spans(*core_, soft_bits, output);
}

Event Scrambler::enqueue_scramble(const Buffer<std::uint8_t>& bits, const Buffer<std::uint8_t>& output,
                                  const std::vector<Event>& after) {
    return enqueue_scrambling(*core_, bits, output, after);
}

Event Scrambler::enqueue_descramble(const Buffer<std::int8_t>& soft_bits, const Buffer<std::int8_t>& output,
                                    const std::vector<Event>& after) {
    return enqueue_scrambling(*core_, soft_bits, output, after);
}

Mapper::Mapper(const Context& context, std::size_t bits_per_symbol)
    : core_(std::make_unique<core::Qam>(*detail::Access::engine(context), bits_per_symbol)) {}

// Eight symbols are whole bytes.
void Mapper::map(std::span<const std::uint8_t> bits, std::span<cf32> symbols) {
    require_bits_of(bits.size(), symbols.size(), *core_);
    core::room_for("symbols", symbols, symbols.size(), bits);
    const std::size_t size = core_->bits_per_symbol();
    core::in_pieces(core_->engine(), math::ceil_div(symbols.size(), 8), 8 * sizeof(cf32),
                    [&](std::size_t first, std::size_t eights) {
                        const std::size_t count = std::min(8 * eights, symbols.size() - 8 * first);
                        core::HostCall call(core_->engine());
                        call.finish(enqueue_map(call.input(bits.subspan(first * size, math::ceil_div(count * size, 8))),
                                                call.output(symbols.subspan(8 * first, count))));
                    });
}

void Mapper::demap(std::span<const cf32> symbols, std::span<std::int8_t> soft_bits, double noise_variance) {
    const std::size_t size = core_->bits_per_symbol();
    soft_bits = core::room_for("soft_bits", soft_bits, symbols.size() * size, symbols);
    core::in_pieces(core_->engine(), symbols.size(), sizeof(cf32), [&](std::size_t first, std::size_t count) {
        core::HostCall call(core_->engine());
        call.finish(enqueue_demap(call.input(symbols.subspan(first, count)),
                                  call.output(soft_bits.subspan(first * size, count * size)), noise_variance));
    });
}

Event Mapper::enqueue_map(const Buffer<std::uint8_t>& bits, const Buffer<cf32>& symbols,
                          const std::vector<Event>& after) {
    require_bits_of(bits.size(), symbols.size(), *core_);
    core::DeviceCall call(core_->engine(), after);
    const core::Place from = call.input("bits", bits);
    const core::Place to = call.output("symbols", symbols, symbols.size());
    return call.run([&] { return core_->map(from, to, symbols.size()); });
}

Event Mapper::enqueue_demap(const Buffer<cf32>& symbols, const Buffer<std::int8_t>& soft_bits, double noise_variance,
                            const std::vector<Event>& after) {
    core::DeviceCall call(core_->engine(), after);
    const core::Place from = call.input("symbols", symbols);
    const core::Place to = call.output("soft_bits", soft_bits, symbols.size() * core_->bits_per_symbol());
    return call.run([&] { return core_->demap(from, to, symbols.size(), noise_variance); });
}

}  // namespace clsignal::nr
