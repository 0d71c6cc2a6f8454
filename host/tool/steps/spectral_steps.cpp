// The steps that turn samples into spectra, and spectra back into samples.
#include <array>

#include "tool/failure.hpp"
#include "tool/steps/fir_link.hpp"
#include "tool/steps/table.hpp"

namespace tool {
namespace {

using clsignal::AnyChain;
using clsignal::Scaling;

constexpr std::size_t longest_segment = 2 * max_channels - 2;

std::size_t size_of(const Step& step) { return step.count(main_value, 1, longest_segment); }

clsignal::Window window_of(const Step& step, const std::string& key, std::size_t size) {
    using enum clsignal::WindowKind;
    constexpr std::array kinds{hann,     hamming,  blackman, blackman_harris, nuttall,
                               flat_top, bartlett, cosine,   tukey,           boxcar};
    const std::size_t index = step.choice(key, {"hann", "hamming", "blackman", "blackmanharris", "nuttall", "flattop",
                                                "bartlett", "cosine", "tukey", "boxcar"});
    return clsignal::make_window<double>(kinds.at(index), size);
}

// The options that every kind of spectrum has.
template <class Options>
Options segments_of(const Step& step, const Plan& plan) {
    Options options;
    options.size = size_of(step);
    options.hop = step.count("hop", 1, 1 << 30, options.size - options.size / 2);
    options.window = window_of(step, "window", options.size);
    if (step.has("scaling")) {
        options.scaling = std::array{Scaling::spectrum, Scaling::density, Scaling::none}.at(
            step.choice("scaling", {"spectrum", "density", "none"}));
    }
    options.rate = plan.output().rate_hz.value_or(1);
    options.shift = step.is_on("shift");
    return options;
}

// Adds a link that gives a spectrum of `size` points for every `hop` frames. A hop of 0 means one spectrum in all.
void add_spectrum(const Step& step, Plan& plan, ChainLink link, std::size_t size, std::size_t hop) {
    constexpr double whole_recording = 1e18;
    Signal& signal = plan.signal;
    if (signal.bins > 1) {
        wrong_usage("the step '{}' takes samples in time, but the steps before it give spectra", step.text);
    }
    link.tail = Tail::kept;
    link.effort = 2;
    plan.add(std::move(link));
    signal.bins = signal.complex ? size : size / 2 + 1;
    signal.complex = true;
    signal.passband = {};
    signal.has_rate = signal.has_rate && hop > 0;
    signal.mapping.down *= hop > 0 ? static_cast<double>(hop) : whole_recording;
}

void plan_window(const Step& step, Plan& plan) {
    plan.add(
        {[weights = window_of(step, "kind", size_of(step))](const AnyChain& chain) { return chain.window(weights); }});
}

void plan_fft(const Step& step, Plan& plan) {
    const std::size_t size = size_of(step);
    const clsignal::Window boxcar = std::vector<double>(size, 1);
    plan.last_stft = {{.size = size, .hop = size, .window = boxcar, .scaling = Scaling::none}, plan.signal.complex};
    add_spectrum(step, plan, {[size](const AnyChain& chain) { return chain.fft(size); }}, size, size);
}

void plan_stft(const Step& step, Plan& plan) {
    const auto options = segments_of<clsignal::StftOptions>(step, plan);
    plan.last_stft = {segments_of<clsignal::IstftOptions>(step, plan), plan.signal.complex};
    add_spectrum(step, plan, {[options](const AnyChain& chain) { return chain.stft(options); }}, options.size,
                 options.hop);
}

// With a size, the spectra come from the recording, whose channels are the bins of one signal.
std::pair<clsignal::IstftOptions, bool> inverse_of(const Step& step, const Plan& plan) {
    if (!step.has(main_value)) {
        step.exclude({"hop", "window", "scaling", "shift"}, "a step that has no size");
        if (!plan.last_stft || plan.signal.bins == 1) {
            wrong_usage("the step '{}' needs an stft or an fft before it, or a size for spectra from a file",
                        step.text);
        }
        return *plan.last_stft;
    }
    auto options = segments_of<clsignal::IstftOptions>(step, plan);
    options.rate *= plan.signal.has_rate ? static_cast<double>(options.hop) : 1;
    const std::size_t bins = plan.signal.bins > 1 ? plan.signal.bins : plan.signal.channels;
    if (bins != options.size && bins != options.size / 2 + 1) {
        wrong_usage("the step '{}' takes {} bins, or {} for real samples, but there are {}", step.text, options.size,
                    options.size / 2 + 1, bins);
    }
    return {options, bins == options.size};
}

void plan_istft(const Step& step, Plan& plan) {
    const auto inverse = inverse_of(step, plan);
    make_complex(plan);
    const auto append = [inverse](const AnyChain& chain) {
        const auto type_of = inverse.second ? clsignal::complex_type_of : clsignal::real_type_of;
        return chain.istft(inverse.first, type_of(chain.output_type()));
    };
    plan.add({append, Tail::kept, 1});
    Signal& signal = plan.signal;
    signal.channels = signal.bins > 1 ? signal.channels : 1;
    signal.bins = 1;
    signal.complex = inverse.second;
    signal.mapping.up *= static_cast<double>(inverse.first.hop);
    signal.tail_frames = static_cast<double>(inverse.first.size);
}

template <class Options>
Options averages_of(const Step& step, const Plan& plan) {
    auto options = segments_of<Options>(step, plan);
    options.averages = step.count("averages", 1, 1 << 30, 0);
    options.detrend = std::array{clsignal::Detrend::none, clsignal::Detrend::constant, clsignal::Detrend::linear}.at(
        step.choice("detrend", {"none", "constant", "linear"}));
    return options;
}

void plan_welch(const Step& step, Plan& plan) {
    auto options = averages_of<clsignal::WelchOptions>(step, plan);
    options.decibels = step.is_on("db");
    add_spectrum(step, plan, {[options](const AnyChain& chain) { return chain.welch(options); }}, options.size,
                 options.hop * options.averages);
    plan.signal.complex = false;
}

void plan_cross_spectra(const Step& step, Plan& plan) {
    const auto options = averages_of<clsignal::CrossSpectraOptions>(step, plan);
    add_spectrum(step, plan, {[options](const AnyChain& chain) { return chain.cross_spectra(options); }}, options.size,
                 options.hop * options.averages);
    plan.signal.is_mixed = true;
    plan.signal.channels = plan.signal.channels * (plan.signal.channels + 1) / 2;
}

}  // namespace

std::vector<StepEntry> spectral_steps() {
    return {
        {"window", "N", "kind", "multiplies each run of N samples by a window, Hann by default", "", plan_window},
        {"fft", "N", "", "the unscaled FFT of each run of N samples", "fft", plan_fft},
        {"stft", "N", "hop window scaling shift", "a spectrum of N points for each hop", "stft", plan_stft},
        {"istft", "[N]", "hop window scaling shift", "turns spectra back into samples", "istft", plan_istft},
        {"welch", "N", "hop window scaling shift averages detrend db", "the mean power spectrum", "welch", plan_welch},
        {"cross-spectra", "N", "hop window scaling shift averages detrend",
         "the mean cross spectrum of each pair of channels", "cross-spectra", plan_cross_spectra},
    };
}

}  // namespace tool
