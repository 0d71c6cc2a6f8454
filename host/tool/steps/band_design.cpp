#include "tool/steps/band_design.hpp"

#include <algorithm>
#include <cmath>

#include "clsignal/design.hpp"
#include "clsignal/iir_design.hpp"
#include "tool/failure.hpp"
#include "tool/steps/fir_link.hpp"
#include "tool/steps/table.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

// The cut-offs in cycles per sample. A low-pass starts at 0, and a high-pass ends at 0.5.
Interval cutoffs_of(const Step& step, const Plan& plan) {
    if (step.name == "lowpass" || step.name == "highpass") {
        const double cutoff = cycles_in(step.word(), step.label(), plan);
        return step.name == "lowpass" ? Interval{0, cutoff} : Interval{cutoff, 0.5};
    }
    const Interval hz = parse_interval(step.word(), step.label(), parse_offset_hz, "cut-off");
    const double rate_hz = plan.rate_hz();
    if (std::max(-hz.low, hz.high) > rate_hz / 2) {
        wrong_usage("{} is '{}', but must be within half the rate, {} Hz", step.label(), step.word(), rate_hz / 2);
    }
    return {hz.low / rate_hz, hz.high / rate_hz};
}

clsignal::KaiserOptions kaiser_options_of(const Step& step, const Plan& plan) {
    step.exclude({"ripple"}, "a FIR filter; give an order for a Chebyshev filter");
    clsignal::KaiserOptions options;
    if (step.has("transition")) {
        options.transition = cycles_in(step.word("transition"), step.label("transition"), plan);
    }
    if (step.has("attenuation")) {
        options.attenuation_db = parse_decibels(step.word("attenuation"), step.label("attenuation"));
    }
    return options;
}

Taps kaiser_taps(const std::string& name, const Interval& band, const clsignal::KaiserOptions& options) {
    const std::vector<double> real = name == "lowpass" ? clsignal::kaiser_lowpass<double>(band.high, options)
                                     : name == "highpass"
                                         ? clsignal::kaiser_highpass<double>(band.low, options)
                                         : clsignal::kaiser_bandpass<double>(band.low, band.high, options);
    Taps taps(real.begin(), real.end());
    if (name == "bandstop") {
        std::ranges::transform(taps, taps.begin(), std::negate());
        taps[taps.size() / 2] += 1;
    }
    return taps;
}

// By default the transition is narrow enough to stop 0 Hz, if the band does not reach it.
Taps one_sided_taps(const Interval& band, clsignal::KaiserOptions options) {
    const double half_width = (band.high - band.low) / 2;
    const double gap = std::abs(std::clamp(0.0, band.low, band.high));
    if (options.transition == 0 && gap > 0) {
        options.transition = std::min(half_width, gap) / 5;
    }
    return moved_to(clsignal::kaiser_lowpass<double>(half_width, options), band.low + half_width);
}

Sections recursive_sections(const Step& step, const Interval& band) {
    step.exclude({"transition", "attenuation", "method"}, "an order, which makes a recursive filter");
    const std::size_t order = step.count("order", 1, 32);
    if (!step.has("ripple")) {
        return step.name == "lowpass"    ? clsignal::butterworth_lowpass(order, band.high)
               : step.name == "highpass" ? clsignal::butterworth_highpass(order, band.low)
               : step.name == "bandpass" ? clsignal::butterworth_bandpass(order, band.low, band.high)
                                         : clsignal::butterworth_bandstop(order, band.low, band.high);
    }
    const double ripple_db = parse_decibels(step.word("ripple"), step.label("ripple"));
    return step.name == "lowpass"    ? clsignal::chebyshev1_lowpass(order, ripple_db, band.high)
           : step.name == "highpass" ? clsignal::chebyshev1_highpass(order, ripple_db, band.low)
           : step.name == "bandpass" ? clsignal::chebyshev1_bandpass(order, ripple_db, band.low, band.high)
                                     : clsignal::chebyshev1_bandstop(order, ripple_db, band.low, band.high);
}

}  // namespace

Taps moved_to(const std::vector<double>& taps, double centre) {
    return moved_up({taps.begin(), taps.end()}, centre, taps.size() / 2);
}

BandDesign design_band(const Step& step, const Plan& plan) {
    const Interval band = cutoffs_of(step, plan);
    const bool is_bandpass = step.name == "bandpass";
    if (is_bandpass && (step.is_on("one-sided") || (band.low < 0 && plan.signal.complex))) {
        step.exclude({"order"}, "a one-sided band, which is a FIR filter");
        return {{{one_sided_taps(band, kaiser_options_of(step, plan))}}, Passband({band})};
    }
    if ((is_bandpass || step.name == "bandstop") && band.low <= 0) {
        wrong_usage(
            "{} is '{}', but its cut-offs must be above 0 Hz{}", step.label(), step.word(),
            is_bandpass ? fmt::format(", unless you give {} for complex output", step.switch_for("one-sided")) : "");
    }
    if (is_bandpass && plan.signal.complex && !step.has("one-sided")) {
        notify(
            "on complex samples, this band-pass also passes the mirror band, from {} to {}; for one side alone, give "
            "{}{}",
            hz_text(-band.high * plan.rate_hz()), hz_text(-band.low * plan.rate_hz()), step.switch_for("one-sided"),
            step.has("order") ? " and no order" : "");
    }
    const Passband passband = step.name == "bandstop" ? Passband({{-band.low, band.low}, {band.high, 1 - band.high}})
                                                      : Passband::mirrored(band.low, band.high);
    if (step.has("order")) {
        return {{.sections = recursive_sections(step, band)}, passband};
    }
    return {{{kaiser_taps(step.name, band, kaiser_options_of(step, plan))}}, passband};
}

}  // namespace tool
