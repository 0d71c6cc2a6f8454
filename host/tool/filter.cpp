// `clsignal filter`.
#include <algorithm>
#include <map>
#include <memory>

#include "clsignal/clsignal.hpp"
#include "tool/commands.hpp"
#include "tool/endpoints.hpp"
#include "tool/numbers.hpp"
#include "tool/samples.hpp"
#include "tool/tap_list.hpp"

namespace tool {
namespace {

using OptionalText = std::optional<std::string>;

struct Request {
    Endpoints ends;
    OptionalText taps, lowpass, highpass, bandpass, rate, transition;
    double attenuation_db = clsignal::KaiserOptions{}.attenuation_db;
    std::string method = "auto";
    std::size_t decimation = 1;
    std::optional<double> zero_point;
    bool full = false;
};

const std::map<std::string, clsignal::FirMethod>& methods() {
    static const std::map<std::string, clsignal::FirMethod> named{{"auto", clsignal::FirMethod::automatic},
                                                                  {"direct", clsignal::FirMethod::direct},
                                                                  {"overlap-save", clsignal::FirMethod::overlap_save}};
    return named;
}

std::vector<double> design(const Request& request) {
    if (!request.rate) {
        wrong_usage("frequencies in Hz need the sample rate; give --rate");
    }
    const double rate_hz = parse_hz(*request.rate, "--rate");
    const auto cycles = [&](std::string_view text, std::string_view option) {
        const double hz = parse_hz(text, option);
        if (hz >= rate_hz / 2) {
            wrong_usage("{} is {} Hz, but must be below half the rate, {} Hz", option, hz, rate_hz / 2);
        }
        return hz / rate_hz;
    };
    const clsignal::KaiserOptions options{
        .transition = request.transition ? cycles(*request.transition, "--transition") : 0,
        .attenuation_db = request.attenuation_db};
    try {
        if (request.lowpass) {
            return clsignal::kaiser_lowpass<double>(cycles(*request.lowpass, "--lowpass"), options);
        }
        if (request.highpass) {
            return clsignal::kaiser_highpass<double>(cycles(*request.highpass, "--highpass"), options);
        }
        const std::string band = request.bandpass.value_or("");
        const std::size_t colon = band.find(':');
        if (colon == std::string::npos) {
            wrong_usage("--bandpass is '{}', but must be LO:HI, such as 300:3.4k", band);
        }
        return clsignal::kaiser_bandpass<double>(cycles(band.substr(0, colon), "--bandpass"),
                                                 cycles(band.substr(colon + 1), "--bandpass"), options);
    } catch (const clsignal::Error& error) {
        wrong_usage("{} (one cycle per sample is {} Hz)", error.what(), rate_hz);
    }
}

Taps taps_for(const Request& request) {
    if (request.rate) {
        parse_hz(*request.rate, "--rate");
    }
    if (!request.taps) {
        const std::vector<double> designed = design(request);
        return {designed.begin(), designed.end()};
    }
    if (*request.taps != "-") {
        InputFile(*request.taps).require_distinct_from(request.ends.output);
    } else if (request.ends.input == "-") {
        wrong_usage("IN and --taps cannot both be standard input");
    }
    return read_taps(*request.taps);
}

bool has_imaginary_parts(const Taps& taps) {
    return std::ranges::any_of(taps, [](std::complex<double> tap) { return tap.imag() != 0; });
}

template <class In, class Out>
clsignal::Fir<In, Out> make_fir(const clsignal::Context& context, const Taps& taps,
                                const clsignal::FirOptions& options) {
    if constexpr (is_complex_sample<Out>) {
        if (has_imaginary_parts(taps)) {
            return {context, taps, options};
        }
    }
    std::vector<double> real_taps(taps.size());
    std::ranges::transform(taps, real_taps.begin(), [](std::complex<double> tap) { return tap.real(); });
    return {context, real_taps, options};
}

template <class In, class Out>
void stream_through(const Request& request, const Taps& taps, InputFile& input, const std::optional<Format>& format) {
    // Small enough to stay in the cache, and long enough for the filter's overlap not to matter.
    const std::size_t block = std::max<std::size_t>(1 << 18, std::min<std::size_t>(16 * taps.size(), 1 << 21));
    SampleWriter writer(request.ends.output, format.value_or(std::type_identity<Out>{}));
    auto fir = make_fir<In, Out>(clsignal::Context(request.ends.device), taps,
                                 {.decimation = request.decimation,
                                  .method = methods().at(request.method),
                                  .block_size = block,
                                  .zero_point = request.zero_point});
    SampleReader<In> reader(input, block);
    clsignal::AlignedVector<Out> output(fir.output_size(block));
    for (std::span<const In> samples = reader.next(); !samples.empty(); samples = reader.next()) {
        writer.write<Out>({output.data(), fir.process(samples, output)});
    }
    if (request.full) {
        writer.write<Out>({output.data(), fir.flush(output)});
    }
    writer.commit();
}

void run_filter(const Request& request) {
    const Format input_format = request.ends.input_format();
    const std::optional<Format> output_format = request.ends.output_format();
    if (request.zero_point && name_of(input_format) != "cu8") {
        wrong_usage("--zero-point is for cu8 input, but this is {}", name_of(input_format));
    }
    const Taps taps = taps_for(request);
    const bool complex_result = is_complex(input_format) || has_imaginary_parts(taps);
    if (complex_result && output_format && !is_complex(*output_format)) {
        wrong_usage("the result is complex, so it cannot be written as {}", name_of(*output_format));
    }
    InputFile input(request.ends.input);
    input.require_distinct_from(request.ends.output);
    const auto run = [&]<class In>(std::type_identity<In>) {
        if (complex_result || (output_format && is_complex(*output_format))) {
            stream_through<In, ComplexFor<In>>(request, taps, input, output_format);
        } else {
            stream_through<In, clsignal::Computed<In>>(request, taps, input, output_format);
        }
    };
    std::visit(run, input_format);
}

}  // namespace

void add_filter_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("filter", "Filter a file or a pipe, in constant memory");
    command->footer("Example: clsignal filter capture.cu8 out.cf32 --rate 2M --lowpass 300k");
    const auto request = std::make_shared<Request>();
    request->ends.add_to(*command);

    CLI::Option_group* filter = command->add_option_group("Filter");
    filter->require_option(1);
    CLI::Option* taps = filter->add_option("--taps", request->taps, "A list of numbers, or a raw file");
    taps->type_name("FILE");
    filter->add_option("--lowpass", request->lowpass, "The cut-off")->type_name("HZ");
    filter->add_option("--highpass", request->highpass, "The cut-off")->type_name("HZ");
    filter->add_option("--bandpass", request->bandpass, "The two cut-offs")->type_name("LO:HI");

    command->add_option("--rate", request->rate, "The sample rate, such as 48k or 2.4M")->type_name("HZ");
    command
        ->add_option("--transition", request->transition, "The transition's width; a fifth of the cut-off by default")
        ->type_name("HZ")
        ->excludes(taps);
    command->add_option("--attenuation", request->attenuation_db, "The stop band's depth in dB")
        ->capture_default_str()
        ->check(CLI::Range(20.0, 200.0))
        ->excludes(taps);
    command->add_option("--method", request->method, "How to compute it")->check(CLI::IsMember(methods()));
    command->add_option("--decimate", request->decimation, "Keep every D-th output")->check(CLI::Range(1, 1 << 20));
    command->add_option("--zero-point", request->zero_point, "Of cu8 input, if not 127.5")
        ->check(CLI::Range(0.0, 255.0));
    command->add_flag("--full", request->full, "Write the filter's tail after the input ends");
    command->callback([request] { run_filter(*request); });
}

}  // namespace tool
