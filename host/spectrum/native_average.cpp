#include "spectrum/native_average.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "native/array.hpp"
#include "native/samples.hpp"
#include "native/spectrum_loops.hpp"
#include "spectrum/native_analysis.hpp"

namespace clsignal::spectrum {
namespace {

template <class T>
class NativeAverageOf final : public NativeAverage {
public:
    NativeAverageOf(const runtime::DeviceFacts& facts, const Problem& problem)
        : problem_(problem),
          loops_(&native::widest_loops<T>(facts)),
          own_loops_(&native::spectrum_loops<T>(facts)),
          columns_(problem.columns()),
          channels_(problem.output_channels()),
          together_(frames_together(problem)),
          analysis_(NativeAnalysis::make(facts, problem, problem.bins())),
          weights_(native::Array<T>::from_bytes(problem.weights(columns_).bytes())),
          spectra_((problem.product == Product::pairs ? problem.framing.channels : 1) * together_ * columns_),
          row_(columns_),
          rounded_(channels_ * columns_),
          lost_(channels_ * columns_) {}

    void clear() override {
        std::fill_n(rounded_.data(), rounded_.size(), T{});
        std::fill_n(lost_.data(), lost_.size(), T{});
    }

    void add_frames(const call::View& first, std::size_t count) override {
        const std::size_t frame_step = problem_.framing.hop * problem_.framing.sample_step();
        for (std::size_t done = 0; done < count; done += together_) {
            const std::size_t frames = std::min(together_, count - done);
            if (problem_.product == Product::pairs) {
                add_pairs(first.advanced(done * frame_step), frames);
            } else {
                add_powers(first.advanced(done * frame_step), frames);
            }
        }
    }

    void write_mean(std::size_t frames, const call::View& output) override {
        for (std::size_t channel = 0; channel < channels_; ++channel) {
            const T* rounded = &rounded_[channel * columns_];
            const T* lost = &lost_[channel * columns_];
            for (std::size_t column = 0; column < columns_; ++column) {
                row_[column] = (rounded[column] + usable(lost[column])) / static_cast<T>(frames) * weights_[column];
            }
            if (problem_.decibels) {
                loops_->decibels(row_.data(), columns_);
            }
            std::memcpy(output.address(problem_.output_parts() * sizeof(T), channel * problem_.output_pitch(output)),
                        row_.data(), row_.bytes());
        }
    }

    void add_device_sums(std::span<const std::byte> bytes, std::size_t pitch) override {
        const auto rows = native::Array<T>::from_bytes(bytes);
        for (std::size_t channel = 0; channel < channels_; ++channel) {
            const T* sums = &rows[channel * pitch];
            accumulate(sums, 1, channel);
            for (std::size_t column = 0; column < columns_; ++column) {
                lost_[channel * columns_ + column] += usable(sums[channels_ * pitch + column]);
            }
        }
    }

    void write_device_sums(std::byte* bytes, std::size_t pitch) const override {
        for (std::size_t channel = 0; channel < channels_; ++channel) {
            std::memcpy(bytes + channel * pitch * sizeof(T), &rounded_[channel * columns_], row_.bytes());
            std::memcpy(bytes + (channels_ + channel) * pitch * sizeof(T), &lost_[channel * columns_], row_.bytes());
        }
    }

private:
    // The rounding error of an infinite sum is NaN, and is ignored.
    static T usable(T error) { return std::isnan(error) ? 0 : error; }

    void transform(const call::View& first, std::size_t channel, std::size_t frames, T* spectra) {
        analysis_->transform(first.address(format_of(problem_.input).bytes(), channel * first.pitch), frames,
                             reinterpret_cast<std::byte*>(spectra));
    }

    void accumulate(const T* rows, std::size_t count, std::size_t channel) {
        loops_->accumulate(rows, count, columns_, &rounded_[channel * columns_], &lost_[channel * columns_]);
    }

    void add_powers(const call::View& first, std::size_t frames) {
        for (std::size_t channel = 0; channel < channels_; ++channel) {
            transform(first, channel, frames, spectra_.data());
            accumulate(spectra_.data(), frames, channel);
        }
    }

    void add_pairs(const call::View& first, std::size_t frames) {
        const std::size_t inputs = problem_.framing.channels;
        const auto spectra_of = [&](std::size_t input) { return &spectra_[input * together_ * columns_]; };
        for (std::size_t input = 0; input < inputs; ++input) {
            transform(first, input, frames, spectra_of(input));
        }
        for (std::size_t input = 0, pair = 0; input < inputs; ++input) {
            for (std::size_t other = input; other < inputs; ++other, ++pair) {
                own_loops_->correlate(spectra_of(input), spectra_of(other), frames, columns_ / 2, row_.data());
                accumulate(row_.data(), 1, pair);
            }
        }
    }

    const Problem& problem_;
    const native::Loops<T>* loops_;
    const native::SpectrumLoops<T>* own_loops_;
    std::size_t columns_;
    std::size_t channels_;  // of the output
    std::size_t together_;
    std::unique_ptr<NativeAnalysis> analysis_;
    native::Array<T> weights_;
    native::Array<T> spectra_;
    native::Array<T> row_;
    native::Array<T> rounded_;
    native::Array<T> lost_;
};

}  // namespace

std::unique_ptr<NativeAverage> NativeAverage::make(const runtime::DeviceFacts& facts, const Problem& problem) {
    return native::make_in_precision<NativeAverage, NativeAverageOf>(problem.input, facts, problem);
}

}  // namespace clsignal::spectrum
