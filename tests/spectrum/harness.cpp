#include "spectrum/harness.hpp"

#include <cmath>
#include <numbers>

namespace clsignal::test {

std::vector<double> hann_weights(std::size_t size) {
    std::vector<double> weights(size);
    for (std::size_t n = 0; n < size; ++n) {
        weights[n] = std::pow(std::sin(std::numbers::pi * static_cast<double>(n) / static_cast<double>(size)), 2);
    }
    return weights;
}

// Solves the normal equations for offset + slope n.
Signal detrended(Signal segment, Detrend detrend) {
    const auto count = static_cast<double>(segment.size());
    double sum_n = 0;
    double sum_nn = 0;
    cf64 sum_x;
    cf64 sum_nx;
    for (std::size_t i = 0; i < segment.size(); ++i) {
        const auto n = static_cast<double>(i);
        sum_n += n;
        sum_nn += n * n;
        sum_x += segment[i];
        sum_nx += n * segment[i];
    }
    const cf64 slope =
        detrend == Detrend::linear ? (count * sum_nx - sum_n * sum_x) / (count * sum_nn - sum_n * sum_n) : 0;
    const cf64 offset = detrend == Detrend::none ? 0 : (sum_x - slope * sum_n) / count;
    for (std::size_t i = 0; i < segment.size(); ++i) {
        segment[i] -= offset + slope * static_cast<double>(i);
    }
    return segment;
}

std::vector<Signal> segment_spectra(const Signal& input, const StftOptions& options) {
    const std::vector<double> window = hann_weights(options.size);
    std::vector<Signal> spectra;
    for (std::size_t start = 0; start + options.size <= input.size(); start += options.hop) {
        const auto samples = std::span(input).subspan(start, options.size);
        Signal segment = detrended({samples.begin(), samples.end()}, options.detrend);
        std::ranges::transform(segment, window, segment.begin(), std::multiplies());
        segment.resize(options.fft_size);
        spectra.push_back(reference_transform(segment, {options.fft_size}));
    }
    return spectra;
}

void append_mean_products(Signal& means, const std::vector<Signal>& x, const std::vector<Signal>& y, std::size_t bin,
                          std::size_t averages, double scale) {
    averages = averages > 0 ? averages : x.size();
    for (std::size_t first = 0; first < x.size(); first += averages) {
        const std::size_t count = std::min(averages, x.size() - first);
        cf64 sum;
        for (std::size_t i = first; i < first + count; ++i) {
            sum += std::conj(x[i][bin]) * y[i][bin];
        }
        means.push_back(sum * scale / static_cast<double>(count));
    }
}

Signal all_outputs(const StreamRun& run) {
    Signal all;
    for (const Signal& output : run.outputs) {
        all.insert(all.end(), output.begin(), output.end());
    }
    return all;
}

void for_cases(std::size_t cases, std::size_t crossover,
               const std::function<void(const Context&, std::size_t)>& check) {
    for_each_instruction_set([&](const Context& context) {
        for (std::size_t i = 0; i < cases; ++i) {
            CAPTURE(i);
            check(context, i);
        }
    });
    std::size_t row = 0;
    for (const Context& context : {open_mixed(crossover), open_mixed(crossover, as_small_gpu)}) {
        CAPTURE(row);
        for_sample({.cases = cases, .index = row++, .one_in = cases}, [&](std::size_t i) {
            CAPTURE(i);
            check(context, i);
        });
    }
}

}  // namespace clsignal::test
