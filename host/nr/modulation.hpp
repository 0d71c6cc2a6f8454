// The operators for cl/nr/modulation.cl.
#pragma once

#include "call/view.hpp"
#include "clsignal/nr/modulation.hpp"
#include "nr/kernels.hpp"
#include "nr/sequences.hpp"

namespace clsignal::nr::core {

class Scrambling {
public:
    Scrambling(runtime::Engine& engine, std::uint32_t c_init, const dispatch::Constraints& constraints = {});

    /// Scrambles or descrambles `count` bytes. A byte holds one soft bit, or eight hard bits.
    /// `first_byte` is the offset in the packed Gold sequence. It is above 0 for the later pieces of a long call.
    runtime::CompletionPtr apply(bool soft, const call::View& input, const call::View& output, std::size_t count,
                                 std::size_t first_byte = 0);

private:
    runtime::MemoryPtr sequence_from(std::size_t first_byte, std::size_t bytes);

    runtime::Engine& engine_;
    std::uint32_t c_init_;
    GoldGenerator generator_;
    std::size_t generated_bytes_ = 0;  ///< The position of `generator_` in the sequence.
    Kernels kernels_;
    /// The start of the sequence is cached, since every call needs it.
    runtime::MemoryPtr start_;
    std::size_t start_bytes_ = 0;
};

class Qam {
public:
    Qam(runtime::Engine& engine, std::size_t bits_per_symbol, const dispatch::Constraints& constraints = {});

    [[nodiscard]] std::size_t bits_per_symbol() const { return bits_per_symbol_; }
    runtime::CompletionPtr map(const call::View& bits, const call::View& symbols, std::size_t count);
    runtime::CompletionPtr demap(const call::View& symbols, const call::View& soft_bits, std::size_t count,
                                 double noise_variance);

private:
    std::size_t bits_per_symbol_;
    Kernels kernels_;
};

}  // namespace clsignal::nr::core
