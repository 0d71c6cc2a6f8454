// AnyPeaks. A unit of work is one array of every interleaved channel.
#include "clsignal/peaks.hpp"

#include "api/handles.hpp"
#include "common/values.hpp"
#include "native/denormals.hpp"
#include "peaks/detector.hpp"

namespace clsignal {
namespace {

std::size_t units_to_search(const peaks::Problem& problem, const call::Operand& input) {
    const std::size_t sets = input.whole_units(problem.channels * problem.cells(), "arrays of every channel");
    return sets * (problem.channels / problem.interleaved());
}

Event queue_search(call::Callable<peaks::Detector>& callable, const call::Operand& input,
                   const std::vector<Event>& after) {
    peaks::Detector& detector = callable.core;
    const std::size_t units = units_to_search(detector.problem(), input);
    const auto submit = [&](const call::Piece& piece) {
        return detector.submit(piece.views[0], piece.first, piece.count);
    };
    Event done = callable.run(
        {.operands = {reads(input, call::per_unit(detector.problem().unit_cells()))}, .units = units, .submit = submit},
        after);
    if (units == 0) {
        detector.clear();
    }
    return done;
}

}  // namespace

AnyPeaks::AnyPeaks(const Context& context, SampleType input, const PeaksOptions& options)
    : core_(api::make_callable<peaks::Detector>(context, peaks::problem_for(input, options),
                                                checked_zero_point(options.zero_point, input))) {}

const PeakList& AnyPeaks::process(AnyConstSpan input) {
    peaks::Detector& detector = core_->core;
    const call::Operand operand("input", input, detector.problem().input);
    const std::size_t units = units_to_search(detector.problem(), operand);
    if (units > 0 && units <= detector.crossover()) {
        require_address("input", input.data, input.size);
        const native::DenormalsAreZero in_this_call;
        detector.submit(call::View::on_host(input.data), 0, units);
    } else if (units > 0) {
        queue_search(*core_, operand, {});
    } else {
        detector.clear();
    }
    return detector.result();
}

Event AnyPeaks::enqueue(const AnyBuffer& input, const std::vector<Event>& after) {
    call::require_device_path(core_->core.crossover());
    return queue_search(*core_, {"input", input, core_->core.problem().input}, after);
}

const PeakList& AnyPeaks::result() { return core_->core.result(); }

std::vector<KernelChoice> AnyPeaks::choices() const { return {core_->core.choice()}; }

std::string AnyPeaks::describe() const { return core_->core.choice().description; }

}  // namespace clsignal
