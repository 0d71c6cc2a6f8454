// The steps that work sample by sample: gains, detectors, demodulators and the user's own function.
#include <algorithm>
#include <cmath>

#include "clsignal/design.hpp"
#include "tool/failure.hpp"
#include "tool/parsing/lines.hpp"
#include "tool/steps/band_design.hpp"
#include "tool/steps/fir_link.hpp"
#include "tool/steps/table.hpp"

namespace tool {
namespace {

using clsignal::AnyChain;
using clsignal::Detect;

// A demodulated signal is real, may fill the band, and has no centre frequency.
void demodulate(Signal& signal) {
    signal.complex = false;
    signal.passband = {};
    signal.mapping.keeps_frequencies = false;
}

// A length is a number of frames, or a time if it has a unit.
double frames_in(const Step& step, const std::string& key, const Plan& plan) {
    if (step.word(key).ends_with('s')) {
        return parse_seconds(step.word(key), step.label(key)) * plan.rate_hz();
    }
    return static_cast<double>(step.count(key, 1, std::size_t{1} << 40U));
}

void plan_gain(const Step& step, Plan& plan) {
    const double factor = parse_gain(step.word(), step.label());
    plan.add({.append = [factor](const AnyChain& chain) { return chain.gain(factor); },
              .control = Control::gain,
              .update = [factor](clsignal::PipelineStep gain) { gain.set_gain(factor); }});
}

// The default level leaves room for peaks, so that the result can be played.
void plan_agc(const Step& step, Plan& plan) {
    clsignal::AgcOptions options{.level = step.has(main_value) ? parse_gain(step.word(), step.label()) : 0.1};
    if (step.has("time")) {
        options.time_constant = frames_in(step, "time", plan);
    } else if (plan.signal.has_rate) {
        options.time_constant = std::clamp(0.1 * plan.rate_hz(), 1000.0, 16e6);
    }
    if (step.has("max-gain")) {
        options.max_gain = parse_gain(step.word("max-gain"), step.label("max-gain"));
    }
    plan.add(
        {.append = [options](const AnyChain& chain) { return chain.agc(options); }, .effort = 1, .is_recursive = true});
}

void plan_fm(const Step& step, Plan& plan) {
    if (!plan.signal.complex) {
        wrong_usage(
            "the step '{}' takes complex samples; give --iq for channels of I and Q, or first tune to the carrier and "
            "filter, as in shift:10k lowpass:3k",
            step.text);
    }
    const double deviation = cycles_in(step.word(), step.label(), plan);
    plan.add({.append = [deviation](const AnyChain& chain) { return chain.fm_demodulate(deviation); }, .effort = 1});
    demodulate(plan.signal);
}

void plan_real(const Step& /*step*/, Plan& plan) {
    if (!plan.signal.complex) {
        plan.add({[](const AnyChain& chain) { return chain.gain(1); }});
        return;
    }
    plan.add({[](const AnyChain& chain) { return chain.real(); }});
    const Passband both_sides = plan.signal.passband.with_mirror();
    demodulate(plan.signal);
    plan.signal.passband = both_sides;
}

template <Detect Kind>
void plan_detector(const Step& /*step*/, Plan& plan) {
    plan.add({[](const AnyChain& chain) { return chain.detect(Kind); }});
    demodulate(plan.signal);
}

// scipy.signal.hilbert needs the whole recording in memory, so a FIR filter takes its place.
// The filter has a gain of two from `lowest` to half the rate less `lowest`, and stops the negative frequencies.
void add_analytic(const Step& step, Plan& plan, Detect detect) {
    constexpr double usual_lowest = 1.0 / 4000;
    if (plan.signal.complex) {
        wrong_usage("the step '{}' takes real samples", step.text);
    }
    const double band_start = plan.signal.passband.lowest();
    const double lowest = step.has("lowest") ? cycles_in(step.word("lowest"), step.label("lowest"), plan)
                          : band_start > 0   ? std::clamp(band_start / 4, 1e-5, usual_lowest)
                                             : usual_lowest;
    Taps taps =
        moved_to(clsignal::kaiser_lowpass<double>(0.25, {.transition = 2 * lowest, .attenuation_db = 100}), 0.25);
    std::ranges::transform(taps, taps.begin(), [](std::complex<double> tap) { return 2.0 * tap; });
    const auto append = [taps, detect](const AnyChain& chain) {
        return detect == Detect::none ? chain.filter(taps) : chain.filter(taps).detect(detect);
    };
    plan.add_aligned({append, Tail::kept, 2, taps.size()}, {}, taps.size() / 2);
    plan.signal.complex = true;
    plan.signal.passband = plan.signal.passband.within(Passband({{0, 0.5}}));
}

void plan_analytic(const Step& step, Plan& plan) { add_analytic(step, plan, Detect::none); }

// An envelope is about as wide as the band that it comes from.
void plan_envelope(const Step& step, Plan& plan) {
    if (plan.signal.complex) {
        step.exclude({"lowest"}, "complex samples");
        plan.add({[](const AnyChain& chain) { return chain.detect(Detect::magnitude); }});
    } else {
        add_analytic(step, plan, Detect::magnitude);
    }
    const double width = plan.signal.passband.width();
    demodulate(plan.signal);
    plan.signal.passband = Passband::mirrored(0, width);
}

void plan_integrate(const Step& step, Plan& plan) {
    const double frames = std::round(frames_in(step, main_value, plan));
    if (frames < 1 || frames > 1e12) {
        wrong_usage("{} is {} samples, but must be from 1 to 10^12", step.label(), frames);
    }
    plan.add(
        {[frames](const AnyChain& chain) { return chain.integrate(static_cast<std::size_t>(frames)); }, Tail::kept});
    plan.signal.passband = {};
    plan.signal.mapping.down *= frames;
}

void plan_map(const Step& step, Plan& plan) {
    constexpr std::size_t longest_source = 1 << 20;
    const std::string bytes = read_whole(plan.files.emplace_back(step.word()), longest_source);
    LineReader lines(reading(bytes), step.word(), longest_source);
    std::string source;
    while (const std::optional<Line> line = lines.next()) {
        source.append(line->text).push_back('\n');
    }
    const bool complex = step.has("output") ? step.choice("output", {"real", "complex"}) == 1 : plan.signal.complex;
    plan.add({[=, with_previous = step.is_on("previous")](const AnyChain& chain) {
        const clsignal::SampleType type =
            (complex ? clsignal::complex_type_of : clsignal::real_type_of)(chain.output_type());
        return with_previous ? chain.map_with_previous(source, type) : chain.map(source, type);
    }});
    plan.needs_opencl = true;
    plan.signal.complex = complex;
    plan.signal.passband = {};
}

}  // namespace

std::vector<StepEntry> sample_steps() {
    return {
        {"gain", "FACTOR", "", "multiplies by a factor such as 0.5, or a level such as -6dB", "", plan_gain},
        {"agc", "[RMS]", "time max-gain", "automatic gain control, to an RMS of 0.1 by default", "merge", plan_agc},
        {"fm", "HZ", "", "demodulates FM, with an output of 1.0 at a deviation of HZ", "fm", plan_fm},
        {"envelope", "", "lowest", "the magnitude of the analytic signal, which demodulates AM", "fir", plan_envelope},
        {"analytic", "", "lowest", "makes real samples complex, with positive frequencies only", "fir", plan_analytic},
        {"real", "", "", "keeps the real part", "", plan_real},
        {"magnitude", "", "", "the absolute value", "", plan_detector<Detect::magnitude>},
        {"power", "", "", "the squared magnitude", "", plan_detector<Detect::power>},
        {"power-db", "", "", "the power in dB", "", plan_detector<Detect::power_db>},
        {"integrate", "N", "", "the mean of every N frames, or of a time such as 100ms", "integrate", plan_integrate},
        {"map", "FILE", "output previous", "your own function on each sample, in OpenCL C", "", plan_map},
    };
}

}  // namespace tool
