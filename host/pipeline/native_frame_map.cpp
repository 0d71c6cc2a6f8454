// FM demodulation and gain control on the calling thread: what cl/pipeline/frame_map.cl does on a device.
#include <algorithm>
#include <array>
#include <cmath>

#include "native/step_loops.hpp"
#include "pipeline/frame_map.hpp"

namespace clsignal::pipeline {
namespace {

template <class T>
NativeFrameFunction native_discriminator(const native::StepLoops<T>& loops, std::size_t channels, T scale) {
    return [&loops, channels, scale](const NativeFrames& call) {
        const auto* input = reinterpret_cast<const T*>(call.input);
        auto* output = reinterpret_cast<T*>(call.output);
        loops.phase_advances(input, reinterpret_cast<const T*>(call.previous), scale, channels, output);
        loops.phase_advances(input + 2 * channels, input, scale, (call.frames - 1) * channels, output + channels);
    };
}

// An input frame holds the signal's channels, and then their mean powers as samples of the same type.
// The input is the library's own buffer, so only the output can be misaligned.
template <class T>
class NativeGainControl {
public:
    NativeGainControl(const native::StepLoops<T>& loops, const FrameProblem& problem, const GainControl& control)
        : loops_(&loops),
          control_(control),
          settling_(control.settling_frames(problem.input)),
          channels_(problem.channels),
          parts_(format_of(problem.input).parts) {}

    void operator()(const NativeFrames& call) const {
        const std::size_t sample_bytes = parts_ * sizeof(T);
        for (std::size_t first = 0; first < call.frames; first += piece) {
            const std::size_t frames = std::min(piece, call.frames - first);
            for (std::size_t channel = 0; channel < channels_; ++channel) {
                const T* signal = reinterpret_cast<const T*>(call.input) + (2 * first * channels_ + channel) * parts_;
                std::array<T, 2 * piece> levelled;
                level(signal, frames, call.elapsed + first, levelled.data());
                native::copy_samples(levelled.data(), sample_bytes, frames, sample_bytes,
                                     call.output + (first * channels_ + channel) * sample_bytes,
                                     channels_ * sample_bytes);
            }
        }
    }

private:
    static constexpr std::size_t piece = 256;

    // Levels up to a piece of one channel.
    void level(const T* signal, std::size_t frames, std::uint64_t elapsed, T* to) const {
        const std::size_t frame_step = 2 * channels_ * parts_;
        const T* mean_powers = signal + channels_ * parts_;
        std::array<T, piece> gains;
        for (std::size_t n = 0; n < frames; ++n) {
            gains[n] = mean_powers[n * frame_step];
        }
        for (std::size_t n = 0; n < frames && elapsed + n < settling_; ++n) {
            const double weights_so_far = -std::expm1(-static_cast<double>(elapsed + n + 1) / control_.time_constant);
            gains[n] /= static_cast<T>(weights_so_far);
        }
        loops_->gains(static_cast<T>(control_.level), static_cast<T>(control_.max_gain), frames, gains.data());
        for (std::size_t part = 0; part < parts_; ++part) {
            for (std::size_t n = 0; n < frames; ++n) {
                to[n * parts_ + part] = gains[n] * signal[n * frame_step + part];
            }
        }
    }

    const native::StepLoops<T>* loops_;
    GainControl control_;
    std::size_t settling_;
    std::size_t channels_;
    std::size_t parts_;
};

template <class T>
NativeFrameFunction frame_function_in(const runtime::DeviceFacts& facts, const FrameProblem& problem) {
    const native::StepLoops<T>& loops = native::step_loops(native::widest_loops<T>(facts));
    if (const auto* control = std::get_if<GainControl>(&problem.function)) {
        return NativeGainControl<T>(loops, problem, *control);
    }
    const double scale = std::get<FmDiscriminator>(problem.function).output_per_radian();
    return native_discriminator(loops, problem.channels, static_cast<T>(scale));
}

}  // namespace

NativeFrameFunction native_frame_function(const runtime::DeviceFacts& facts, const FrameProblem& problem) {
    return format_of(problem.input).is_double() ? frame_function_in<double>(facts, problem)
                                                : frame_function_in<float>(facts, problem);
}

}  // namespace clsignal::pipeline
