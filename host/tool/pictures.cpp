#include "tool/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clsignal/design.hpp"
#include "tool/plot/chart.hpp"

namespace tool {
namespace {

constexpr double left_margin = 90;
constexpr double chart_width = 1024;

double decibels(double power) { return 10 * std::log10(std::max(power, 1e-30)); }

Axis frequency_axis(const Spectrogram& spectrogram) {
    const auto bins = static_cast<double>(spectrogram.channels.front().size());
    return {spectrogram.frequency(-0.5), spectrogram.frequency(bins - 0.5), "Frequency",
            spectrogram.signal.rate_hz ? "Hz" : "cycles per sample"};
}

std::vector<Point> levels_of(const Spectrogram& spectrogram, double offset_hz = 0) {
    std::vector<Point> points;
    for (const double power : spectrogram.rows.empty() ? std::vector<double>() : spectrogram.mean()) {
        points.push_back({spectrogram.frequency(static_cast<double>(points.size())) + offset_hz, decibels(power)});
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

void draw_title(Canvas& canvas, const std::string& title, const std::string& details) {
    canvas.text({left_margin, 22}, title, {16});
    canvas.text({left_margin, 44}, details, {12});
}

}  // namespace

std::unique_ptr<Canvas> open_picture(const std::string& path) { return std::make_unique<Canvas>(path, 1240, 860); }

void draw_spectrum(Canvas& canvas, const std::string& title, const Spectrogram& spectrogram) {
    const Description& signal = spectrogram.signal;
    draw_title(canvas, title,
               fmt::format("{} samples, in Hann windows of {}{}", spectrogram.frames, spectrogram.size,
                           signal.channels > 1 ? fmt::format("; the mean of {} channels", signal.channels) : ""));
    const std::vector<Point> mean = levels_of(spectrogram);
    Chart above(canvas, {left_margin, 60, chart_width, 210}, frequency_axis(spectrogram),
                level_axis(heights({mean}), 0, 160, "Power", density_unit(spectrogram)));
    above.curve(mean, blue);
    above.label();

    std::vector<double> levels;
    for (const std::vector<double>& row : spectrogram.rows) {
        std::ranges::transform(row, std::back_inserter(levels), decibels);
    }
    const Axis scale = level_axis(levels, 0.1, 100, "Power", density_unit(spectrogram));
    std::ranges::transform(levels, levels.begin(),
                           [&](double level) { return (level - scale.from) / (scale.to - scale.from); });
    const Box falls{left_margin, 325, chart_width, 480};
    const double length =
        static_cast<double>(spectrogram.rows.size() * spectrogram.row_frames) / signal.rate_hz.value_or(1);
    Chart below(canvas, falls, frequency_axis(spectrogram), {length, 0, "Time", signal.rate_hz ? "s" : "samples"});
    canvas.image(falls, levels, spectrogram.rows.front().size());
    below.label();

    std::vector<double> ramp(240);
    std::ranges::generate(ramp, [row = 240.0]() mutable { return (--row + 0.5) / 240; });
    const Box bar{falls.right() + 20, falls.top, 18, falls.height};
    Chart colours(canvas, bar, {}, scale);
    canvas.image(bar, ramp, 1);
    colours.label(true);
}

void draw_filter(Canvas& canvas, const std::string& title, const std::vector<Taps>& responses, double shift_hz,
                 const Spectrogram& before, const Spectrogram& after) {
    const double rate = before.signal.rate_hz.value_or(1);
    const double centre = before.signal.centre_hz.value_or(0) + shift_hz;
    Axis across = frequency_axis(before);
    across.from = after.signal.encoding.complex && !before.signal.encoding.complex ? -rate / 2 : across.from;
    std::vector<double> cycles(
        std::clamp<std::size_t>((std::size_t{1} << 28) / responses.front().size() / responses.size(), 256, 4096));
    for (std::size_t i = 0; i < cycles.size(); ++i) {
        cycles[i] =
            (std::lerp(across.from, across.to, static_cast<double>(i) / static_cast<double>(cycles.size() - 1)) -
             centre) /
            rate;
    }
    std::vector<std::vector<Point>> gains;
    for (const Taps& taps : responses) {
        std::vector<Point>& curve = gains.emplace_back();
        for (const std::complex<double> gain : clsignal::frequency_response(taps, cycles)) {
            curve.push_back({centre + cycles[curve.size()] * rate, decibels(std::norm(gain))});
        }
    }
    draw_title(canvas, title,
               fmt::format("{} taps{}", responses.front().size(),
                           responses.size() > 1 ? fmt::format(" in each of {} responses", responses.size()) : ""));
    Chart above(canvas, {left_margin, 60, chart_width + 90, 320}, across,
                level_axis(heights(gains), 0.05, 220, "Gain", "dB"));
    for (std::size_t i = 0; i < gains.size(); ++i) {
        above.curve(gains[i], i % 2 == 0 ? blue : orange);
    }
    above.label();

    const std::vector curves{levels_of(before), levels_of(after, centre - after.signal.centre_hz.value_or(0))};
    Chart below(canvas, {left_margin, 455, chart_width + 90, 350}, across,
                level_axis(heights(curves), 0.02, 200, "Power", density_unit(before)));
    below.curve(curves[0], grey);
    below.curve(curves[1], blue);
    below.label();
    below.legend({{"before", grey}, {"after", blue}});
}

}  // namespace tool
