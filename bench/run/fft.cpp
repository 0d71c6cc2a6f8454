// The `fft` problems.
#include <memory>

#include "common/measure.hpp"
#include "run/problem.hpp"

namespace bench {
namespace {

template <class In, class Out>
Workload workload_for(const clsignal::Context& context, const clsignal::FftOptions& options, std::size_t samples) {
    const auto make = [&] {
        if constexpr (tool::is_complex_sample<In>) {
            return std::make_shared<clsignal::Fft<In, Out>>(context, options);
        } else {
            return std::make_shared<clsignal::RealFft<In, Out>>(context, options);
        }
    };
    const auto fft = make();
    const auto input = std::make_shared<clsignal::AlignedVector<In>>(noise<In>(samples, 2));
    const auto output = std::make_shared<clsignal::AlignedVector<Out>>(fft->output_size(samples));
    return {
        fft->describe(), samples,
        [fft, from = context.upload(*input), to = context.upload(*output)] { fft->enqueue_forward(from, to).wait(); },
        [fft, input, output] { fft->forward(*input, *output); }};
}

Workload prepare_fft(const clsignal::Context& context, Problem& problem) {
    const std::size_t size = problem.number("size", 1024);
    const std::size_t rows = problem.number("rows", 1);
    clsignal::FftOptions options{
        .shape = rows > 1 ? clsignal::Shape{rows, size} : clsignal::Shape{size},
        .batch = problem.number("batch", std::max<std::size_t>(1, (1U << 22U) / (rows * size))),
        .detect = static_cast<clsignal::Detect>(problem.choice("detect", {"none", "magnitude", "power", "db"}))};
    const bool windowed = problem.choice("window", {"no", "yes"}) == 1;
    const tool::Format type = problem.format("type");
    problem.require_all_used();
    if (windowed) {
        options.window = noise<float>(rows * size, 1);
    }
    const std::size_t samples = options.batch * rows * size;
    const auto typed = [&]<class In>(std::type_identity<In>) {
        return options.detect == clsignal::Detect::none
                   ? workload_for<In, tool::ComplexFor<In>>(context, options, samples)
                   : workload_for<In, tool::RealFor<In>>(context, options, samples);
    };
    return std::visit(typed, type);
}

}  // namespace

Operator fft_operator() {
    return {"fft",
            "size, rows (for two dimensions), type, batch, window (no, yes), detect (none, magnitude, power, db)",
            {"fft:size=16", "fft:size=1024", "fft:size=1024,window=yes,detect=db", "fft:size=1024,type=f32",
             "fft:size=1024,type=cf64", "fft:size=1000", "fft:size=1009", "fft:size=4194304", "fft:size=512,rows=512"},
            prepare_fft};
}

}  // namespace bench
