#include "derived/native_plan.hpp"

#include <algorithm>

#include "derived/native_lines.hpp"
#include "fft/native_plan.hpp"

namespace clsignal::derived {
namespace {

// Interleaved lines are transposed a block of frames at a time, so that the strided side stays in the cache.
template <class T>
class NativeChannels final : public NativePlan {
public:
    NativeChannels(const runtime::DeviceFacts& facts, const Problem& problem, const Tables& tables, double zero_point)
        : problem_(problem),
          width_(problem.interleaved_lines()),
          lines_(facts, problem, tables, zero_point),
          reader_(facts, problem.input, zero_point),
          block_frames_(std::max<std::size_t>(16, 2048 / width_)) {
        if (width_ > 1) {
            const std::size_t line_bytes = std::max(problem.input_line_bytes(), problem.output_line_bytes());
            transposed_ = native::Array<T>(width_ * line_bytes / sizeof(T));
            block_ = native::Array<T>(std::min(block_frames_, problem.size) * width_ *
                                      format_of(problem.line_input()).parts);
        }
    }

    void run(const std::byte* input, std::byte* output, std::size_t arrays, double scale) override {
        const std::size_t lines = arrays * problem_.lines_per_array();
        if (width_ == 1) {
            lines_.run(input, output, lines, static_cast<T>(scale));
            return;
        }
        auto* transposed = reinterpret_cast<std::byte*>(transposed_.data());
        const std::size_t stored_line_bytes = problem_.size * reader_.format().bytes() / problem_.lines_per_channel();
        const bool backwards = input == output && problem_.grows();
        for (std::size_t done = 0; done < lines; done += width_) {
            const std::size_t first = backwards ? lines - done - width_ : done;
            deinterleave(input + first * stored_line_bytes, transposed);
            lines_.run(transposed, transposed, width_, static_cast<T>(scale));
            interleave(transposed, output + first * problem_.output_line_bytes());
        }
    }

    [[nodiscard]] std::size_t scratch_bytes() const override {
        return lines_.scratch_bytes() + transposed_.bytes() + block_.bytes();
    }

private:
    void deinterleave(const std::byte* input, std::byte* lines) const {
        const std::size_t bytes = format_of(problem_.line_input()).bytes();
        const std::size_t frame_samples = width_ / problem_.lines_per_channel();
        const auto* block = reinterpret_cast<const std::byte*>(block_.data());
        for (std::size_t first = 0; first < problem_.size; first += block_frames_) {
            const std::size_t frames = std::min(block_frames_, problem_.size - first);
            reader_.read(input + first * frame_samples * reader_.format().bytes(), 1, frames * frame_samples,
                         block_.data());
            for (std::size_t line = 0; line < width_; ++line) {
                native::copy_samples(block + line * bytes, width_ * bytes, frames, bytes,
                                     lines + (line * problem_.size + first) * bytes, bytes);
            }
        }
    }

    void interleave(const std::byte* lines, std::byte* output) const {
        const std::size_t bytes = format_of(problem_.line_output()).bytes();
        for (std::size_t first = 0; first < problem_.points; first += block_frames_) {
            const std::size_t frames = std::min(block_frames_, problem_.points - first);
            for (std::size_t line = 0; line < width_; ++line) {
                native::copy_samples(lines + (line * problem_.points + first) * bytes, bytes, frames, bytes,
                                     output + (first * width_ + line) * bytes, width_ * bytes);
            }
        }
    }

    Problem problem_;
    std::size_t width_;
    NativeLines<T> lines_;
    native::SampleReader reader_;
    std::size_t block_frames_;
    native::Array<T> transposed_;
    native::Array<T> block_;
};

}  // namespace

std::unique_ptr<NativePlan> NativePlan::make(const runtime::DeviceFacts& facts, const Problem& problem,
                                             const Tables& tables, double zero_point) {
    return native::make_in_precision<NativePlan, NativeChannels>(problem.input, facts, problem, tables, zero_point);
}

// A reordering or a transposition takes about a cycle for each sample on each side.
double NativePlan::cycles(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t copies = (problem.size + problem.points) * (problem.interleaved_lines() > 1 ? 2 : 1);
    const double line_cycles = fft::NativePlan::cycles(fft_problem_of(problem), facts) + static_cast<double>(copies);
    return line_cycles * static_cast<double>(problem.lines_per_array());
}

}  // namespace clsignal::derived
