#include "compare/fir_task.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstring>

#include "common/measure.hpp"

namespace compare {

FirTask::FirTask(std::size_t tap_count, bool has_complex_taps, std::size_t sample_count, std::size_t thread_count)
    : complex_taps(has_complex_taps),
      samples(sample_count),
      threads(thread_count),
      margin(std::bit_ceil(tap_count) * 64 + 4096),
      padded_input(samples + 2 * margin),
      output(samples + margin) {
    for (const cf32 tap : bench::noise<cf32>(tap_count, 1)) {
        taps.push_back(complex_taps ? tap : tap.real());
    }
    std::ranges::copy(bench::noise<cf32>(samples, 2), padded_input.data() + margin);
}

std::vector<float> FirTask::real_taps() const {
    std::vector<float> parts;
    parts.reserve(taps.size());
    for (const cf32 tap : taps) {
        parts.push_back(tap.real());
    }
    return parts;
}

double FirTask::error(std::span<const std::byte> result) const {
    constexpr std::size_t ends = 256;
    constexpr std::size_t spacing = 1021;
    double difference = 0;
    double energy = 0;
    for (std::size_t n = 0; n < samples; ++n) {
        cf32 value;
        std::memcpy(static_cast<void*>(&value), &result[n * sizeof value], sizeof value);
        if (n < ends || n + ends >= samples || n % spacing == 0 || std::isnan(value.real() + value.imag())) {
            std::complex<double> sum;
            for (std::size_t k = 0; k < taps.size(); ++k) {
                sum += std::complex<double>(taps[k]) * std::complex<double>(*(input() + n - k));
            }
            difference += std::norm(sum - std::complex<double>(value));
            energy += std::norm(sum);
        }
        if (std::isnan(difference)) {
            break;
        }
    }
    return std::sqrt(difference / energy);
}

Entry FirTask::host_entry(std::string setting, const std::function<void()>& run) {
    return compare::host_entry(std::move(setting), run, output_bytes());
}

std::vector<std::size_t> segment_sizes(const FirTask& task, std::size_t count) {
    std::vector<std::size_t> sizes{std::max<std::size_t>(128, 2 * std::bit_ceil(task.taps.size() - 1))};
    while (sizes.size() < count && sizes.back() < task.samples + task.taps.size()) {
        sizes.push_back(2 * sizes.back());
    }
    return sizes;
}

}  // namespace compare
