#include "spectrum/istft_problem.hpp"

#include <algorithm>
#include <cmath>

#include "common/fail.hpp"
#include "fft/options.hpp"

namespace clsignal::spectrum {
namespace {

// The tolerance is that of scipy.signal.check_NOLA, for a window whose peak is 1.
void require_invertible(const SynthesisProblem& problem) {
    constexpr double least_weight = 1e-10;
    const Framing& framing = problem.framing;
    for (std::size_t n = 0; n < framing.hop; ++n) {
        if (!(problem.total_weight(n, problem.overlap()) > least_weight)) {
            refuse(
                "window cannot be inverted at a hop of {}: sample {} of each hop has no weight, which breaks the "
                "nonzero overlap-add (NOLA) condition",
                framing.hop, n);
        }
    }
}

}  // namespace

SynthesisProblem istft_problem(SampleType output, const IstftOptions& options) {
    if (format_of(output).is_integer) {
        refuse("the output type is {}, but must be f32, cf32, f64 or cf64", format_of(output).name);
    }
    Framing framing = framing_for(output, stft_options_of(options));
    double peak = framing.window.empty() ? 1 : 0;
    for (const double weight : framing.window) {
        peak = std::max(peak, std::abs(weight));
    }
    for (double& weight : framing.window) {
        weight = peak > 0 ? weight / peak : 0;
    }
    framing.scale = 1 / (framing.scale * peak * static_cast<double>(framing.fft_size));
    SynthesisProblem problem{computed_type(output, 2), output, std::move(framing)};
    require_invertible(problem);
    return problem;
}

double SynthesisProblem::total_weight(std::size_t n, std::uint64_t earlier) const {
    double total = 0;
    for (std::uint64_t segment = 0; segment <= earlier && n < framing.size; ++segment, n += framing.hop) {
        total += framing.weight(n) * framing.weight(n);
    }
    return total;
}

fft::Problem SynthesisProblem::inverse_fft(std::size_t distance, std::size_t batch) const {
    const FftOptions options{
        .shape = {framing.fft_size}, .batch = batch, .bins = {.distance = distance}, .shift = framing.shift};
    fft::Problem inverse = fft::fft_setup(output, input, options).inverse.value();
    inverse.to.axes.front().kept = framing.size;
    inverse.to.distance = pitch();
    return inverse;
}

dispatch::CallUnit SynthesisProblem::call_unit() const {
    return {"frames", framing.channels * (bins() * format_of(input).bytes() + framing.hop * format_of(output).bytes())};
}

std::string SynthesisProblem::describe() const {
    const std::string text = fmt::format("overlap-add of {} points {} apart, to {}{}", framing.fft_size, framing.hop,
                                         format_of(output).name, framing.describe_extras());
    return framing.block_size > 0 ? fmt::format("{}, in calls of {}", text, framing.block_size) : text;
}

dispatch::Key SynthesisProblem::key() const {
    dispatch::Key key{
        .op = "istft",
        .traits = {{"output", std::string(format_of(output).name)}, {"points", std::to_string(framing.fft_size)}},
        .sizes = {{"hop", framing.hop}, {"frames", usual_frames()}},
        .reach = {{"hop", 4}, {"frames", 4}}};
    framing.add_traits(key);
    return key;
}

}  // namespace clsignal::spectrum
