// Computes a recording's mean spectrum and its spectrogram, in constant memory.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "clsignal/any/stream.hpp"
#include "clsignal/context.hpp"
#include "tool/recordings/recording.hpp"
#include "tool/view.hpp"

namespace tool {

/// Powers are spectral densities: per Hz, or per cycle per sample if the rate is unknown. Full scale is 1.
struct Spectrogram {
    Description signal{};
    std::size_t size = 0;
    std::uint64_t first_frame = 0;  ///< Where the part that is analysed starts. A frame has one sample of each channel.
    std::uint64_t frames = 0;       ///< The length of that part.
    Interval shown{};               ///< The frequencies in view.
    /// Each channel's mean power in each bin, the lowest frequency first. NaN if the channel has no clean segment.
    std::vector<std::vector<double>> channels{};
    /// The mean of all channels in successive time intervals. A row's columns are evenly spread over the view.
    /// A row is NaN if its interval has no clean segment.
    std::vector<std::vector<double>> rows{};
    std::uint64_t row_frames = 0;
    std::uint64_t clean_segments = 0;  ///< Those without a NaN or an infinity, over all channels.
    std::uint64_t spoilt_segments = 0;
    std::uint64_t spoilt_samples = 0;

    /// Returns the bin's frequency, which includes the centre frequency if that is known.
    [[nodiscard]] double frequency(double bin) const { return bin_frequency(signal, size, bin); }
    [[nodiscard]] std::vector<double> mean() const;
};

class Analysis {
public:
    /// The FFT's segments have `size` samples and overlap by half.
    Analysis(const clsignal::Context& context, const Description& signal, std::size_t size, const View& view = {});

    /// Adds samples, which must be whole frames of the signal's type.
    void add(std::span<const std::byte> samples);
    /// The result has no clean segment if the signal was shorter than one segment.
    Spectrogram finish();

private:
    /// A NaN ends a run of segments, and the next run starts with the first segment after the NaN.
    struct Channel {
        std::size_t index;
        clsignal::AnyStream welch;
        std::uint64_t run_start = 0;
        std::uint64_t run_frames = 0;
        std::uint64_t run_segments = 0;  ///< Those that have been added to the result.
        std::uint64_t segments = 0;
    };

    void add_channel(std::size_t slot, std::span<const std::byte> samples);
    void extend_run(std::size_t slot, std::span<const std::byte> samples);
    void end_run(std::size_t slot);
    void add_spectra(std::size_t slot, std::size_t values, std::uint64_t segments_each);
    void add_to_row(std::span<const double> powers, std::uint64_t segment, double weight);

    Spectrogram result_;
    std::size_t bins_;
    std::size_t averages_;
    std::uint64_t position_ = 0;
    std::uint64_t end_frame_ = UINT64_MAX;
    std::vector<Channel> channels_;
    std::vector<std::pair<std::size_t, std::size_t>> column_bins_;  ///< Each column's first bin, and its count of bins.
    std::uint64_t row_segments_;
    std::vector<double> row_weights_;
    std::vector<std::byte> one_channel_;
    std::vector<double> output_;  ///< Holds floats if the samples are in single precision.
};

}  // namespace tool
