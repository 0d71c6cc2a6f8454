// resample, channelize, spectrum and live input, run from a shell.
#include <numbers>

#include "runtime/settings.hpp"
#include "support/streams.hpp"
#include "support/workspace.hpp"
#include "tool/recordings/sequence.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("tool: filter --center, resample and channelize" * tag::wide * tag::asan) {
    const Workspace workspace;
    const std::vector<ci16> input = noise<ci16>(2000, 1);
    workspace.write("in.ci16", input);
    workspace.succeed(R"(echo 1 2 3 4 > taps
        clsignal filter in.ci16 tuned.cf32 --taps taps --rate 8k --center=-1k --decimate 2 --full --plot tuned.svg
        clsignal resample in.ci16 faster.cf32 --up 6 --down 4
        clsignal channelize in.ci16 channels.cf32 --channels 4 --taps taps --full)");
    CHECK(relative_error(workspace.samples("tuned.cf32", SampleType::cf32),
                         upfirdn(mixed_down(widen(input), -0.125), {1, 2, 3, 4}, 1, 2)) <= 2e-6);
    CHECK(contains(workspace.text("tuned.svg"), "<svg"));
    Signal faster = upfirdn(widen(input), widen(resampling_taps<double>(3, 2)), 3, 2, 30);
    faster.resize(3000);
    CHECK(relative_error(workspace.samples("faster.cf32", SampleType::cf32), faster) <= 2e-6);
    const cf64 expected = upfirdn(mixed_down(widen(input), 0.75), {1, 2, 3, 4}, 1, 4).back();
    CHECK(relative_error({workspace.samples("channels.cf32", SampleType::cf32).back()}, {expected}) <= 2e-6);
    workspace.check_fails("clsignal resample in.ci16 out.cf32 --rate 48k --to 0.5", 2, "within a factor of 65536");
    workspace.check_fails("clsignal resample in.ci16 out.cf32 --up 70001", 2, "limit is 65536");
    workspace.check_fails("clsignal filter in.ci16 out.cf32 --taps taps --rate 8k --center 5k", 2, "offset");
}

TEST_CASE("tool: resample --to is flat to 90%, 100 dB down beyond, and has no delay") {
    const Workspace workspace;
    const auto tones = [](double rate, std::size_t count, double alias) {
        std::vector<double> samples;
        for (std::size_t n = 0; n < count; ++n) {
            const double angle = 2 * std::numbers::pi * static_cast<double>(n) / rate;
            samples.push_back(std::cos(14'400 * angle) + alias * std::cos(16'001 * angle));
        }
        return samples;
    };
    workspace.write("in.f64", tones(48'000, 3000, 1));
    workspace.succeed("clsignal resample in.f64 out.f64 --rate 48k --to 32k");
    const Signal output = workspace.samples("out.f64", SampleType::f64);
    const std::vector<double> expected = tones(32'000, 2000, 0);
    REQUIRE(output.size() == 2000);
    CHECK(relative_error({&output[200], &output[1800]}, {&expected[200], &expected[1800]}) < 2e-5);
}

TEST_CASE("tool: spectrum gives a tone's density at its frequency, as numbers and as pictures" * tag::asan) {
    const Workspace workspace;
    const Signal tone = mixed_down(Signal(40'000, 0.5), 0.25);
    workspace.write("in.cf32", std::vector<cf32>(tone.begin(), tone.end()));
    const Outcome outcome = workspace.succeed(R"(cp in.cf32 $'caf\xe9 <&>.cf32'
        clsignal spectrum caf*.cf32 out.PNG --rate 1k --size 16
        cat in.cf32 | clsignal spectrum - piped.svg --format cf32 --size 16
        clsignal spectrum in.cf32 - --rate 1k --size 16 | sed -n '1p;6p')");
    // A quarter of the power, over a Hann window's 1.5 bins of 62.5 Hz.
    CHECK(outcome.out == "frequency_hz,power_db\n-250,-25.74031\n");
    CHECK(outcome.err.empty());
    CHECK(workspace.text("out.PNG").starts_with("\x89PNG"));
    CHECK(contains(workspace.text("piped.svg"), "<image"));
    workspace.check_fails("clsignal spectrum in.cf32 out.jpg", 2, ".png, .svg or .csv");
    workspace.check_fails("clsignal spectrum in.cf32 out.png --size 16 --samples 9", 1, "fewer than the 16");
}

TEST_CASE("tool: a terminal gets a progress bar, and every command's help has an example") {
    const Workspace workspace;
    workspace.write("in.f32", std::vector<float>(1000));
    CHECK(contains(
        workspace.succeed("echo 2 > taps; script -qec 'clsignal filter in.f32 out.f32 --taps taps' /dev/null").out,
        "100%  0:00 left"));
    workspace.succeed(R"(for c in devices demo selftest info run filter fft resample channelize spectrum; do
        clsignal $c --help | grep "Example: clsignal $c"; done)");
}

TEST_CASE("tool: a full disk leaves every kind of output as it was") {
    const Workspace workspace;
    workspace.write("in.f32", noise<float>(400'000, 1));
    workspace.succeed("echo 2 > taps; clsignal filter in.f32 /dev/null --taps taps");
    for (const std::string name : {"out.wav", "out.flac", "out.npy", "out.sigmf", "out.sigmf-meta"}) {
        workspace.write(name, std::string("old"));
        workspace.check_fails("trap '' XFSZ; ulimit -f 1000; clsignal filter in.f32 " + name + " --rate 8k --taps taps",
                              1, "cannot write");
        CHECK(workspace.text(name) == "old");
    }
    CHECK(workspace.files().size() == 7);
    workspace.succeed(
        "clsignal filter in.f32 pair.sigmf-meta --rate 8k --taps taps; clsignal filter in.f32 room.wav --rate 9k "
        "--taps taps");
    workspace.check_fails("clsignal filter pair.sigmf-meta pair.sigmf-data --taps taps", 2, "same file");
    workspace.check_fails("clsignal filter pair.sigmf-meta out.f32 --taps room.wav", 1,
                          "rate of 9000 Hz, but the filter runs at 8000");
}

TEST_CASE("udp: the count of datagrams" * tag::asan) {
    tool::Sequence sequence;
    CHECK(sequence.silence_before(UINT64_MAX - 1, 8) == 0);
    CHECK(sequence.silence_before(1, 8) == 16);
    CHECK_FALSE(sequence.silence_before(1, 8));
    CHECK_FALSE(sequence.silence_before(0, 8));
    CHECK(sequence.silence_before(1ULL << 40, 60'000) == 0);
    CHECK(sequence.silence_before((1ULL << 40) + 5000, 8) == 0);
    CHECK(std::array{sequence.lost, sequence.dropped, sequence.restarts} == std::array<std::uint64_t, 3>{2, 2, 2});
}

// Sends each file as a datagram to a command that listens on loopback.
Outcome receive(const Workspace& workspace, const std::string& options, const std::vector<std::string>& datagrams,
                const std::string& ending) {
    for (std::size_t i = 0; i < datagrams.size(); ++i) {
        workspace.write("datagram" + std::to_string(10 + i), datagrams[i]);
    }
    return workspace.succeed(
        "echo 1 > taps; : > log; clsignal filter udp://127.0.0.1:0 out.i16 --format i16 --taps taps " + options +
        R"( 2> log &
        until port=$(grep -oP '127.0.0.1:\K\d+' log); do kill -0 $!; sleep 0.02; done
        for file in datagram*; do cat "$file" > "/dev/udp/127.0.0.1/$port"; done
        )" +
        ending + "; wait $!; cat log; rm datagram*");
}

TEST_CASE("udp: loss is filled, late and ragged datagrams are counted, and Ctrl-C keeps the recording" * tag::asan) {
    const Workspace workspace;
    const auto numbered = [](char number, const std::string& payload) {
        return std::string(1, number).append(7, '\0') + payload;
    };
    const Outcome sequenced =
        receive(workspace, "--sequenced",
                {numbered(5, "aaAA"), numbered(6, "bbBB"), numbered(8, "ccCC"), numbered(7, "late"),
                 numbered(8, "ccCC"), numbered(9, "ddD"), "runt", numbered(10, "eeEEeeEE"), "WILDWILDff"},
                "kill -INT $!");
    CHECK(workspace.text("out.i16") == std::string("aaAAbbBB\0\0\0\0ccCCddeeEEeeEEff", 28));
    CHECK(contains(sequenced.out,
                   "9 datagrams received, 0 dropped by the socket, 2 not whole samples, 1 lost and filled with zeros, "
                   "2 late or repeated, 1 restarts"));
    const Outcome raw = receive(workspace, "--samples 5", {"aaAA", "bbB", "ccCCcc"}, "true");
    CHECK(workspace.text("out.i16") == "aaAAbbccCC");
    CHECK(contains(raw.out, "1 not whole samples"));
    workspace.succeed("clsignal info udp://127.0.0.1:0 --format cf32");
    workspace.check_fails("clsignal filter udp://:5000 out.i16 --format i16 --taps taps", 2, "numeric address");
}

TEST_CASE("tool: every real recording goes through filter and spectrum" * tag::wide) {
    if (runtime::environment("CLSIGNAL_TEST_DATA").empty()) {
        MESSAGE("skipped: CLSIGNAL_TEST_DATA is not set");
        return;
    }
    const Workspace workspace;
    const Outcome outcome = workspace.succeed(R"(ln -s "$CLSIGNAL_TEST_DATA/recordings" r; echo 1 > one
        tar chf logo.sigmf r/sigmf_logo.*
        for file in r/*.wav r/*.sigmf-meta logo.sigmf; do
            clsignal filter $file $(basename $file).f32 --taps one; clsignal spectrum $file out.png
        done
        clsignal spectrum r/adsb_2Msps.cu8 out.png --rate 2M
        cmp logo.sigmf.f32 sigmf_logo.sigmf-meta.f32
        for room in rir_clap medium_hall; do clsignal filter r/xmas.wav $room.f32 --taps r/$room.wav --full; done)");
    CHECK(outcome.err.empty());
    const Signal speech = workspace.samples("xmas.wav.f32", SampleType::f32);
    CHECK(speech.size() == 114'400);
    CHECK(workspace.text("equisat.wav.f32").size() == 4 * 34944);
    for (const auto& [room, channels] : {std::pair<std::string, std::size_t>("rir_clap", 1), {"medium_hall", 2}}) {
        const Signal both = workspace.samples(room + ".wav.f32", SampleType::f32);
        const Signal output = workspace.samples(room + ".f32", SampleType::f32);
        Signal last;
        Signal actual;
        for (std::size_t i = channels - 1; i < output.size(); i += channels) {
            i < both.size() ? last.push_back(both[i]) : void();
            i / channels % 1009 == 0 ? actual.push_back(output[i]) : void();
        }
        CHECK(relative_error(actual, upfirdn(speech, last, 1, 1009)) <= 2e-6);
    }
}

}  // namespace
}  // namespace clsignal::test
