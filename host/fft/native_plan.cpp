#include "fft/native_plan.hpp"

#include <algorithm>
#include <optional>

#include "fft/native_arrays.hpp"
#include "fft/native_axis.hpp"
#include "fft/strategies.hpp"

namespace clsignal::fft {
namespace {

// The FFT of packed arrays along all their axes, in one direction. All distances count scalars.
template <class T>
class PackedFft {
public:
    PackedFft(InstructionSets<T> sets, const Problem& problem, bool inverse, double scale)
        : rows_(points_of(problem.shape) / problem.shape.back()),
          sample_row_(problem.shape.back() * (problem.is_real() ? 1 : 2)),
          bin_row_(2 * bins_shape(problem.shape, problem.is_real()).back()),
          inverse_(inverse),
          is_to_real_(inverse && problem.is_real()),
          line_(sets, problem.shape.back(), problem.is_real(), inverse, scale) {
        std::size_t planes = rows_;
        for (std::size_t axis = problem.shape.size() - 1; axis-- > 0;) {
            const std::size_t size = problem.shape[axis];
            if (size > 1) {
                axes_.emplace_back(sets, planes / size, size, rows_ / planes * bin_row_ / 2, inverse);
            }
            planes /= size;
        }
    }

    [[nodiscard]] bool is_one_line() const { return rows_ == 1; }
    [[nodiscard]] std::size_t input_scalars() const { return rows_ * (inverse_ ? bin_row_ : sample_row_); }
    [[nodiscard]] std::size_t output_scalars() const { return rows_ * (inverse_ ? sample_row_ : bin_row_); }

    // A real inverse FFT of several axes overwrites its input.
    void run(const T* from, std::size_t from_distance, std::size_t count, T* to, std::size_t to_distance) const {
        if (is_one_line()) {
            line_.run(from, from_distance, count, to, to_distance);
            return;
        }
        for (; count > 0; --count, from += from_distance, to += to_distance) {
            if (is_to_real_) {
                run_other_axes(const_cast<T*>(from));
            }
            line_.run(from, input_scalars() / rows_, rows_, to, output_scalars() / rows_);
            if (!is_to_real_) {
                run_other_axes(to);
            }
        }
    }

private:
    void run_other_axes(T* bins) const {
        for (const NativeAxis<T>& axis : axes_) {
            axis.run(bins);
        }
    }

    std::size_t rows_;
    std::size_t sample_row_;
    std::size_t bin_row_;
    bool inverse_;
    bool is_to_real_;
    NativeLine<T> line_;
    std::vector<NativeAxis<T>> axes_;
};

// The FFT reads and writes the caller's arrays where those are packed. Other arrays are staged, a few at a time.
template <class T>
class NativePlanOf final : public NativePlan {
public:
    NativePlanOf(const runtime::DeviceFacts& facts, const Problem& problem, const NativeSetup& setup)
        : sets_(native::instruction_sets<T>(facts.native_vector_bytes)),
          reader_(facts, problem, setup.window, setup.zero_point),
          writer_(facts, problem),
          fft_(sets_, problem, setup.inverse && !problem.is_filter(), setup.scale),
          input_distance_(problem.from.distance * format_of(problem.input).parts),
          output_distance_(problem.to.distance * format_of(problem.output).parts),
          together_(std::max<std::size_t>(1, staged_points / points_of(problem.shape))) {
        if (problem.is_filter()) {
            back_.emplace(sets_, problem, true, 1);
            spectra_ = native::Array<T>(together_ * fft_.output_scalars());
        }
        // Real rows and their bins differ in length, so in place one row's bins would overwrite the next row.
        const bool has_real_rows = problem.is_real() && !fft_.is_one_line();
        if (!reader_.is_plain() || has_real_rows) {
            staged_input_ = native::Array<T>(together_ * fft_.input_scalars());
        }
        if (!writer_.is_plain()) {
            staged_output_ = native::Array<T>(together_ * output_scalars());
        }
        is_direct_ = scratch_bytes() == 0;
    }

    void run(const std::byte* input, std::byte* output, std::size_t batch) override {
        if (is_direct_) {
            fft_.run(reinterpret_cast<const T*>(input), input_distance_, batch, reinterpret_cast<T*>(output),
                     output_distance_);
            return;
        }
        for (std::size_t first = 0; first < batch; first += together_) {
            run_staged(input, output, first, std::min(together_, batch - first));
        }
    }

    void set_response(const Values& bins) override { response_ = native::Array<T>::from_complex(bins); }

    [[nodiscard]] std::size_t scratch_bytes() const override {
        return staged_input_.bytes() + spectra_.bytes() + staged_output_.bytes();
    }

private:
    static constexpr std::size_t staged_points = 1024;

    [[nodiscard]] std::size_t output_scalars() const { return (back_ ? *back_ : fft_).output_scalars(); }

    void run_staged(const std::byte* input, std::byte* output, std::size_t first, std::size_t count) {
        const T* from = reinterpret_cast<const T*>(input) + first * input_distance_;
        std::size_t from_distance = input_distance_;
        if (staged_input_.size() > 0) {
            from = staged_input_.data();
            from_distance = fft_.input_scalars();
            for (std::size_t i = 0; i < count; ++i) {
                reader_.read(input, first + i, &staged_input_[i * from_distance]);
            }
        }
        if (staged_output_.size() == 0) {
            transform(from, from_distance, count, reinterpret_cast<T*>(output) + first * output_distance_,
                      output_distance_);
            return;
        }
        transform(from, from_distance, count, staged_output_.data(), output_scalars());
        for (std::size_t i = 0; i < count; ++i) {
            writer_.write(&staged_output_[i * output_scalars()], first + i, output);
        }
    }

    void transform(const T* from, std::size_t from_distance, std::size_t count, T* to, std::size_t to_distance) {
        if (!back_) {
            fft_.run(from, from_distance, count, to, to_distance);
            return;
        }
        const std::size_t spectrum_scalars = fft_.output_scalars();
        fft_.run(from, from_distance, count, spectra_.data(), spectrum_scalars);
        for (std::size_t i = 0; i < count; ++i) {
            T* spectrum = &spectra_[i * spectrum_scalars];
            sets_.front().multiply_complex(spectrum, response_.data(), spectrum_scalars / 2, spectrum);
        }
        back_->run(spectra_.data(), spectrum_scalars, count, to, to_distance);
    }

    InstructionSets<T> sets_;
    ArrayReader<T> reader_;
    ArrayWriter<T> writer_;
    PackedFft<T> fft_;
    std::optional<PackedFft<T>> back_;  // a filter's inverse FFT
    std::size_t input_distance_;
    std::size_t output_distance_;
    std::size_t together_;
    bool is_direct_ = false;
    native::Array<T> staged_input_;
    native::Array<T> spectra_;
    native::Array<T> staged_output_;
    native::Array<T> response_;
};

template <class T>
double cycles_in_precision(const Problem& problem, const runtime::DeviceFacts& facts) {
    const InstructionSets<T> sets = native::instruction_sets<T>(facts.native_vector_bytes);
    const auto points = static_cast<double>(points_of(problem.shape));
    double cycles = 0;
    for (const std::size_t& size : problem.shape) {
        const bool is_last = &size == &problem.shape.back();
        const double lines = points / static_cast<double>(size) / (problem.is_real() && !is_last ? 2 : 1);
        cycles += size > 1 || is_last ? lines * native_line_cycles(sets, size, problem.is_real() && is_last) : 0;
    }
    const bool is_staged = problem.windowed || problem.detect != Detect::none || problem.is_filter() ||
                           format_of(problem.input).is_integer || !problem.from.is_packed() || !problem.to.is_packed();
    const double staging = is_staged ? 12 * points / static_cast<double>(sets.front().lanes) : 0;
    return (problem.is_filter() ? 2 : 1) * cycles + staging;
}

// The native loops cannot run OpenCL C, neither the user's nor another operator's.
std::vector<dispatch::Candidate> native_fft_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    if (!problem.code.empty() || problem.io_hooks || problem.row_hooks || problem.map_hooks) {
        return {};
    }
    return {{{{"lanes", native::widest_lanes(facts, problem.input)}}, NativePlan::cycles(problem, facts)}};
}

}  // namespace

std::unique_ptr<NativePlan> NativePlan::make(const runtime::DeviceFacts& facts, const Problem& problem,
                                             const NativeSetup& setup) {
    return native::make_in_precision<NativePlan, NativePlanOf>(problem.input, facts, problem, setup);
}

double NativePlan::cycles(const Problem& problem, const runtime::DeviceFacts& facts) {
    return problem.is_double() ? cycles_in_precision<double>(problem, facts)
                               : cycles_in_precision<float>(problem, facts);
}

Strategy native_strategy() { return {"fft/native", "fft", KernelFamily::native, native_fft_candidates}; }

}  // namespace clsignal::fft
