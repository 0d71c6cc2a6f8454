// Checks the public options, and describes a problem.
#include "peaks/problem.hpp"

#include <cmath>

#include "call/io_layout.hpp"
#include "common/values.hpp"
#include "stream/limits.hpp"

namespace clsignal::peaks {
namespace {

constexpr std::size_t max_cells = 1 << 28;
constexpr std::size_t max_reach = 512;
constexpr std::size_t longest_list = 1 << 22;

template <class T>
T entry_for(std::string_view name, const std::vector<T>& entries, const Shape& shape, std::size_t axis) {
    if (!entries.empty() && entries.size() != shape.size()) {
        refuse("{} has {} entries, but shape has {} axes", name, entries.size(), shape.size());
    }
    return entries.empty() ? T{} : entries[axis];
}

Axis checked_axis(const PeaksOptions& options, std::size_t number) {
    Axis axis{options.shape[number], entry_for("guard", options.guard, options.shape, number),
              entry_for("training", options.training, options.shape, number),
              entry_for("wrap", options.wrap, options.shape, number)};
    if (axis.guard > max_reach || axis.training > max_reach - axis.guard) {
        refuse("guard and training are {} and {} on axis {}, but must add up to at most {}", axis.guard, axis.training,
               number, max_reach);
    }
    if (axis.wraps && axis.length <= 2 * axis.halo()) {
        refuse("axis {} wraps and has {} cells, but needs {} to hold a cell's neighbours and window", number,
               axis.length, 2 * axis.halo() + 1);
    }
    // No cell lies beyond the axis, so a longer window would only widen the halo.
    axis.guard = std::min(axis.guard, axis.length - 1);
    axis.training = std::min(axis.training, axis.length - 1 - axis.guard);
    return axis;
}

void validate_thresholds(const Problem& problem, const PeaksOptions& options) {
    if (options.threshold != -HUGE_VAL) {
        read_finite({SampleType::f64, &options.threshold, 1}, "threshold", problem.input);
    }
    if (!(options.factor >= 1e-30 && options.factor <= 1e30)) {
        refuse("factor is {}, but must be from 1e-30 to 1e30", options.factor);
    }
    if (options.training.empty() && (!options.guard.empty() || options.factor != 1)) {
        refuse("guard and factor belong to a cell-averaging threshold, but training is empty");
    }
    const auto trains_every_cell = [](const Axis& axis) {
        return axis.training > 0 && axis.length > 2 * axis.guard + 1;
    };
    if (!options.training.empty() && !trains_every_cell(problem.rows) && !trains_every_cell(problem.columns)) {
        refuse("guard and training leave some cell of shape {} without training cells", call::to_text(options.shape));
    }
}

}  // namespace

Problem problem_for(SampleType input, const PeaksOptions& options) {
    require_within("the number of axes in shape", options.shape.size(), 1, 2);
    require_within("the number of cells in shape", call::points_of(options.shape), 1, max_cells);
    require_within("channels", options.channels, 1, stream::max_channels);
    require_within("the number of cells in all channels", options.channels * call::points_of(options.shape), 1,
                   max_cells);
    require_enumerator("layout", options.layout, Layout::planar);
    require_within("max_peaks", options.max_peaks, 1, longest_list);
    const Problem problem{.input = input,
                          .rows = options.shape.size() == 2 ? checked_axis(options, 0) : Axis{},
                          .columns = checked_axis(options, options.shape.size() - 1),
                          .threshold = options.threshold,
                          .factor = options.factor,
                          .max_peaks = options.max_peaks,
                          .channels = options.channels,
                          .layout = options.layout};
    validate_thresholds(problem, options);
    return problem;
}

std::string Problem::describe() const {
    const std::string over = averages()
                                 ? fmt::format("a window of {} x {}", 2 * rows.reach() + 1, 2 * columns.reach() + 1)
                                 : "a fixed threshold";
    return fmt::format("peaks of {} x {} {} over {}", rows.length, columns.length, format_of(input).name, over);
}

dispatch::Key Problem::key() const {
    return {.op = "peaks", .traits = {{"input", std::string(format_of(input).name)}}};
}

}  // namespace clsignal::peaks
