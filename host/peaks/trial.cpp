// The trial of Peaks against its definition, and its problems for the self-test.
#include <cmath>

#include "dispatch/fixture.hpp"
#include "families/peaks.hpp"
#include "peaks/detector.hpp"

namespace clsignal::peaks {
namespace {

std::optional<std::size_t> moved_along(const Axis& axis, std::size_t index, std::ptrdiff_t distance) {
    const std::size_t moved = index + static_cast<std::size_t>(distance);
    if (axis.wraps) {
        return (moved + axis.length) % axis.length;
    }
    return moved < axis.length ? std::optional(moved) : std::nullopt;
}

double cell_value(const Problem& problem, const dispatch::Samples& input, const Peak& cell) {
    const std::size_t step = problem.interleaved();
    const std::size_t within = (cell.row * problem.columns.length + cell.column) * step + cell.array % step;
    const std::complex<double> sample = input[cell.array / step * problem.unit_cells() + within];
    return problem.takes_power() ? std::norm(sample) : sample.real();
}

// Visits the cell's whole window. Returns the cell with its value and its threshold, if it is a peak.
std::optional<Peak> as_peak(const Problem& problem, const dispatch::Samples& input, Peak cell) {
    const auto height = static_cast<std::ptrdiff_t>(problem.rows.halo());
    const auto width = static_cast<std::ptrdiff_t>(problem.columns.halo());
    cell.value = cell_value(problem, input, cell);
    double sum = 0;
    double count = 0;
    for (std::ptrdiff_t down = -height; down <= height; ++down) {
        for (std::ptrdiff_t right = -width; right <= width; ++right) {
            const std::optional<std::size_t> row = moved_along(problem.rows, cell.row, down);
            const std::optional<std::size_t> column = moved_along(problem.columns, cell.column, right);
            if (!row || !column) {
                continue;
            }
            const auto within = [&](std::size_t rows, std::size_t columns) {
                return std::cmp_less_equal(std::abs(down), rows) && std::cmp_less_equal(std::abs(right), columns);
            };
            const double other = cell_value(problem, input, {cell.array, *row, *column});
            if (within(1, 1) && (3 * down + right < 0 ? other >= cell.value : other > cell.value)) {
                return std::nullopt;
            }
            if (within(problem.rows.reach(), problem.columns.reach()) &&
                !within(problem.rows.guard, problem.columns.guard)) {
                sum += other;
                ++count;
            }
        }
    }
    cell.threshold = count > 0 ? std::max(problem.threshold, problem.factor * sum / count) : problem.threshold;
    return cell.value > cell.threshold ? std::optional(cell) : std::nullopt;
}

// The largest relative error of a value or a threshold, or infinity if the lists hold different cells.
double list_error(const PeakList& list, const std::vector<Peak>& all, std::size_t max_peaks) {
    if (list.found != all.size() || list.peaks.size() != std::min(all.size(), max_peaks)) {
        return HUGE_VAL;
    }
    double error = 0;
    for (std::size_t i = 0; i < list.peaks.size(); ++i) {
        const Peak& peak = list.peaks[i];
        const double off = std::hypot(peak.value - all[i].value, peak.threshold - all[i].threshold) / all[i].value;
        if (peak.array != all[i].array || peak.row != all[i].row || peak.column != all[i].column || std::isnan(off)) {
            return HUGE_VAL;
        }
        error = std::max(error, std::abs(off));
    }
    return error;
}

}  // namespace

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem) {
    const auto input =
        std::make_shared<dispatch::Samples>(dispatch::Samples::noise(problem.input, problem.unit_cells(), 1));
    const runtime::MemoryPtr memory =
        engine.has_device() ? engine.allocate(input->bytes.size(), "a trial's input", input->bytes.data()) : nullptr;
    std::vector<Peak> all;
    for (std::size_t i = 0; i < problem.unit_cells(); ++i) {
        const std::size_t columns = problem.columns.length;
        if (const auto peak =
                as_peak(problem, *input, {i / problem.cells(), i % problem.cells() / columns, i % columns})) {
            all.push_back(*peak);
        }
    }
    return [=, &engine](const dispatch::Candidate& candidate) {
        const auto detector = std::make_shared<Detector>(engine, problem, 127.5, dispatch::only(candidate));
        const auto time = [=, is_native = candidate.family == KernelFamily::native] {
            const dispatch::Stopwatch stopwatch;
            detector->submit(is_native ? call::View::on_host(input->bytes.data()) : call::View{memory.get()}, 0, 1);
            detector->result();
            return stopwatch.seconds();
        };
        time();
        return dispatch::TimedCandidate{.error = list_error(detector->result(), all, problem.max_peaks),
                                        .tolerance = format_of(problem.input).is_double() ? 1e-12 : 4e-6,
                                        .time = time};
    };
}

std::vector<dispatch::Task> self_test_tasks() {
    return {task_for(strategies(), Problem{.input = SampleType::ci16,
                                           .rows = {.length = 9, .guard = 1, .training = 2, .wraps = true},
                                           .columns = {.length = 45, .guard = 1, .training = 3},
                                           .threshold = 1,
                                           .factor = 1.7,
                                           .max_peaks = 20})};
}

}  // namespace clsignal::peaks
