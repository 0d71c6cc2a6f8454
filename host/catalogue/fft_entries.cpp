// The catalogue's entries for host/fft/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"
#include "clsignal/design.hpp"
#include "families/fft.hpp"

namespace clsignal::catalogue {
namespace {

Workload prepare_fft(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t size = settings.number("size", 1024);
    const std::size_t rows = settings.number("rows", 1);
    FftOptions options{.shape = rows > 1 ? Shape{rows, size} : Shape{size},
                       .batch = settings.number("batch", std::max<std::size_t>(1, long_call / (rows * size))),
                       .detect = static_cast<Detect>(settings.choice("detect", {"none", "magnitude", "power", "db"}))};
    const bool windowed = settings.choice("window", {"no", "yes"}) == 1;
    settings.require_all_used();
    if (windowed) {
        options.window = make_window(WindowKind::hamming, rows * size);
    }
    const SampleType output = options.detect == Detect::none ? complex_type_of(input) : real_type_of(input);
    return workload_of(context, make_fft(context, input, output, options), options.batch * rows * size);
}

}  // namespace

std::vector<Entry> fft_entries() {
    return {
        {"fft",
         "size, rows (for two dimensions), type, batch, window (no, yes), detect (none, magnitude, power, db)",
         {"fft:size=16", "fft:size=1024", "fft:size=1024,window=yes,detect=db", "fft:size=1024,type=f32",
          "fft:size=1024,type=cf64", "fft:size=1000", "fft:size=1009", "fft:size=4194304", "fft:size=512,rows=512"},
         prepare_fft,
         fft::self_test_tasks},
    };
}

}  // namespace clsignal::catalogue
