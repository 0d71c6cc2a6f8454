// `clsignal filter`.
#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>

#include "clsignal/clsignal.hpp"
#include "tool/commands.hpp"
#include "tool/context_choice.hpp"
#include "tool/endpoints.hpp"
#include "tool/pictures.hpp"
#include "tool/pump.hpp"
#include "tool/tap_options.hpp"

namespace tool {
namespace {

struct FilterRequest {
    Endpoints endpoints;
    FilterOptions filter;
    std::optional<std::string> centre, plot;
    std::string method = "auto";
    std::size_t decimation = 1;
    std::optional<double> zero_point;
    bool full = false;
};

const std::map<std::string, clsignal::FirMethod>& methods() {
    using enum clsignal::FirMethod;
    static const std::map<std::string, clsignal::FirMethod> named{
        {"auto", automatic}, {"direct", direct}, {"overlap-save", overlap_save}, {"partitioned", partitioned}};
    return named;
}

// A request that has been checked against its recording.
struct Job {
    const FilterRequest& request;
    Reader& reader;
    std::vector<Taps> responses;
    double shift_hz;
    bool complex_taps;
};

template <class In, class Out>
clsignal::Pipeline<In, Out> pipeline_for(const Job& job, const clsignal::Context& context, const Taps& taps,
                                         std::size_t channels, std::size_t block) {
    const auto start = clsignal::chain<In>(context, {channels, job.request.zero_point});
    const clsignal::FirOptions options{.decimation = job.request.decimation,
                                       .method = methods().at(job.request.method)};
    const auto filtered = [&](const auto& chain, const auto& values) {
        return chain.filter(values, options).build({block});
    };
    if constexpr (is_complex_sample<Out>) {
        if (job.shift_hz != 0) {
            const auto shifted = start.shift(job.shift_hz / rate_of(job.reader));
            return job.complex_taps ? filtered(shifted, taps) : filtered(shifted, real_parts(taps));
        }
        if constexpr (is_complex_sample<In>) {
            return job.complex_taps ? filtered(start, taps) : filtered(start, real_parts(taps));
        }
        return filtered(start, taps);
    } else {
        return filtered(start, real_parts(taps));
    }
}

// Each response has a pipeline of its own, for its own channel or for the only one.
template <class In, class Out>
void filter_apart(const Job& job, const clsignal::Context& context, std::size_t block,
                  const std::function<void(std::span<const std::byte>)>& watch,
                  const std::function<void(std::span<const Out>)>& write) {
    const std::size_t channels = job.reader.description().channels;
    std::vector<clsignal::Pipeline<In, Out>> pipelines;
    pipelines.reserve(job.responses.size());
    for (const Taps& taps : job.responses) {
        pipelines.push_back(pipeline_for<In, Out>(job, context, taps, 1, block));
    }
    std::vector<In> input;
    std::vector<Out> output;
    std::vector<Out> frames;
    const auto pass = [&](std::span<const std::byte> bytes) {
        const auto* samples = reinterpret_cast<const In*>(bytes.data());
        input.resize(bytes.size() / sizeof(In) / channels);
        output.resize(input.empty() ? pipelines[0].tail_size() : pipelines[0].output_size(input.size()));
        frames.resize(output.size() * pipelines.size());
        for (std::size_t channel = 0; channel < pipelines.size(); ++channel) {
            for (std::size_t i = 0; i < input.size(); ++i) {
                input[i] = samples[i * channels + channel % channels];
            }
            input.empty() ? pipelines[channel].flush(output) : pipelines[channel].process(input, output);
            for (std::size_t i = 0; i < output.size(); ++i) {
                frames[i * pipelines.size() + channel] = output[i];
            }
        }
        watch(bytes);
        write(frames);
    };
    read_all(job.reader, block, pass);
    if (job.request.full) {
        pass({});
    }
}

template <class In, class Out>
void filter_as(const Job& job) {
    const FilterRequest& request = job.request;
    const Description& input = job.reader.description();
    const std::size_t taps = job.responses.front().size();
    const Mapping mapping{1, request.decimation, job.shift_hz};
    Description output = mapped<Out>(input, mapping, request.full ? taps / request.decimation : 0);
    output.channels = std::max(input.channels, job.responses.size());
    Writer writer(request.endpoints.output, request.endpoints.output_format, output, mapping);
    const std::unique_ptr<Canvas> picture = request.plot ? open_picture(*request.plot) : nullptr;

    const clsignal::Context context =
        context_for(request.endpoints.device, input, 2 * static_cast<double>(job.responses.size()));
    std::optional<Analysis> before;
    std::optional<Analysis> after;
    if (picture) {
        before.emplace(context, input, 0);
        after.emplace(context, output, 0);
    }
    const auto watch = [&](std::span<const std::byte> block) { before ? before->add(block) : void(); };
    const auto write = [&](std::span<const Out> samples) {
        writer.write(parts_of(samples));
        after ? after->add(std::as_bytes(samples)) : void();
    };
    // The block is also long enough for the filter's overlap to cost little.
    const std::size_t block =
        std::max(block_for(job.reader), std::min<std::size_t>(16 * taps, (1U << 20U) / input.channels));
    if (job.responses.size() > 1) {
        filter_apart<In, Out>(job, context, block, watch, write);
    } else {
        auto pipeline = pipeline_for<In, Out>(job, context, job.responses.front(), input.channels, block);
        clsignal::Ring ring(pipeline, write);
        pump(job.reader, ring, watch);
        request.full ? ring.flush() : void();
    }
    if (picture) {
        draw_filter(*picture, job.reader.name(), job.responses, job.shift_hz, before->finish(), after->finish());
    }
    writer.commit();
    picture ? picture->commit() : void();
}

double shift_for(const FilterRequest& request, const Reader& reader) {
    const double hz = request.centre ? parse_offset_hz(*request.centre, "--center") : 0;
    if (hz != 0 && std::abs(hz) > rate_of(reader) / 2) {
        wrong_usage("--center is {} Hz, but is an offset from the recording's centre, within half the rate: {} Hz", hz,
                    rate_of(reader) / 2);
    }
    return hz;
}

void run_filter(const FilterRequest& request) {
    Reader reader = request.endpoints.open_input();
    const std::optional<Encoding> wanted =
        Writer::given_encoding(request.endpoints.output, request.endpoints.output_format);
    if (request.zero_point && name_of(reader.format()) != "cu8") {
        wrong_usage("--zero-point is for cu8 input, but this is {}", name_of(reader.format()));
    }
    if (request.plot) {
        reader.require_distinct_from(*request.plot);
        require_distinct(request.filter.taps.value_or(""), *request.plot);
        if (std::filesystem::weakly_canonical(std::filesystem::absolute(*request.plot)) ==
            std::filesystem::weakly_canonical(std::filesystem::absolute(request.endpoints.output))) {
            wrong_usage("--plot is the same file as OUT");
        }
    }
    Job job{request, reader, request.filter.responses(reader, request.endpoints), shift_for(request, reader), false};
    job.complex_taps = std::ranges::any_of(job.responses, has_imaginary_parts);
    const bool complex =
        is_complex(reader.format()) || job.complex_taps || request.centre || (wanted && wanted->complex);
    const auto run = [&]<class In>(std::type_identity<In>) {
        complex ? filter_as<In, ComplexFor<In>>(job) : filter_as<In, clsignal::Computed<In>>(job);
    };
    std::visit(run, reader.format());
}

}  // namespace

void add_filter_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("filter", "Filter a recording, in constant memory");
    command->footer("Example: clsignal filter capture.cu8 out.cf32 --rate 2M --lowpass 300k --plot filter.png");
    const auto request = std::make_shared<FilterRequest>();
    request->endpoints.add_both_to(*command);
    request->filter.add_to(*command);
    command->add_option("--center", request->centre, "First bring this offset from the centre to zero")
        ->type_name("HZ");
    command->add_option("--method", request->method, "How to compute it")->check(CLI::IsMember(methods()));
    command->add_option("--decimate", request->decimation, "Keep every D-th output")->check(CLI::Range(1, 1 << 20));
    command->add_option("--zero-point", request->zero_point, "Of cu8 input, if not 127.5")
        ->check(CLI::Range(0.0, 255.0));
    command->add_flag("--full", request->full, "Write the filter's tail after the input ends");
    command->add_option("--plot", request->plot, "Draw the response, and the spectrum before and after, as PNG or SVG")
        ->type_name("FILE");
    command->callback([request] { run_filter(*request); });
}

}  // namespace tool
