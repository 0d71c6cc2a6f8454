// The entry points of host/spectrum/.
#pragma once

#include "clsignal/cross_spectra.hpp"
#include "clsignal/istft.hpp"
#include "clsignal/spectrum.hpp"
#include "families/operators.hpp"

namespace clsignal::spectrum {

StreamPtr make_stft(runtime::Engine& engine, SampleType input, SampleType output, const StftOptions& options);
StreamPtr make_welch(runtime::Engine& engine, SampleType input, const WelchOptions& options);
StreamPtr make_cross_spectra(runtime::Engine& engine, SampleType input, const CrossSpectraOptions& options);
StreamPtr make_istft(runtime::Engine& engine, SampleType output, const IstftOptions& options);

std::vector<dispatch::Task> stft_self_test_tasks();
std::vector<dispatch::Task> welch_self_test_tasks();
std::vector<dispatch::Task> cross_spectra_self_test_tasks();
std::vector<dispatch::Task> istft_self_test_tasks();

}  // namespace clsignal::spectrum
