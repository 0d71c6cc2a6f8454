// The spectrum of a recording and how it changes, in constant memory.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "clsignal/context.hpp"
#include "tool/recordings/recording.hpp"

namespace tool {

/// Powers are densities, for each Hz or, without a rate, for each cycle per sample. Full scale is 1.
struct Spectrogram {
    Description signal{};
    std::size_t size = 0;
    std::uint64_t frames = 0;                     ///< Of samples.
    std::vector<std::vector<double>> channels{};  ///< Each one's mean power in each bin, the lowest frequency first.
    std::vector<std::vector<double>>
        rows{};  ///< The channels' mean over successive stretches, in at most 1024 columns.
    std::uint64_t row_frames = 0;

    /// With the centre frequency, if that is known.
    [[nodiscard]] double frequency(double bin) const;
    [[nodiscard]] std::vector<double> mean() const;
};

class Analysis {
public:
    /// Frames of `size` samples overlap by half. A size of 0 is chosen to suit the recording's length.
    Analysis(const clsignal::Context& context, const Description& signal, std::size_t size);

    /// Whole frames of the signal's type.
    void add(std::span<const std::byte> samples);
    /// It has no rows if the signal was shorter than one frame.
    Spectrogram finish();

private:
    /// Returns the spectra that are complete, or with `last` the one that is left.
    using Channel =
        std::function<std::vector<double>(std::span<const std::byte> samples, std::size_t channel, bool last)>;

    void collect(std::span<const std::byte> samples, bool last);
    void add_row(std::span<const double> powers, double weight);

    Spectrogram result_;
    std::size_t bins_;
    std::size_t averages_;
    std::vector<Channel> channels_;
    std::size_t merged_ = 1;  ///< Spectra in a row.
    std::vector<double> weights_;
    double total_weight_ = 0;
};

}  // namespace tool
