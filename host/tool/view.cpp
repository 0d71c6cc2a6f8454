#include "tool/view.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tool {

double centre_of(const Description& signal) {
    return signal.rate_hz && signal.encoding.complex ? signal.centre_hz.value_or(0) : 0;
}

double bin_frequency(const Description& signal, std::size_t size, double bin) {
    const std::size_t zero = signal.encoding.complex ? size / 2 : 0;
    return centre_of(signal) +
           (bin - static_cast<double>(zero)) / static_cast<double>(size) * signal.rate_hz.value_or(1);
}

std::pair<std::uint64_t, std::uint64_t> frames_shown(const Description& signal, const View& view) {
    const std::uint64_t all = signal.frames.value_or(UINT64_MAX);
    if (!view.seconds) {
        return {0, all};
    }
    if (!signal.rate_hz) {
        wrong_usage("--time-range needs the sample rate; give --rate");
    }
    const auto frame_at = [&](double seconds) {
        return static_cast<std::uint64_t>(std::min(1e18, std::round(seconds * *signal.rate_hz)));
    };
    if (frame_at(view.seconds->low) >= all) {
        wrong_usage("--time-range starts at {}, but the recording lasts {}", seconds_text(view.seconds->low),
                    seconds_text(static_cast<double>(all) / *signal.rate_hz));
    }
    return {frame_at(view.seconds->low), std::min(all, frame_at(view.seconds->high))};
}

Interval frequencies_shown(const Description& signal, const View& view, std::size_t size) {
    const std::size_t bins = signal.encoding.complex ? size : size / 2 + 1;
    const Interval band{bin_frequency(signal, size, -0.5),
                        bin_frequency(signal, size, static_cast<double>(bins) - 0.5)};
    const Interval wanted = view.frequencies.value_or(band);
    Interval shown{std::max(band.low, wanted.low), std::min(band.high, wanted.high)};
    if (shown.low >= shown.high) {
        const double half = signal.rate_hz.value_or(1) / 2;
        wrong_usage("--frequency-range lies outside the signal's band, which is from {:.10g} to {:.10g} {}",
                    centre_of(signal) - (signal.encoding.complex ? half : 0), centre_of(signal) + half,
                    signal.rate_hz ? "Hz" : "cycles per sample; for hertz, give --rate");
    }
    if (view.is_logarithmic && shown.low <= 0) {
        shown.low = signal.rate_hz.value_or(1) / static_cast<double>(size);
        if (shown.low >= shown.high || (signal.encoding.complex && wanted.low < 0)) {
            wrong_usage("--log-frequency shows only positive frequencies; give a --frequency-range above 0");
        }
    }
    return shown;
}

// A logarithmic axis needs narrow bins at its low end.
std::size_t size_for(const Description& signal, const View& view) {
    constexpr double usual_size = 1024;
    constexpr double largest_size = 1 << 20;
    const double rate = signal.rate_hz.value_or(1);
    const Interval shown = frequencies_shown(signal, view, static_cast<std::size_t>(largest_size));
    double size = view.frequencies ? 0.5 * usual_size * rate / (shown.high - shown.low) : usual_size;
    if (view.is_logarithmic) {
        size = std::max(size, view.frequencies && view.frequencies->low > 0 ? 4 * rate / shown.low : 8 * usual_size);
    }
    const auto [first, end] = frames_shown(signal, view);
    // A zoomed view still needs some rows.
    const double room = static_cast<double>(end - first);
    size = std::min({std::max(usual_size, std::min(size, room / 16)), largest_size, room});
    return std::max<std::size_t>(2, std::bit_floor(static_cast<std::size_t>(size)));
}

}  // namespace tool
