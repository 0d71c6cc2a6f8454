// The native multirate strategies and their plans.
#include "multirate/native_plan.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "fft/native_plan.hpp"
#include "fft/options.hpp"
#include "multirate/native_phases.hpp"
#include "native/samples.hpp"
#include "stream/native_polyphase.hpp"

namespace clsignal::multirate {
namespace {

// The outputs that a resampler or a down-converter computes at a time.
constexpr std::size_t dots_piece = 1024;

// The samples from one output frame to the next.
std::size_t output_step_of(const Problem& problem) {
    return problem.layout == Layout::planar ? 1 : problem.channels * problem.branches;
}

// Complex taps become a bank of two real filters: the real parts, and the imaginary parts.
stream::Taps parts_of(const stream::Taps& taps, std::size_t tap_parts) {
    stream::Taps bank{std::vector<Values>(tap_parts, taps.filters.front()), taps.longest};
    if (tap_parts == 2) {
        std::ranges::transform(taps.filters.front(), bank.filters[1].begin(), [](cf64 tap) { return tap.imag(); });
    }
    return bank;
}

double dot_cycles(const Problem& problem, std::size_t lanes) {
    const std::size_t tile = native_tile_frames(problem);
    const std::size_t frames = problem.block_size > 0 ? std::min(problem.block_size, tile) : tile;
    const std::size_t outputs_of_each_phase = std::min(frames / problem.down, dots_piece / problem.up);
    return stream::native_dot_cycles(problem.taps_per_phase() * problem.branch_parts(), lanes, outputs_of_each_phase);
}

// The cycles for one output of NativePhases, or nothing if dot products are better.
// A phase is one running sum, whose rounding error grows with its length.
std::optional<double> phase_cycles(const Problem& problem, std::size_t lanes) {
    constexpr std::size_t longest_phase = 1024;
    constexpr std::size_t most_phases = 16;
    const std::size_t products = problem.down * problem.taps_per_phase() * problem.branch_parts();
    const double cycles = 2 + 0.6 * static_cast<double>(products) / static_cast<double>(lanes);
    const bool suits = problem.taps_per_phase() <= longest_phase && problem.up <= most_phases;
    return suits && cycles < dot_cycles(problem, lanes) ? std::optional(cycles) : std::nullopt;
}

// A resampler or a down-converter. Each row of the history gives one output channel.
template <class T>
class NativeDots final : public NativePlan {
public:
    NativeDots(const runtime::DeviceFacts& facts, const Problem& problem, const stream::Taps& taps)
        : loops_(&native::widest_loops<T>(facts)),
          polyphase_(*loops_, parts_of(taps, problem.tap_parts), problem.branch_parts(), problem.up, problem.down),
          parts_(problem.branch_parts()),
          tap_parts_(problem.tap_parts),
          sample_bytes_(problem.out_parts() * sizeof(T)),
          down_(problem.down),
          output_step_(output_step_of(problem)),
          staged_(dots_piece * problem.out_parts()),
          of_one_part_(tap_parts_ == 2 ? dots_piece * parts_ : 0) {
        if (phase_cycles(problem, loops_->lanes)) {
            phases_.emplace(*loops_, parts_of(taps, tap_parts_), parts_, problem.up, down_, dots_piece);
        }
    }

    void run(const stream::NativeTile& tile, std::size_t row) override {
        const T* samples = reinterpret_cast<const T*>(tile.rows.end_of(row));
        for (std::size_t done = 0; done < tile.outputs; done += dots_piece) {
            const std::size_t count = std::min(dots_piece, tile.outputs - done);
            const std::int64_t position = tile.first + static_cast<std::int64_t>(done * down_);
            std::byte* to = tile.output.address(sample_bytes_, row * tile.output.pitch + done * output_step_);
            if (output_step_ == 1) {
                filter(samples, position, count, reinterpret_cast<T*>(to));
            } else {
                filter(samples, position, count, staged_.data());
                native::copy_samples(staged_.data(), sample_bytes_, count, sample_bytes_, to,
                                     output_step_ * sample_bytes_);
            }
        }
    }

private:
    void filter_part(std::size_t tap_part, const T* samples, std::int64_t position, std::size_t count, T* to) const {
        if (phases_ && phases_->fills_vectors(count)) {
            phases_->filter(tap_part, samples, position, count, to);
        } else {
            polyphase_.filter(tap_part, samples, position, count, to);
        }
    }

    void filter(const T* samples, std::int64_t position, std::size_t count, T* to) const {
        if (tap_parts_ == 2 && parts_ == 1) {
            for (std::size_t part = 0; part < 2; ++part) {
                filter_part(part, samples, position, count, of_one_part_.data());
                native::copy_samples(of_one_part_.data(), sizeof(T), count, sizeof(T), to + part, 2 * sizeof(T));
            }
            return;
        }
        filter_part(0, samples, position, count, to);
        if (tap_parts_ == 2) {
            filter_part(1, samples, position, count, of_one_part_.data());
            loops_->add_times_i(of_one_part_.data(), count, to);
        }
    }

    const native::Loops<T>* loops_;
    stream::NativePolyphase<T> polyphase_;
    std::optional<NativePhases<T>> phases_;
    std::size_t parts_;
    std::size_t tap_parts_;
    std::size_t sample_bytes_;
    std::size_t down_;
    std::size_t output_step_;
    native::Array<T> staged_;
    native::Array<T> of_one_part_;  // the output under one part of complex taps
};

fft::Problem bank_transform(const Problem& problem, Detect detect) {
    const SampleType output = computed_type(problem.input, detect == Detect::none ? 2 : 1);
    return fft::fft_setup(problem.output(), output, {.shape = {problem.branches}, .detect = detect}).forward;
}

// A channelizer, as in cl/multirate/bank.cl. An output frame's window is `depth_` rows of `bank_` samples.
// Each column is summed under its taps, and goes to the FFT point that its index in the stream gives, modulo `bank_`.
template <class T>
class NativeBank final : public NativePlan {
public:
    NativeBank(const runtime::DeviceFacts& facts, const Problem& problem, const stream::Taps& taps, Detect detect)
        : loops_(&native::widest_loops<T>(facts)),
          parts_(problem.in_parts()),
          tap_parts_(problem.tap_parts),
          bank_(problem.branches),
          depth_(problem.taps_per_phase()),
          down_(problem.down),
          output_step_(output_step_of(problem)),
          is_planar_(problem.layout == Layout::planar),
          bin_bytes_((detect == Detect::none ? 2 : 1) * sizeof(T)),
          together_(std::max<std::size_t>(1, 1024 / bank_)),
          transform_(fft::NativePlan::make(facts, bank_transform(problem, detect), {})),
          sums_(tap_parts_ * bank_ * parts_),
          points_(2 * together_ * bank_),
          bins_(is_planar_ || problem.channels > 1 ? points_.bytes() : 0) {
        stream::TapLayout layout;
        for (std::size_t scalar = depth_ * bank_ * parts_; scalar-- > 0;) {
            layout.add(scalar / parts_);
        }
        taps_ = stream::native_taps<T>(parts_of(taps, tap_parts_), layout, 1);
    }

    void run(const stream::NativeTile& tile, std::size_t row) override {
        for (std::size_t done = 0; done < tile.outputs; done += together_) {
            const std::size_t count = std::min(together_, tile.outputs - done);
            for (std::size_t i = 0; i < count; ++i) {
                sum_window(tile, row, static_cast<std::size_t>(tile.first) + (done + i) * down_ + 1,
                           &points_[2 * i * bank_]);
            }
            const auto* points = reinterpret_cast<const std::byte*>(points_.data());
            std::byte* to = tile.output.address(bin_bytes_, row * bank_ * tile.output.pitch + done * output_step_);
            if (output_step_ == bank_ && !is_planar_) {
                transform_->run(points, to, count);
            } else {
                transform_->run(points, bins_.data(), count);
                spread(count, to, tile.output.pitch);
            }
        }
    }

private:
    // The window ends before frame `end` of the tile.
    // Real samples under real taps leave the imaginary parts of `points` at zero.
    void sum_window(const stream::NativeTile& tile, std::size_t row, std::size_t end, T* points) const {
        const std::size_t width = bank_ * parts_;
        const T* window = reinterpret_cast<const T*>(tile.rows.end_of(row)) + end * parts_ - depth_ * width;
        for (std::size_t part = 0; part < tap_parts_; ++part) {
            loops_->sum_products(window, &taps_[part * depth_ * width], depth_, width, &sums_[part * width]);
        }
        const std::size_t rotation = (tile.position + end) % bank_;
        if (tap_parts_ == 2 && parts_ == 2) {
            loops_->add_times_i(&sums_[width], bank_, sums_.data());
        } else if (tap_parts_ == 2) {
            rotate(&sums_[width], rotation, points + 1);
        }
        rotate(sums_.data(), rotation, points);
    }

    void rotate(const T* sums, std::size_t rotation, T* points) const {
        const std::size_t bytes = parts_ * sizeof(T);
        native::copy_samples(sums, bytes, bank_ - rotation, bytes, points + 2 * rotation, 2 * sizeof(T));
        native::copy_samples(sums + (bank_ - rotation) * parts_, bytes, rotation, bytes, points, 2 * sizeof(T));
    }

    // Copies `count` frames of `bins_` to their places among the output channels.
    void spread(std::size_t count, std::byte* to, std::size_t pitch) const {
        const std::size_t frame_bytes = bank_ * bin_bytes_;
        if (is_planar_) {
            for (std::size_t bin = 0; bin < bank_; ++bin) {
                native::copy_samples(&bins_[bin * bin_bytes_], frame_bytes, count, bin_bytes_,
                                     to + bin * pitch * bin_bytes_, bin_bytes_);
            }
        } else {
            for (std::size_t frame = 0; frame < count; ++frame) {
                std::memcpy(to + frame * output_step_ * bin_bytes_, &bins_[frame * frame_bytes], frame_bytes);
            }
        }
    }

    const native::Loops<T>* loops_;
    std::size_t parts_;
    std::size_t tap_parts_;
    std::size_t bank_;
    std::size_t depth_;
    std::size_t down_;
    std::size_t output_step_;
    bool is_planar_;
    std::size_t bin_bytes_;
    std::size_t together_;  // the frames in one batch of FFTs
    std::unique_ptr<fft::NativePlan> transform_;
    native::Array<T> taps_;
    native::Array<T> sums_;
    native::Array<T> points_;
    native::Array<std::byte> bins_;
};

std::vector<dispatch::Candidate> native_dots_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    if (problem.kind == Kind::channelizer) {
        return {};
    }
    const std::size_t lanes = native::widest_lanes(facts, problem.input);
    const double output =
        static_cast<double>(problem.tap_parts) * phase_cycles(problem, lanes).value_or(dot_cycles(problem, lanes));
    const double mixing = problem.kind == Kind::down_converter ? 12 / static_cast<double>(lanes) : 0;
    const double frame = 0.3 + mixing + output * static_cast<double>(problem.up) / static_cast<double>(problem.down);
    return {{{{"lanes", lanes}}, frame * static_cast<double>(problem.channels * problem.branches)}};
}

std::vector<dispatch::Candidate> native_bank_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    if (problem.kind != Kind::channelizer) {
        return {};
    }
    const std::size_t lanes = native::widest_lanes(facts, problem.input);
    const std::size_t vectors = problem.tap_parts * math::ceil_div(problem.branches * problem.in_parts(), lanes);
    const double output = 60 + 1.5 * static_cast<double>(vectors * (problem.taps_per_phase() + 2)) +
                          fft::NativePlan::cycles(bank_transform(problem, Detect::none), facts);
    return {{{{"lanes", lanes}},
             (0.3 + output / static_cast<double>(problem.down)) * static_cast<double>(problem.channels)}};
}

}  // namespace

std::size_t native_tile_frames(const Problem& problem) {
    if (problem.kind == Kind::channelizer) {
        return stream::tile_frames_for(problem.channels);
    }
    return stream::tile_frames_for(problem.channels * problem.branches, problem.down / problem.up);
}

std::unique_ptr<NativePlan> NativePlan::make(const runtime::DeviceFacts& facts, const Problem& problem,
                                             const stream::Taps& taps, Detect detect) {
    if (problem.kind == Kind::channelizer) {
        return native::make_in_precision<NativePlan, NativeBank>(problem.input, facts, problem, taps, detect);
    }
    return native::make_in_precision<NativePlan, NativeDots>(problem.input, facts, problem, taps);
}

Strategy native_dots() { return {"dots/native", "polyphase", KernelFamily::native, native_dots_candidates}; }

Strategy native_bank() { return {"bank/native", "polyphase", KernelFamily::native, native_bank_candidates}; }

}  // namespace clsignal::multirate
