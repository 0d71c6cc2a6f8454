// The operator behind Fir, OverlapSave and MatrixFir. It owns the plans, and handles changes of taps in mid-stream.
#pragma once

#include <cstddef>
#include <memory>

#include "fir/fade.hpp"
#include "native/samples.hpp"
#include "stream/with_history.hpp"

namespace clsignal::fir {

/// Turns a flat list of weights into so many filters of one tap. Taps that are no such list are returned unchanged.
stream::Taps unflattened(stream::Taps taps, std::size_t filters);

class Filter final : public stream::WithHistory {
public:
    /// Decides what set_taps() accepts. A matrix has limits of its own, and also takes a flat list of weights.
    enum class Kind : std::uint8_t { bank, matrix };

    /// `taps` sets the problem's `taps` and `complex_taps`.
    Filter(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps, dispatch::Constraints constraints,
           double zero_point, Kind kind = Kind::bank);

    [[nodiscard]] const Problem& problem() const { return problem_; }

    [[nodiscard]] StreamShape shape() const override { return problem_.shape(); }
    [[nodiscard]] stream::Timing timing() const override { return clock_.timing(tap_delay_); }
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return plans_.choices(); }
    [[nodiscard]] std::size_t crossover() const override;
    void start_at(std::uint64_t position) override;
    void set_taps(std::span<const AnyConstSpan> filters, const TapChange& change) override;

private:
    /// Without a fade, new plans are chosen only if the number or the type of the taps changes.
    /// If this throws, the filter is unchanged.
    void change_taps(const stream::Taps& taps, std::size_t fade_frames);
    runtime::CompletionPtr launch(const stream::KernelCall& call, runtime::WaitList after) override;
    void run(const stream::NativeTile& tile) override;
    [[nodiscard]] Plans plans_for(const stream::Taps& taps) const;
    [[nodiscard]] bool is_fading() const { return fade_ && !fade_->is_over(); }
    void end_fade();

    Problem problem_;
    dispatch::Constraints constraints_;
    double zero_point_;
    Kind kind_;
    stream::Taps taps_;
    double tap_delay_ = 0;
    native::SampleReader reader_;
    Plans plans_;
    std::unique_ptr<Fade> fade_;
};

}  // namespace clsignal::fir
