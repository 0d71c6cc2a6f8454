// The operators behind Stft: a transform of a stream's frames.
#pragma once

#include <memory>

#include "dispatch/paths.hpp"
#include "spectrum/device_analysis.hpp"
#include "spectrum/framer.hpp"
#include "spectrum/native_analysis.hpp"

namespace clsignal::spectrum {

class ShortTime : public stream::Operator {
public:
    [[nodiscard]] StreamShape shape() const final { return problem_.shape(); }
    [[nodiscard]] stream::Timing timing() const final { return framer_.timing(); }
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const final { return framer_.frames_for(frames); }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const final { return framer_.most_frames(frames); }
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const final {
        return framer_.first_output_at(position);
    }

    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) final;
    void start_at(std::uint64_t position) final { framer_.start_at(position); }

protected:
    ShortTime(runtime::Engine& engine, const Problem& problem)
        : problem_(problem), framer_(engine, problem.input, problem.framing) {}

    /// Writes the spectra of `count` frames, which start a hop apart.
    virtual runtime::CompletionPtr transform(const call::View& first, std::size_t count, const call::View& output) = 0;

    Problem problem_;
    Framer framer_;
};

/// One channel without detrending. The FFT does all the work, so this operator has no kernel of its own.
class DirectShortTime final : public ShortTime {
public:
    DirectShortTime(runtime::Engine& engine, const Problem& problem);

    [[nodiscard]] std::vector<KernelChoice> choices() const override { return transform_.choices(); }
    [[nodiscard]] std::size_t crossover() const override;

private:
    runtime::CompletionPtr transform(const call::View& first, std::size_t count, const call::View& output) override {
        return transform_.submit_forward(first, output, count);
    }

    fft::Transform transform_;
};

/// Several channels, or detrending.
class PreparedShortTime final : public ShortTime {
public:
    PreparedShortTime(runtime::Engine& engine, const Problem& problem, const dispatch::Constraints& constraints);

    [[nodiscard]] std::vector<KernelChoice> choices() const override {
        return device_ ? device_->choices(paths_.choice) : std::vector{paths_.choice};
    }
    [[nodiscard]] std::size_t crossover() const override { return paths_.crossover; }

private:
    runtime::CompletionPtr transform(const call::View& first, std::size_t count, const call::View& output) override;
    void transform_natively(const call::View& first, std::size_t count, const call::View& output);

    std::unique_ptr<DeviceAnalysis> device_;
    std::unique_ptr<NativeAnalysis> native_;
    dispatch::Paths paths_;
};

}  // namespace clsignal::spectrum
