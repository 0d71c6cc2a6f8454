// The discrete cosine and sine transforms.
#include <cmath>
#include <numbers>

#include "derived/harness.hpp"

namespace clsignal::test {
namespace {

constexpr bool cosine = false;
constexpr bool sine = true;

// The weight of sample n in coefficient k, as the manual of scipy.fft gives it for the norm "backward".
double unscaled_weight(bool is_sine, std::size_t type, std::size_t size, std::size_t k, std::size_t n) {
    const double alternating = k % 2 == 0 ? 1 : -1;
    if (type == 4) {
        const cf64 root = turn((2 * k + 1) * (2 * n + 1), 8 * size);
        return 2 * (is_sine ? root.imag() : root.real());
    }
    if (type == 2) {
        return 2 * (is_sine ? turn((k + 1) * (2 * n + 1), 4 * size).imag() : turn(k * (2 * n + 1), 4 * size).real());
    }
    if (type == 3 && is_sine) {
        return n == size - 1 ? alternating : 2 * turn((2 * k + 1) * (n + 1), 4 * size).imag();
    }
    if (type == 3) {
        return n == 0 ? 1 : 2 * turn((2 * k + 1) * n, 4 * size).real();
    }
    if (is_sine) {
        return 2 * turn((k + 1) * (n + 1), 2 * (size + 1)).imag();
    }
    return n == 0 ? 1 : n == size - 1 ? alternating : 2 * turn(k * n, 2 * (size - 1)).real();
}

ChannelDefinition trigonometric_sum(bool is_sine, const DctOptions& options, bool inverse) {
    const std::size_t size = options.size;
    const std::size_t type = inverse && (options.type == 2 || options.type == 3) ? 5 - options.type : options.type;
    const double period = 2 * (static_cast<double>(size) + (type != 1 ? 0 : is_sine ? 1 : -1));
    const bool is_ortho = options.norm == Norm::ortho;
    const bool divides = options.norm == (inverse ? Norm::backward : Norm::forward);
    const double scale = is_ortho ? 1 / std::sqrt(period) : divides ? 1 / period : 1;
    const auto end_weight = [=](std::size_t index, std::size_t own_type) {
        const bool is_end = type == 1 ? !is_sine && (index == 0 || index == size - 1)
                                      : type == own_type && index == (is_sine ? size - 1 : 0);
        return is_ortho && is_end ? std::numbers::sqrt2 : 1;
    };
    return [=](const Signal& input, std::size_t k) {
        cf64 sum;
        for (std::size_t n = 0; n < size; ++n) {
            sum += input[n] * (end_weight(n, 3) * unscaled_weight(is_sine, type, size, k, n));
        }
        return sum * scale / end_weight(k, 2);
    };
}

std::function<void(const Context&)> trigonometric_case(bool is_sine, SampleType input, const DctOptions& options,
                                                       std::size_t arrays = 3) {
    return [=](const Context& context) {
        AnyTransform transform = (is_sine ? make_dst : make_dct)(context, input, options);
        REQUIRE(transform.shape().has_inverse == !format_of(input).is_integer);
        ChannelCheck check{.channels = options.channels, .layout = options.layout, .arrays = arrays};
        check_channels(context, transform, check, trigonometric_sum(is_sine, options, false));
        check.inverse = true;
        if (transform.shape().has_inverse) {
            check_channels(context, transform, check, trigonometric_sum(is_sine, options, true));
        }
    };
}

TEST_CASE("dct: the values of scipy.fft") {
    const Context context("native");
    const auto check_values = [&](auto transform, const Signal& expected) {
        std::vector<double> values{1, 2, 4};
        transform.forward(values, values);
        CHECK(relative_error(widen(values), expected) <= 1e-8);
    };
    check_values(Dct<double>(context, {.size = 3, .type = 1}), {9, -3, 1});
    check_values(Dct<double>(context, {.size = 3, .type = 2}), {14, -5.196152423, 1});
    check_values(Dct<double>(context, {.size = 3, .type = 3}), {8.464101615, -7, 1.535898385});
    check_values(Dct<double>(context, {.size = 3, .type = 4}), {6.830831138, -7.071067812, 5.416617576});
    check_values(Dst<double>(context, {.size = 3, .type = 1}), {11.07106781, -6, 3.071067812});
    check_values(Dst<double>(context, {.size = 3, .type = 2}), {9, -5.196152423, 6});
    check_values(Dst<double>(context, {.size = 3, .type = 3}), {8.464101615, -2, 1.535898385});
    check_values(Dst<double>(context, {.size = 3, .type = 4}), {11.07347183, -1.414213562, 1.173976889});
    check_values(Dct<double>(context, {.size = 3, .type = 1, .norm = Norm::ortho}),
                 {3.914213562, -2.121320344, 1.085786438});
    check_values(Dct<double>(context, {.size = 3, .type = 2, .norm = Norm::ortho}),
                 {4.041451884, -2.121320344, 0.4082482905});
}

TEST_CASE("dct: every type and norm at every short length" * tag::asan) {
    const Context context("native");
    for (const bool is_sine : {cosine, sine}) {
        for (std::size_t type = 1; type <= 4; ++type) {
            for (std::size_t size = type == 1 && !is_sine ? 2 : 1; size <= 36; ++size) {
                const auto norm = static_cast<Norm>(size / 2 % 4);
                trigonometric_case(is_sine, SampleType::f64, {.size = size, .type = type, .norm = norm})(context);
            }
        }
    }
}

// The sizes reach each of the FFT's kernels for a CPU, with whole and with partial vectors.
TEST_CASE("dct: types, lengths, channels and sample types on every path") {
    using enum SampleType;
    on_every_path({trigonometric_case(cosine, f32, {.size = 1024}),
                   trigonometric_case(sine, f32, {.size = 1000, .norm = Norm::ortho}),
                   trigonometric_case(cosine, f64, {.size = 105, .type = 3}, 19),
                   trigonometric_case(sine, i16, {.size = 64, .channels = 37}),
                   trigonometric_case(cosine, f32, {.size = 513, .type = 1, .norm = Norm::ortho}),
                   trigonometric_case(sine, f64, {.size = 46, .type = 1, .channels = 3, .layout = Layout::planar}),
                   trigonometric_case(cosine, cf32, {.size = 256, .type = 4, .channels = 3, .layout = Layout::planar}),
                   trigonometric_case(sine, f32, {.size = 331, .type = 4}),
                   trigonometric_case(cosine, cu8, {.size = 8, .type = 3, .channels = 3}),
                   trigonometric_case(cosine, ci16, {.size = 12, .channels = 3, .layout = Layout::planar}),
                   trigonometric_case(sine, cf64, {.size = 10, .type = 4, .channels = 10}),
                   trigonometric_case(cosine, i16, {.size = 1}, 40),
                   trigonometric_case(cosine, i16, {.size = 538, .norm = Norm::forward})},
                  6);
}

TEST_CASE("dct: lines that take several kernels, and more lines than one chunk" * tag::wide) {
    using enum SampleType;
    families_share({trigonometric_case(cosine, f32, {.size = 1 << 17}, 1),
                    trigonometric_case(sine, f32, {.size = 1 << 17, .type = 4}, 1), [](const Context& context) {
                        Dst<std::complex<float>> dst(context, {.size = 128, .type = 4, .norm = Norm::ortho});
                        const auto samples = noise<std::complex<float>>(128 * 9001, 1);
                        auto values = samples;
                        dst.forward(values, values);
                        CHECK(relative_error(widen(values), widen(samples)) > 1);
                        dst.inverse(values, values);
                        CHECK(relative_error(widen(values), widen(samples)) <= 1e-6);
                    }});
}

TEST_CASE("dct: interleaved channels of an odd length" * tag::simulated) {
    families_share({trigonometric_case(sine, SampleType::f32, {.size = 35, .type = 4, .channels = 3}, 2)});
}

TEST_CASE("dct: short calls run natively and long calls on the device, with the same results") {
    const Context context = open_mixed(2);
    const DctOptions options{.size = 128, .type = 4};
    AnyTransform dct = make_dct(context, SampleType::f32, options);
    CHECK(contains(dct.describe(), "up to 2 arrays run as derived/native"));
    for (const std::size_t arrays : {2U, 7U}) {
        check_channels(context, dct, {.arrays = arrays}, trigonometric_sum(cosine, options, false));
    }
}

TEST_CASE("dct: the zero point applies to both parts") {
    Dct<cu8> dct(Context("native"), {.size = 2, .zero_point = 100});
    std::vector<cf32> coefficients(2);
    dct.forward(std::vector<cu8>{{164, 100}, {164, 100}}, coefficients);
    CHECK(relative_error(widen(coefficients), {2, 0}) <= 1e-6);
}

TEST_CASE("dct: mistakes are refused by name") {
    const Context context("native");
    const auto refused = [&](const std::string& cause, const DctOptions& options) {
        check_refused({cause}, [&] { Dct<float>(context, options); });
    };
    refused("size is 0", {});
    refused("type is 5", {.size = 8, .type = 5});
    refused("type is 0", {.size = 8, .type = 0});
    refused("at least 2 samples", {.size = 1, .type = 1});
    refused("norm is 7", {.size = 8, .norm = static_cast<Norm>(7)});
    refused("channels is 65537", {.size = 8, .channels = 65537});
    refused("layout is 2", {.size = 8, .layout = static_cast<Layout>(2)});
    refused("zero_point is set", {.size = 8, .zero_point = 100});
    check_refused({"integer input has no inverse"},
                  [&] { static_cast<void>(make_dst(context, SampleType::i16, {.size = 8}).inverse_size(8)); });
}

}  // namespace
}  // namespace clsignal::test
