#include "spectrum/native_analysis.hpp"

#include "fft/native_plan.hpp"
#include "native/array.hpp"
#include "native/samples.hpp"
#include "native/spectrum_loops.hpp"

namespace clsignal::spectrum {
namespace {

// The FFT reads the input itself, if a channel is contiguous and a frame needs only the window.
class DirectAnalysis final : public NativeAnalysis {
public:
    DirectAnalysis(const runtime::DeviceFacts& facts, const Problem& problem, std::size_t pitch)
        : transform_(fft::NativePlan::make(
              facts, frames_setup(problem.input, problem.framing, problem.detect, 0, pitch).forward,
              {false, problem.framing.scale, problem.framing.zero_point, problem.framing.window})) {}

    void transform(const std::byte* first, std::size_t count, std::byte* spectra) override {
        transform_->run(first, spectra, count);
    }

private:
    std::unique_ptr<fft::NativePlan> transform_;
};

template <class T>
class PreparedAnalysis final : public NativeAnalysis {
public:
    PreparedAnalysis(const runtime::DeviceFacts& facts, const Problem& problem, std::size_t pitch)
        : loops_(&native::widest_loops<T>(facts)),
          own_loops_(&native::spectrum_loops<T>(facts)),
          reader_(facts, problem.input, problem.framing.zero_point),
          size_(problem.framing.size),
          hop_(problem.framing.hop),
          step_(problem.framing.sample_step()),
          parts_(reader_.format().parts),
          folded_(problem.framing.folded_size() * parts_),
          together_(hop_ > size_ ? 1 : frames_together(problem)),
          spectrum_bytes_(pitch * problem.output_parts() * sizeof(T)),
          detrend_(problem.framing.detrend),
          transform_(fft::NativePlan::make(
              facts,
              prepared_frames_setup(problem.input, problem.framing, folded_ / parts_, problem.detect, 0, pitch).forward,
              {false, problem.framing.scale})),
          window_(size_ * parts_),
          stretch_(((together_ - 1) * hop_ + size_) * parts_),
          detrended_(detrend_ == Detrend::none ? 0 : size_ * parts_),
          prepared_(together_ * folded_) {
        for (std::size_t i = 0; i < window_.size(); ++i) {
            window_[i] = static_cast<T>(problem.framing.weight(i / parts_));
        }
    }

    // Overlapping frames share one read of their samples.
    void transform(const std::byte* first, std::size_t count, std::byte* spectra) override {
        for (std::size_t done = 0; done < count; done += together_) {
            const std::size_t frames = std::min(together_, count - done);
            reader_.read(first + done * hop_ * step_ * reader_.format().bytes(), step_, (frames - 1) * hop_ + size_,
                         stretch_.data());
            for (std::size_t frame = 0; frame < frames; ++frame) {
                prepare(&stretch_[frame * hop_ * parts_], &prepared_[frame * folded_]);
            }
            transform_->run(reinterpret_cast<const std::byte*>(prepared_.data()), spectra + done * spectrum_bytes_,
                            frames);
        }
    }

private:
    void prepare(const T* samples, T* prepared) {
        if (detrend_ != Detrend::none) {
            own_loops_->remove_trend(samples, size_, parts_, detrend_ == Detrend::linear, detrended_.data());
            samples = detrended_.data();
        }
        loops_->multiply(samples, window_.data(), folded_, prepared);
        for (std::size_t start = folded_; start < window_.size(); start += folded_) {
            own_loops_->multiply_add(samples + start, &window_[start], prepared,
                                     std::min(folded_, window_.size() - start), prepared);
        }
    }

    const native::Loops<T>* loops_;
    const native::SpectrumLoops<T>* own_loops_;
    native::SampleReader reader_;
    std::size_t size_;
    std::size_t hop_;
    std::size_t step_;
    std::size_t parts_;
    std::size_t folded_;  // the scalars of a prepared segment
    std::size_t together_;
    std::size_t spectrum_bytes_;
    Detrend detrend_;
    std::unique_ptr<fft::NativePlan> transform_;
    native::Array<T> window_;
    native::Array<T> stretch_;
    native::Array<T> detrended_;
    native::Array<T> prepared_;
};

}  // namespace

std::unique_ptr<NativeAnalysis> NativeAnalysis::make(const runtime::DeviceFacts& facts, const Problem& problem,
                                                     std::size_t pitch) {
    if (problem.framing.sample_step() == 1 && problem.framing.only_windows()) {
        return std::make_unique<DirectAnalysis>(facts, problem, pitch);
    }
    return native::make_in_precision<NativeAnalysis, PreparedAnalysis>(problem.input, facts, problem, pitch);
}

}  // namespace clsignal::spectrum
