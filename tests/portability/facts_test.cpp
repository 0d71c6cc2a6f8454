// Recipes for devices that are not here, from their facts alone.
#include "catalogue/catalogue.hpp"
#include "fft/group_plan.hpp"
#include "fft/harness.hpp"
#include "fft/options.hpp"
#include "fft/strategies.hpp"
#include "fir/harness.hpp"
#include "fir/strategies.hpp"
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
    CHECK(kernels(0, 8192).size() == 1);
    CHECK(kernels(3, 8192).size() == 2);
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
