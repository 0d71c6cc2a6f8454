// The entry points of host/spectrum/.
#pragma once

#include "clsignal/spectrum.hpp"
#include "families/operators.hpp"

namespace clsignal::spectrum {

StreamPtr make_stft(runtime::Engine& engine, SampleType input, SampleType output, const StftOptions& options);
StreamPtr make_welch(runtime::Engine& engine, SampleType input, const WelchOptions& options);
std::vector<dispatch::Task> self_test_tasks();

}  // namespace clsignal::spectrum
