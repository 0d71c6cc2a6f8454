// A direct filter and a down-converter on VOLK's dot product, threaded.
#include <fmt/core.h>
#include <volk/volk.h>

#include <algorithm>
#include <numbers>

#include "compare/fir_task.hpp"
#include "compare/multirate_task.hpp"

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

// Blocks that stay in the first-level cache are converted, and then either mixed and put under real taps, or put under
// taps that have been mixed.
Entry converted_blocks(MultirateTask<clsignal::ci16>& task, bool mixing_input) {
    const auto phasor = [&task](double n) {
        return cf32(std::polar(1.0, -2 * std::numbers::pi * std::fmod(task.frequency * n, 1)));
    };
    const clsignal::AlignedVector<float> real_taps(task.taps.rbegin(), task.taps.rend());
    clsignal::AlignedVector<cf32> mixed_taps(real_taps.size());
    for (std::size_t k = 0; k < real_taps.size(); ++k) {
        mixed_taps[k] = real_taps[k] * phasor(static_cast<double>(k));
    }
    const auto run = [=, &task] {
        constexpr std::size_t block = 128;
        const auto taps = static_cast<unsigned>(real_taps.size());
        const auto span = static_cast<unsigned>((block - 1) * task.down + taps);
#pragma omp parallel num_threads(task.threads)
        {
            clsignal::AlignedVector<cf32> samples(span);
#pragma omp for schedule(static)
            for (std::size_t first = 0; first < task.outputs; first += block) {
                const clsignal::ci16* oldest = task.input() + first * task.down - (taps - 1);
                cf32 phase = phasor(static_cast<double>(oldest - task.input()));
                cf32* output = &task.output[first];
                volk_16i_s32f_convert_32f(reinterpret_cast<float*>(samples.data()), &oldest->re, 32768, 2 * span);
                if (mixing_input) {
                    volk_32fc_s32fc_x2_rotator_32fc(samples.data(), samples.data(), phasor(1), &phase, span);
                }
                for (std::size_t j = 0; j < block; ++j) {
                    mixing_input
                        ? volk_32fc_32f_dot_prod_32fc_a(output + j, &samples[j * task.down], real_taps.data(), taps)
                        : volk_32fc_x2_dot_prod_32fc_a(output + j, &samples[j * task.down], mixed_taps.data(), taps);
                }
                if (!mixing_input) {
                    volk_32fc_s32fc_x2_rotator_32fc(output, output, phasor(static_cast<double>(task.down)), &phase,
                                                    block);
                }
            }
        }
    };
    return host_entry(mixing_input ? "mixing the input" : "mixing the taps", run, task.output_bytes());
}

}  // namespace

Rival volk_down_converter(MultirateTask<clsignal::ci16>& task) {
    return {"VOLK",
            {[&task] { return converted_blocks(task, true); }, [&task] { return converted_blocks(task, false); }}};
}

Rival volk_direct(FirTask& task) {
    return {"VOLK", {[&task] { return dot_products(task, 1); }, [&task] { return dot_products(task, 16); }}};
}

}  // namespace compare
