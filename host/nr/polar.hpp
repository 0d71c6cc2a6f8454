// The operators for cl/nr/polar_encode.cl and cl/nr/polar_decode.cl. A code reaches the kernels as tables.
#pragma once

#include "call/view.hpp"
#include "nr/kernels.hpp"
#include "nr/polar_code.hpp"

namespace clsignal::nr::core {

class PolarEncoding {
public:
    PolarEncoding(runtime::Engine& engine, const PolarCode& code, const dispatch::Constraints& constraints = {});

    [[nodiscard]] const PolarConstruction& construction() const { return construction_; }
    [[nodiscard]] const KernelChoice& choice() const { return kernels_.choice(); }

    runtime::CompletionPtr encode(const call::View& messages, const call::View& codewords, std::size_t blocks,
                                  std::size_t rnti);

private:
    PolarConstruction construction_;
    runtime::MemoryPtr generator_;
    Kernels kernels_;
};

class PolarDecoding {
public:
    PolarDecoding(runtime::Engine& engine, const PolarCode& code, const PolarDecoderOptions& options,
                  const dispatch::Constraints& constraints = {});

    [[nodiscard]] const PolarConstruction& construction() const { return construction_; }
    [[nodiscard]] const KernelChoice& choice() const { return kernels_.choice(); }

    runtime::CompletionPtr decode(const call::View& soft_bits, const call::View& messages, const call::View& results,
                                  std::size_t blocks, std::size_t rnti);

private:
    PolarConstruction construction_;
    std::uint32_t crc_of_zeros_;
    runtime::MemoryPtr recovery_;
    runtime::MemoryPtr schedule_;
    runtime::MemoryPtr information_;
    Kernels kernels_;
};

}  // namespace clsignal::nr::core
