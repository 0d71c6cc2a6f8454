// The catalogue's entries for host/peaks/.
#include <memory>

#include "catalogue/entries.hpp"
#include "clsignal/peaks.hpp"
#include "families/peaks.hpp"

namespace clsignal::catalogue {
namespace {

// The factor leaves few peaks in the power of uniform noise.
Workload prepare_peaks(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t size = settings.number("size", 1024);
    const std::size_t rows = settings.number("rows", 1);
    const std::size_t batch = settings.number("batch", std::max<std::size_t>(1, long_call / rows / size));
    const Shape shape = rows > 1 ? Shape{rows, size} : Shape{size};
    const PeaksOptions options{.shape = shape,
                               .guard = Shape(shape.size(), settings.number("guard", 2)),
                               .training = Shape(shape.size(), settings.number("training", 8)),
                               .factor = 4};
    settings.require_all_used();
    const auto detector = std::make_shared<AnyPeaks>(context, input, options);
    const auto samples = std::make_shared<dispatch::Samples>(dispatch::Samples::noise(input, batch * rows * size, 2));
    return {.choices = detector->choices(),
            .description = detector->describe(),
            .samples = samples->size(),
            .on_device =
                [detector, buffer = AnyBuffer(context, samples->span())] {
                    detector->enqueue(buffer);
                    detector->result();
                },
            .on_host = [detector, samples] { detector->process(samples->span()); }};
}

}  // namespace

std::vector<Entry> peaks_entries() {
    return {
        {"peaks",
         "size, rows (for two dimensions), type, batch, guard, training",
         {},
         prepare_peaks,
         peaks::self_test_tasks},
    };
}

}  // namespace clsignal::catalogue
