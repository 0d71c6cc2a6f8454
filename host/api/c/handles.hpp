// What the opaque handles of the C interface hold.
#pragma once

#include <string>
#include <vector>

#include "clsignal/any.hpp"
#include "clsignal/clsignal.h"
#include "clsignal/peaks.hpp"

struct clsignal_context {
    clsignal::Context value;
};

struct clsignal_buffer {
    clsignal::AnyBuffer value;
};

struct clsignal_event {
    clsignal::Event value;
};

// A handle keeps its sample types, so that a short call need not ask for the operator's shape.
struct clsignal_stream {
    clsignal::AnyStream value;
    clsignal::SampleType input_type = value.shape().input_type;
    clsignal::SampleType output_type = value.shape().output_type;
    std::string description{};
};

struct clsignal_transform {
    clsignal::AnyTransform value;
    clsignal::SampleType input_type = value.shape().input_type;
    clsignal::SampleType output_type = value.shape().output_type;
    std::string description{};
};

struct clsignal_peaks {
    clsignal::AnyPeaks value;
    clsignal::SampleType input_type;
    std::vector<clsignal_peak> list{};
};

struct clsignal_chain {
    clsignal::AnyChain value;
};

struct clsignal_step {
    clsignal::PipelineStep value;
};
