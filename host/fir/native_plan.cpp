// The native FIR strategies, and the plan that combines their filters.
#include "fir/native_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "fir/native_partitions.hpp"
#include "fir/native_segments.hpp"
#include "fir/strategies.hpp"

namespace clsignal::fir {
namespace {

// For real input with complex taps, the parts of the taps are filters of their own.
std::size_t branches_per_filter(const Problem& problem) { return problem.out_parts() / problem.in_parts(); }

// The dimensions of the problem's first `taps` taps.
Dimensions dimensions_of(const Problem& problem, std::size_t taps) {
    return {.taps = taps,
            .branches = problem.filters * branches_per_filter(problem),
            .parts = problem.in_parts(),
            .complex_taps = problem.complex_taps && problem.in_parts() == 2,
            .inputs = problem.inputs,
            .tap_sets = problem.diagonal ? problem.channels : 1};
}

// The frames of a typical native call, for which costs are estimated. Longer calls gain no more.
std::size_t usual_native_frames(const Problem& problem) {
    const std::size_t longest = std::max<std::size_t>(16384, 4 * problem.taps);
    return problem.block_size > 0 ? std::min(problem.block_size, longest) : 8192;
}

// The call in which a block begins runs that block's FFTs, which must not make one short call miss its deadline.
std::size_t longest_block(const Problem& problem) {
    return std::bit_floor(std::max<std::size_t>(2048, 32 * usual_native_frames(problem)));
}

// A partitioned filter has short blocks for its early taps, and long blocks for its late taps if there are many.
// The long block's length balances the two sets of products. Returns the first tap of each set, and then the end.
std::vector<std::size_t> partition_bounds(const Problem& problem, std::size_t block) {
    const auto balanced = static_cast<std::size_t>(std::sqrt(static_cast<double>(problem.taps * block)));
    const std::size_t long_block = std::min(std::bit_floor(balanced), longest_block(problem));
    if (problem.taps <= block) {
        return {problem.taps};
    }
    if (long_block <= 4 * block) {
        return {block, problem.taps};
    }
    return {block, long_block, problem.taps};
}

stream::Taps first_taps(const stream::Taps& taps, std::size_t count) {
    stream::Taps first{.longest = count, .is_complex = taps.is_complex};
    for (const Values& filter : taps.filters) {
        first.filters.emplace_back(filter.data(), filter.data() + std::min(count, filter.size()));
    }
    return first;
}

// A filter is the direct form, or overlap-save, or overlap-save of its first taps with partitions for the others.
template <class T>
class NativePlanOf final : public NativePlan {
public:
    NativePlanOf(const runtime::DeviceFacts& facts, const Problem& problem, const stream::Taps& taps,
                 const dispatch::Parameters& parameters)
        : loops_(&native::widest_loops<T>(facts)),
          head_(dimensions_of(problem, problem.taps)),
          parts_(problem.in_parts()),
          filters_(problem.filters),
          branches_per_filter_(branches_per_filter(problem)),
          output_step_(problem.out_parts() * (problem.layout == Layout::planar ? 1 : problem.channels * filters_)),
          decimation_(problem.decimation),
          tiling_{stream::tile_frames_for(problem.input_signals())} {
        const auto sets = native::instruction_sets<T>(facts.native_vector_bytes);
        if (parameters.contains("fft_size")) {
            const std::size_t step =
                segments_.emplace(sets, head_, parameters.at("fft_size"), decimation_).longest_step();
            tiling_ = {math::round_up(4 * tiling_.frames, step), step};
        } else if (parameters.contains("partition")) {
            add_partitions(sets, problem, parameters.at("partition"));
        } else {
            dot_decimation_ = parameters.at("dots") * decimation_;
            tiling_ = {stream::tile_frames_for(problem.input_signals(), dot_decimation_)};
        }
        NativePlanOf::prepare_taps(taps)();
    }

    std::function<void()> prepare_taps(const stream::Taps& given) override {
        const auto taps =
            std::make_shared<stream::Taps>(branches_per_filter_ == 2 ? split_into_parts(given, head_.inputs) : given);
        const auto direct =
            std::make_shared<NativeDirect<T>>(*loops_, head_, first_taps(*taps, head_.taps), dot_decimation_);
        return [this, taps, direct] {
            direct_ = direct;
            if (segments_) {
                segments_->set_taps(*taps);
            }
            for (NativePartitions<T>& partitions : partitions_) {
                partitions.set_taps(*taps);
            }
        };
    }

    [[nodiscard]] stream::Tiling tiling() const override { return tiling_; }

    void run(const stream::NativeTile& tile, std::size_t channel) override {
        const std::size_t out_parts = parts_ * branches_per_filter_;
        const std::size_t pitch = tile.output.pitch;
        const NativeOutputs<T> outputs{
            reinterpret_cast<T*>(tile.output.address(out_parts * sizeof(T), channel * filters_ * pitch)),
            parts_,
            branches_per_filter_,
            pitch * out_parts,
            output_step_,
            static_cast<std::size_t>(tile.first),
            decimation_,
            tile.outputs};
        T* samples = reinterpret_cast<T*>(tile.rows.end_of(channel * head_.inputs));
        const auto row_bytes = head_.inputs > 1 ? tile.rows.end_of(1) - tile.rows.end_of(0) : 0;
        const NativeInputs<T> inputs{channel, samples, static_cast<std::size_t>(row_bytes) / sizeof(T)};
        if (!segments_) {
            direct_->run(inputs, 0, tile.frames, outputs);
        } else if (partitions_.empty()) {
            segments_->run(inputs, tile.frames, outputs, *direct_);
        } else {
            run_partitioned(tile, inputs, outputs);
        }
    }

    void reset() override { std::ranges::for_each(partitions_, &NativePartitions<T>::reset); }

private:
    void add_partitions(fft::InstructionSets<T> sets, const Problem& problem, std::size_t block) {
        const std::vector<std::size_t> bounds = partition_bounds(problem, block);
        head_.taps = bounds.front();
        const std::size_t step = segments_.emplace(sets, head_, 2 * block, 1).longest_step();
        tiling_ = {math::round_up(tiling_.frames, block), step};
        for (std::size_t set = 0; set + 1 < bounds.size(); ++set) {
            partitions_.emplace_back(sets, dimensions_of(problem, bounds[set + 1]), problem.channels, bounds[set]);
        }
        sums_ = native::Array<T>(head_.branches * tiling_.frames * parts_);
    }

    void run_partitioned(const stream::NativeTile& tile, const NativeInputs<T>& inputs,
                         const NativeOutputs<T>& outputs) {
        const std::size_t pitch = tile.frames * parts_;
        segments_->run(inputs, tile.frames, {sums_.data(), parts_, 1, pitch, parts_, 0, 1, tile.frames}, *direct_);
        for (NativePartitions<T>& partitions : partitions_) {
            partitions.add(tile, inputs.channel, sums_.data(), pitch);
        }
        for (std::size_t branch = 0; branch < head_.branches; ++branch) {
            outputs.put_frames(branch, 0, &sums_[branch * pitch], tile.frames);
        }
    }

    const native::Loops<T>* loops_;
    Dimensions head_;  // of the taps that are not in partitions
    std::size_t dot_decimation_ = 0;
    std::size_t parts_;
    std::size_t filters_;
    std::size_t branches_per_filter_;
    std::size_t output_step_;
    std::size_t decimation_;
    stream::Tiling tiling_;
    std::shared_ptr<NativeDirect<T>> direct_;
    std::optional<NativeSegments<T>> segments_;
    std::vector<NativePartitions<T>> partitions_;
    native::Array<T> sums_;
};

// The estimated cycles for each frame of one channel.
template <class T>
struct NativeCosts {
    const Problem& problem;
    fft::InstructionSets<T> sets;

    [[nodiscard]] double direct(std::size_t taps) const {
        return NativeDirect<T>::cycles(sets.front(), dimensions_of(problem, taps));
    }

    [[nodiscard]] double dots() const {
        const std::size_t frames = std::min(usual_native_frames(problem),
                                            stream::tile_frames_for(problem.input_signals(), problem.decimation));
        const double output = stream::native_dot_cycles(problem.taps * problem.in_parts(), sets.front().lanes,
                                                        frames / problem.decimation);
        return output * static_cast<double>(problem.filters * problem.inputs * problem.tap_parts()) /
               static_cast<double>(problem.decimation);
    }

    [[nodiscard]] double segments(std::size_t taps, std::size_t size, std::size_t decimation) const {
        const std::size_t step = std::min(size - (taps - 1), usual_native_frames(problem));
        return NativeSegments<T>::cycles(sets, size, dimensions_of(problem, taps), decimation) /
               static_cast<double>(step);
    }

    [[nodiscard]] double partitioned(std::size_t block) const {
        const std::vector<std::size_t> bounds = partition_bounds(problem, block);
        double cycles = 1 + std::min(direct(bounds.front()), segments(bounds.front(), 2 * block, 1));
        for (std::size_t set = 0; set + 1 < bounds.size(); ++set) {
            cycles += NativePartitions<T>::cycles(sets, dimensions_of(problem, bounds[set + 1]), bounds[set]);
        }
        return cycles;
    }
};

// Makes one candidate from the cycles that `cost` takes from the NativeCosts in the problem's precision.
template <class Cost>
dispatch::Candidate native_candidate(const Problem& problem, const runtime::DeviceFacts& facts,
                                     dispatch::Parameters parameters, const Cost& cost) {
    const std::size_t vector_bytes = facts.native_vector_bytes;
    const double cycles = format_of(problem.input).is_double()
                              ? cost(NativeCosts<double>{problem, native::instruction_sets<double>(vector_bytes)})
                              : cost(NativeCosts<float>{problem, native::instruction_sets<float>(vector_bytes)});
    const bool is_strided = problem.layout == Layout::interleaved && problem.input_signals() * problem.filters > 1;
    const double copying = is_strided ? 1.5 * static_cast<double>(problem.inputs + problem.filters) : 0.3;
    parameters["lanes"] = native::widest_lanes(facts, problem.input);
    return {std::move(parameters), (cycles + copying) * static_cast<double>(problem.channels)};
}

std::vector<dispatch::Candidate> native_direct_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector found{
        native_candidate(problem, facts, {{"dots", 0}}, [&](const auto& costs) { return costs.direct(problem.taps); })};
    if (problem.decimation > 1) {
        found.push_back(
            native_candidate(problem, facts, {{"dots", 1}}, [](const auto& costs) { return costs.dots(); }));
    }
    return found;
}

std::vector<dispatch::Candidate> native_segments_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (std::size_t size = std::max(min_fft_size, std::bit_ceil(problem.taps));
         size <= max_fft_size && affords_fft_size(problem, size); size *= 2) {
        found.push_back(native_candidate(problem, facts, {{"fft_size", size}}, [&](const auto& costs) {
            return costs.segments(problem.taps, size, problem.decimation);
        }));
    }
    return found;
}

std::vector<dispatch::Candidate> native_partitions_candidates(const Problem& problem,
                                                              const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (std::size_t block = min_fft_size; block <= std::clamp(problem.taps / 2, min_fft_size, longest_block(problem));
         block *= 2) {
        found.push_back(native_candidate(problem, facts, {{"partition", block}},
                                         [&](const auto& costs) { return costs.partitioned(block); }));
    }
    return found;
}

}  // namespace

std::unique_ptr<NativePlan> NativePlan::make(const runtime::DeviceFacts& facts, const Problem& problem,
                                             const stream::Taps& taps, const dispatch::Parameters& parameters) {
    return native::make_in_precision<NativePlan, NativePlanOf>(problem.input, facts, problem, taps, parameters);
}

Strategy native_direct() { return {"direct/native", direct_method, KernelFamily::native, native_direct_candidates}; }

Strategy native_overlap_save() {
    return {"overlap-save/native", overlap_save_method, KernelFamily::native, native_segments_candidates};
}

Strategy native_partitioned() {
    return {"partitioned/native", partitioned_method, KernelFamily::native, native_partitions_candidates};
}

}  // namespace clsignal::fir
