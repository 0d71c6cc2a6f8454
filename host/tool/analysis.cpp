#include "tool/analysis.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "clsignal/spectrum.hpp"
#include "tool/failure.hpp"
#include "tool/plot/chart.hpp"

namespace tool {
namespace {

constexpr std::size_t most_rows = 480;
constexpr std::size_t most_columns = 1024;

std::size_t hop_of(std::size_t size) { return size - size / 2; }

std::uint64_t segments_in(std::uint64_t frames, std::size_t size) {
    return frames < size ? 0 : (frames - size) / hop_of(size) + 1;
}

// Returns the index of the first sample that is a NaN or an infinity, or the number of samples.
template <class Real>
std::size_t first_spoilt(std::span<const std::byte> bytes, std::size_t sample_bytes) {
    const std::span parts(reinterpret_cast<const Real*>(bytes.data()), bytes.size() / sizeof(Real));
    const auto found = std::ranges::find_if(parts, [](Real part) { return !std::isfinite(part); });
    return static_cast<std::size_t>(found - parts.begin()) * sizeof(Real) / sample_bytes;
}

std::size_t count_clean(std::span<const std::byte> bytes, const Encoding& encoding) {
    return encoding.kind != 'f'  ? bytes.size() / encoding.bytes()
           : encoding.bits == 32 ? first_spoilt<float>(bytes, encoding.bytes())
                                 : first_spoilt<double>(bytes, encoding.bytes());
}

void divide(std::vector<double>& sums, double weight) {
    std::ranges::transform(sums, sums.begin(),
                           [weight](double sum) { return weight > 0 ? sum / weight : std::nan(""); });
}

}  // namespace

std::vector<double> Spectrogram::mean() const {
    std::vector<double> sums(channels.front().size());
    double count = 0;
    for (const std::vector<double>& channel : channels) {
        if (!std::isnan(channel[0])) {
            std::ranges::transform(sums, channel, sums.begin(), std::plus());
            ++count;
        }
    }
    divide(sums, count);
    return sums;
}

Analysis::Analysis(const clsignal::Context& context, const Description& signal, std::size_t size, const View& view)
    : result_{.signal = signal, .size = size, .shown = frequencies_shown(signal, view, size)},
      bins_(signal.encoding.complex ? size : size / 2 + 1) {
    constexpr std::size_t most_bins = 1 << 24;
    const std::size_t channels = view.channel ? 1 : signal.channels;
    if (channels > most_columns || bins_ * channels > most_bins) {
        fail("{} channels of {} bins are too many for one spectrum; take one with --channel", channels, bins_);
    }
    std::tie(result_.first_frame, end_frame_) = frames_shown(signal, view);
    averages_ = end_frame_ == UINT64_MAX ? 4 : segments_in(end_frame_ - result_.first_frame, size) / most_rows + 1;
    row_segments_ = averages_;
    end_frame_ = view.seconds ? end_frame_ : UINT64_MAX;
    result_.channels.assign(channels, std::vector<double>(bins_));
    const clsignal::WelchOptions options{.size = size,
                                         .rate = signal.rate_hz.value_or(1),
                                         .shift = signal.encoding.complex,
                                         .averages = averages_,
                                         .block_size = 1 << 18};
    while (channels_.size() < channels) {
        channels_.push_back({view.channel.value_or(channels_.size()),
                             clsignal::make_welch(context, sample_type_of(signal.encoding.format()), options)});
    }

    // A column that covers several bins shows the strongest.
    // A column that covers no bin's centre shows the nearest bin.
    const auto bin_at = [&](double column) {
        const Axis axis{.from = result_.shown.low, .to = result_.shown.high, .logarithmic = view.is_logarithmic};
        const double frequency = axis.value_at(column / most_columns);
        return (frequency - result_.frequency(0)) / signal.rate_hz.value_or(1) * static_cast<double>(size);
    };
    const auto within = [&](double bin) {
        return static_cast<std::size_t>(std::clamp(bin, 0.0, static_cast<double>(bins_ - 1)));
    };
    for (std::size_t index = 0; index < most_columns; ++index) {
        const auto column = static_cast<double>(index);
        const double first = std::ceil(bin_at(column));
        const double last = std::ceil(bin_at(column + 1)) - 1;
        const bool covers_a_bin = last >= first;
        column_bins_.emplace_back(within(covers_a_bin ? first : std::round(bin_at(column + 0.5))),
                                  covers_a_bin ? within(last) - within(first) + 1 : 1);
    }
}

void Analysis::add(std::span<const std::byte> samples) {
    const Description& signal = result_.signal;
    const std::size_t sample_bytes = signal.encoding.bytes();
    const std::uint64_t start = std::exchange(position_, position_ + samples.size() / signal.frame_bytes());
    const std::uint64_t first = std::clamp(result_.first_frame, start, position_);
    const std::size_t frames = std::clamp(end_frame_, first, position_) - first;
    samples = samples.subspan((first - start) * signal.frame_bytes(), frames * signal.frame_bytes());
    one_channel_.resize(signal.channels > 1 ? frames * sample_bytes : 0);
    for (std::size_t slot = 0; slot < channels_.size(); ++slot) {
        for (std::size_t at = 0; at < one_channel_.size(); at += sample_bytes) {
            std::memcpy(&one_channel_[at], &samples[at * signal.channels + channels_[slot].index * sample_bytes],
                        sample_bytes);
        }
        add_channel(slot, signal.channels > 1 ? one_channel_ : samples);
    }
    result_.frames += frames;
}

void Analysis::add_channel(std::size_t slot, std::span<const std::byte> samples) {
    Channel& channel = channels_[slot];
    const Encoding& encoding = result_.signal.encoding;
    const std::size_t hop = hop_of(result_.size);
    for (std::uint64_t frame = result_.frames; !samples.empty();) {
        const std::size_t clean = count_clean(samples, encoding);
        const std::size_t before_run = std::min<std::uint64_t>(clean, std::max(channel.run_start, frame) - frame);
        const bool is_spoilt = clean * encoding.bytes() < samples.size();
        // A run that is known to be shorter than a segment is not worth a call.
        if (!is_spoilt || channel.run_frames + clean - before_run >= result_.size) {
            extend_run(slot, samples.subspan(before_run * encoding.bytes(), (clean - before_run) * encoding.bytes()));
        }
        if (!is_spoilt) {
            return;
        }
        ++result_.spoilt_samples;
        end_run(slot);
        frame += clean + 1;
        channel.run_start = (frame + hop - 1) / hop * hop;
        samples = samples.subspan((clean + 1) * encoding.bytes());
    }
}

void Analysis::extend_run(std::size_t slot, std::span<const std::byte> samples) {
    Channel& channel = channels_[slot];
    const clsignal::StreamShape shape = channel.welch.shape();
    const std::size_t count = samples.size() / result_.signal.encoding.bytes();
    output_.resize(channel.welch.output_size(count));
    channel.run_frames += count;
    add_spectra(slot,
                channel.welch.process({shape.input_type, samples.data(), count},
                                      {shape.output_type, output_.data(), output_.size()}),
                averages_);
}

void Analysis::end_run(std::size_t slot) {
    Channel& channel = channels_[slot];
    if (channel.run_frames > 0) {
        output_.resize(channel.welch.tail_size());
        const std::size_t values =
            channel.welch.flush({channel.welch.shape().output_type, output_.data(), output_.size()});
        add_spectra(slot, values, segments_in(channel.run_frames, result_.size) - channel.run_segments);
    }
    channel.run_frames = 0;
    channel.run_segments = 0;
}

// Takes the spectra in output_, of which each is the mean of `segments_each` segments.
// The results hold sums until finish().
void Analysis::add_spectra(std::size_t slot, std::size_t values, std::uint64_t segments_each) {
    Channel& channel = channels_[slot];
    const Encoding stored{'f', result_.signal.encoding.bits == 64 ? 64U : 32U};
    const auto weight = static_cast<double>(segments_each);
    std::vector<double> powers(values > 0 ? bins_ : 0);
    for (std::size_t start = 0; start < values; start += bins_) {
        for (std::size_t bin = 0; bin < bins_; ++bin) {
            powers[bin] =
                stored.code_at(reinterpret_cast<const std::byte*>(output_.data()) + (start + bin) * stored.bytes());
            result_.channels[slot][bin] += weight * powers[bin];
        }
        add_to_row(powers, channel.run_start / hop_of(result_.size) + channel.run_segments, weight);
        channel.run_segments += segments_each;
        channel.segments += segments_each;
    }
}

// If the recording turns out to need too many rows, neighbouring pairs are merged.
void Analysis::add_to_row(std::span<const double> powers, std::uint64_t segment, double weight) {
    std::vector<std::vector<double>>& rows = result_.rows;
    const auto grow_to = [&](std::size_t count) {
        rows.resize(count, std::vector<double>(most_columns));
        row_weights_.resize(count);
    };
    for (; segment / row_segments_ >= most_rows; row_segments_ *= 2) {
        grow_to(most_rows);
        for (std::size_t row = 0; row < most_rows / 2; ++row) {
            std::ranges::transform(rows[2 * row], rows[2 * row + 1], rows[row].begin(), std::plus());
            row_weights_[row] = row_weights_[2 * row] + row_weights_[2 * row + 1];
        }
        grow_to(most_rows / 2);
    }
    const std::size_t row = segment / row_segments_;
    if (row >= rows.size()) {
        grow_to(row + 1);
    }
    for (std::size_t column = 0; column < most_columns; ++column) {
        rows[row][column] +=
            weight * std::ranges::max(powers.subspan(column_bins_[column].first, column_bins_[column].second));
    }
    row_weights_[row] += weight;
}

Spectrogram Analysis::finish() {
    for (std::size_t slot = 0; slot < channels_.size(); ++slot) {
        end_run(slot);
        divide(result_.channels[slot], static_cast<double>(channels_[slot].segments));
        result_.clean_segments += channels_[slot].segments;
    }
    const std::uint64_t segments = segments_in(result_.frames, result_.size);
    result_.spoilt_segments = segments * channels_.size() - result_.clean_segments;
    // The rows reach to the end, even if the last segments are spoilt.
    if (segments > 0) {
        add_to_row(std::vector<double>(bins_), segments - 1, 0);
    }
    for (std::size_t row = 0; row < row_weights_.size(); ++row) {
        divide(result_.rows[row], row_weights_[row]);
    }
    result_.row_frames = row_segments_ * hop_of(result_.size);
    return std::move(result_);
}

}  // namespace tool
