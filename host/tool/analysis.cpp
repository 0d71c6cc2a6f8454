#include "tool/analysis.hpp"

#include <algorithm>
#include <bit>

#include "clsignal/spectrum.hpp"
#include "tool/failure.hpp"

namespace tool {
namespace {

constexpr std::size_t most_rows = 480;
constexpr std::size_t most_columns = 1024;

std::size_t hop_of(std::size_t size) { return size - size / 2; }

std::uint64_t transforms_in(std::uint64_t frames, std::size_t size) {
    return frames < size ? 0 : (frames - size) / hop_of(size) + 1;
}

template <class In>
auto channel_of(const clsignal::Context& context, const clsignal::WelchOptions& options, std::size_t channels) {
    const auto welch = std::make_shared<clsignal::Welch<In>>(context, options);
    return [welch, channels, own = std::vector<In>()](std::span<const std::byte> bytes, std::size_t channel,
                                                      bool last) mutable {
        std::span samples(reinterpret_cast<const In*>(bytes.data()), bytes.size() / sizeof(In));
        if (channels > 1) {
            own.resize(samples.size() / channels);
            for (std::size_t i = 0; i < own.size(); ++i) {
                own[i] = samples[i * channels + channel];
            }
            samples = own;
        }
        std::vector<RealFor<In>> powers(last ? welch->tail_size() : welch->output_size(samples.size()));
        last ? welch->flush(powers) : welch->process(samples, powers);
        return std::vector<double>(powers.begin(), powers.end());
    };
}

}  // namespace

double Spectrogram::frequency(double bin) const {
    const std::size_t zero = signal.encoding.complex ? size / 2 : 0;
    return signal.centre_hz.value_or(0) +
           (bin - static_cast<double>(zero)) / static_cast<double>(size) * signal.rate_hz.value_or(1);
}

std::vector<double> Spectrogram::mean() const {
    std::vector<double> powers(channels.front().size());
    for (const std::vector<double>& channel : channels) {
        for (std::size_t bin = 0; bin < powers.size(); ++bin) {
            powers[bin] += channel[bin] / static_cast<double>(channels.size());
        }
    }
    return powers;
}

Analysis::Analysis(const clsignal::Context& context, const Description& signal, std::size_t size)
    : result_{signal, size} {
    constexpr std::size_t most_bins = 1 << 24;
    size = result_.size =
        size > 0 ? size : std::clamp<std::size_t>(std::bit_floor(signal.frames.value_or(UINT64_MAX)), 2, 1024);
    bins_ = signal.encoding.complex ? size : size / 2 + 1;
    if (signal.channels > most_columns || bins_ * signal.channels > most_bins) {
        fail("{} channels of {} bins are too many for one spectrum; take one with --channel", signal.channels, bins_);
    }
    averages_ = signal.frames ? transforms_in(*signal.frames, size) / most_rows + 1 : 4;
    result_.signal.centre_hz = signal.rate_hz && signal.encoding.complex ? signal.centre_hz : std::nullopt;
    result_.channels.assign(signal.channels, std::vector<double>(bins_));
    const clsignal::WelchOptions options{.size = size,
                                         .rate = signal.rate_hz.value_or(1),
                                         .shift = signal.encoding.complex,
                                         .averages = averages_,
                                         .block_size = 1 << 18};
    while (channels_.size() < signal.channels) {
        channels_.push_back(std::visit([&]<class In>(std::type_identity<In>)
                                           -> Channel { return channel_of<In>(context, options, signal.channels); },
                                       signal.encoding.format()));
    }
}

void Analysis::add(std::span<const std::byte> samples) {
    result_.frames += samples.size() / result_.signal.frame_bytes();
    collect(samples, false);
}

void Analysis::collect(std::span<const std::byte> samples, bool last) {
    const std::size_t transforms = last ? transforms_in(result_.frames, result_.size) % averages_ : averages_;
    const double weight = static_cast<double>(transforms) / static_cast<double>(averages_);
    std::vector<double> mean;
    for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
        const std::vector<double> powers = channels_[channel](samples, channel, last);
        mean.resize(powers.size());
        for (std::size_t i = 0; i < powers.size(); ++i) {
            result_.channels[channel][i % bins_] += weight * powers[i];
            mean[i] += powers[i] / static_cast<double>(channels_.size());
        }
    }
    for (std::size_t start = 0; start < mean.size(); start += bins_) {
        add_row(std::span(mean).subspan(start, bins_), weight);
    }
}

// Rows hold sums until finish(). If there are too many rows, neighbouring pairs are merged.
// A column that covers several bins keeps the strongest.
void Analysis::add_row(std::span<const double> powers, double weight) {
    std::vector<std::vector<double>>& rows = result_.rows;
    const std::size_t columns = std::min(bins_, most_columns);
    if (rows.size() == most_rows && weights_.back() >= static_cast<double>(merged_)) {
        for (std::size_t row = 0; row < most_rows / 2; ++row) {
            std::ranges::transform(rows[2 * row], rows[2 * row + 1], rows[row].begin(), std::plus());
            weights_[row] = weights_[2 * row] + weights_[2 * row + 1];
        }
        rows.resize(most_rows / 2);
        weights_.resize(most_rows / 2);
        merged_ *= 2;
    }
    if (rows.empty() || weights_.back() >= static_cast<double>(merged_)) {
        rows.emplace_back(columns);
        weights_.push_back(0);
    }
    for (std::size_t column = 0; column < columns; ++column) {
        const std::size_t first = column * bins_ / columns;
        rows.back()[column] += weight * std::ranges::max(powers.subspan(first, (column + 1) * bins_ / columns - first));
    }
    weights_.back() += weight;
    total_weight_ += weight;
}

Spectrogram Analysis::finish() {
    collect({}, true);
    const auto divide = [](std::vector<double>& sums, double weight) {
        std::ranges::transform(sums, sums.begin(), [weight](double sum) { return sum / weight; });
    };
    for (std::vector<double>& channel : result_.channels) {
        divide(channel, total_weight_);
    }
    for (std::size_t row = 0; row < weights_.size(); ++row) {
        divide(result_.rows[row], weights_[row]);
    }
    result_.row_frames = merged_ * averages_ * hop_of(result_.size);
    return std::move(result_);
}

}  // namespace tool
