// The commands, run from a shell.
#include <nlohmann/json.hpp>
#include <numbers>
#include <set>

#include "catalogue/catalogue.hpp"
#include "fft/harness.hpp"
#include "fir/harness.hpp"
#include "runtime/settings.hpp"
#include "support/workspace.hpp"
#include "tool/parsing/cells.hpp"
#include "tool/steps/table.hpp"

namespace clsignal::test {
namespace {

Signal first(Signal signal, std::size_t count) {
    signal.resize(count);
    return signal;
}

TEST_CASE("tool: devices") {
    const auto listed = nlohmann::json::parse(Workspace().succeed("clsignal devices --json").out).at("devices");
    REQUIRE(listed.size() == devices().size());
    CHECK(listed[0].at("name") == devices()[0].name);
}

TEST_CASE("tool: the demo checks itself, and filter repeats its result") {
    const Workspace workspace;
    const Outcome demo = workspace.succeed("clsignal demo --out demo");
    CHECK(demo.err.empty());
    CHECK(workspace.text("demo/clsignal-demo.png").starts_with("\x89PNG"));
    for (const std::string& part : {Context().device().name, std::string("overlap-save"), {"MS/s"}, {"passed"}}) {
        CHECK_MESSAGE(contains(demo.out, part), part);
    }
    workspace.succeed("clsignal filter demo/input.cf32 again.cf32 --taps demo/taps.f32");
    const Signal kept = workspace.samples("demo/output.cf32", SampleType::cf32);
    CHECK(relative_error(workspace.samples("again.cf32", SampleType::cf32), kept) < 2e-5);
}

TEST_CASE("tool: filter gives the same from a file and from a pipe that splits samples") {
    const Workspace workspace;
    const std::vector<ci16> input = noise<ci16>(300'001, 1);
    workspace.write("in.CS16", input);
    workspace.write("taps.txt", std::string("0.5\n-1+1j\n0.25\n"));
    workspace.succeed(R"(clsignal filter in.CS16 file.cf32 --taps taps.txt --decimate 3 --full
        { head -c 7 in.CS16; sleep 1; head -c 10 in.CS16 | tail -c 3; sleep 0.2; tail -c +11 in.CS16; } |
            clsignal filter - - --format ci16 --taps taps.txt --decimate 3 > pipe.cf32)");
    const Signal expected = direct_sum(widen(input), {0.5, {-1, 1}, 0.25}, 3);
    CHECK(relative_error(workspace.samples("file.cf32", SampleType::cf32), expected) <= 2e-6);
    CHECK(relative_error(workspace.samples("pipe.cf32", SampleType::cf32), first(expected, 100'001)) <= 2e-6);
}

TEST_CASE("tool: designed filters pass and stop the right tones") {
    const Workspace workspace;
    const auto tone = [](double hz, std::size_t n) {
        return std::cos(2 * std::numbers::pi * hz / 48e3 * static_cast<double>(n));
    };
    std::vector<double> input(9600);
    for (std::size_t n = 0; n < input.size(); ++n) {
        input[n] = tone(1000, n) + tone(6000, n) + tone(15'000, n);
    }
    workspace.write("in.f64", input);
    for (const auto& [filter, kept] :
         {std::pair("--lowpass 3k", 1000), {"--bandpass 3k:10k", 6000}, {"--highpass 10k", 15'000}}) {
        workspace.succeed(std::string("clsignal filter in.f64 out.f64 --rate 48k --transition 1k --attenuation 180 ") +
                          filter);
        const Signal output = workspace.samples("out.f64", SampleType::f64);
        for (const int hz : {1000, 6000, 15'000}) {
            cf64 sum;
            for (std::size_t n = 4800; n < 9600; ++n) {
                sum += output[n] * std::polar(1.0, 2 * std::numbers::pi * hz / 48e3 * static_cast<double>(n));
            }
            CHECK(std::abs(std::abs(sum) / 2400 - (hz == kept ? 1 : 0)) < 1e-9);
        }
    }
}

TEST_CASE("tool: filter reports clipping and a partial sample, and takes empty input") {
    const Workspace workspace;
    workspace.write("in.f32", std::vector<float>{0.25, 0.75, -0.75});
    const Outcome outcome =
        workspace.succeed("echo 2 > taps; printf x >> in.f32; clsignal filter in.f32 out.i16 --taps taps");
    CHECK(workspace.samples("out.i16", SampleType::i16) == Signal{0.5, 32767.0 / 32768, -1});
    CHECK(contains(outcome.err, "2 samples were clipped"));
    CHECK(contains(outcome.err, "1 of the 4 bytes"));
    workspace.succeed("clsignal filter - empty.f32 --format f32 --taps taps --full");
    CHECK(workspace.text("empty.f32").empty());
}

TEST_CASE("tool: filter names what is wrong, and leaves files as they were") {
    const Workspace workspace;
    workspace.succeed("echo 2 > taps; printf 12345678 > in.cf32; printf old > out.cf32; ln -s in.cf32 link.cf32");
    const std::string filter = "clsignal filter in.cf32 out.cf32 ";
    workspace.check_fails(filter, 2, "--taps");
    workspace.check_fails(filter + "--lowpass 1k", 2, "--rate");
    workspace.check_fails(filter + "--rate 2k --lowpass 1k", 2, "half the rate");
    workspace.check_fails(filter + "--rate 9k --bandpass 2k:1k", 2, "low cut-off");
    workspace.check_fails(filter + "--rate 9k --bandpass 2k", 2, "LO:HI");
    workspace.check_fails(filter + "--rate 9k --lowpass 2k --taps taps", 2, "--taps");
    workspace.check_fails(filter + "--taps taps --decimate 0", 2, "--decimate");
    workspace.check_fails(filter + "--taps taps --out-format f32", 2, "complex");
    workspace.check_fails(filter + "--taps taps --format mp9", 2, "'mp9'");
    workspace.check_fails(filter + "--taps taps --device abacus", 1, "abacus");
    workspace.check_fails(filter + "--taps missing", 1, "missing: No such file");
    workspace.check_fails(filter + "--taps /dev/null", 1, "no taps");
    workspace.check_fails("clsignal filter taps out.cf32 --taps taps", 2, "--format");
    workspace.check_fails("clsignal filter in.cf32 out.mp9 --taps taps", 2, "--out-format");
    workspace.check_fails("clsignal filter in.cf32 out.wav --taps taps", 2, "--rate");
    workspace.check_fails("clsignal filter in.cf32 link.cf32 --taps taps", 2, "same file");
    workspace.check_fails("clsignal filter in.cf32 taps --taps taps", 2, "same file");
    workspace.check_fails("clsignal filter . out.cf32 --format cf32 --taps taps", 1, "Is a directory");
    workspace.check_fails("clsignal filter in.cf32 /dev/full --taps taps", 1, "No space left");
    workspace.succeed("sleep 4 | timeout 3 clsignal filter - out.cf32 --format cf32 --taps taps || test $? = 124");
    CHECK(workspace.files() == std::vector<std::string>{"in.cf32", "link.cf32", "out.cf32", "taps"});
    CHECK(workspace.text("in.cf32") == "12345678");
    CHECK(workspace.text("out.cf32") == "old");
}

TEST_CASE("tool: filter follows links, and a closed pipe ends it quietly") {
    const Workspace workspace;
    workspace.write("in.f32", std::vector<float>{3});
    workspace.succeed(
        "echo 2 > taps; ln -s real.f32 link.f32; clsignal filter in.f32 link.f32 --taps taps; test -L link.f32");
    CHECK(workspace.samples("real.f32", SampleType::f32) == Signal{6});
    const Outcome outcome = workspace.run("clsignal filter /dev/zero - --format f32 --taps taps | head -c 4");
    CHECK(outcome.out.size() == 4);
    CHECK(outcome.err.empty());
}

TEST_CASE("tool: filter's memory does not grow with the stream") {
    const Workspace workspace;
    const auto peak_kib = [&](const std::string& bytes) {
        workspace.succeed("head -c " + bytes +
                          " /dev/zero | command time -f %M -o peak clsignal filter - /dev/null --format cf32 "
                          "--rate 2M --lowpass 300k");
        return std::stod(workspace.text("peak"));
    };
    CHECK(peak_kib("8") < 300e6 / 1024);  // This one may compile.
    const double shorter = peak_kib("400MB");
    const double longer = peak_kib("4GB");
    CHECK(longer < 300e6 / 1024);
    CHECK(longer < 1.1 * shorter);
}

TEST_CASE("tool: fft there and back, complex and real" * tag::wide) {
    const Workspace workspace;
    const std::vector<ci8> input = noise<ci8>(3000 * 100 + 7, 2);
    workspace.write("in.ci8", input);
    const Outcome outcome = workspace.succeed(R"(clsignal fft in.ci8 bins.cf32 --size 100
        cat bins.cf32 | clsignal fft - back.cf32 --format cf32 --size 100 --inverse)");
    const Signal whole = first(widen(input), 3000 * 100);
    CHECK(contains(outcome.err, "14 of the 200 bytes of a block"));
    CHECK(relative_error(workspace.samples("bins.cf32", SampleType::cf32), reference_transform(whole, {100})) <= 3e-7);
    CHECK(relative_error(workspace.samples("back.cf32", SampleType::cf32), whole) <= 4e-7);

    workspace.write("in.f64", std::vector<double>{1, 2, 3, 4});
    workspace.succeed("clsignal fft in.f64 half.cf64 --size 4; clsignal fft half.cf64 back.f64 --size 4 --inverse");
    CHECK(workspace.samples("half.cf64", SampleType::cf64) == Signal{10, {-2, 2}, -2});
    CHECK(workspace.samples("back.f64", SampleType::f64) == Signal{1, 2, 3, 4});
    workspace.check_fails("clsignal fft in.f64 out.f64 --size 4", 2, "complex");
    workspace.check_fails("clsignal fft in.f64 out.cf64 --size 0", 2, "--size");
    workspace.check_fails("clsignal fft in.ci8 out.cf32 --size 4 --inverse", 2, "cf32 or cf64");
}

TEST_CASE("tool: a real recording") {
    if (runtime::environment("CLSIGNAL_TEST_DATA").empty()) {
        MESSAGE("skipped: CLSIGNAL_TEST_DATA is not set");
        return;
    }
    const Workspace workspace;
    workspace.succeed(R"(cp "$CLSIGNAL_TEST_DATA/recordings/adsb_2Msps.cu8" in.cu8
        clsignal filter in.cu8 out.cf32 --rate 2M --lowpass 300k)");
    const Signal input = workspace.samples("in.cu8", SampleType::cu8);
    const Signal expected = first(direct_sum(input, widen(kaiser_lowpass<double>(0.15))), input.size());
    CHECK(relative_error(workspace.samples("out.cf32", SampleType::cf32), expected) <= 2e-6);
}

TEST_CASE("tool: every operator in the library's table that works on a signal is a step") {
    // These operators take or give whole arrays, lists or transport blocks.
    std::set<std::string_view> known{"dct", "dst", "chirp-z", "hilbert", "peaks", "ldpc", "polar", "pdsch"};
    std::vector<std::string_view> names;
    for (const tool::StepEntry& step : tool::step_table()) {
        tool::split_cells(step.operators, ' ', names);
        known.insert(names.begin(), names.end());
    }
    std::set<std::string_view> operators;
    for (const catalogue::Entry& entry : catalogue::entries()) {
        operators.insert(entry.name);
    }
    CHECK(known == operators);
}

TEST_CASE("tool: run passes a table through every kind of stage" * tag::asan) {
    const Workspace workspace;
    workspace.succeed(R"((echo 'Time (ms);I;Q'; for n in $(seq 0 999); do echo "$n;0,5;-0,25"; done) > in.csv
        head -c 9000000 /dev/zero | tr '\0' '\300' > long.cu8
        clsignal run in.csv out.cf64 lowpass:100,zero-phase=yes lowpass:200,order=2 resample:500
        clsignal run long.cu8 long.cf32 --rate 1M lowpass:100k decimate:4)");
    const Signal output = workspace.samples("out.cf64", SampleType::cf64);
    REQUIRE(output.size() == 500);
    CHECK(std::abs(output[250] - cf64(0.5, -0.25)) < 1e-3);
    const Signal pieces = workspace.samples("long.cf32", SampleType::cf32);
    REQUIRE(pieces.size() == 1'125'000);
    CHECK(relative_error({pieces.begin() + 100, pieces.end()}, Signal(1'124'900, cf64(64.5, 64.5) / 128.0)) < 1e-4);
}

TEST_CASE("bench: run times the problem that it is given") {
    const Workspace workspace;
    const auto report = nlohmann::json::parse(
        workspace.succeed("clsignal-bench run fir:taps=9,type=ci8,channels=2,block=4096 --json --rounds 1").out);
    const auto& result = report.at("results").at(0);
    CHECK(result.at("samples") == 8192);
    CHECK(result.at("device_seconds") > 0);
    CHECK(contains(result.at("description"), "9 real taps, ci8 to cf32, 2 interleaved channels"));
    workspace.check_fails("clsignal-bench run --json fir:tabs=9", 2, "'tabs'");
    workspace.check_fails("clsignal-bench run --json fir:taps=-1", 2, "taps must be");
    workspace.check_fails("clsignal-bench run --json wavelet", 2, "no operator");
}

}  // namespace
}  // namespace clsignal::test
