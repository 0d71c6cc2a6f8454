#include "spectrum/native_synthesis.hpp"

#include <algorithm>
#include <limits>

#include "fft/native_plan.hpp"
#include "native/array.hpp"
#include "native/samples.hpp"
#include "native/spectrum_loops.hpp"

namespace clsignal::spectrum {
namespace {

// Each channel has a row of sums: the latest segment's `size` samples, and then a hop of zeros.
template <class T>
class NativeSynthesisOf final : public NativeSynthesis {
public:
    NativeSynthesisOf(const runtime::DeviceFacts& facts, const SynthesisProblem& problem)
        : problem_(problem),
          framing_(problem.framing),
          loops_(&native::widest_loops<T>(facts)),
          own_loops_(&native::spectrum_loops<T>(facts)),
          parts_(format_of(problem.output).parts),
          row_((framing_.size + framing_.hop) * parts_),
          transform_(fft::NativePlan::make(facts, problem.inverse_fft(problem.bins(), 0), {true, framing_.scale})),
          window_(framing_.size * parts_),
          steady_gains_(framing_.hop * parts_),
          edge_gains_(framing_.size * parts_),
          segment_(framing_.size * parts_),
          sums_(framing_.channels * row_) {
        for (std::size_t i = 0; i < window_.size(); ++i) {
            window_[i] = static_cast<T>(framing_.weight(i / parts_));
        }
        fill_gains(0, framing_.hop, problem.overlap(), steady_gains_.data());
    }

    void add_frames(const call::View& input, std::size_t frames, std::uint64_t earlier,
                    const call::View& output) override {
        const std::size_t bins = problem_.bins();
        const std::size_t in_pitch = framing_.is_planar() ? input.pitch : bins;
        if (earlier == 0) {
            std::fill_n(sums_.data(), sums_.size(), T{});
        }
        for (std::size_t frame = 0; frame < frames; ++frame) {
            const bool is_steady = earlier + frame + 1 >= problem_.overlap();
            if (!is_steady) {
                fill_gains(0, framing_.hop, earlier + frame, edge_gains_.data());
            }
            const call::View from = input.advanced(frame * bins * framing_.sample_step());
            const call::View to = output.advanced(frame * framing_.hop * framing_.sample_step());
            for (std::size_t channel = 0; channel < framing_.channels; ++channel) {
                T* sums = &sums_[channel * row_];
                transform_->run(from.address(2 * sizeof(T), channel * in_pitch),
                                reinterpret_cast<std::byte*>(segment_.data()), 1);
                own_loops_->multiply_add(segment_.data(), window_.data(), sums + framing_.hop * parts_, window_.size(),
                                         sums);
                write(sums, (is_steady ? steady_gains_ : edge_gains_).data(), framing_.hop, to, channel);
            }
        }
    }

    void write_tail(std::uint64_t frames, const call::View& output) override {
        const std::size_t count = framing_.size - framing_.hop;
        fill_gains(framing_.hop, count, frames - 1, edge_gains_.data());
        for (std::size_t channel = 0; channel < framing_.channels; ++channel) {
            write(&sums_[channel * row_ + framing_.hop * parts_], edge_gains_.data(), count, output, channel);
        }
    }

    std::byte* carry(std::size_t channel) override {
        return reinterpret_cast<std::byte*>(&sums_[channel * row_ + framing_.hop * parts_]);
    }

private:
    // The least weight is that of cl/spectrum/overlap_add.cl.
    void fill_gains(std::size_t first, std::size_t count, std::uint64_t earlier, T* gains) const {
        constexpr double epsilon = std::numeric_limits<T>::epsilon();
        for (std::size_t n = 0; n < count; ++n) {
            const double total = problem_.total_weight(first + n, earlier);
            std::fill_n(gains + n * parts_, parts_, total > epsilon * epsilon ? static_cast<T>(1 / total) : 0);
        }
    }

    void write(const T* sums, const T* gains, std::size_t count, const call::View& output, std::size_t channel) {
        const std::size_t bytes = parts_ * sizeof(T);
        loops_->multiply(sums, gains, count * parts_, segment_.data());
        native::copy_samples(segment_.data(), bytes, count, bytes, output.address(bytes, channel * output.pitch),
                             framing_.sample_step() * bytes);
    }

    const SynthesisProblem& problem_;
    const Framing& framing_;
    const native::Loops<T>* loops_;
    const native::SpectrumLoops<T>* own_loops_;
    std::size_t parts_;
    std::size_t row_;
    std::unique_ptr<fft::NativePlan> transform_;
    native::Array<T> window_;
    native::Array<T> steady_gains_;
    native::Array<T> edge_gains_;
    native::Array<T> segment_;
    native::Array<T> sums_;
};

}  // namespace

std::unique_ptr<NativeSynthesis> NativeSynthesis::make(const runtime::DeviceFacts& facts,
                                                       const SynthesisProblem& problem) {
    return native::make_in_precision<NativeSynthesis, NativeSynthesisOf>(problem.output, facts, problem);
}

}  // namespace clsignal::spectrum
