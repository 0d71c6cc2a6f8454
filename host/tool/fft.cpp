// `clsignal fft`.
#include <algorithm>
#include <cstring>
#include <memory>

#include "clsignal/clsignal.hpp"
#include "tool/commands.hpp"
#include "tool/context_choice.hpp"
#include "tool/endpoints.hpp"
#include "tool/pump.hpp"
#include "tool/recordings/writer.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

struct FftRequest {
    Endpoints endpoints;
    std::size_t size = 0;
    bool inverse = false;
    bool shift = false;
};

// Streams records of `record` samples through the function that `plan` returns for the options.
template <class In, class Out, class Plan>
void stream_through(const FftRequest& request, Reader& input, std::size_t record, const Plan& plan) {
    const std::size_t batch = std::max<std::size_t>(1, (1U << 18U) / request.size);
    // The output is not a time signal, so the input's metadata is not carried over.
    Writer writer(request.endpoints.output, request.endpoints.output_format,
                  {.encoding = Encoding::of(std::type_identity<Out>{}), .rate_hz = input.description().rate_hz}, {});
    auto transform = plan(context_for(request.endpoints.device, input.description()),
                          clsignal::FftOptions{.shape = {request.size}, .batch = batch, .shift = request.shift});
    clsignal::AlignedVector<In> samples(batch * record);
    clsignal::AlignedVector<Out> output(batch * request.size);
    std::size_t held = 0;
    const auto take = [&](std::span<const std::byte> block) {
        held += block.size() / sizeof(In);
        const std::span<const In> whole = std::span(samples).first(held - held % record);
        writer.write(parts_of<Out>({output.data(), transform(whole, std::span(output))}));
        held %= record;
        std::memmove(static_cast<void*>(samples.data()), samples.data() + whole.size(), held * sizeof(In));
    };
    read_all(
        input, [&] { return std::as_writable_bytes(std::span(samples).subspan(held)); }, take);
    if (held > 0) {
        notify("{} ends with {} of the {} bytes of a block, which are left out", input.name(), held * sizeof(In),
               record * sizeof(In));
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
void run_inverse(const FftRequest& request, Reader& input) {
    if constexpr (std::is_same_v<In, ComplexFor<In>>) {
        const std::optional<Encoding> wanted =
            Writer::given_encoding(request.endpoints.output, request.endpoints.output_format);
        if (wanted && !wanted->complex) {
            stream_through<In, RealFor<In>>(request, input, request.size / 2 + 1,
                                            plan_inverse<clsignal::RealFft<RealFor<In>>>);
        } else {
            stream_through<In, In>(request, input, request.size, plan_inverse<clsignal::Fft<In>>);
        }
    } else {
        wrong_usage("--inverse takes bins as cf32 or cf64, not {}", name_of(input.format()));
    }
}

void run_fft(const FftRequest& request) {
    Reader input = request.endpoints.open_input();
    require_one_channel(input, "fft");
    const auto run = [&]<class In>(std::type_identity<In>) {
        if (request.inverse) {
            run_inverse<In>(request, input);
        } else if constexpr (is_complex_sample<In>) {
            stream_through<In, ComplexFor<In>>(request, input, request.size, plan_forward<clsignal::Fft<In>>);
        } else {
            stream_through<In, ComplexFor<In>>(request, input, request.size, plan_forward<clsignal::RealFft<In>>);
        }
    };
    std::visit(run, input.format());
}

}  // namespace

void add_fft_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("fft", "Transform a file or a pipe, block after block");
    command->footer(
        "Real samples give N/2+1 bins a block, and --inverse into a real file takes as many.\n"
        "Example: clsignal fft capture.cu8 bins.cf32 --size 1024");
    const auto request = std::make_shared<FftRequest>();
    request->endpoints.add_both_to(*command);
    command->add_option("--size", request->size, "Samples in a block")->required()->check(CLI::Range(1, 1 << 30));
    command->add_flag("--inverse", request->inverse, "From bins to samples, divided by the size");
    command->add_flag("--shift", request->shift, "Complex bins have zero frequency in the middle");
    command->callback([request] { run_fft(*request); });
}

}  // namespace tool
