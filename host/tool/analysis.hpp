// Computes a recording's mean spectrum and its spectrogram, in constant memory.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "clsignal/context.hpp"
#include "tool/recordings/recording.hpp"

namespace tool {

/// Powers are spectral densities: per Hz, or per cycle per sample if the rate is unknown. Full scale is 1.
struct Spectrogram {
    Description signal{};
    std::size_t size = 0;
    std::uint64_t frames = 0;  ///< The signal's length, in frames of one sample per channel.
    /// Each channel's mean power in each bin, the lowest frequency first.
    std::vector<std::vector<double>> channels{};
    /// The mean of all channels in successive time intervals. Each row has at most 1024 columns.
    std::vector<std::vector<double>> rows{};
    std::uint64_t row_frames = 0;

    /// Returns the bin's frequency, which includes the centre frequency if that is known.
    [[nodiscard]] double frequency(double bin) const;
    [[nodiscard]] std::vector<double> mean() const;
};

class Analysis {
public:
    /// The FFT frames have `size` samples and overlap by half. If `size` is 0, the recording's length decides.
    Analysis(const clsignal::Context& context, const Description& signal, std::size_t size);

    /// Adds samples, which must be whole frames of the signal's type.
    void add(std::span<const std::byte> samples);
    /// The result has no rows if the signal was shorter than one FFT frame.
    Spectrogram finish();

private:
    /// Returns one channel's completed spectra. With `last`, returns the final partial average.
    using Channel =
        std::function<std::vector<double>(std::span<const std::byte> samples, std::size_t channel, bool last)>;

    void collect(std::span<const std::byte> samples, bool last);
    void add_row(std::span<const double> powers, double weight);

    Spectrogram result_;
    std::size_t bins_;
    std::size_t averages_;
    std::vector<Channel> channels_;
    std::size_t merged_ = 1;  ///< The number of spectra that are merged into one row.
    std::vector<double> weights_;
    double total_weight_ = 0;
};

}  // namespace tool
