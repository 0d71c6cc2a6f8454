// The user's own load, spectrum and store functions.
#include <algorithm>
#include <set>
#include <sstream>

#include "fft/harness.hpp"
#include "runtime/source.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("fft: load and store see each element's index, transform and data" * tag::simulated) {
    for_each_family([](const Context& context) {
        for (const Shape& shape : {Shape{100}, Shape{4, 25}}) {
            const std::vector<float> data = noise<float>(101, 1);
            Fft<cf32> fft(context, {.shape = shape,
                                    .load = R"(
                float2 load(float2 value, uint index, ulong transform, global const float* data) {
                    return value * data[index] + (float2)(0, transform);
                })",
                                    .store = R"(
                float2 store(float2 bin, uint k, ulong transform, global const float* data) {
                    return bin.yx + (float2)(data[k], transform);
                })",
                                    .data = context.upload(data).view(1, 100)});
            const std::vector<cf32> samples = noise<cf32>(300, 2);
            std::vector<cf32> bins(300);
            fft.forward(samples, bins);
            Signal loaded;
            for (std::size_t i = 0; i < 300; ++i) {
                const std::size_t transform = i / 100;
                loaded.push_back(cf64(samples[i] * data[1 + i % 100]) + cf64(0, static_cast<double>(transform)));
            }
            Signal expected = reference_transform(loaded, shape);
            for (std::size_t i = 0; i < 300; ++i) {
                const std::size_t transform = i / 100;
                expected[i] = {expected[i].imag() + data[1 + i % 100],
                               expected[i].real() + static_cast<double>(transform)};
            }
            CHECK(relative_error(widen(bins), expected) <= 3e-7);
        }
    });
}

// Turning each bin by its frequency delays a signal round a circle. Transform t is delayed by t + 1.
template <class T>
void check_delay(const Context& context, std::size_t size, const std::string& steps) {
    using Real = detail::RealOf<T>;
    const std::string types =
        sizeof(Real) == 8 ? "typedef double real; typedef double2 cplx;" : "typedef float real; typedef float2 cplx;";
    SpectralFilter<T> filter(context, {.shape = {size},
                                       .spectrum = types + R"(
        cplx spectrum(cplx value, uint bin, ulong transform, global const real* size) {
            const real turn = 2 * (real)(bin * (transform + 1) % (ulong)*size) / *size;
            return cospi(turn) * value + sinpi(turn) * (cplx)(value.y, -value.x);
        })",
                                       .data = context.upload(std::vector{static_cast<Real>(size)})});
    const std::vector<T> samples = noise<T>(3 * size, size);
    std::vector<T> delayed(samples.size());
    filter.process(samples, delayed);
    Signal expected(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        expected[i / size * size + (i + i / size + 1) % size] = samples[i];
    }
    INFO(filter.describe());
    CHECK(relative_error(widen(delayed), expected) <= (sizeof(Real) == 8 ? 2e-15 : 1e-6));
    CHECK(contains(filter.describe(), steps));
}

TEST_CASE("fft: a spectral filter, in one step where it fits") {
    families_share({[](const Context& context) { check_delay<cf32>(context, 1536, "; 1 step"); },
                    [](const Context& context) { check_delay<cf64>(context, 37, "; 2 steps"); },
                    [](const Context& context) { check_delay<float>(context, 256, "; 2 steps"); }});
    check_delay<cf32>(open_device(KernelFamily::group, as_small_gpu), 16384, "; 4 steps");
}

TEST_CASE("fft: the user's names and macros do not meet the kernel's") {
    // A function for every lower-case word that the kernels' helpers begin with, and a macro for their defines.
    std::string text = "#define LANES 3\n#define HALF 0.5f\n#define re x\n#define count 1\n";
    std::set<std::string> names;
    for (const runtime::EmbeddedFile& file : runtime::embedded_files()) {
        std::istringstream words{std::string(file.text)};
        for (std::string word, type, name; words >> word;) {
            if (word == "INLINE" && words >> type >> name && name.find('(') != std::string::npos) {
                names.insert(name.substr(0, name.find('(')));
            }
        }
    }
    names.erase("name");
    REQUIRE(names.size() > 50);
    names.insert({"cplx", "real", "scalar", "Run", "Axis", "odd_roots", "call_load", "in_part"});
    for (const std::string& name : names) {
        text += "float " + name + "(void) { return 1; }\n";
    }
    text += "float2 load(float2 v, uint i, ulong t, global const float* d) { return v.re * LANES * HALF * mul(); }";
    for_each_family([&](const Context& context) {
        std::vector<cf32> data(128, 2);
        Fft<cf32>(context, {.shape = {128}, .load = text}).forward(data, data);
        CHECK(data[0] == cf32(384, 384));
    });
}

TEST_CASE("fft: a mistake in the user's function is reported with its own line") {
    const Context context = open_device();
    const std::string head = "float2 store(float2 value, uint index, ulong transform, global const float* data) {\n";
    const auto plan = [&](const std::string& text) { Fft<cf32>(context, {.shape = {64}, .store = text}); };
    check_error(ErrorCode::build_failed, {"store:3:", "valeu"}, [&] { plan(head + "\n return valeu;\n}"); });
    check_error(ErrorCode::build_failed, {"store:2:", "'cplx'"}, [&] { plan(head + "cplx z; return value; }"); });
    check_error(ErrorCode::build_failed, {"store:1:", "conflicting"},
                [&] { plan("float store(float x) { return x; }"); });
    check_refused({"function named store"}, [&] { plan("float2 other(float2 x) { return x; }"); });
    check_refused({"spectrum is empty"}, [&] { SpectralFilter<cf32>(context, {.shape = {64}}); });
    check_refused({"data holds cf64"}, [&] { Fft<cf32>(context, {.shape = {64}, .data = context.allocate<cf64>(1)}); });
    check_refused({"data belongs"},
                  [&] { Fft<cf32>(context, {.shape = {64}, .data = open_device().allocate<float>(1)}); });
}

}  // namespace
}  // namespace clsignal::test
