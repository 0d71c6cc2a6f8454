#include "tool/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tool/plot/chart.hpp"
#include "tool/steps/passband.hpp"

namespace tool {
namespace {

constexpr double left_margin = 90;
constexpr double chart_width = 1024;

double decibels(double power) { return std::isnan(power) ? power : 10 * std::log10(std::max(power, 1e-30)); }

Axis frequency_axis(const Spectrogram& spectrogram, const View& view) {
    return {spectrogram.shown.low, spectrogram.shown.high, "Frequency",
            spectrogram.signal.rate_hz ? "Hz" : "cycles per sample", view.is_logarithmic};
}

// The bins on the axis, with one more at each end so that the curve reaches the frame.
std::vector<Point> levels_of(const Spectrogram& spectrogram, const Axis& axis, double offset_hz = 0) {
    const std::vector<double> powers = spectrogram.clean_segments > 0 ? spectrogram.mean() : std::vector<double>();
    const auto frequency = [&](std::size_t bin, double step) {
        return spectrogram.frequency(static_cast<double>(bin) + step) + offset_hz;
    };
    std::vector<Point> points;
    for (std::size_t bin = 0; bin < powers.size(); ++bin) {
        if (frequency(bin, 1) > axis.from && frequency(bin, -1) < axis.to &&
            (!axis.logarithmic || frequency(bin, 0) > 0)) {
            points.push_back({frequency(bin, 0), decibels(powers[bin])});
        }
    }
    return points;
}

// An axis from the quantile `lowest` of the levels to their maximum, in multiples of 5 and at most `span` long.
Axis level_axis(std::vector<double> levels, double lowest, double span, std::string name, std::string unit) {
    std::erase_if(levels, [](double level) { return !std::isfinite(level); });
    levels.resize(std::max<std::size_t>(levels.size(), 1));
    const auto quantile = levels.begin() + static_cast<std::ptrdiff_t>(lowest * static_cast<double>(levels.size()));
    std::ranges::nth_element(levels, quantile);
    const double top = 5 * std::ceil(std::ranges::max(levels) / 5 + 0.2);
    const double bottom = 5 * std::floor(*quantile / 5);
    return {std::clamp(bottom, top - span, top - 20), top, std::move(name), std::move(unit)};
}

std::vector<double> heights(const std::vector<std::vector<Point>>& curves) {
    std::vector<double> values;
    for (const std::vector<Point>& curve : curves) {
        std::ranges::transform(curve, std::back_inserter(values), &Point::y);
    }
    return values;
}

std::string density_unit(const Spectrogram& spectrogram) {
    return spectrogram.signal.rate_hz ? "dBFS/Hz" : "dBFS per cycle/sample";
}

Axis power_axis(std::vector<double> levels, double lowest, double span, const Spectrogram& spectrogram,
                const View& view) {
    if (view.levels_db) {
        return {view.levels_db->low, view.levels_db->high, "Power", density_unit(spectrogram)};
    }
    return level_axis(std::move(levels), lowest, span, "Power", density_unit(spectrogram));
}

std::string resolution_of(const Spectrogram& spectrogram) {
    const double spacing = spectrogram.signal.rate_hz.value_or(1) / static_cast<double>(spectrogram.size);
    return spectrogram.signal.rate_hz ? "bins of " + hz_text(simplest_near(spacing, 1e-3))
                                      : fmt::format("bins of {:.3g} cycles per sample", spacing);
}

std::string channels_of(const Spectrogram& spectrogram, const View& view) {
    return view.channel                      ? fmt::format("; channel {}", *view.channel)
           : spectrogram.channels.size() > 1 ? fmt::format("; the mean of {} channels", spectrogram.channels.size())
                                             : "";
}

// One curve for each response that is in view.
std::vector<std::vector<Point>> gain_curves(const FilterResponse& response, const Axis& axis, double centre,
                                            double rate, const View& view) {
    const Filter& filter = response.filter;
    const std::size_t responses = std::max<std::size_t>(1, filter.responses.size());
    const std::size_t taps = filter.sections.empty() ? filter.responses[0].size() : 1;
    std::vector<double> cycles(std::clamp<std::size_t>((std::size_t{1} << 28U) / taps / responses, 256, 4096));
    for (std::size_t i = 0; i < cycles.size(); ++i) {
        cycles[i] = (axis.value_at(static_cast<double>(i) / static_cast<double>(cycles.size() - 1)) - centre) / rate;
    }
    std::vector<std::vector<Point>> curves;
    for (std::size_t index = 0; index < responses; ++index) {
        if (responses > 1 && view.channel.value_or(index) != index) {
            continue;
        }
        std::vector<Point>& curve = curves.emplace_back();
        for (const std::complex<double> gain : gains_of(filter, cycles, index)) {
            const double magnitude = response.gain * (response.runs_twice ? std::norm(gain) : std::abs(gain));
            curve.push_back({centre + cycles[curve.size()] * rate, decibels(magnitude * magnitude)});
        }
    }
    return curves;
}

std::string summary_of(const FilterResponse& response) {
    const Filter& filter = response.filter;
    std::string text = filter.sections.empty() ? fmt::format("{} taps", filter.responses[0].size())
                                               : fmt::format("{} second-order sections", filter.sections.size());
    if (filter.responses.size() > 1) {
        text += fmt::format(" in each of {} responses", filter.responses.size());
    }
    return response.runs_twice ? text + ", forwards and backwards" : text;
}

void draw_title(Canvas& canvas, const std::string& title, const std::string& details) {
    canvas.text({left_margin, 22}, title, {16});
    canvas.text({left_margin, 44}, details, {12});
}

}  // namespace

std::unique_ptr<Canvas> open_picture(const std::string& path) { return std::make_unique<Canvas>(path, 1240, 860); }

void draw_spectrum(Canvas& canvas, const std::string& title, const Spectrogram& spectrogram, const View& view) {
    const Description& signal = spectrogram.signal;
    draw_title(canvas, title,
               fmt::format("{} samples, in Hann windows of {}, with {}{}", spectrogram.frames, spectrogram.size,
                           resolution_of(spectrogram), channels_of(spectrogram, view)));
    const Axis across = frequency_axis(spectrogram, view);
    const std::vector<Point> mean = levels_of(spectrogram, across);
    Chart above(canvas, {left_margin, 60, chart_width, 210}, across,
                power_axis(heights({mean}), 0, 160, spectrogram, view));
    above.curve(mean, blue);
    above.label();

    std::vector<double> levels;
    for (const std::vector<double>& row : spectrogram.rows) {
        std::ranges::transform(row, std::back_inserter(levels), decibels);
    }
    const Axis scale = power_axis(levels, 0.1, 100, spectrogram, view);
    std::ranges::transform(levels, levels.begin(), [&](double level) { return scale.fraction_of(level); });
    const Box falls{left_margin, 325, chart_width, 480};
    const double rate = signal.rate_hz.value_or(1);
    const double start = static_cast<double>(spectrogram.first_frame) / rate;
    const double length = static_cast<double>(spectrogram.rows.size() * spectrogram.row_frames) / rate;
    Chart below(canvas, falls, across, {start + length, start, "Time", signal.rate_hz ? "s" : "samples"});
    canvas.image(falls, levels, spectrogram.rows.front().size());
    below.label();

    std::vector<double> ramp(240);
    std::ranges::generate(ramp, [row = 240.0]() mutable { return (--row + 0.5) / 240; });
    const Box bar{falls.right() + 20, falls.top, 18, falls.height};
    Chart colours(canvas, bar, {}, scale);
    canvas.image(bar, ramp, 1);
    colours.label(true);
}

void draw_filter(Canvas& canvas, const std::string& title, const FilterResponse& response, const Spectrogram& before,
                 const Spectrogram& after, const View& view) {
    const double rate = before.signal.rate_hz.value_or(1);
    const double centre = centre_of(before.signal) + response.shift_hz;
    Axis across = frequency_axis(before, view);
    if (after.signal.encoding.complex && !before.signal.encoding.complex && !view.frequencies && !view.is_logarithmic) {
        across.from = -rate / 2;
    }
    const std::vector<std::vector<Point>> gains = gain_curves(response, across, centre, rate, view);
    draw_title(
        canvas, title,
        fmt::format("{}; spectra with {}{}", summary_of(response), resolution_of(before), channels_of(after, view)));
    Chart above(canvas, {left_margin, 60, chart_width + 90, 320}, across,
                level_axis(heights(gains), 0.05, 220, "Gain", "dB"));
    for (std::size_t i = 0; i < gains.size(); ++i) {
        above.curve(gains[i], i % 2 == 0 ? blue : orange);
    }
    above.label();

    // Without a rate, the output's frequencies and densities are per output sample.
    Spectrogram comparable = after;
    if (!after.signal.rate_hz) {
        const double decimation = static_cast<double>(before.size) / static_cast<double>(after.size);
        comparable.signal.rate_hz = 1 / decimation;
        comparable.signal.centre_hz.reset();
        for (std::vector<double>& powers : comparable.channels) {
            std::ranges::transform(powers, powers.begin(), [=](double power) { return power * decimation; });
        }
    }
    const std::vector curves{levels_of(before, across),
                             levels_of(comparable, across, centre - centre_of(comparable.signal))};
    Chart below(canvas, {left_margin, 455, chart_width + 90, 350}, across,
                power_axis(heights(curves), 0.02, 200, before, view));
    below.curve(curves[0], grey);
    below.curve(curves[1], blue);
    below.label();
    below.legend({{"before", grey}, {"after", blue}});
}

}  // namespace tool
