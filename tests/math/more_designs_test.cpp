// Windows, pulses and equiripple filters. The literal values are SciPy's.
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("design: windows, periodic and symmetric") {
    using enum WindowKind;
    struct Row {
        WindowKind kind;
        std::optional<double> parameter;
        double periodic, symmetric;
    };
    for (const Row& row : std::vector<Row>{
             {hann, {}, 0.116977778441, 0.146446609407},
             {hamming, {}, 0.187619556165, 0.214730880654},
             {blackman, {}, 0.0508696326539, 0.0664466094067},
             {blackman_harris, {}, 0.0150711734102, 0.0217358370187},
             {nuttall, {}, 0.0178909986714, 0.0252055665154},
             {flat_top, {}, -0.0201720315095, -0.0268721932863},
             {bartlett, {}, 0.222222222222, 0.25},
             {cosine, {}, 0.45399049974, 0.5},
             {kaiser, {7}, 0.0949457960684, 0.116295010597},
             {gaussian, {2}, 0.21626516683, 0.324652467358},
             {tukey, {}, 0.413175911167, 0.5},
         }) {
        CHECK(make_window<double>(row.kind, 9, {row.parameter})[1] == doctest::Approx(row.periodic).epsilon(1e-11));
        CHECK(make_window<double>(row.kind, 9, {row.parameter, true})[7] ==
              doctest::Approx(row.symmetric).epsilon(1e-11));
    }
    CHECK(make_window(hann, 1) == std::vector<float>{1});
    check_refused({"parameter is not set", "beta"}, [] { make_window(kaiser, 9); });
    CHECK(resampling_taps<double>(3, 2).at(28) == doctest::Approx(0.409656645427).epsilon(1e-11));
}

TEST_CASE("design: two root-raised-cosine filters leave no interference between symbols") {
    for (const double rolloff : {0.25, 0.35, 1.0}) {
        const Signal taps =
            widen(root_raised_cosine<double>({.samples_per_symbol = 4, .rolloff = rolloff, .symbols = 64}));
        Signal impulse(129);
        impulse[64] = 1;
        CHECK(relative_error(upfirdn(taps, taps, 1, 4), impulse) < 5e-4);
        CHECK(std::norm(frequency_response(taps, {0.125})[0] / frequency_response(taps, {0})[0]) ==
              doctest::Approx(0.5).epsilon(0.01));
    }
    check_refused({"rolloff is 2"}, [] { root_raised_cosine({4, 2}); });
}

TEST_CASE("design: equiripple filters") {
    CHECK(equiripple<double>(15, {{0, 0.1, 1}, {0.2, 0.5, 0, 10}}).at(6) == doctest::Approx(0.24165062).epsilon(1e-4));
    CHECK(equiripple<double>(24, {{0, 0.1, 0}, {0.15, 0.3, 1}, {0.35, 0.5, 0}}).at(10) ==
          doctest::Approx(-0.17711196).epsilon(1e-4));

    const std::vector<double> taps = equiripple<double>(1001, {{0, 0.1, 1}, {0.105, 0.5, 0}});
    std::vector<double> frequencies(20'001);
    std::ranges::generate(frequencies, [i = 0.0]() mutable { return i++ / 40'000; });
    const Signal gains = frequency_response(taps, frequencies);
    std::array<double, 2> worst{};
    for (std::size_t i = 0; i < gains.size(); i += i == 4000 ? 200 : 1) {
        worst.at(i > 4000) = std::max(worst.at(i > 4000), std::abs(std::abs(gains[i]) - (i > 4000 ? 0 : 1)));
    }
    CHECK(worst[0] < 1e-4);
    CHECK(worst[0] / worst[1] == doctest::Approx(1).epsilon(0.02));

    check_refused({"bands[1]"}, [] { equiripple(15, {{0, 0.2, 1}, {0.1, 0.5, 0}}); });
    check_refused({"even number"}, [] { equiripple(16, {{0, 0.2, 0}, {0.3, 0.5, 1}}); });
    CHECK(std::abs(frequency_response({0, 1}, {0.25})[0] - cf64(0, -1)) < 1e-15);
}

}  // namespace
}  // namespace clsignal::test
