#include "peaks/detector.hpp"

namespace clsignal::peaks {

Detector::Detector(runtime::Engine& engine, const Problem& problem, double zero_point,
                   dispatch::Constraints constraints)
    : problem_(problem) {
    // The candidates of a family differ only in what fits the device, so there is nothing to search.
    constraints.may_search = false;
    paths_ = choose_paths(
        engine, strategies(), problem, constraints,
        [&](const Recipe& recipe) { device_.emplace(engine, problem, recipe, zero_point); },
        [&](const dispatch::Candidate& /*candidate*/) {
            native_ = NativeSearch::make(engine.facts(), problem, zero_point);
        });
    list_.peaks.reserve(problem.max_peaks);
}

runtime::CompletionPtr Detector::submit(const call::View& input, std::size_t first, std::size_t units) {
    clear();
    if (input.is_native) {
        native_->run(input.address(format_of(problem_.input).bytes()), units, list_);
        return {};
    }
    runtime::CompletionPtr done = device_->submit(input, first, units);
    list_is_on_device_ = true;
    return done;
}

void Detector::clear() {
    list_.peaks.clear();
    list_.found = 0;
    list_is_on_device_ = false;
}

const PeakList& Detector::result() {
    if (list_is_on_device_) {
        device_->download(list_);
        list_is_on_device_ = false;
    }
    return list_;
}

}  // namespace clsignal::peaks
