// Every pair of sample types, given to every factory, yields an operator or an Error.
#include <variant>

#include "support/streams.hpp"

namespace clsignal::test {
namespace {

constexpr std::array all_types{SampleType::f32, SampleType::cf32, SampleType::f64, SampleType::cf64,
                               SampleType::i16, SampleType::ci16, SampleType::ci8, SampleType::cu8};

// These follow the names, and so are independent of the library's own tables.
bool named_complex(SampleType type) { return sample_name(type).starts_with('c'); }
bool named_double(SampleType type) { return sample_name(type).ends_with("f64"); }
bool named_float(SampleType type) { return sample_name(type).find('f') != std::string_view::npos; }

bool is_output_for(SampleType input, SampleType output) {
    return named_float(output) && named_double(output) == named_double(input);
}

using Made = std::variant<AnyStream, AnyTransform>;

// `other` is the type of the output, or of the taps. `taps` holds four values of that type.
struct Factory {
    std::string name;
    std::function<bool(SampleType input, SampleType other)> takes;
    std::function<Made(SampleType input, SampleType other, AnyConstSpan taps)> make;
};

std::vector<Factory> factories_on(const Context& context) {
    const auto filter_output = [](SampleType input, SampleType output) {
        return is_output_for(input, output) && (named_complex(output) || !named_complex(input));
    };
    const auto any_taps = [](SampleType /*input*/, SampleType taps) { return named_float(taps); };
    const auto real_taps = [](SampleType /*input*/, SampleType taps) {
        return named_float(taps) && !named_complex(taps);
    };
    const auto real_to_bins = [](SampleType input, SampleType output) {
        return !named_complex(input) && is_output_for(input, output);
    };
    const auto matching_taps = [](SampleType input, SampleType taps) {
        return named_float(taps) && (named_complex(input) || !named_complex(taps));
    };
    const auto always = [](SampleType /*input*/, SampleType /*other*/) { return true; };
    const auto detector = [](SampleType output) { return named_complex(output) ? Detect::none : Detect::power; };
    const std::vector<float> two{1, 2};
    const auto function = [](SampleType type, const std::string& name, const std::string& indices) {
        const std::string scalar = named_double(type) ? "double" : "float";
        return scalar + "2 " + name + "(" + scalar + "2 x, " + indices + ", global const " + scalar +
               "* d) { return x; }";
    };
    using Type = SampleType;
    using Taps = AnyConstSpan;
    return {
        {"fir, output", filter_output, [=](Type in, Type out, Taps) { return make_fir(context, in, out, two); }},
        {"fir, taps", matching_taps,
         [=](Type in, Type, Taps taps) { return make_fir(context, in, computed_type_of(in), taps); }},
        {"overlap-save, output", filter_output,
         [=](Type in, Type out, Taps) { return make_overlap_save(context, in, out, {two}); }},
        {"overlap-save, taps", matching_taps,
         [=](Type in, Type, Taps taps) {
             return make_overlap_save(context, in, computed_type_of(in), {two, taps});
         }},
        {"resampler", any_taps, [=](Type in, Type, Taps taps) { return make_resampler(context, in, taps, {.up = 2}); }},
        {"down-converter", any_taps,
         [=](Type in, Type, Taps taps) { return make_down_converter(context, in, taps, {}); }},
        {"channelizer", any_taps,
         [=](Type in, Type, Taps taps) { return make_channelizer(context, in, taps, {.channels = 4}); }},
        {"stft", is_output_for,
         [=](Type in, Type out, Taps) { return make_stft(context, in, out, {.size = 8, .detect = detector(out)}); }},
        {"fft", is_output_for,
         [=](Type in, Type out, Taps) { return make_fft(context, in, out, {.shape = {8}, .detect = detector(out)}); }},
        {"convolution", matching_taps,
         [=](Type in, Type, Taps taps) { return make_convolution(context, in, taps, {.shape = {8}}); }},
        {"correlation", matching_taps,
         [=](Type in, Type, Taps taps) { return make_correlation(context, in, taps, {.shape = {8}}); }},
        {"matrix, output", filter_output,
         [=](Type in, Type out, Taps) {
             return make_matrix_fir(context, in, out, {two, two}, {.inputs = 2});
         }},
        {"matrix, taps", matching_taps,
         [=](Type in, Type, Taps taps) {
             return make_matrix_fir(context, in, computed_type_of(in), {taps}, {.inputs = 2});
         }},
        {"filtfilt", real_taps,
         [=](Type in, Type, Taps taps) { return make_filtfilt(context, in, taps, {.length = 16}); }},
        {"chirp-z", is_output_for,
         [=](Type in, Type out, Taps) { return make_chirp_z(context, in, out, {.size = 8, .detect = detector(out)}); }},
        {"hilbert", real_to_bins,
         [=](Type in, Type out, Taps) { return make_hilbert(context, in, out, {.size = 8, .detect = detector(out)}); }},
        {"chain, filter", any_taps,
         [=](Type in, Type, Taps taps) { return AnyChain(context, in).filter(taps).build({64}); }},
        {"chain, resample", any_taps,
         [=](Type in, Type, Taps taps) { return AnyChain(context, in).resample(taps, {.up = 2}).build({64}); }},
        {"chain, down_convert", any_taps,
         [=](Type in, Type, Taps taps) { return AnyChain(context, in).down_convert(taps, {}).build({64}); }},
        {"chain, channelize", any_taps,
         [=](Type in, Type, Taps taps) { return AnyChain(context, in).channelize(taps, {.channels = 4}).build({64}); }},
        {"chain, map", is_output_for,
         [=](Type in, Type out, Taps) {
             return AnyChain(context, in).map(function(in, "map", "ulong n"), out).build({64});
         }},
        // These have no second type.
        {"designed resampler", always, [=](Type in, Type, Taps) { return make_resampler(context, in, {.up = 2}); }},
        {"any ratio", always, [=](Type in, Type, Taps) { return make_resampler(context, in, {.ratio = 1.5}); }},
        {"iir", always, [=](Type in, Type, Taps) { return make_iir(context, in, notch(0.1, 2)); }},
        {"dct", always, [=](Type in, Type, Taps) { return make_dct(context, in, {.size = 8}); }},
        {"cross spectra", always,
         [=](Type in, Type, Taps) { return make_cross_spectra(context, in, {.size = 8, .averages = 2}); }},
        {"welch", always, [=](Type in, Type, Taps) { return make_welch(context, in, {.size = 8, .averages = 2}); }},
        {"spectral filter", always,
         [=](Type in, Type, Taps) {
             return make_spectral_filter(context, in,
                                         {.shape = {8}, .spectrum = function(in, "spectrum", "uint k, ulong t")});
         }},
    };
}

Made make_for(const Factory& factory, SampleType input, SampleType other) {
    Random random = seeded(1);
    const Samples taps = white_noise(other, 4, random);
    return factory.make(input, other, {other, taps.stored.data(), 4});
}

Signal output_of(AnyStream& stream, const Samples& input) { return process_stored(stream, input.stored); }

Signal output_of(AnyTransform& transform, const Samples& input) {
    const TransformShape shape = transform.shape();
    const std::size_t count = transform.output_size(input.values.size());
    Bytes output(count * sample_bytes(shape.output_type));
    transform.forward({shape.input_type, input.stored.data(), input.values.size()},
                      {shape.output_type, output.data(), count});
    return decode(shape.output_type, output);
}

TEST_CASE("any: every factory refuses the pairs of types that its template refuses" * tag::asan) {
    for (const Factory& factory : factories_on(open_device())) {
        for (const SampleType input : all_types) {
            for (const SampleType other : all_types) {
                INFO(factory.name, ": ", sample_name(input), " and ", sample_name(other));
                if (!factory.takes(input, other)) {
                    check_refused({" "}, [&] { make_for(factory, input, other); });
                }
            }
        }
    }
}

TEST_CASE("any: every other pair of types gives an operator that runs") {
    std::size_t row = 0;
    for (const Factory& factory : factories_on(open_device())) {
        std::vector<std::pair<SampleType, SampleType>> pairs;
        for (const SampleType input : all_types) {
            for (const SampleType other : all_types) {
                if (factory.takes(input, other)) {
                    pairs.emplace_back(input, other);
                }
            }
        }
        for_sample({pairs.size(), row++, 32}, [&](std::size_t i) {
            const SampleType input_type = pairs[i].first;
            INFO(factory.name, ": ", sample_name(input_type), " and ", sample_name(pairs[i].second));
            Random random = seeded(2);
            const Samples input = white_noise(input_type, 32, random);
            Made made = make_for(factory, input_type, pairs[i].second);
            std::visit(
                [&](auto& op) {
                    CHECK(op.shape().input_type == input_type);
                    CHECK(is_output_for(input_type, op.shape().output_type));
                    double energy = 0;
                    for (const cf64 value : output_of(op, input)) {
                        energy += std::norm(value);
                    }
                    CHECK(std::isnormal(energy));
                },
                made);
        });
    }
}

TEST_CASE("any: a value that names no sample type or option is refused" * tag::asan) {
    const Context context = open_device();
    const std::vector<float> taps{1, 2};
    const auto stray = static_cast<SampleType>(8);
    for (const Factory& factory : factories_on(context)) {
        INFO(factory.name);
        check_refused({"sample type is 8"}, [&] { factory.make(stray, stray, taps); });
    }
    const SampleType type = SampleType::f32;
    check_refused({"method is 7"}, [&] { make_fir(context, type, type, taps, {.method = static_cast<FirMethod>(7)}); });
    check_refused({"layout is 2"}, [&] { make_resampler(context, type, {.layout = static_cast<Layout>(2)}); });
    check_refused({"scaling is 3"},
                  [&] { make_welch(context, type, {.size = 8, .scaling = static_cast<Scaling>(3)}); });
    check_refused({"detect is 4"},
                  [&] { make_fft(context, type, type, {.shape = {8}, .detect = static_cast<Detect>(4)}); });
}

}  // namespace
}  // namespace clsignal::test
