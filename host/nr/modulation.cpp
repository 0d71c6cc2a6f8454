#include "nr/modulation.hpp"

#include "math/integers.hpp"
#include "nr/sizes.hpp"

namespace clsignal::nr::core {
namespace {

std::size_t checked_modulation(std::size_t bits_per_symbol) {
    require_modulation(bits_per_symbol);
    return bits_per_symbol;
}

}  // namespace

Scrambling::Scrambling(runtime::Engine& engine, std::uint32_t c_init, const dispatch::Constraints& constraints)
    : engine_(engine),
      c_init_(c_init),
      generator_(c_init),
      kernels_(engine, KernelSet::modulation, {"scramble", "descramble"}, constraints) {}

runtime::MemoryPtr Scrambling::sequence_from(std::size_t first_byte, std::size_t bytes) {
    if (first_byte == 0 && bytes <= start_bytes_) {
        return start_;
    }
    if (generated_bytes_ != first_byte) {
        generator_ = GoldGenerator(c_init_);
        generator_.next(8 * first_byte);
    }
    const std::vector<std::uint8_t> packed = generator_.next(8 * bytes);
    generated_bytes_ = first_byte + bytes;
    runtime::MemoryPtr sequence = engine_.allocate(bytes, "a scrambling sequence", packed.data());
    if (first_byte == 0) {
        start_ = sequence;
        start_bytes_ = bytes;
    }
    return sequence;
}

runtime::CompletionPtr Scrambling::apply(bool soft, const call::View& input, const call::View& output,
                                         std::size_t count, std::size_t first_byte) {
    const runtime::MemoryPtr sequence = sequence_from(first_byte, soft ? math::ceil_div(count, 8) : count);
    return kernels_.launch(soft ? "descramble" : "scramble", count,
                           {{"count", count},
                            {"input", input.memory},
                            {"in_offset", input.offset},
                            {"output", output.memory},
                            {"out_offset", output.offset},
                            {"sequence", sequence}});
}

Qam::Qam(runtime::Engine& engine, std::size_t bits_per_symbol, const dispatch::Constraints& constraints)
    : bits_per_symbol_(checked_modulation(bits_per_symbol)),
      kernels_(engine, KernelSet::modulation, {"map_bits", "demap"}, constraints,
               {{"bits_per_symbol", bits_per_symbol}}) {}

runtime::CompletionPtr Qam::map(const call::View& bits, const call::View& symbols, std::size_t count) {
    return kernels_.launch("map_bits", count,
                           {{"count", count},
                            {"bits", bits.memory},
                            {"in_offset", bits.offset},
                            {"symbols", symbols.memory},
                            {"out_offset", symbols.offset}});
}

runtime::CompletionPtr Qam::demap(const call::View& symbols, const call::View& soft_bits, std::size_t count,
                                  double noise_variance) {
    return kernels_.launch("demap", count,
                           {{"count", count},
                            {"symbols", symbols.memory},
                            {"in_offset", symbols.offset},
                            {"output", soft_bits.memory},
                            {"out_offset", soft_bits.offset},
                            {"noise_variance", noise_variance}});
}

}  // namespace clsignal::nr::core
