// The operator behind Peaks: its two paths, and the list of the latest call.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "dispatch/paths.hpp"
#include "peaks/device_search.hpp"
#include "peaks/native_search.hpp"

namespace clsignal::peaks {

class Detector {
public:
    Detector(runtime::Engine& engine, const Problem& problem, double zero_point,
             dispatch::Constraints constraints = {});

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] const KernelChoice& choice() const { return paths_.choice; }
    /// The most units in a host call that runs natively.
    [[nodiscard]] std::size_t crossover() const { return paths_.crossover; }

    /// Queues the search of a call's `units` units from `first` on. A native view holds a whole call, which runs at
    /// once.
    runtime::CompletionPtr submit(const call::View& input, std::size_t first, std::size_t units);
    /// Empties the list, as a call without input does.
    void clear();
    /// Downloads the list if the latest call ran on the device.
    const PeakList& result();

private:
    Problem problem_;
    std::optional<DeviceSearch> device_;
    std::unique_ptr<NativeSearch> native_;
    dispatch::Paths paths_;
    PeakList list_;
    bool list_is_on_device_ = false;
};

}  // namespace clsignal::peaks
