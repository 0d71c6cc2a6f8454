// The steps that shift a signal in frequency, or that change its rate.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "clsignal/design.hpp"
#include "tool/failure.hpp"
#include "tool/steps/fir_link.hpp"
#include "tool/steps/table.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

using clsignal::AnyChain;

// A FIR filter's output takes as long as a sample of an FFT for every 100 taps.
constexpr double taps_per_effort = 100;

void change_rate(Signal& signal, double up, double down) {
    signal.mapping.up *= up;
    signal.mapping.down *= down;
    signal.tail_frames = std::ceil(signal.tail_frames * up / down);
}

void plan_shift(const Step& step, Plan& plan) {
    const double hz = parse_offset_hz(step.word(), step.label());
    if (hz != 0 && std::abs(hz) > plan.rate_hz() / 2) {
        wrong_usage("{} is {} Hz, but is an offset from the recording's centre, within half the rate: {} Hz",
                    step.label(), hz, plan.rate_hz() / 2);
    }
    const double frequency = hz == 0 ? 0 : hz / plan.rate_hz();
    add_shift(plan, frequency);
    plan.signal.mapping.shift_hz += hz;
    plan.signal.passband = plan.signal.passband.mapped(1, -frequency);
}

// Two frequencies alias if they land on one, so the band is then narrower than the decimation would make it.
void warn_of_aliases(const Step& step, const Plan& plan, double decimation) {
    constexpr double tolerance = 0.98;
    const Passband& passband = plan.signal.passband;
    if (passband.mapped(decimation, 0).width() >= tolerance * decimation * passband.width()) {
        return;
    }
    const std::optional<double> rate_hz = plan.output().rate_hz;
    notify("{}: the output will alias, since the band that reaches this step does not fit the new rate; {} {} first",
           step.text, plan.signal.complex ? "low-pass to below" : "cut off what lies above",
           rate_hz ? hz_text(*rate_hz / decimation / 2) : fmt::format("{:.4g} cycles per sample", 0.5 / decimation));
}

void plan_decimate(const Step& step, Plan& plan) {
    const std::size_t decimation = step.count(main_value, 1, largest_decimation);
    warn_of_aliases(step, plan, static_cast<double>(decimation));
    add_decimation(plan, decimation);
    plan.signal.passband = plan.signal.passband.mapped(static_cast<double>(decimation), 0);
    change_rate(plan.signal, 1, static_cast<double>(decimation));
}

// The first convergent of the ratio's continued fraction that is exact to rounding, if its terms are at most `most`.
std::optional<Mapping> fraction_of(const Mapping& ratio, double most) {
    std::array<double, 2> up{1, 0};
    std::array<double, 2> down{0, 1};
    double rest = ratio.up / ratio.down;
    while (down[0] == 0 || up[0] == 0 ||
           std::abs(up[0] * ratio.down - down[0] * ratio.up) > 1e-12 * up[0] * ratio.down) {
        const double whole = std::floor(rest + 1e-7);
        up = {whole * up[0] + up[1], up[0]};
        down = {whole * down[0] + down[1], down[0]};
        rest = 1 / (rest - whole);
        if (!(up[0] <= most && down[0] <= most && whole >= 0)) {
            return std::nullopt;
        }
    }
    return Mapping{up[0], down[0]};
}

Mapping resampling_ratio_of(const Step& step, const Plan& plan) {
    constexpr std::size_t largest_term = 1 << 16;
    if (step.has(main_value)) {
        step.exclude({"up", "down", "taps"}, "a new rate");
        const Mapping ratio{parse_hz(step.word(), step.label()), plan.rate_hz()};
        if (std::max(ratio.up / ratio.down, ratio.down / ratio.up) > largest_term) {
            wrong_usage("{} is {} Hz, but must be within a factor of {} of the rate, {} Hz", step.label(), ratio.up,
                        largest_term, ratio.down);
        }
        return ratio;
    }
    if (!step.has("up") && !step.has("down")) {
        wrong_usage("the step '{}' needs a new rate, as in resample:48k, or a ratio, as in resample:up=3,down=2",
                    step.text);
    }
    const std::size_t up = step.count("up", 1, 1 << 30, 1);
    const std::size_t down = step.count("down", 1, 1 << 30, 1);
    const std::size_t reduced_up = up / std::gcd(up, down);
    const std::size_t reduced_down = down / std::gcd(up, down);
    if (std::max(reduced_up, reduced_down) > largest_term) {
        wrong_usage("{} and {} are {} and {} in their lowest terms, but the limit is {}", step.label("up"),
                    step.label("down"), reduced_up, reduced_down, largest_term);
    }
    return {static_cast<double>(reduced_up), static_cast<double>(reduced_down)};
}

// Returns taps with a gain of `up`, or no taps to leave the design to the library.
std::vector<double> resampling_taps_of(const Step& step, Plan& plan, const Mapping& fraction) {
    std::vector<double> taps;
    if (step.has("taps")) {
        step.exclude({"quality"}, "your own taps");
        taps = read_real_taps_for(step.word("taps"), plan, fraction.up);
    } else if (step.has(main_value) && !step.has("quality") && fraction.up != fraction.down) {
        const double nyquist = 0.5 / std::max(fraction.up, fraction.down);
        taps = clsignal::kaiser_lowpass<double>(0.95 * nyquist, {.transition = 0.1 * nyquist, .attenuation_db = 102});
    }
    std::ranges::transform(taps, taps.begin(), [&](double tap) { return tap * fraction.up; });
    return taps;
}

void plan_resample(const Step& step, Plan& plan) {
    using enum clsignal::ResamplerQuality;
    const Mapping wanted = resampling_ratio_of(step, plan);
    // Beyond these terms, a polyphase filter would have too many taps, so the library interpolates.
    const double largest_term = step.has("quality") ? 4096 : step.has(main_value) ? 30'000 : HUGE_VAL;
    const std::optional<Mapping> fraction = std::max(wanted.up, wanted.down) <= largest_term && !step.has(main_value)
                                                ? wanted
                                                : fraction_of(wanted, largest_term);
    const Mapping ratio = fraction.value_or(wanted);
    clsignal::ResamplerOptions options{.remove_delay = true};
    if (step.has("quality")) {
        options.quality =
            std::array{low, medium, high, best}.at(step.choice("quality", {"low", "medium", "high", "best"}));
    }
    std::vector<double> taps;
    if (fraction) {
        options.up = static_cast<std::size_t>(ratio.up);
        options.down = static_cast<std::size_t>(ratio.down);
        taps = resampling_taps_of(step, plan, ratio);
    } else {
        options.ratio = ratio.up / ratio.down;
        options.max_drift = 0;
    }
    const double effort =
        ratio.up / ratio.down + (taps.empty() ? 1 : static_cast<double>(taps.size()) / taps_per_effort / ratio.down);
    const auto append = [=](const AnyChain& chain) {
        return taps.empty() ? chain.resample(options) : chain.resample(taps, options);
    };
    plan.add_aligned({.append = append, .effort = effort}, ratio);
    const double kept = 0.5 * std::min(1.0, ratio.up / ratio.down);
    plan.signal.passband = plan.signal.passband.within(Passband::mirrored(0, kept)).mapped(ratio.down / ratio.up, 0);
    change_rate(plan.signal, ratio.up, ratio.down);
}

// Neighbouring channels cross over at half amplitude (-6 dB).
void plan_channelize(const Step& step, Plan& plan) {
    const std::size_t channels = step.count(main_value, 2, max_channels);
    const std::size_t decimation = step.count("decimate", 1, largest_decimation, channels);
    const std::vector<double> taps = step.has("taps")
                                         ? read_real_taps_for(step.word("taps"), plan)
                                         : clsignal::kaiser_lowpass<double>(0.5 / static_cast<double>(channels));
    const double frame_effort = static_cast<double>(channels) + static_cast<double>(taps.size()) / taps_per_effort;
    plan.add({[=](const AnyChain& chain) {
                  return chain.channelize(taps, {.channels = channels, .decimation = decimation});
              },
              Tail::dropped, frame_effort / static_cast<double>(decimation)});
    plan.signal.complex = true;
    plan.signal.channels *= channels;
    plan.signal.tail_frames += plan.keeps_tails() ? static_cast<double>(taps.size()) : 0;
    plan.signal.passband = Passband::mirrored(0, 0.5 * static_cast<double>(decimation) / static_cast<double>(channels));
    change_rate(plan.signal, 1, static_cast<double>(decimation));
}

}  // namespace

std::vector<StepEntry> rate_steps() {
    return {
        {"shift", "HZ", "", "brings this offset from the centre to 0 Hz", "shift down-convert", plan_shift},
        {"decimate", "D", "", "keeps every D-th sample, after a filter of yours", "fir down-convert", plan_decimate},
        {"resample", "[HZ]", "quality up down taps", "changes to any rate, with no delay and no aliases",
         "resample any-ratio", plan_resample},
        {"channelize", "M", "decimate taps", "splits each channel into M equally spaced bands", "channelize",
         plan_channelize},
    };
}

}  // namespace tool
