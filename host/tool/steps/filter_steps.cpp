// The steps that filter.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "clsignal/iir_design.hpp"
#include "tool/failure.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/steps/band_design.hpp"
#include "tool/steps/fir_link.hpp"
#include "tool/steps/table.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

using clsignal::AnyChain;

bool has_linear_phase(const Taps& taps) {
    const auto mirrors = [](std::complex<double> tap, std::complex<double> opposite) {
        return std::abs(tap - std::conj(opposite)) <= 1e-9 * std::abs(tap);
    };
    return std::equal(taps.begin(), taps.end(), taps.rbegin(), mirrors);
}

// A delay surprises if it is a tenth of a second, or a good part of the recording.
void report_delay(const Step& step, const Plan& plan, const Taps& taps) {
    const Description signal = plan.output();
    const double frames = static_cast<double>(taps.size() - 1) / 2;
    const bool is_much = frames >= 100 && signal.frames && frames > static_cast<double>(*signal.frames) / 10;
    if (has_linear_phase(taps) && (is_much || (signal.rate_hz && frames >= 0.1 * *signal.rate_hz))) {
        notify("{}: the filter has {} taps, which delay the output by {}{}", step.text, taps.size(),
               signal.rate_hz ? seconds_text(simplest_near(frames / *signal.rate_hz, 5e-3))
                              : fmt::format("{} samples", frames),
               plan.is_live ? "" : fmt::format("; {} removes the delay", step.switch_for("zero-phase")));
    }
}

void add_both_ways(const Step& step, Plan& plan, const Filter& filter) {
    step.exclude({"method"}, step.switch_for("zero-phase"));
    if (filter.responses.size() > 1 || plan.signal.bins > 1) {
        wrong_usage("{} takes one filter for all channels, and samples in time", step.switch_for("zero-phase"));
    }
    if (!std::isfinite(std::abs(gains_of(filter, {0})[0]))) {
        wrong_usage("{} has a pole at 0 Hz, so it cannot run with {}", step.text, step.switch_for("zero-phase"));
    }
    if (std::ranges::any_of(filter.responses, has_imaginary_parts)) {
        make_complex(plan);
    }
    plan.add_zero_phase(filter);
}

void add_filter(const Step& step, Plan& plan, const Filter& filter, const Passband& passband = {}) {
    using enum clsignal::FirMethod;
    if (step.is_on("zero-phase")) {
        add_both_ways(step, plan, filter);
    } else if (filter.sections.empty()) {
        report_delay(step, plan, filter.responses[0]);
        const std::size_t method = step.choice("method", {"auto", "direct", "overlap-save", "partitioned"});
        add_fir(plan, filter.responses, std::array{automatic, direct, overlap_save, partitioned}.at(method));
    } else {
        step.exclude({"method"}, "a recursive filter");
        plan.add({.append = [sections = filter.sections](const AnyChain& chain) { return chain.iir(sections); },
                  .effort = 0.25 * static_cast<double>(filter.sections.size()),
                  .is_recursive = true,
                  .control = Control::sections,
                  .update = [sections = filter.sections](clsignal::PipelineStep iir) { iir.set_sections(sections); }});
    }
    plan.signal.passband = plan.signal.passband.within(passband);
    plan.last_filter = filter;
}

void plan_band(const Step& step, Plan& plan) {
    const BandDesign design = design_band(step, plan);
    add_filter(step, plan, design.filter, design.passband);
}

void plan_notch(const Step& step, Plan& plan) {
    const double frequency = cycles_in(step.word(), step.label(), plan);
    add_filter(step, plan, {.sections = clsignal::notch(frequency, step.positive("q", 30))});
}

template <Sections (*Design)(double, double, double)>
void plan_equaliser(const Step& step, Plan& plan) {
    const double frequency = cycles_in(step.word(), step.label(), plan);
    const double gain_db = parse_decibels(step.word("gain"), step.label("gain"));
    add_filter(step, plan, {.sections = Design(frequency, gain_db, step.positive("q", 1 / std::numbers::sqrt2))});
}

void plan_deemphasis(const Step& step, Plan& plan) {
    const double seconds = parse_seconds(step.word(), step.label());
    if (seconds == 0 || seconds > 1) {
        wrong_usage("{} is {} s, but must be a time constant such as 75us or 50us", step.label(), seconds);
    }
    add_filter(step, plan, {.sections = clsignal::deemphasis(seconds * plan.rate_hz())});
}

// Each section's poles lie inside the unit circle exactly if its coefficients lie inside this triangle.
void warn_if_unstable(const Filter& filter, const std::string& path) {
    for (const clsignal::Section& section : filter.sections) {
        const double a1 = section[4] / section[3];
        const double a2 = section[5] / section[3];
        if (std::abs(a2) > 1 || std::abs(a1) > 1 + a2 + 1e-12) {
            notify(
                "{} has an unstable section, so the output will grow without bound; are the columns b0 b1 b2 a0 a1 a2?",
                path);
            return;
        }
    }
}

void add_filter_from_file(const Step& step, Plan& plan, const Filter& filter) {
    warn_if_unstable(filter, step.word());
    add_filter(step, plan, filter, Passband::measured(filter));
}

void plan_taps(const Step& step, Plan& plan) {
    const Filter filter = read_filter_for(step.word(), plan);
    const std::size_t channels = plan.signal.channels * plan.signal.bins;
    if (filter.responses.size() > 1 && channels > 1 && filter.responses.size() != channels) {
        fail("{} has {} responses, but the signal has {} channels", step.word(), filter.responses.size(), channels);
    }
    if (filter.responses.size() == 1 && filter.responses[0].size() == 6 && filter.responses[0][3] == 1.0) {
        notify("{} is read as six taps; if it is the section b0 b1 b2 a0 a1 a2, give it to --sections or the step iir",
               step.word());
    }
    add_filter_from_file(step, plan, filter);
}

void plan_sections(const Step& step, Plan& plan) {
    add_filter_from_file(step, plan, {.sections = read_sections(plan.files.emplace_back(step.word()))});
}

// A row holds one output's taps for the first input, then those for the second input, and so on.
void plan_matrix(const Step& step, Plan& plan) {
    const std::vector<Taps> rows = read_rows(plan.files.emplace_back(step.word()));
    const std::size_t inputs = plan.signal.channels * plan.signal.bins;
    const std::size_t length = step.count("taps", 1, most_values, 1);
    if (rows[0].size() != inputs * length) {
        fail("{} has {} columns, but {} channels with taps={} need {}", step.word(), rows[0].size(), inputs, length,
             inputs * length);
    }
    std::vector<Taps> filters;
    for (const Taps& row : rows) {
        for (auto first = row.begin(); first != row.end(); first += static_cast<std::ptrdiff_t>(length)) {
            filters.emplace_back(first, first + static_cast<std::ptrdiff_t>(length));
        }
    }
    const auto taps = std::make_shared<TapViews>(filters);
    plan.add(
        {[=, outputs = rows.size()](const AnyChain& chain) { return chain.matrix(taps->views, {.outputs = outputs}); },
         length > 1 ? Tail::dropped : Tail::absent, static_cast<double>(rows.size()), length});
    plan.signal.complex = plan.signal.complex || taps->complex;
    plan.signal.is_mixed = true;
    plan.signal.bins = rows.size() % plan.signal.bins == 0 ? plan.signal.bins : 1;
    plan.signal.channels = rows.size() / plan.signal.bins;
}

}  // namespace

double cycles_in(std::string_view text, const std::string& label, const Plan& plan) {
    const double hz = parse_hz(text, label);
    if (hz >= plan.rate_hz() / 2) {
        wrong_usage("{} is {} Hz, but must be below half the rate, {} Hz", label, hz, plan.rate_hz() / 2);
    }
    return hz / plan.rate_hz();
}

Filter read_filter_for(const std::string& path, Plan& plan, double up) {
    if (path == "-" && plan.reads_standard_input()) {
        wrong_usage("IN and the taps cannot both be standard input");
    }
    std::ranges::copy(files_of(path), std::back_inserter(plan.files));
    Filter filter = read_taps(path);
    const std::optional<double> rate_hz = plan.output().rate_hz;
    if (filter.rate_hz && rate_hz && *filter.rate_hz != *rate_hz * up) {
        fail("{} has a sample rate of {} Hz, but the filter runs at {} Hz; resample the recording so that they agree",
             path, *filter.rate_hz, *rate_hz * up);
    }
    return filter;
}

std::vector<double> read_real_taps_for(const std::string& path, Plan& plan, double up) {
    const Filter filter = read_filter_for(path, plan, up);
    if (filter.responses.size() != 1 || has_imaginary_parts(filter.responses[0])) {
        fail("{} holds {}, but one set of real taps is needed here", path,
             filter.responses.empty()      ? "a recursive filter"
             : filter.responses.size() > 1 ? "several channels"
                                           : "complex taps");
    }
    return real_parts(filter.responses[0]);
}

std::vector<StepEntry> filter_steps() {
    constexpr std::string_view band_keys = "transition attenuation method order ripple zero-phase";
    constexpr std::string_view band_operators = "fir iir filtfilt";
    return {
        {"lowpass", "HZ", band_keys, "a Kaiser FIR filter, or with an order a Butterworth filter", band_operators,
         plan_band},
        {"highpass", "HZ", band_keys, "as lowpass", band_operators, plan_band},
        {"bandpass", "LO:HI", "transition attenuation method order ripple zero-phase one-sided",
         "as lowpass; on I/Q, a negative LO passes that band alone", band_operators, plan_band},
        {"bandstop", "LO:HI", band_keys, "as lowpass", band_operators, plan_band},
        {"notch", "HZ", "q zero-phase", "removes one frequency", "iir", plan_notch},
        {"peaking", "HZ", "gain q zero-phase", "an equaliser's bell", "iir", plan_equaliser<clsignal::peaking>},
        {"lowshelf", "HZ", "gain q zero-phase", "an equaliser's low shelf", "iir", plan_equaliser<clsignal::low_shelf>},
        {"highshelf", "HZ", "gain q zero-phase", "an equaliser's high shelf", "iir",
         plan_equaliser<clsignal::high_shelf>},
        {"deemphasis", "TIME", "", "FM de-emphasis, usually 75us or 50us", "iir", plan_deemphasis},
        {"filter", "FILE", "method zero-phase", "your own taps, or an impulse response", "fir matrix-fir", plan_taps},
        {"iir", "FILE", "zero-phase", "your own second-order sections", "iir", plan_sections},
        {"matrix", "FILE", "taps", "mixes the channels by a table with a row for each output", "matrix-fir",
         plan_matrix},
    };
}

}  // namespace tool
