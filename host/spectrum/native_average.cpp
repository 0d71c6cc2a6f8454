#include "spectrum/native_average.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "fft/native_plan.hpp"
#include "native/array.hpp"
#include "native/samples.hpp"

namespace clsignal::spectrum {
namespace {

template <class T>
class NativeAverageOf final : public NativeAverage {
public:
    NativeAverageOf(const runtime::DeviceFacts& facts, const Problem& problem)
        : loops_(&native::widest_loops<T>(facts)),
          bins_(problem.bins()),
          hop_bytes_(problem.framing.hop * format_of(problem.input).bytes()),
          together_(std::clamp<std::size_t>(4096 / bins_, 1, 16)),
          decibels_(problem.decibels),
          transform_(fft::NativePlan::make(
              facts, frames_setup(problem.input, problem.framing, Detect::power, 0, bins_).forward,
              {false, problem.framing.scale, problem.framing.zero_point, problem.framing.window})),
          weights_(native::Array<T>::from_bytes(problem.weights(bins_).bytes())),
          powers_(together_ * bins_),
          rounded_(bins_),
          lost_(bins_) {}

    void clear() override {
        std::fill_n(rounded_.data(), bins_, T{});
        std::fill_n(lost_.data(), bins_, T{});
    }

    void add_frames(const std::byte* first, std::size_t count) override {
        for (std::size_t done = 0; done < count; done += together_) {
            const std::size_t frames = std::min(together_, count - done);
            transform_->run(first + done * hop_bytes_, reinterpret_cast<std::byte*>(powers_.data()), frames);
            loops_->accumulate(powers_.data(), frames, bins_, rounded_.data(), lost_.data());
        }
    }

    void write_mean(std::size_t frames, std::byte* spectrum) override {
        for (std::size_t bin = 0; bin < bins_; ++bin) {
            powers_[bin] = (rounded_[bin] + usable(lost_[bin])) / static_cast<T>(frames) * weights_[bin];
        }
        if (decibels_) {
            loops_->decibels(powers_.data(), bins_);
        }
        std::memcpy(spectrum, powers_.data(), bins_ * sizeof(T));
    }

    void add_slices(std::span<const std::byte> slices, std::size_t pitch) override {
        const auto rows = native::Array<T>::from_bytes(slices);
        for (std::size_t slice = 0; slice < rows.size(); slice += 2 * pitch) {
            loops_->accumulate(&rows[slice], 1, bins_, rounded_.data(), lost_.data());
            for (std::size_t bin = 0; bin < bins_; ++bin) {
                lost_[bin] += usable(rows[slice + pitch + bin]);
            }
        }
    }

    void write_slice(std::byte* slice, std::size_t pitch) const override {
        std::memcpy(slice, rounded_.data(), rounded_.bytes());
        std::memcpy(slice + pitch * sizeof(T), lost_.data(), lost_.bytes());
    }

private:
    // The rounding error of an infinite sum is NaN, and is ignored.
    static T usable(T error) { return std::isnan(error) ? 0 : error; }

    const native::Loops<T>* loops_;
    std::size_t bins_;
    std::size_t hop_bytes_;
    std::size_t together_;  // the frames whose powers are computed at a time
    bool decibels_;
    std::unique_ptr<fft::NativePlan> transform_;
    native::Array<T> weights_;
    native::Array<T> powers_;
    native::Array<T> rounded_;
    native::Array<T> lost_;
};

}  // namespace

std::unique_ptr<NativeAverage> NativeAverage::make(const runtime::DeviceFacts& facts, const Problem& problem) {
    return native::make_in_precision<NativeAverage, NativeAverageOf>(problem.input, facts, problem);
}

}  // namespace clsignal::spectrum
