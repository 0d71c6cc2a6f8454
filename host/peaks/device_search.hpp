// Peaks on the device: the kernels of one recipe, their intermediate results, and the list.
#pragma once

#include <array>
#include <cstddef>

#include "call/view.hpp"
#include "dispatch/ready_stage.hpp"
#include "peaks/problem.hpp"

namespace clsignal::peaks {

class DeviceSearch {
public:
    DeviceSearch(runtime::Engine& engine, const Problem& problem, const Recipe& recipe, double zero_point);

    /// Queues the search of `units` units, which are a call's units from `first` on. Unit 0 starts a new list.
    runtime::CompletionPtr submit(const call::View& input, std::size_t first, std::size_t units);

    /// Waits for the queued searches, and adds their peaks to an empty list.
    void download(PeakList& list);

private:
    /// Allocates the intermediate results of this many units, and returns them as the kernels' arguments.
    dispatch::Arguments reserve(std::size_t units);

    runtime::Engine& engine_;
    Problem problem_;
    std::size_t pitch_;
    std::size_t tiles_per_row_;
    std::size_t slots_;
    dispatch::ReadyStage fill_plane_;
    dispatch::ReadyStage search_tiles_;
    dispatch::ReadyStage scan_counts_;
    dispatch::ReadyStage write_list_;
    std::array<runtime::Scratch, 5> scratch_;
    runtime::MemoryPtr totals_;
    runtime::MemoryPtr list_cells_;
    runtime::MemoryPtr list_levels_;
    runtime::CompletionPtr searched_;
};

}  // namespace clsignal::peaks
