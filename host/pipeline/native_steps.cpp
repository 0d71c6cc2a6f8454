#include "pipeline/native_steps.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "native/array.hpp"
#include "native/samples.hpp"
#include "pipeline/elementwise.hpp"

namespace clsignal::pipeline {
namespace {

template <class T>
class NativeStepsOf final : public NativeSteps {
public:
    NativeStepsOf(const runtime::DeviceFacts& facts, const Problem& problem, double zero_point)
        : loops_(&native::widest_loops<T>(facts)),
          reader_(facts, problem.input, zero_point),
          shifts_(problem.steps.shift.has_value()),
          real_part_(problem.steps.real_part),
          detect_(problem.steps.detect),
          parts_(shifts_ || detect_ != Detect::none ? 2 : format_of(problem.input).parts),
          output_bytes_(format_of(problem.output()).bytes()),
          // All the channels of a frame share a phasor and a weight, so a shift or a window takes one channel at a
          // time.
          rows_(shifts_ || !problem.steps.window.empty() ? problem.channels : 1),
          samples_per_frame_(problem.channels / rows_),
          period_(problem.steps.window.size()),
          window_(period_ > 0 ? (period_ + piece) * parts_ : 0),
          gains_(problem.steps.gain ? piece * parts_ : 0),
          samples_(piece * parts_) {
        for (std::size_t i = 0; i < window_.size(); ++i) {
            window_[i] = static_cast<T>(problem.steps.window[i / parts_ % period_]);
        }
        NativeStepsOf::set_gain(problem.steps.gain.value_or(1));
    }

    void set_gain(double gain) override { std::fill_n(gains_.data(), gains_.size(), static_cast<T>(gain)); }

    void run(const call::View& input, std::size_t frames, const call::View& output, std::uint64_t position,
             const stream::Oscillators& oscillators) override {
        const std::size_t length = frames * samples_per_frame_;
        for (std::size_t done = 0; done < length; done += piece) {
            const std::size_t count = std::min(piece, length - done);
            for (std::size_t row = 0; row < rows_; ++row) {
                const void* samples = reader_.view(input.address(reader_.format().bytes(), done * rows_ + row), rows_,
                                                   count, parts_, samples_.data());
                std::byte* place = output.address(output_bytes_, done * rows_ + row);
                T* work = works_in_output() ? reinterpret_cast<T*>(place) : samples_.data();
                const T* result =
                    apply_steps(position + done, count, oscillators, static_cast<const T*>(samples), work);
                if (result != reinterpret_cast<const T*>(place)) {
                    native::copy_samples(result, result_parts() * sizeof(T), count, output_bytes_, place,
                                         rows_ * output_bytes_);
                }
            }
        }
    }

private:
    static constexpr std::size_t piece = 1024;

    [[nodiscard]] std::size_t result_parts() const { return detect_ == Detect::none ? parts_ : 1; }

    // The steps can work in the output if that is contiguous, and if no step narrows the samples.
    [[nodiscard]] bool works_in_output() const { return rows_ == 1 && detect_ == Detect::none && !real_part_; }

    // The first step reads `samples` and writes `work`, and the later steps work in place. Returns the result.
    // `position` counts frames wherever a step needs it, since those steps take one channel at a time.
    const T* apply_steps(std::uint64_t position, std::size_t count, const stream::Oscillators& oscillators,
                         const T* samples, T* work) const {
        if (shifts_) {
            oscillators.mix(0, position, count, std::exchange(samples, work), work);
        }
        if (period_ > 0) {
            loops_->multiply(std::exchange(samples, work), &window_[position % period_ * parts_], count * parts_, work);
        }
        if (real_part_ && parts_ == 2) {
            std::memmove(work, std::exchange(samples, work), 2 * count * sizeof(T));
            for (std::size_t i = 0; i < count; ++i) {
                work[2 * i + 1] = 0;
            }
        }
        if (detect_ != Detect::none) {
            loops_->detect(std::exchange(samples, work), detect_, count, work);
        }
        if (gains_.size() > 0) {
            loops_->multiply(std::exchange(samples, work), gains_.data(), count * result_parts(), work);
        }
        return samples;
    }

    const native::Loops<T>* loops_;
    native::SampleReader reader_;
    bool shifts_;
    bool real_part_;
    Detect detect_;
    std::size_t parts_;  // of a sample before the detector
    std::size_t output_bytes_;
    std::size_t rows_;
    std::size_t samples_per_frame_;  // in one row
    std::size_t period_;
    native::Array<T> window_;  // repeats for a piece beyond its period
    native::Array<T> gains_;   // the gain, repeated
    native::Array<T> samples_;
};

}  // namespace

std::unique_ptr<NativeSteps> NativeSteps::make(const runtime::DeviceFacts& facts, const Problem& problem,
                                               double zero_point) {
    return native::make_in_precision<NativeSteps, NativeStepsOf>(problem.input, facts, problem, zero_point);
}

}  // namespace clsignal::pipeline
