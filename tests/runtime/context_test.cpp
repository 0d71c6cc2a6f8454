// Contexts, buffers and programs.
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <latch>
#include <limits>

#include "runtime/access.hpp"
#include "support/workspace.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("runtime: selectors" * tag::asan) {
    const Device first = devices().at(0);
    CHECK(Context("0").device().name == first.name);
    CHECK(Context(first).device().platform == first.platform);
    CHECK(Context(first.platform.substr(1, 6)).device().name == first.name);
    CHECK(Context("CPU").device().kind == DeviceKind::cpu);
    check_error(ErrorCode::no_device, {"'abacus'", first.name}, [] { Context("abacus"); });
    check_error(ErrorCode::no_device, {"'99'"}, [] { Context("99"); });
    check_refused({"device 7"}, [] { Context(Device{.index = 7}); });

    const ScopedVariable variable("CLSIGNAL_DEVICE", "abacus");
    check_error(ErrorCode::no_device, {"CLSIGNAL_DEVICE 'abacus'"}, [] { Context(); });
    CHECK(Context("0").device().name == first.name);
}

TEST_CASE("runtime: CLSIGNAL_KERNELS forces a family, unless the program does" * tag::asan) {
    const ScopedVariable variable("CLSIGNAL_KERNELS", "group");
    CHECK(contains(Fir<float>(Context(), {1, -1}).describe(), "/group"));
    CHECK(contains(Fir<float>(Context("", {.kernels = KernelFamily::lanes}), {1, -1}).describe(), "/lanes"));
    const ScopedVariable mistake("CLSIGNAL_KERNELS", "fast");
    check_refused({"CLSIGNAL_KERNELS is 'fast'"}, [] { Context(); });
}

TEST_CASE("runtime: buffers and views" * tag::asan) {
    const Context context;
    const Buffer<int> buffer = context.allocate<int>(5);
    context.upload(std::vector{7, 8}, buffer.view(1, 4).view(1, 3));
    CHECK(context.download(buffer) == std::vector{0, 0, 7, 8, 0});
    CHECK(context.download(context.upload(std::vector<int>{})).empty());
    CHECK(buffer.view(5, 0).empty());

    constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
    std::vector<int> four(4);
    check_refused({"offset 3", "buffer of 5"}, [&] { static_cast<void>(buffer.view(3, 3)); });
    check_refused({"offset 2"}, [&] { static_cast<void>(buffer.view(2, most)); });
    check_refused({"room for 4", "holds 5"}, [&] { context.download(buffer, four); });
    check_refused({"room for 3"}, [&] { context.upload(four, buffer.view(0, 3)); });
    check_refused({"another context"}, [&] { static_cast<void>(Context().download(buffer)); });
    check_error(ErrorCode::out_of_memory, {"one allocation"},
                [&] { static_cast<void>(context.allocate<int>(most / 4 + 2)); });
}

// Each job makes its own operator and buffers, and returns what the operator gives for a unit impulse.
TEST_CASE("runtime: threads make and run different operators, buffers and events on one context" * tag::wide *
          tag::tsan) {
    const Context context = open_device();
    std::vector<cf32> impulse(8);
    impulse[0] = 1;
    const Buffer<cf32> shared_input = context.upload(impulse);
    const auto on_device = [&](auto stream) {
        const Buffer<cf32> output = context.allocate<cf32>(stream.output_size(impulse.size()));
        const Event done = stream.enqueue(shared_input, output).done;
        // A thread other than the one that queued the work waits for the event.
        std::async(std::launch::async, [done] { done.wait(); }).get();
        return widen(context.download(output));
    };
    const auto fft_on_host = [&] {
        std::vector<cf32> bins(impulse.size());
        Fft<cf32>(context, {.shape = {8}}).forward(impulse, bins);
        return widen(bins);
    };
    const std::vector<float> taps{1, 2, 3};
    const std::vector<std::pair<std::function<Signal()>, Signal>> jobs{
        {[&] { return on_device(Fir<cf32>(context, taps)); }, {1, 2, 3, 0, 0, 0, 0, 0}},
        {[&] { return on_device(DownConverter<cf32>(context, taps, {.decimation = 2})); }, {1, 3, 0, 0}},
        {[&] { return on_device(chain<cf32>(context).filter(taps).shift(0.5).build()); }, {1, -2, 3, 0, 0, 0, 0, 0}},
        {fft_on_host, Signal(8, 1)},
        {[&] { return widen(context.download(context.upload(taps).view(1, 2))); }, {2, 3}}};

    // Every thread does every job, each from a different start. Results are checked on this thread.
    std::latch start(std::ssize(jobs));
    std::vector<std::future<std::vector<Signal>>> threads(jobs.size());
    for (std::size_t first = 0; first < jobs.size(); ++first) {
        threads[first] = std::async(std::launch::async, [&, first] {
            std::vector<Signal> results(jobs.size());
            start.arrive_and_wait();
            for (std::size_t turn = first; turn < first + jobs.size(); ++turn) {
                results[turn % jobs.size()] = jobs[turn % jobs.size()].first();
                context.finish();
            }
            return results;
        });
    }
    for (auto& thread : threads) {
        const std::vector<Signal> results = thread.get();
        for (std::size_t job = 0; job < jobs.size(); ++job) {
            CAPTURE(job);
            CHECK(relative_error(results[job], jobs[job].second) <= 2e-6);
        }
    }
}

TEST_CASE("runtime: a failed build reports the kernel file's own line" * tag::asan) {
    const Context context;
    check_error(ErrorCode::build_failed, {context.device().name, "CL_BUILD_PROGRAM_FAILURE", "common/prelude.cl:4"},
                [&] { detail::Access::engine(context)->kernel({.file = "common/complex.cl"}, "none", 1); });
}

TEST_CASE("runtime: dumped programs are whole" * tag::asan) {
    const Workspace workspace;
    const ScopedVariable variable("CLSIGNAL_DUMP_DIR", workspace.path("").string());
    const Fir<float> fir(Context(), {1, -1});
    REQUIRE(workspace.files().size() == 1);
    const std::string source = workspace.text(workspace.files().front());
    CHECK(contains(source, "#define CHANNELS 1"));
    CHECK(contains(source, "kernel "));
    CHECK_FALSE(contains(source, "#include"));
}

TEST_CASE("runtime: a forked child gets an error, not a hang" * tag::asan) {
    const Context context;
    const pid_t child = fork();
    if (child == 0) {
        try {
            static_cast<void>(context.allocate<int>(1));
        } catch (const Error& error) {
            _exit(contains(error.what(), "fork") ? 0 : 2);
        }
        _exit(1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
}

TEST_CASE("runtime: with no runtime, the error says what to install" * tag::asan) {
    const Workspace workspace;
    for (const char* command : {"devices", "demo", "filter - - --format f32 --rate 80M --lowpass 10M"}) {
        workspace.check_fails(std::string("OCL_ICD_VENDORS=$PWD clsignal ") + command, 1,
                              "apt install pocl-opencl-icd");
    }
}

TEST_CASE("runtime: broken and empty platforms and a dead GPU are passed over" * tag::asan) {
    const Workspace workspace;
    workspace.write("faulty.icd", std::string(FAULTY_DRIVER "\n"));
    const std::string listed = workspace
                                   .succeed(
                                       "cp \"${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}\"/*.icd .\n"
                                       "OCL_ICD_VENDORS=$PWD clsignal devices")
                                   .out;
    CHECK(contains(listed, ": Dead GPU\n"));
    CHECK(listed.find("Dead GPU") < listed.find("cpu, "));
    CHECK(contains(listed, "(default)"));
    workspace.check_fails("OCL_ICD_VENDORS=$PWD clsignal demo --device dead", 1, "CL_DEVICE_NOT_AVAILABLE");
    workspace.check_fails("OCL_ICD_VENDORS=$PWD clsignal demo --device abacus", 1, "'Empty' has no devices");
    workspace.check_fails("OCL_ICD_VENDORS=$PWD clsignal demo --device abacus", 1, "'Broken' failed");
}

TEST_CASE("runtime: eight processes share one empty cache" * tag::wide) {
    const Workspace workspace;
    workspace.write("in.f32", std::vector<float>{1, 2, 4});
    workspace.succeed(R"(echo 1 -1 > taps; export POCL_CACHE_DIR=$PWD/cache
        seq 8 | xargs -P 8 -I N clsignal filter in.f32 outN.f32 --taps taps)");
    for (int i = 1; i <= 8; ++i) {
        CHECK(workspace.samples("out" + std::to_string(i) + ".f32", SampleType::f32) == Signal{1, 1, 2});
    }
}

}  // namespace
}  // namespace clsignal::test
