// A direct filter on VOLK's dot product, threaded.
#include <fmt/core.h>
#include <volk/volk.h>

#include <algorithm>

#include "compare/fir_task.hpp"

namespace compare {
namespace {

// VOLK's vector loops take 16 taps at a time and leave the rest to a scalar one, so padding with zeros can pay.
Entry dot_products(FirTask& task, std::size_t multiple) {
    // VOLK 2.5 needs aligned taps even in its unaligned kernel.
    const std::vector<float> taps = task.real_taps();
    clsignal::AlignedVector<float> reversed(taps.begin(), taps.end());
    reversed.resize((reversed.size() + multiple - 1) / multiple * multiple);
    std::ranges::reverse(reversed);
    return task.host_entry(fmt::format("{} taps a product", reversed.size()), [&task, reversed] {
        const auto count = static_cast<unsigned>(reversed.size());
        const cf32* oldest = task.input() - (count - 1);
#pragma omp parallel for num_threads(task.threads) schedule(static)
        for (std::size_t n = 0; n < task.samples; ++n) {
            volk_32fc_32f_dot_prod_32fc_u(&task.output[n], oldest + n, reversed.data(), count);
        }
    });
}

}  // namespace

Rival volk_direct(FirTask& task) {
    return {"VOLK", {[&task] { return dot_products(task, 1); }, [&task] { return dot_products(task, 16); }}};
}

}  // namespace compare
