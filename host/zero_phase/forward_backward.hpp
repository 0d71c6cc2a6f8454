// The operator behind FiltFilt. One stream filters each array twice, between three passes of fft::Extension:
// pad, filter, reverse, filter, and reverse and crop. The passes also give each filter its steady start
// (fft::Baseline).
#pragma once

#include <array>
#include <cstddef>

#include "families/zero_phase.hpp"
#include "fft/edges.hpp"
#include "fft/edges_scratch.hpp"

namespace clsignal::zero_phase {

class ForwardBackward final : public call::ArrayOperator {
public:
    /// `options` has been checked, and has a pad. `filter` takes and gives the computed type, in the options' layout.
    ForwardBackward(runtime::Engine& engine, SampleType input, const FiltFiltOptions& options, StreamPtr filter,
                    double dc_gain);

    [[nodiscard]] call::ArraySides sides(call::Direction direction) const override;
    [[nodiscard]] bool has_inverse() const override { return false; }
    [[nodiscard]] std::size_t usual_batch() const override { return 1; }
    [[nodiscard]] std::size_t scratch_bytes() const override;
    [[nodiscard]] std::vector<KernelChoice> choices() const override;
    [[nodiscard]] std::string describe() const override;
    [[nodiscard]] std::size_t crossover() const override { return crossover_; }
    void run_natively(call::Direction direction, const std::byte* input, std::byte* output, std::size_t batch) override;
    runtime::CompletionPtr submit(call::Direction direction, const call::Piece& piece) override;

private:
    struct Intermediates {
        call::View unfiltered;
        call::View filtered;
        call::View baselines;
    };

    StreamPtr filter_;
    call::IoLayout layout_;
    std::size_t blocks_;  ///< In one array: one for each planar channel, or one that holds all interleaved channels.
    fft::Extension pad_;
    fft::Extension reverse_;
    fft::Extension crop_;
    std::size_t crossover_ = 0;
    std::array<fft::PathScratch, 3> scratch_;
    Intermediates on_host_;
    Intermediates on_device_;
};

}  // namespace clsignal::zero_phase
