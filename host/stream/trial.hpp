// The dispatch::Trial of a streaming operator, which checks a candidate against the operator's definition.
#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "dispatch/task.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// The samples of one input channel, which are zero before position 0. Spectra are numbered bin after bin.
using Signal = std::function<std::complex<double>(std::ptrdiff_t position)>;

struct TrialPlan {
    SampleType input = SampleType::cf32;
    SampleType output = SampleType::cf32;
    std::size_t input_streams = 1;
    std::size_t output_streams = 1;  ///< Each input stream gives equally many consecutive output streams.
    Layout layout = Layout::interleaved;
    std::size_t usual_frames = 0;
    /// The number of outputs in each stream that the first `frames` input frames give.
    std::function<std::size_t(std::size_t frames)> outputs{};
    /// The reference value of sample `index` in the `branch`-th output stream of this input.
    std::function<std::complex<double>(const Signal& input, std::size_t branch, std::size_t index)> answer{};
    std::size_t products = 1;  ///< The multiplications in one call of `answer`.
    std::size_t memory = 0;    ///< The number of input frames that one output depends on.
    std::function<std::unique_ptr<Operator>(const dispatch::Constraints&)> make{};
    std::size_t input_bins = 1;   ///< The values of each input stream in a frame.
    std::size_t output_bins = 1;  ///< The consecutive output streams that are the bins of one channel.
    /// Replaces `answer` if an output depends on several inputs. Gives sample `index` of the output stream `stream`.
    std::function<std::complex<double>(std::span<const Signal> inputs, std::size_t stream, std::size_t index)>
        answer_from_all{};
};

/// The check splits the input between two calls, so that it tests the history too.
dispatch::Trial make_trial(runtime::Engine& engine, const TrialPlan& plan);

}  // namespace clsignal::stream
