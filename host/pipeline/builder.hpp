// Builds one operator from a chain's steps.
#pragma once

#include <memory>
#include <vector>

#include "pipeline/steps.hpp"

namespace clsignal::pipeline {

/// Refuses steps that do not fit together. A StreamStep is marked as taken only if the whole build succeeds.
std::unique_ptr<stream::Operator> build(runtime::Engine& engine, SampleType input, const ChainOptions& chain,
                                        const std::vector<Link>& steps, const PipelineOptions& options);

}  // namespace clsignal::pipeline
