// The caller's taps: checked, and laid out for a kernel.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include "clsignal/fir.hpp"
#include "fir/problem.hpp"

namespace clsignal::fir {

struct Bank {
    std::vector<std::vector<std::complex<double>>> filters{};
    std::size_t longest = 0;
    bool is_complex = false;  ///< By type, not by value.
};

/// Refuses filters that are empty, too long, too many, or not finite in the precision of `input`.
Bank read_bank(const std::vector<detail::RawValues>& filters, SampleType input);

runtime::MemoryPtr upload_taps(runtime::Engine& engine, const Bank& bank, const Problem& problem,
                               const TapLayout& layout);

}  // namespace clsignal::fir
