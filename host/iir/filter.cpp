// Keeps a recursive filter's sections and state, and runs its native path.
#include "iir/filter.hpp"

#include <algorithm>
#include <optional>

#include "common/values.hpp"
#include "dispatch/paths.hpp"
#include "families/iir.hpp"
#include "iir/device_plan.hpp"
#include "iir/host_state.hpp"
#include "iir/tables.hpp"
#include "iir/timing.hpp"
#include "native/samples.hpp"
#include "stream/limits.hpp"

namespace clsignal::iir {
namespace {

// The state is on the device or in host memory, wherever the latest call ran.
template <class T>
class Filter final : public stream::Operator {
public:
    Filter(runtime::Engine& engine, const Problem& problem, std::span<const Section> sections,
           const dispatch::Constraints& constraints, double zero_point)
        : problem_(problem),
          cascade_(problem.sections),
          next_cascade_(problem.sections),
          coefficients_(problem.sections),
          block_coefficients_(problem.sections),
          loops_(native::iir_loops<T>(engine.facts())),
          reader_(engine.facts(), problem.input, zero_point),
          state_(problem) {
        convert_sections(sections, problem.input, cascade_);
        fill_tables();
        paths_ = choose_paths(
            engine, strategies(), problem, constraints,
            [&](const Recipe& recipe) { device_ = std::make_unique<DevicePlan>(engine, problem, recipe, zero_point); },
            [](const dispatch::Candidate& /*candidate*/) {});
    }

    [[nodiscard]] StreamShape shape() const override { return problem_.shape(); }
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return {paths_.choice}; }
    [[nodiscard]] std::size_t crossover() const override { return paths_.crossover; }

    [[nodiscard]] stream::Timing timing() const override {
        if (!timing_) {
            timing_ = stream::Timing{.delay = delay_of(cascade_), .history = history_of(cascade_, problem_.input)};
        }
        return *timing_;
    }

    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) override {
        if (output.is_native) {
            move_state_to_host();
            for (std::size_t plane = 0; plane < problem_.planes(); ++plane) {
                filter_natively(plane, input, frames, output);
            }
            return {};
        }
        if (!is_cascade_on_device_) {
            device_->set_cascade(cascade_, std::as_bytes(std::span(coefficients_)));
            is_cascade_on_device_ = true;
        }
        if (!is_state_on_device_) {
            device_->write_state(state_.bytes());
            is_state_on_device_ = true;
        }
        return device_->submit(input, frames, output, after);
    }

    void start_at(std::uint64_t /*position*/) override {
        state_.clear();
        is_state_on_device_ = false;
    }

    void set_sections(std::span<const Section> sections) override {
        if (sections.size() != problem_.sections) {
            refuse("the number of sections is {}, but this filter has {}", sections.size(), problem_.sections);
        }
        convert_sections(sections, problem_.input, next_cascade_);
        move_state_to_host();
        state_.change_basis(cascade_, next_cascade_);
        cascade_.swap(next_cascade_);
        fill_tables();
    }

    [[nodiscard]] std::vector<cf64> state() override {
        move_state_to_host();
        return state_.to_zi(cascade_);
    }

    void set_state(std::span<const cf64> state) override {
        state_.assign_zi(cascade_, state);
        is_state_on_device_ = false;
    }

private:
    void fill_tables() {
        has_blocks_ = true;
        for (std::size_t i = 0; i < cascade_.size(); ++i) {
            coefficients_[i] = coefficients_of<T>(cascade_[i]);
            has_blocks_ = has_blocks_ && fill_block_coefficients(cascade_[i], block_coefficients_[i]);
        }
        is_cascade_on_device_ = false;
        timing_.reset();
    }

    // Integer samples are converted into the output, a piece at a time, and are filtered there while in the cache.
    void filter_natively(std::size_t plane, const call::View& input, std::size_t frames, const call::View& output) {
        constexpr std::size_t piece_frames = 256;
        const SampleFormat& format = reader_.format();
        const std::size_t width = problem_.width();
        const native::IirCall<T> call{coefficients_,
                                      std::span(block_coefficients_).first(has_blocks_ ? cascade_.size() : 0), width,
                                      state_.of_signal(plane * width), problem_.state_pitch()};
        const std::byte* from = input.address(format.bytes(), plane * input.pitch);
        T* to = reinterpret_cast<T*>(output.address(format.parts * sizeof(T), plane * output.pitch));
        if (!format.is_integer) {
            loops_.filter(call, reinterpret_cast<const T*>(from), frames, to);
            return;
        }
        for (std::size_t done = 0; done < frames; done += piece_frames) {
            const std::size_t count = std::min(piece_frames, frames - done);
            T* piece = to + done * width;
            reader_.read(from + done * width * format.part_bytes, 1, count * width / format.parts, piece);
            loops_.filter(call, piece, count, piece);
        }
    }

    void move_state_to_host() {
        if (is_state_on_device_) {
            device_->read_state(state_.bytes());
            is_state_on_device_ = false;
        }
    }

    Problem problem_;
    Cascade cascade_;
    Cascade next_cascade_;  ///< Room for new sections, so that set_sections() does not allocate.
    std::vector<native::Coefficients<T>> coefficients_;
    std::vector<native::BlockCoefficients<T>> block_coefficients_;
    bool has_blocks_ = false;
    mutable std::optional<stream::Timing> timing_;  ///< Computed on demand, since the delay takes an integration.
    const native::IirLoops<T>& loops_;
    native::SampleReader reader_;
    HostState<T> state_;
    std::unique_ptr<DevicePlan> device_;
    bool is_state_on_device_ = false;
    bool is_cascade_on_device_ = false;
    dispatch::Paths paths_;
};

}  // namespace

StreamPtr make_constrained(runtime::Engine& engine, const Problem& problem, std::span<const Section> sections,
                           const dispatch::Constraints& constraints, double zero_point) {
    return native::make_in_precision<stream::Operator, Filter>(problem.input, engine, problem, sections, constraints,
                                                               zero_point);
}

StreamPtr make_filter(runtime::Engine& engine, SampleType input, std::span<const Section> sections,
                      const IirOptions& options) {
    require_within("the number of sections", sections.size(), 1, max_sections);
    require_within("channels", options.channels, 1, stream::max_channels);
    stream::validate_layout_and_block_size(options);
    const Problem problem{input, sections.size(), options.channels, options.layout, options.block_size};
    return make_constrained(engine, problem, sections, {}, checked_zero_point(options.zero_point, input));
}

}  // namespace clsignal::iir
