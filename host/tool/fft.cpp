// `clsignal fft`.
#include <algorithm>
#include <memory>

#include "clsignal/clsignal.hpp"
#include "tool/commands.hpp"
#include "tool/endpoints.hpp"
#include "tool/samples.hpp"

namespace tool {
namespace {

struct Request {
    Endpoints ends;
    std::size_t size = 0;
    bool inverse = false;
    bool shift = false;
};

// Streams records of `record` samples through the function that `plan` returns for the options.
template <class In, class Out, class Plan>
void stream_through(const Request& request, InputFile& input, std::size_t record, const Plan& plan) {
    const Format format = request.ends.output_format().value_or(std::type_identity<Out>{});
    if (is_complex(format) != is_complex_sample<Out>) {
        wrong_usage("the result is complex, so it cannot be written as {}", name_of(format));
    }
    const std::size_t batch = std::max<std::size_t>(1, (1U << 18U) / request.size);
    SampleWriter writer(request.ends.output, format);
    auto transform = plan(clsignal::Context(request.ends.device),
                          clsignal::FftOptions{.shape = {request.size}, .batch = batch, .shift = request.shift});
    SampleReader<In> reader(input, batch * record, record);
    clsignal::AlignedVector<Out> output(batch * request.size);
    for (std::span<const In> samples = reader.next(); !samples.empty(); samples = reader.next()) {
        writer.write<Out>({output.data(), transform(samples, std::span(output))});
    }
    writer.commit();
}

template <class Operator>
auto plan_forward(const clsignal::Context& context, const clsignal::FftOptions& options) {
    return [fft = Operator(context, options)](auto from, auto to) mutable { return fft.forward(from, to); };
}

template <class Operator>
auto plan_inverse(const clsignal::Context& context, const clsignal::FftOptions& options) {
    return [fft = Operator(context, options)](auto from, auto to) mutable { return fft.inverse(from, to); };
}

template <class In>
void run_inverse(const Request& request, InputFile& input) {
    if constexpr (std::is_same_v<In, ComplexFor<In>>) {
        const std::optional<Format> format = request.ends.output_format();
        if (format && !is_complex(*format)) {
            stream_through<In, RealFor<In>>(request, input, request.size / 2 + 1,
                                            plan_inverse<clsignal::RealFft<RealFor<In>>>);
        } else {
            stream_through<In, In>(request, input, request.size, plan_inverse<clsignal::Fft<In>>);
        }
    } else {
        wrong_usage("--inverse takes bins as cf32 or cf64, not {}", name_of(request.ends.input_format()));
    }
}

void run_fft(const Request& request) {
    const Format format = request.ends.input_format();
    InputFile input(request.ends.input);
    input.require_distinct_from(request.ends.output);
    const auto run = [&]<class In>(std::type_identity<In>) {
        if (request.inverse) {
            run_inverse<In>(request, input);
        } else if constexpr (is_complex_sample<In>) {
            stream_through<In, ComplexFor<In>>(request, input, request.size, plan_forward<clsignal::Fft<In>>);
        } else {
            stream_through<In, ComplexFor<In>>(request, input, request.size, plan_forward<clsignal::RealFft<In>>);
        }
    };
    std::visit(run, format);
}

}  // namespace

void add_fft_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("fft", "Transform a file or a pipe, block after block");
    command->footer(
        "Real samples give N/2+1 bins a block, and --inverse into a real file takes as many.\n"
        "Example: clsignal fft capture.cu8 bins.cf32 --size 1024");
    const auto request = std::make_shared<Request>();
    request->ends.add_to(*command);
    command->add_option("--size", request->size, "Samples in a block")->required()->check(CLI::Range(1, 1 << 30));
    command->add_flag("--inverse", request->inverse, "From bins to samples, divided by the size");
    command->add_flag("--shift", request->shift, "Complex bins have zero frequency in the middle");
    command->callback([request] { run_fft(*request); });
}

}  // namespace tool
