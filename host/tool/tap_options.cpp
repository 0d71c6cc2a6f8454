#include "tool/tap_options.hpp"

#include <algorithm>

#include "clsignal/design.hpp"
#include "clsignal/error.hpp"
#include "tool/files.hpp"
#include "tool/recordings/containers.hpp"

namespace tool {
namespace {

std::vector<double> design(const FilterOptions& request, double rate_hz) {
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

std::vector<Taps> read_responses(const std::string& path, const Reader& reader, const Endpoints& endpoints,
                                 std::size_t up) {
    if (path == "-" && endpoints.path == "-") {
        wrong_usage("IN and --taps cannot both be standard input");
    }
    for (const std::string& file : container_of(path) == Container::sigmf ? sigmf_pair(path) : std::vector{path}) {
        require_distinct(file, endpoints.output);
    }
    TapFile file = read_taps(path);
    const std::optional<double> rate_hz = reader.description().rate_hz;
    if (file.rate_hz && rate_hz && *file.rate_hz != *rate_hz * static_cast<double>(up)) {
        fail("{} has a sample rate of {} Hz, but the filter runs at {} Hz; clsignal resample can convert it", path,
             *file.rate_hz, *rate_hz * static_cast<double>(up));
    }
    return std::move(file.responses);
}

}  // namespace

bool has_imaginary_parts(const Taps& taps) {
    return std::ranges::any_of(taps, [](std::complex<double> tap) { return tap.imag() != 0; });
}

std::vector<double> real_parts(const Taps& taps) {
    std::vector<double> parts(taps.size());
    std::ranges::transform(taps, parts.begin(), [](std::complex<double> tap) { return tap.real(); });
    return parts;
}

std::vector<double> read_real_taps(const std::string& path, const Reader& reader, const Endpoints& endpoints,
                                   std::size_t up) {
    const std::vector<Taps> responses = read_responses(path, reader, endpoints, up);
    if (responses.size() > 1 || has_imaginary_parts(responses.front())) {
        fail("{} holds {}, but this command takes one set of real taps", path,
             responses.size() > 1 ? "several channels" : "complex taps");
    }
    return real_parts(responses.front());
}

void FilterOptions::add_to(CLI::App& command) {
    CLI::Option_group* filter = command.add_option_group("Filter");
    filter->require_option(1);
    CLI::Option* file =
        filter->add_option("--taps", taps, "A list of numbers, .npy, raw floats, or a sound file")->type_name("FILE");
    filter->add_option("--lowpass", lowpass, "The cut-off")->type_name("HZ");
    filter->add_option("--highpass", highpass, "The cut-off")->type_name("HZ");
    filter->add_option("--bandpass", bandpass, "The two cut-offs")->type_name("LO:HI");

    command.add_option("--transition", transition, "The transition's width; a fifth of the cut-off by default")
        ->type_name("HZ")
        ->excludes(file);
    command.add_option("--attenuation", attenuation_db, "The stop band's depth in dB")
        ->capture_default_str()
        ->check(CLI::Range(20.0, 200.0))
        ->excludes(file);
}

std::vector<Taps> FilterOptions::responses(const Reader& reader, const Endpoints& endpoints) const {
    if (!taps) {
        const std::vector<double> designed = design(*this, rate_of(reader));
        return {Taps(designed.begin(), designed.end())};
    }
    std::vector<Taps> all = read_responses(*taps, reader, endpoints, 1);
    const std::size_t channels = reader.description().channels;
    if (all.size() > 1 && channels > 1 && all.size() != channels) {
        fail("{} has {} responses, but {} has {} channels", *taps, all.size(), reader.name(), channels);
    }
    return all;
}

}  // namespace tool
