// The trial of Stft, Welch and CrossSpectra, and the problems of their self-tests.
#include "stream/trial.hpp"

#include <algorithm>
#include <utility>

#include "families/spectrum.hpp"
#include "math/roots.hpp"
#include "spectrum/stft.hpp"
#include "spectrum/welch.hpp"

namespace clsignal::spectrum {
namespace {

// One bin of one frame, by the definition.
std::complex<double> bin_of(const stream::Signal& input, const Framing& framing, const math::Roots& roots,
                            std::size_t frame, std::size_t bin) {
    const auto size = static_cast<double>(framing.size);
    const auto sample = [&](std::size_t n) { return input(static_cast<std::ptrdiff_t>(frame * framing.hop + n)); };
    const auto time = [&](std::size_t n) { return static_cast<double>(n) - (size - 1) / 2; };
    std::complex<double> mean;
    std::complex<double> slope;
    for (std::size_t n = 0; framing.detrend != Detrend::none && n < framing.size; ++n) {
        mean += sample(n) / size;
        if (framing.detrend == Detrend::linear && framing.size > 1) {
            slope += sample(n) * (time(n) * 12 / (size * (size * size - 1)));
        }
    }
    std::complex<double> sum;
    for (std::size_t n = 0; n < framing.size; ++n) {
        sum += math::product(sample(n) - mean - slope * time(n), roots(n * bin % framing.fft_size)) * framing.weight(n);
    }
    return sum * framing.scale;
}

// The two inputs whose product is this output channel.
std::pair<std::size_t, std::size_t> inputs_of(const Problem& problem, std::size_t channel) {
    if (problem.product != Product::pairs) {
        return {channel, channel};
    }
    std::size_t first = 0;
    for (; channel >= problem.framing.channels - first; ++first) {
        channel -= problem.framing.channels - first;
    }
    return {first, first + channel};
}

// The problem without the options that only rearrange or rescale its output, and with averages that a trial completes.
Problem simplified(Problem problem) {
    if (problem.product == Product::bins) {
        problem.detect = problem.detect == Detect::none ? Detect::none : Detect::power;
    } else {
        problem.averages = std::clamp<std::size_t>(problem.framing.usual_samples() / problem.framing.hop / 2, 1,
                                                   problem.averages > 0 ? problem.averages : 4096);
    }
    problem.decibels = problem.one_sided = problem.framing.shift = false;
    problem.framing.zero_point = 127.5;
    return problem;
}

std::vector<dispatch::Task> tasks_of(const std::vector<Problem>& problems) {
    return dispatch::tasks_for(strategies(problems.front().product), problems);
}

}  // namespace

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full) {
    const Problem problem = simplified(full);
    const Framing& framing = problem.framing;
    const std::size_t averages = std::max<std::size_t>(1, problem.averages);
    const math::Roots roots(framing.fft_size);
    const auto answer = [&](std::span<const stream::Signal> inputs, std::size_t stream, std::size_t index) {
        const auto [first, second] = inputs_of(problem, stream / problem.bins());
        const std::size_t bin = stream % problem.bins();
        if (problem.product == Product::bins && problem.detect == Detect::none) {
            return bin_of(inputs[first], framing, roots, index, bin);
        }
        std::complex<double> total;
        for (std::size_t frame = index * averages; frame < (index + 1) * averages; ++frame) {
            const std::complex<double> x = bin_of(inputs[first], framing, roots, frame, bin);
            total += std::conj(x) * (first == second ? x : bin_of(inputs[second], framing, roots, frame, bin));
        }
        return total / static_cast<double>(averages);
    };
    const auto make = [&engine, problem](const dispatch::Constraints& constraints) -> StreamPtr {
        if (problem.product == Product::bins) {
            return std::make_unique<PreparedShortTime>(engine, problem, constraints);
        }
        return std::make_unique<Periodogram>(engine, problem, constraints);
    };
    return stream::make_trial(
        engine,
        {.input = problem.input,
         .output = problem.shape().output_type,
         .input_streams = framing.channels,
         .output_streams = problem.shape().output_frame_size(),
         .layout = framing.layout,
         .usual_frames = framing.usual_samples(),
         .outputs = [problem, averages](std::size_t samples) { return problem.framing.frames_in(samples) / averages; },
         .products = 4 * averages * framing.size,
         .memory = framing.size + averages * framing.hop,
         .make = make,
         .output_bins = problem.bins(),
         .answer_from_all = answer});
}

std::vector<dispatch::Task> stft_self_test_tasks() {
    return tasks_of({stft_problem(SampleType::ci16, {.size = 64, .hop = 64, .block_size = 130, .channels = 17})});
}

std::vector<dispatch::Task> welch_self_test_tasks() {
    return tasks_of({welch_problem(SampleType::i16, {.size = 40, .block_size = 900}),
                     welch_problem(SampleType::cf32, {.size = 48, .block_size = 200, .channels = 2})});
}

std::vector<dispatch::Task> cross_spectra_self_test_tasks() {
    return tasks_of({cross_spectra_problem(SampleType::cf32, {.size = 48, .block_size = 200})});
}

}  // namespace clsignal::spectrum
