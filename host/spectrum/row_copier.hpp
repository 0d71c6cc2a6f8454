// Copies a stretch of every planar channel on the device, in one launch of cl/spectrum/copy_rows.cl.
#pragma once

#include <cstddef>

#include "call/view.hpp"
#include "dispatch/ready_stage.hpp"

namespace clsignal::spectrum {

class RowCopier {
public:
    /// The stage for samples of the type `smallest`, which can copy larger samples too.
    static dispatch::Stage stage_for(SampleType smallest, const runtime::DeviceFacts& facts, std::size_t lanes);

    RowCopier(runtime::Engine& engine, const dispatch::Stage& stage, std::size_t rows);

    /// Copies `length` samples of each row. A view's pitch is the distance between its rows.
    runtime::CompletionPtr copy(SampleType type, const call::View& from, const call::View& to, std::size_t length);

private:
    dispatch::ReadyStage stage_;
    std::size_t rows_;
    std::size_t word_bytes_;
    std::size_t piece_;
};

}  // namespace clsignal::spectrum
