// What a job will do to a recording. A plan is data, so that a wrong step is refused before any device is opened.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clsignal/any/chain.hpp"
#include "tool/input_file.hpp"
#include "tool/recordings/recording.hpp"
#include "tool/steps/passband.hpp"
#include "tool/taps/taps.hpp"

namespace tool {

struct TunedFir;

/// What becomes of the output that a step still holds when the input ends.
enum class Tail {
    absent,   ///< The step holds nothing.
    dropped,  ///< As scipy.signal.lfilter drops a filter's tail.
    kept,
};

/// The values of a link that can be replaced while the link runs.
enum class Control { fixed, frequency, taps, sections, gain };

/// One call on the library's chain.
struct ChainLink {
    std::function<clsignal::AnyChain(const clsignal::AnyChain&)> append;
    Tail tail = Tail::absent;
    double effort = 0.25;  ///< The work for each input sample, relative to the work of one FFT.
    std::size_t taps = 0;  ///< The length of the link's filter. Blocks are made several times as long.
    bool is_recursive = false;
    Control control = Control::fixed;
    /// Gives this link's values to a running link with the same `control`.
    std::function<void(clsignal::PipelineStep)> update{};
};

/// Links that are built as one pipeline, or else one zero-phase filter.
/// A flush writes the tails of all of a pipeline's links. So a link that keeps its tail, and a link that drops its
/// tail, go into different segments.
struct Segment {
    std::vector<ChainLink> links{};
    std::optional<Filter> zero_phase{};
    Tail tail = Tail::absent;
    std::size_t channels = 1;  ///< The samples in an input frame.
    std::optional<double> rate_hz{};
    double growth = 1;  ///< The most samples that any link gives for one input sample.
    /// If set, the output is cut to the input's duration: up / down frames for each input frame, rounded up.
    std::optional<Mapping> duration{};
    std::size_t skipped_frames = 0;  ///< A delay that is cut from the start of the output.
};

/// The signal between two steps.
struct Signal {
    bool complex = false;
    std::size_t channels = 1;
    std::size_t bins = 1;  ///< The values of each channel in a frame: more than 1 after a spectrum.
    bool has_rate = false;
    bool is_mixed = false;  ///< Whether channels have been mixed, so that the input's names do not apply.
    Mapping mapping{};      ///< From the recording to this signal.
    Passband passband{};
    double tail_frames = 0;  ///< An upper bound, for choosing between WAV and RF64.
};

/// One of the user's steps, and the segment and the links that run it.
struct PlannedStep {
    std::string text;
    std::size_t segment = 0;
    std::size_t links = 0;  ///< How many of the segment's links belong to this step and to the steps before it.
    Description output{};
};

class Plan {
public:
    /// `input_name` is for messages. With `full`, the filters' tails are kept.
    Plan(Description input, std::string input_name, bool full = false);

    /// The rate of `signal`. Refuses a recording that has no rate.
    [[nodiscard]] double rate_hz() const;
    /// Describes `signal` as a recording.
    [[nodiscard]] Description output() const;
    [[nodiscard]] const Description& input() const { return input_; }
    [[nodiscard]] bool reads_standard_input() const { return input_name_ == standard_input_name; }
    [[nodiscard]] bool keeps_tails() const { return full_; }

    /// Adds a link that takes `signal`. The caller then updates `signal`.
    void add(ChainLink link);
    /// Adds a link in a segment of its own, whose output lasts as long as its input.
    void add_aligned(ChainLink link, const Mapping& ratio, std::size_t skipped_frames = 0);
    void add_zero_phase(const Filter& filter);
    /// Records that the links since the last call are the step `text`.
    void finish_step(const std::string& text);

    [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }
    [[nodiscard]] const std::vector<PlannedStep>& steps() const { return steps_; }
    /// The work for each input sample, relative to the work of one FFT.
    [[nodiscard]] double effort() const { return effort_; }

    Signal signal;
    std::optional<double> zero_point{};
    /// Set if the latest link is a shift or a FIR filter, which the next step may join. See steps/fir_link.hpp.
    std::shared_ptr<TunedFir> open_fir{};
    /// How to invert the latest spectrum, and whether its samples were complex.
    std::optional<std::pair<clsignal::IstftOptions, bool>> last_stft{};
    std::optional<Filter> last_filter{};
    std::vector<std::string> files{};  ///< Every file that a step has read.
    bool needs_opencl = false;
    /// Whether the plan will run as a StepList's pipeline, which has no zero-phase filters.
    /// Each shift then stays apart from the taps of the filter after it, so that either can change while the plan runs.
    bool is_live = false;

private:
    [[nodiscard]] double samples_per_input_sample() const;
    Segment& start_segment();

    Description input_;
    std::string input_name_;
    bool full_;
    std::vector<Segment> segments_;
    std::vector<PlannedStep> steps_;
    double segment_start_samples_ = 1;
    double effort_ = 0;
};

}  // namespace tool
