// Small devices, and the limits that the operating system sets on a process.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "child_process.hpp"
#include "runtime/clfft.hpp"

namespace clsignal::test {
namespace {

// Some tests set PoCL's variables, or expect its behaviour.
bool skip_without_pocl() {
    const bool missing = std::ranges::none_of(devices(), [](const Device& device) {
        return device.platform == "Portable Computing Language" && device.kind == DeviceKind::cpu;
    });
    if (missing) {
        MESSAGE("skipped: PoCL is not installed");
    }
    return missing;
}

Context pocl_context(KernelFamily family) { return Context("portable", {.kernels = family}); }

// Checks a moving sum of ones, whose output is a ramp up to the number of taps. Returns the filter's choice.
KernelChoice check_moving_sum(const Context& context, std::size_t taps, std::size_t fft_size = 0) {
    OverlapSave<cf32> filter(context, std::vector<float>(taps, 1), {.fft_size = fft_size});
    std::vector<cf32> output(2 * taps);
    filter.process(std::vector<cf32>(output.size(), 1), output);
    Signal expected;
    while (expected.size() < output.size()) {
        expected.emplace_back(static_cast<double>(std::min(expected.size() + 1, taps)));
    }
    CHECK(relative_error(widen(output), expected) < 2e-6);
    return filter.choices().front();
}

// As an application does that uses OpenCL itself. The runtime's threads then have the process's default stack.
void start_opencl_first() {
    std::array<cl_platform_id, 16> platforms{};
    REQUIRE(clGetPlatformIDs(platforms.size(), platforms.data(), nullptr) == CL_SUCCESS);
    for (cl_platform_id platform : platforms) {
        cl_uint count = 0;
        if (platform != nullptr) {
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
        }
    }
}

std::size_t new_thread_stack_bytes() {
    pthread_attr_t attributes;
    std::size_t bytes = 0;
    REQUIRE(pthread_getattr_default_np(&attributes) == 0);
    pthread_attr_getstacksize(&attributes, &bytes);
    pthread_attr_destroy(&attributes);
    return bytes;
}

// As `ulimit -v` does, but relative to the present size, which depends on the number of cores.
void limit_address_space(std::size_t further_bytes) {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t bytes = pages * static_cast<std::size_t>(getpagesize()) + further_bytes;
    const rlimit limit{bytes, bytes};
    REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
}

TEST_CASE("runtime: clFFT is not offered beyond the limits at which it can plan") {
    struct Case {
        std::size_t group_size;
        std::size_t local_kib;
        std::size_t stack_kib;
        std::size_t length;
    };
    for (const Case& small : {Case{32, 32, 0, 64}, Case{64, 32, 0, 121}, Case{128, 32, 0, 13}, Case{192, 32, 0, 1024},
                              Case{256, 16, 0, 4096}, Case{256, 32, 256, 4096}}) {
        const Context context = open_device(KernelFamily::clfft, [&](runtime::DeviceFacts& facts) {
            facts.device.kind = DeviceKind::gpu;
            facts.device.local_memory_bytes = small.local_kib << 10U;
            facts.max_group_size = small.group_size;
            facts.worker_stack_bytes = small.stack_kib << 10U;
        });
        check_error(ErrorCode::unsupported, {"no kernel for", "clfft"},
                    [&] { Fft<cf32>(context, {.shape = {small.length}}); });
    }
}

TEST_CASE("runtime: clFFT is refused with groups of 32, and runs with groups of 64") {
    if (skip_without_pocl()) {
        return;
    }
    const Workspace workspace;
    workspace.write("in.cf32", std::vector<cf32>(16, 1));
    const std::string transform = " CLSIGNAL_KERNELS=clfft clsignal fft in.cf32 out.cf32 --size 16 --device portable";
    workspace.check_fails("POCL_MAX_WORK_GROUP_SIZE=32" + transform, 1, "groups of up to 32");
    if (runtime::has_clfft()) {
        workspace.succeed("POCL_MAX_WORK_GROUP_SIZE=64" + transform);
        CHECK(workspace.samples("out.cf32", SampleType::cf32).at(0) == cf64(16));
    }
}

TEST_CASE("limits: a lack of address space is out_of_memory, and the context still works") {
    // The sanitized tests share this object file, so the macro of the compiler would not tell.
    if (dlsym(RTLD_DEFAULT, "__asan_init") != nullptr) {
        MESSAGE("skipped: AddressSanitizer needs unlimited address space");
        return;
    }
    if (skip_without_pocl()) {
        return;
    }
    if (!is_child_process()) {
        rerun_in_child("");
        return;
    }
    constexpr std::size_t count = 32 << 20;
    const Context context = pocl_context(KernelFamily::automatic);
    const std::vector<float> values(count);
    limit_address_space(count * sizeof(float) / 2);
    check_error(ErrorCode::out_of_memory, {"134217728 bytes"},
                [&] { static_cast<void>(context.allocate<float>(count)); });
    check_error(ErrorCode::out_of_memory, {"134217728 bytes"}, [&] { static_cast<void>(context.upload(values)); });
    CHECK(context.download(context.allocate<float>(3)) == std::vector<float>(3));
}

TEST_CASE("limits: a small stack changes neither the choice of kernel nor the application's threads") {
    if (!is_child_process()) {
        if (!skip_without_pocl()) {
            rerun_in_child("ulimit -s 512");
        }
        return;
    }
    check_no_fallback({check_moving_sum(pocl_context(KernelFamily::group), 1000, 4096)});
    CHECK(new_thread_stack_bytes() == 512 << 10);
}

TEST_CASE("limits: groups shrink to fit the stacks of a runtime that the application started") {
    if (!is_child_process()) {
        if (!skip_without_pocl()) {
            rerun_in_child("ulimit -s 512");
        }
        return;
    }
    start_opencl_first();
    const KernelChoice choice = check_moving_sum(pocl_context(KernelFamily::group), 1000);
    CHECK(choice.fallback);
    CHECK_MESSAGE(contains(choice.description, "512 KiB stack"), choice.description);
}

TEST_CASE("limits: a group whose private memory exceeds the usual stack") {
    if (!is_child_process()) {
        if (!skip_without_pocl()) {
            rerun_in_child("ulimit -s 8192");
        }
        return;
    }
    // 4096 work-items take 11 MiB.
    check_moving_sum(pocl_context(KernelFamily::group), 12000, 65536);
}

TEST_CASE("runtime: a cache that PoCL cannot write is named, with the remedy") {
    if (skip_without_pocl()) {
        return;
    }
    const Workspace workspace;
    workspace.write("in.f32", std::vector<float>{1, 2, 4});
    workspace.write("taps", std::string("1 -1\n"));
    // Not even root can create a file in /proc.
    const std::string read_only_home = "unset POCL_CACHE_DIR XDG_CACHE_HOME; export HOME=/proc\n";
    const std::string filter = " clsignal filter in.f32 out.f32 --taps taps --device portable";

    const Outcome no_device = workspace.run(read_only_home + filter);
    CHECK(no_device.status == 1);
    CHECK(contains(no_device.err, "PoCL cannot write its cache in /proc/.cache/pocl/"));
    CHECK(contains(no_device.err, "Set POCL_CACHE_DIR"));
    CHECK_FALSE(contains(no_device.err, "Install"));
    // With a folder that exists, PoCL lists its device and fails to build.
    workspace.check_fails("POCL_CACHE_DIR=/proc" + filter, 1, "PoCL cannot write its cache in /proc ");

    workspace.succeed(read_only_home + "POCL_CACHE_DIR=$PWD/cache" + filter);
    CHECK(workspace.samples("out.f32", SampleType::f32) == Signal{1, 1, 2});
}

}  // namespace
}  // namespace clsignal::test
