#include "fft/edges_convolution.hpp"

#include <algorithm>
#include <array>

#include "common/values.hpp"
#include "fft/edges.hpp"
#include "fft/edges_scratch.hpp"

namespace clsignal::fft {
namespace {

class ExtendedConvolution final : public call::ArrayOperator {
public:
    ExtendedConvolution(runtime::Engine& engine, SampleType input, AnyConstSpan kernel,
                        const ConvolutionOptions& options, KernelUse use)
        : engine_(engine),
          input_(input),
          layout_(call::IoLayout::packed(options.shape, options.shape)),
          usual_batch_(options.batch) {
        const double zero_point = checked_zero_point(options.zero_point, input);
        const SampleType computed = computed_type(input, format_of(input).parts);
        const std::vector<ExtensionProblem> problems = extensions_for(options);
        const Shape extended = extended_shape(options);
        call::require_valid(extended, "the extended shape");
        array_bytes_ = call::points_of(extended) * format_of(computed).bytes();
        chunk_ = std::max<std::size_t>(dispatch::chunk_bytes(engine.facts()) / array_bytes_, 1);
        valid_ = make_linear_convolution(engine, computed, kernel,
                                         {.shape = extended,
                                          .kernel_shape = options.kernel_shape,
                                          .mode = ConvolutionMode::valid,
                                          .batch = std::min(options.batch, chunk_)},
                                         use);
        crossover_ = valid_->crossover();
        for (const ExtensionProblem& problem : problems) {
            crossover_ = extensions_.emplace_back(engine, problem, zero_point).has_native_path() ? crossover_ : 0;
        }
        for (std::size_t i = 0; i < std::min(problems.size(), scratch_.size()); ++i) {
            scratch_.at(i).allocate_on_host(crossover_ > 0 ? array_bytes_ : 0);
            if (crossover_ != call::always_native) {
                scratch_.at(i).on_device(engine, std::clamp<std::size_t>(usual_batch_, 1, chunk_) * array_bytes_);
            }
        }
    }

    [[nodiscard]] call::ArraySides sides(call::Direction direction) const override {
        return {{input_, layout_}, valid_->sides(direction).output};
    }
    [[nodiscard]] bool has_inverse() const override { return false; }
    [[nodiscard]] std::size_t usual_batch() const override { return usual_batch_; }
    [[nodiscard]] std::size_t crossover() const override { return crossover_; }
    [[nodiscard]] std::size_t scratch_bytes() const override {
        return valid_->scratch_bytes() + scratch_[0].bytes(crossover_) + scratch_[1].bytes(crossover_);
    }

    [[nodiscard]] std::vector<KernelChoice> choices() const override {
        std::vector<KernelChoice> all = valid_->choices();
        for (const Extension& extension : extensions_) {
            all.push_back(extension.choice());
        }
        return all;
    }

    [[nodiscard]] std::string describe() const override {
        std::string text;
        for (const Extension& extension : extensions_) {
            text += extension.choice().description + "; then ";
        }
        return text + valid_->describe();
    }

    void set_kernel(AnyConstSpan kernel) override { valid_->set_kernel(kernel); }

    void run_natively(call::Direction direction, const std::byte* input, std::byte* output,
                      std::size_t batch) override {
        submit(direction, {std::array{call::View::on_host(input), call::View::on_host(output)}, 0, batch, {}});
    }

    runtime::CompletionPtr submit(call::Direction direction, const call::Piece& piece) override {
        const bool is_native = piece.views[1].is_native;
        const std::size_t chunk = is_native ? 1 : std::min(chunk_, piece.count);
        const std::size_t output_distance = sides(direction).output.layout.distance;
        runtime::WaitList after = piece.after;
        runtime::CompletionPtr done;
        for (std::size_t first = 0; first < piece.count; first += chunk) {
            const std::size_t arrays = std::min(chunk, piece.count - first);
            call::View from = piece.views[0].advanced(first * layout_.distance);
            std::size_t samples = arrays * layout_.distance;
            for (std::size_t i = 0; i < extensions_.size(); ++i) {
                const ExtensionProblem& problem = extensions_[i].problem();
                const std::size_t blocks = samples / (problem.length * problem.frame_samples);
                PathScratch& scratch = scratch_.at(i % 2);
                const call::View to = is_native ? scratch.on_host() : scratch.on_device(engine_, chunk * array_bytes_);
                extensions_[i].submit(from, blocks, to, {}, std::exchange(after, {}));
                from = to;
                samples = blocks * problem.output_frames() * problem.frame_samples;
            }
            const std::array views{from, piece.views[1].advanced(first * output_distance)};
            done = valid_->submit(direction, {views, 0, arrays, {}});
        }
        return done;
    }

private:
    static Shape extended_shape(const ConvolutionOptions& options) {
        Shape shape = options.shape;
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            shape[axis] += (options.mode == ConvolutionMode::full ? 2 : 1) * (options.kernel_shape[axis] - 1);
        }
        return shape;
    }

    // The axes are extended in order, so a frame always holds the later axes at their original lengths.
    [[nodiscard]] std::vector<ExtensionProblem> extensions_for(const ConvolutionOptions& options) const {
        std::vector<ExtensionProblem> problems;
        for (std::size_t axis = 0; axis < options.shape.size(); ++axis) {
            const auto overlap = static_cast<std::ptrdiff_t>(options.kernel_shape[axis] - 1);
            const bool is_full = options.mode == ConvolutionMode::full;
            if (overlap > 0) {
                problems.push_back({.input = problems.empty() ? input_ : problems.back().output(),
                                    .length = options.shape[axis],
                                    .frame_samples = layout_.axes[axis].stride,
                                    .before = is_full ? overlap : overlap - overlap / 2,
                                    .after = is_full ? overlap : overlap / 2,
                                    .edges = options.edges});
            }
        }
        return problems;
    }

    runtime::Engine& engine_;
    SampleType input_;
    call::IoLayout layout_;
    std::size_t usual_batch_;
    std::size_t array_bytes_ = 0;  // Of one extended array.
    std::size_t chunk_ = 1;        // The arrays that the device extends at once.
    std::size_t crossover_ = 0;
    std::vector<Extension> extensions_;
    ArrayOperatorPtr valid_;
    std::array<PathScratch, 2> scratch_;
};

}  // namespace

ArrayOperatorPtr make_extended_convolution(runtime::Engine& engine, SampleType input, AnyConstSpan kernel,
                                           const ConvolutionOptions& options, KernelUse use) {
    return std::make_unique<ExtendedConvolution>(engine, input, kernel, options, use);
}

}  // namespace clsignal::fft
