// The native context and the forced native family, as a user meets them.
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cfenv>

#include "clsignal/nr.hpp"
#include "fft/harness.hpp"
#include "runtime/child_process.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("native: it needs no OpenCL runtime, and the error for a missing runtime names it") {
    if (!is_child_process()) {
        rerun_in_child("mkdir none; export OCL_ICD_VENDORS=$PWD/none");
        return;
    }
    CHECK(devices().empty());
    check_error(ErrorCode::no_device, {"--device native", "Context(\"native\")"}, [] { Context(); });
    const ScopedVariable device("CLSIGNAL_DEVICE", "Native");
    const Context context;
    CHECK(context.device().name == "native");
    Fir<float> fir(Context(context.device()), {1, 10});
    CHECK(run_whole(fir, {1, 2}) == Signal{1, 12, 20});
    CHECK(fir.choices().at(0).family == KernelFamily::native);
    context.finish();
    const std::vector<SelfTestResult> results = self_test(context);
    CHECK(results.size() >= 20);
    for (const SelfTestResult& result : results) {
        CHECK_MESSAGE(result.verdict == Verdict::passed, result.problem, ": ", result.detail);
    }
}

TEST_CASE("native: it works in a child that is forked after OpenCL's first use") {
    const Context parent;
    const pid_t child = fork();
    if (child == 0) {
        std::array<float, 2> output{};
        Fir<float>(Context("native"), {1, 10}).process(std::array{1.0F, 2.0F}, output);
        _exit(output[1] == 12 ? 0 : 1);
    }
    int status = -1;
    REQUIRE(waitpid(child, &status, 0) == child);
    CHECK(status == 0);
}

TEST_CASE("native: a command runs a small file without OpenCL, and gives the device's result" * tag::asan) {
    const Workspace workspace;
    workspace.write("in.cf32", noise<cf32>(600'000, 1));
    const std::string without_runtime = "mkdir -p none; export OCL_ICD_VENDORS=$PWD/none\n";
    for (const std::string job :
         {"filter --lowpass 100", "resample --to 1500", "channelize --channels 4", "fft --size 100"}) {
        CAPTURE(job);
        const std::string command = "clsignal " + job + " --rate 1000 in.cf32 ";
        workspace.succeed(without_runtime + command + "native.cf32");
        workspace.succeed("CLSIGNAL_KERNELS=lanes " + command + "device.cf32");
        CHECK(relative_error(workspace.samples("native.cf32", SampleType::cf32),
                             workspace.samples("device.cf32", SampleType::cf32)) <= 2e-6);
    }
    const std::string piped = without_runtime + "cat in.cf32 | clsignal spectrum - out.csv --format cf32 --rate ";
    workspace.check_fails(piped + "100M", 1, "--device native");
    workspace.succeed(piped + "100M --device native");
    workspace.succeed(piped + "1000");
}

TEST_CASE("native: what needs a device is unsupported" * tag::asan) {
    const Context context("native");
    const auto unsupported = [](const std::string& cause, const std::function<void()>& call) {
        check_error(ErrorCode::unsupported, {cause}, call);
    };
    const std::string store = "float2 store(float2 x, uint k, ulong t, global const float* d) { return x; }";
    unsupported("needs an OpenCL device", [&] { static_cast<void>(context.allocate<float>(1)); });
    unsupported("needs an OpenCL device", [&] { Fft<cf32>(context, {.shape = {8}, .store = store}); });
    unsupported("OpenCL device", [&] { nr::LdpcDecoder(context, {.base_graph = 2, .lifting_size = 8}); });
    unsupported("no buffers", [&] { Fir<float>(context, {1}).enqueue({}, {}); });
    check_refused({"kernels is lanes"}, [] { Context("native", {.kernels = KernelFamily::lanes}); });

    const Context forced("", {.kernels = KernelFamily::native});
    const Buffer<cf32> buffer = forced.allocate<cf32>(8);
    unsupported("no buffers", [&] { Fft<cf32>(forced, {.shape = {8}}).enqueue_forward(buffer, buffer); });
    unsupported("no buffers", [&] { Fir<cf32>(forced, {1}).enqueue_flush(buffer); });
    unsupported("cannot run", [&] { Fft<cf32>(forced, {.shape = {8}, .store = store}); });
}

TEST_CASE("native: a refused call leaves the stream and the memory as they were" * tag::asan) {
    const Context context("native");
    Fir<float> fir(context, {1, 10}, {.channels = 2});
    std::vector<float> memory(8, 5);
    const std::span all(memory);
    std::array<float, 2> output{};
    fir.process(std::array{1.0F, 2.0F}, output);
    check_refused({"output has room for 3", "makes 4"}, [&] { fir.process(all.first(4), all.last(3)); });
    check_refused({"output has room for 1", "makes 2"}, [&] { fir.flush(all.first(1)); });
    check_refused({"overlap"}, [&] { fir.process(all.first(4), all.last(5)); });
    check_refused({"input has 3", "2 channels"}, [&] { fir.process(all.first(3), all.last(4)); });
    check_refused({"null address"}, [&] { fir.any().process({SampleType::f32, nullptr, 2}, all); });
    check_refused({"input has f64"}, [&] { fir.any().process(std::array{1.0, 2.0}, all); });
    fir.process(std::array{3.0F, 4.0F}, output);
    CHECK(output == std::array{13.0F, 24.0F});

    RealFft<float> fft(context, {.shape = {2}});
    std::vector<cf32> bins(4);
    const AnySpan in_place(SampleType::cf32, memory.data(), 4);
    check_refused({"input has 3", "whole number"}, [&] { fft.forward(all.first(3), bins); });
    check_refused({"output has room for 1"}, [&] { fft.forward(all.first(2), std::span(bins).first(1)); });
    check_refused({"in place"}, [&] { fft.any().forward(all.first(4), in_place); });
    check_refused({"same place"}, [&] { fft.any().forward(all.subspan(1, 2), in_place); });
    check_refused({"output has f32"}, [&] { fft.any().forward(all.first(2), all.last(4)); });
    CHECK(memory == std::vector<float>(8, 5));
}

// Runs `call` on copies of the input and the output that start `shift` bytes after a cache line.
Bytes output_when_shifted(std::size_t shift, const Bytes& input, std::size_t output_bytes,
                          const std::function<void(const std::byte*, std::byte*)>& call) {
    AlignedVector<std::byte> from(shift + input.size());
    AlignedVector<std::byte> to(shift + output_bytes);
    std::ranges::copy(input, from.data() + shift);
    call(from.data() + shift, to.data() + shift);
    return {to.data() + shift, to.data() + to.size()};
}

TEST_CASE("native: the same calls give the same bytes, at any address" * tag::asan) {
    using enum SampleType;
    Random random = seeded(1);
    const Bytes input = white_noise(f32, 3000, random).stored;
    const std::vector<std::complex<float>> taps = noise<std::complex<float>>(20, 2);
    const std::vector<std::function<void(const std::byte*, std::byte*)>> calls{
        [&](const std::byte* from, std::byte* to) {
            make_fir(Context("native"), cf32, cf32, taps).process({cf32, from, 1500}, {cf32, to, 1500});
        },
        [](const std::byte* from, std::byte* to) {
            make_resampler(Context("native"), f32, {.up = 2, .down = 3}).process({f32, from, 3000}, {f32, to, 3000});
        },
        [](const std::byte* from, std::byte* to) {
            make_fft(Context("native"), f32, cf32, {.shape = {1000}}).forward({f32, from, 2000}, {cf32, to, 1500});
        },
        [](const std::byte* from, std::byte* to) {
            make_stft(Context("native"), f32, f32, {.size = 50, .hop = 50, .detect = Detect::power_db})
                .process({f32, from, 3000}, {f32, to, 3000});
        }};
    for (const auto& call : calls) {
        const Bytes aligned = output_when_shifted(0, input, input.size(), call);
        CHECK(std::ranges::count(aligned, std::byte{}) < std::ssize(aligned) * 2 / 3);
        for (const std::size_t shift : {0U, 1U, 4U, 24U}) {
            CHECK((output_when_shifted(shift, input, input.size(), call) == aligned));
        }
    }
}

TEST_CASE("native: denormal numbers are zero within a call, and not after it") {
    const float tiny = std::numeric_limits<float>::denorm_min();
    Fir<float> fir(Context("native"), {1, 1});
    CHECK(run_whole(fir, std::vector<float>(100, 1000 * tiny)) == Signal(101));
    const volatile float kept = tiny;
    CHECK(std::bit_cast<std::uint32_t>(kept + kept) == 2);
}

TEST_CASE("native: the caller's rounding mode and traps do not reach a call") {
    Fir<float> fir(Context("native"), noise<float>(20, 1));
    std::vector<float> input = noise<float>(100, 2);
    input.back() = HUGE_VALF;
    input[98] = -HUGE_VALF;
    std::array<std::vector<float>, 2> outputs{input, input};
    fir.process(input, outputs[0]);
    fir.reset();
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID);
    fir.process(input, outputs[1]);
    fedisableexcept(FE_INVALID);
    const int mode = std::fegetround();
    std::fesetround(FE_TONEAREST);
    CHECK(mode == FE_UPWARD);
    CHECK(std::ranges::equal(std::as_bytes(std::span(outputs[0])), std::as_bytes(std::span(outputs[1]))));
}

TEST_CASE("native: every instruction set of this machine is tested") {
    std::vector<std::size_t> lanes;
    for_each_instruction_set([&](const Context& context) {
        lanes.push_back(Fir<float>(context, {1}).choices().at(0).parameters.at("lanes"));
    });
    std::vector<std::size_t> expected{1};
#if defined(__x86_64__)
    for (const auto& [present, count] : {std::pair(__builtin_cpu_supports("ssse3"), 4U),
                                         {__builtin_cpu_supports("avx2"), 8U},
                                         {__builtin_cpu_supports("avx512vl"), 16U}}) {
        expected.insert(expected.begin(), present != 0 ? 1 : 0, count);
    }
#else
    expected.insert(expected.begin(), 4);
#endif
    CHECK(lanes == expected);
}

}  // namespace
}  // namespace clsignal::test
