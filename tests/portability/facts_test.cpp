// Recipes for devices that are not here, from their facts alone.
#include "catalogue/catalogue.hpp"
#include "dispatch/paths.hpp"
#include "fft/group_plan.hpp"
#include "fft/harness.hpp"
#include "fft/options.hpp"
#include "fft/strategies.hpp"
#include "fir/harness.hpp"
#include "fir/strategies.hpp"
#include "runtime/quirks.hpp"
#include "support/device_facts.hpp"

namespace clsignal::test {
namespace {

dispatch::Task fft_task(SampleType type, const Shape& shape) {
    return task_for(fft::strategies(), fft::fft_setup(type, computed_type(type, 2), {.shape = shape}).forward);
}

std::vector<dispatch::Task> wide_range_of_tasks() {
    std::vector<dispatch::Task> tasks = catalogue::self_test_tasks();
    for (const SampleType type : {SampleType::cf32, SampleType::f32, SampleType::cf64}) {
        for (const std::size_t size : {1U, 7U, 64U, 1000U, 4096U, 4369U, 8192U, 16384U, 30'030U, 1U << 20U}) {
            tasks.push_back(fft_task(type, {size}));
        }
        tasks.push_back(fft_task(type, {480, 640}));
        for (const std::size_t taps : {1U, 48U, 257U, 4097U, 20'000U}) {
            tasks.push_back(task_for(fir::strategies(), fir_problem(type, taps, false, taps == 257 ? 16 : 1)));
        }
    }
    return tasks;
}

TEST_CASE("portability: the first choice fits each foreign device, in the family for GPUs") {
    for (const dispatch::Task& task : wide_range_of_tasks()) {
        for (const runtime::DeviceFacts& facts : foreign_devices()) {
            INFO(task.description, " on ", facts.device.name);
            const dispatch::Candidate candidate = task.candidates(facts, {}).at(0);
            CHECK(candidate.family == KernelFamily::group);
            for (const dispatch::Stage& stage : task.stages(candidate, facts)) {
                CHECK(stage.geometry.group_size <= facts.max_group_size);
                CHECK(stage.local_bytes < facts.device.local_memory_bytes);
                // The LDPC decoder's messages are too many for any local memory.
                CHECK((stage.scratch_bytes_per_group == 0 || stage.kernel.starts_with("ldpc")));
            }
        }
    }
}

TEST_CASE("portability: a GPU takes a transform in one kernel for as long as its local memory allows") {
    const auto kernels = [](std::size_t device, std::size_t size) {
        const dispatch::Task task = fft_task(SampleType::cf32, {size});
        return task.stages(task.candidates(foreign_devices().at(device), {}).at(0), foreign_devices().at(device));
    };
    for (std::size_t size = 2; size <= 4096; size *= 2) {
        for (const std::size_t device : {0U, 1U, 2U, 3U, 4U}) {
            REQUIRE(kernels(device, size).size() == 1);
            CHECK(kernels(device, size)[0].geometry.group_size >= 128);
        }
    }
    for (const std::size_t device : {0U, 1U, 2U, 3U, 4U}) {
        CAPTURE(device);
        CHECK(kernels(device, 3000).size() == 1);
        CHECK(kernels(device, 8192).size() == 1);
        CHECK(kernels(device, 1U << 21U).size() == 2);
    }
}

TEST_CASE("portability: a GPU is offered no lanes kernel and no group of one, unless they are asked for") {
    const runtime::DeviceFacts facts = foreign_devices().at(0);
    for (const dispatch::Task& task : catalogue::self_test_tasks()) {
        for (const dispatch::Candidate& candidate : task.candidates(facts, {})) {
            INFO(to_text(candidate), " for ", task.description);
            REQUIRE(candidate.family != KernelFamily::lanes);
            const auto size = candidate.parameters.find("fft_size");
            if (size == candidate.parameters.end() || size->second <= 4096) {
                for (const dispatch::Stage& stage : task.stages(candidate, facts)) {
                    REQUIRE(stage.geometry.group_size > 1);
                }
            }
        }
        CHECK_FALSE(task.candidates(facts, {.family = KernelFamily::lanes}).empty());
    }
}

TEST_CASE("portability: a GPU's estimate counts launches, and coalesces interleaved channels") {
    for (const runtime::DeviceFacts& facts : {foreign_devices().at(0), foreign_devices().at(1)}) {
        CAPTURE(facts.device.name);
        const auto first = [&](const fir::Problem& problem) {
            return candidates_for(fir::strategies(), problem, facts, {}).at(0);
        };
        CHECK(first({.taps = 480'000, .block_size = 256}).name == "partitioned/group");
        CHECK(first({.taps = 3000}).name == "overlap-save/group");
        CHECK(first({.taps = 16, .channels = 16}).parameters.at("slots") >= 4);
        CHECK(first({.taps = 16, .channels = 16, .layout = Layout::planar}).parameters.at("slots") == 1);
        const fir::Problem interleaved{.taps = 257, .channels = 16};
        const dispatch::Stage stage = task_for(fir::strategies(), interleaved).stages(first(interleaved), facts).at(0);
        CHECK(stage.program.defines.at("ACROSS") == "1");
        const dispatch::CallUnit frame{"frames", 16};
        CHECK(estimated_crossover(100, frame, facts, 5) > estimated_crossover(100, frame, facts, 1));
    }
}

TEST_CASE("portability: only drivers that are known to work in the host's memory borrow it") {
    const auto gpu = [](const char* platform, bool shares) {
        return Device{.platform = platform, .kind = DeviceKind::gpu, .shares_host_memory = shares};
    };
    CHECK(runtime::should_borrow(gpu("Intel(R) OpenCL Graphics", true), 4096, 640));
    CHECK_FALSE(runtime::should_borrow(gpu("Intel(R) OpenCL Graphics", true), 4096 + 16, 640));
    CHECK_FALSE(runtime::should_borrow(gpu("Intel(R) OpenCL Graphics", true), 4096, 648));
    CHECK_FALSE(runtime::should_borrow(gpu("Intel(R) OpenCL Graphics", false), 4096, 640));
    CHECK_FALSE(runtime::should_borrow(gpu("ARM Platform", true), 4096, 640));
    CHECK_FALSE(runtime::should_borrow(gpu("AMD Accelerated Parallel Processing", false), 4096, 640));
    CHECK(runtime::should_borrow({.kind = DeviceKind::cpu, .shares_host_memory = true}, 4, 4));
    CHECK(runtime::gains_from_binaries(gpu("AMD Accelerated Parallel Processing", false)));
}

TEST_CASE("portability: the exchanges of powers of two are free of bank conflicts") {
    for (std::size_t size = 64; size <= 4096; size *= 2) {
        const auto plan = fft::GroupPlan::fit(size, 16, sizeof(float), foreign_devices().at(0));
        CHECK_MESSAGE(plan.value().layout({}).cycles_per_access == 1, size);
    }
}

TEST_CASE("portability: a long call is right or refused where loops are cut short") {
    const std::vector<float> ones(1 << 17, 1);
    std::vector<float> output(ones.size());
    for (const KernelFamily family : families) {
        const Context context = open_device(family, [](runtime::DeviceFacts& facts) { facts.max_loop_steps = 65535; });
        Fir<float>(context, std::span(ones).first(300), {.method = FirMethod::direct}).process(ones, output);
        CHECK(std::ranges::count(output, 300) == ones.size() - 299);
        check_error(ErrorCode::unsupported, {"ends loops after 65535"},
                    [&] { Fir<float>(context, ones, {.method = FirMethod::direct}); });
    }
}

TEST_CASE("portability: the group kernels are right in groups of one") {
    const Context context = open_device(KernelFamily::group, [](runtime::DeviceFacts& facts) {
        as_small_gpu(facts);
        facts.max_group_size = 1;
    });
    check_fft(context, {SampleType::cf32, {240}});
    check_stream(context, {fir_problem(SampleType::cf32, 20, true)});
}

}  // namespace
}  // namespace clsignal::test
