// The chirp z-transform and the zoom FFT.
#include <cmath>

#include "derived/harness.hpp"

namespace clsignal::test {
namespace {

using Wide = std::complex<long double>;

// Horner's rule for the z-transform at z = a w^-k.
ChannelDefinition z_transform(Wide a, Wide w) {
    return [=](const Signal& input, std::size_t k) {
        const Wide inverse_of_z = std::exp(std::log(w) * static_cast<long double>(k)) / a;
        Wide sum;
        for (std::size_t n = input.size(); n-- > 0;) {
            sum = sum * inverse_of_z + Wide(input[n]);
        }
        return cf64(sum);
    };
}

// The spectrum at (first + k step) / denominator cycles per sample, whose phases are exact at any length.
ChannelDefinition spectrum_at(std::size_t first, std::size_t step, std::size_t denominator) {
    return [=](const Signal& input, std::size_t k) {
        Wide sum;
        for (std::size_t n = 0; n < input.size(); ++n) {
            sum += input[n] * std::conj(turn((first + k * step) * n, denominator));
        }
        return cf64(sum);
    };
}

std::function<void(const Context&)> chirp_z_case(SampleType input, const ChirpZOptions& options,
                                                 const ChannelDefinition& definition, double error_gain = 1) {
    return [=](const Context& context) {
        const SampleType output = options.detect == Detect::none ? complex_type_of(input) : real_type_of(input);
        AnyTransform transform = make_chirp_z(context, input, output, options);
        check_channels(context, transform,
                       {.channels = options.channels,
                        .layout = options.layout,
                        .arrays = options.size > 10'000 ? 1U : 2U,
                        .detect = options.detect,
                        .error_gain = error_gain},
                       definition);
    };
}

TEST_CASE("chirp-z: the values of scipy.signal") {
    const auto check_values = [](const ChirpZOptions& options, const Signal& expected) {
        Signal points(2);
        ChirpZ<double>(Context("native"), options).process(std::vector<double>{1, 2, 4}, points);
        CHECK(relative_error(points, expected) <= 1e-8);
    };
    check_values({.size = 3, .points = 2, .band = ZoomBand{0.1, 0.3}},
                 {{3.85410197, -4.97979657}, {-1.61803399, -4.25325404}});
    check_values({.size = 3, .points = 2, .band = ZoomBand{0.1, 0.3, true}},
                 {{3.85410197, -4.97979657}, {-2.85410197, 0.44902798}});
    check_values({.size = 3, .points = 2, .w = cf64(0.5, 0.75), .a = {1, -0.5}}, {{4.52, 3.36}, {-1.32, 2.24}});
}

TEST_CASE("chirp-z: the default contour gives the DFT, at every pair of short lengths" * tag::asan) {
    const Context context("native");
    for (std::size_t size = 1; size <= 12; ++size) {
        for (std::size_t points = 1; points <= 12; ++points) {
            chirp_z_case(SampleType::cf64, {.size = size, .points = points}, spectrum_at(0, 1, points))(context);
        }
    }
}

TEST_CASE("chirp-z: arcs, spirals, channels and types on every path") {
    const cf64 inward = std::polar(1.0002, -0.05);
    const cf64 outward = std::polar(0.9999, 2.5);
    const cf64 start = std::polar(0.99, 1.0);
    on_every_path({chirp_z_case(SampleType::cf32, {.size = 701, .points = 300, .band = ZoomBand{0.25, 0.5}},
                                spectrum_at(300, 1, 1200)),
                   chirp_z_case(SampleType::f64, {.size = 100, .points = 130, .w = outward, .a = start},
                                z_transform(start, outward), 3),
                   chirp_z_case(SampleType::ci16, {.size = 90, .points = 33, .w = inward, .channels = 3},
                                z_transform(1, inward), 3),
                   // The output is larger than the stored input, but smaller than the converted input.
                   chirp_z_case(SampleType::ci8, {.size = 100, .points = 50, .channels = 40}, spectrum_at(0, 1, 50)),
                   chirp_z_case(SampleType::cu8, {.size = 200, .detect = Detect::power_db}, spectrum_at(0, 1, 200), 3),
                   chirp_z_case(SampleType::f32,
                                {.size = 40,
                                 .points = 401,
                                 .band = ZoomBand{-0.125, 0.125, true},
                                 .channels = 5,
                                 .layout = Layout::planar},
                                spectrum_at(1400, 1, 1600)),
                   chirp_z_case(SampleType::cf64, {.size = 500, .points = 7, .channels = 4, .layout = Layout::planar},
                                spectrum_at(0, 1, 7))},
                  6);
}

TEST_CASE("chirp-z: the phases stay accurate at long lengths" * tag::wide) {
    constexpr std::size_t size = 200'003;
    const Context context("native");
    chirp_z_case(SampleType::cf64, {.size = size}, spectrum_at(0, 1, size))(context);
    chirp_z_case(SampleType::f64, {.size = size, .points = 1001, .band = ZoomBand{0.375, 0.125}},
                 spectrum_at(3003, 8006, 8008))(context);
    // This w is off the unit circle by its rounding, which must not make the contour a spiral.
    const cf64 w = std::polar(1.0, 1.234);
    chirp_z_case(SampleType::cf32, {.size = size, .w = w}, z_transform(1, Wide(w) / std::abs(Wide(w))))(context);
}

TEST_CASE("chirp-z: mistakes and spirals that overflow are refused by name") {
    const Context context("native");
    const auto refused = [&](const std::vector<std::string>& causes, const ChirpZOptions& options) {
        check_refused(causes, [&] { ChirpZ<cf32>(context, options); });
    };
    refused({"size is 0"}, {});
    refused({"points is 67108865"}, {.size = 8, .points = (1 << 26) + 1});
    refused({"w is (0, 0)"}, {.size = 8, .w = 0});
    refused({"a is (nan, 0)"}, {.size = 8, .a = std::nan("")});
    refused({"band is from 0 to inf"}, {.size = 8, .band = ZoomBand{0, HUGE_VAL}});
    refused({"together with w or a"}, {.size = 8, .a = 2, .band = ZoomBand{0, 0.1}});
    refused({"w is too far", "overflow single precision"}, {.size = 100, .w = 0.997});
    refused({"w is too far", "overflow single precision"}, {.size = 2, .points = 100, .w = 1.003});
    refused({"a is too far", "overflow single precision"}, {.size = 100, .a = 0.5});
    check_refused({"w is too far", "overflow double precision"}, [&] { ChirpZ<cf64>(context, {.size = 100, .w = 2}); });
    chirp_z_case(SampleType::cf64, {.size = 100, .w = 0.997, .a = 0.5}, z_transform(0.5, 0.997), 1e7)(context);
}

}  // namespace
}  // namespace clsignal::test
