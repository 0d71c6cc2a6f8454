// The trial of any streaming operator.
#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <memory>

#include "dispatch/task.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// One input stream. It is zero before its start.
using Signal = std::function<std::complex<double>(std::ptrdiff_t position)>;

struct TrialPlan {
    SampleType input = SampleType::cf32;
    SampleType output = SampleType::cf32;
    std::size_t input_streams = 1;
    std::size_t output_streams = 1;  ///< Each input stream has an equal share of them, in order.
    Layout layout = Layout::interleaved;
    std::size_t usual_frames = 0;
    /// Outputs in each stream from the first `frames` frames.
    std::function<std::size_t(std::size_t frames)> outputs{};
    /// By the definition, output `index` of stream `branch` among those of this input.
    std::function<std::complex<double>(const Signal& input, std::size_t branch, std::size_t index)> answer{};
    std::size_t products = 1;  ///< The work of one answer.
    std::size_t memory = 0;    ///< The frames that an output depends on.
    std::function<std::unique_ptr<Operator>(const dispatch::Constraints&)> make{};
};

/// The check feeds the stream in several calls, so that it covers the history too.
dispatch::Trial make_trial(runtime::Engine& engine, const TrialPlan& plan);

}  // namespace clsignal::stream
