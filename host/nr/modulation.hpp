// The operators for cl/nr/modulation.cl.
#pragma once

#include "clsignal/nr/modulation.hpp"
#include "nr/calls.hpp"
#include "nr/kernels.hpp"

namespace clsignal::nr::core {

class Scrambling {
public:
    Scrambling(runtime::Engine& engine, std::uint32_t c_init, const dispatch::Constraints& constraints = {});

    [[nodiscard]] runtime::Engine& engine() const { return *engine_; }
    /// Takes `count` bytes: one for each soft bit, or for eight hard ones.
    runtime::CompletionPtr apply(bool soft, const Place& input, const Place& output, std::size_t count);

private:
    std::shared_ptr<runtime::Engine> engine_;
    std::uint32_t c_init_;
    Kernels kernels_;
    runtime::MemoryPtr sequence_;
    std::size_t sequence_bytes_ = 0;
};

class Qam {
public:
    Qam(runtime::Engine& engine, std::size_t bits_per_symbol, const dispatch::Constraints& constraints = {});

    [[nodiscard]] runtime::Engine& engine() const { return *engine_; }
    [[nodiscard]] std::size_t bits_per_symbol() const { return bits_per_symbol_; }
    runtime::CompletionPtr map(const Place& bits, const Place& symbols, std::size_t count);
    runtime::CompletionPtr demap(const Place& symbols, const Place& soft_bits, std::size_t count,
                                 double noise_variance);

private:
    std::shared_ptr<runtime::Engine> engine_;
    std::size_t bits_per_symbol_;
    Kernels kernels_;
};

}  // namespace clsignal::nr::core
