// Writes into a folder the programs that other devices would compile, so that compilers can check them: `typical`
// holds every strategy's, and each GPU vendor's folder those that its facts select.
#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <set>

#include "catalogue/catalogue.hpp"
#include "fft/options.hpp"
#include "fft/strategies.hpp"
#include "fir/fade.hpp"
#include "fir/strategies.hpp"
#include "multirate/operators.hpp"
#include "pipeline/frame_map.hpp"
#include "spectrum/problem.hpp"
#include "support/device_facts.hpp"

namespace clsignal {
namespace {

dispatch::Task fft_task(const fft::Setup& setup) { return task_for(fft::strategies(), setup.forward); }

// The self-test's, what is fused into transforms, and a user's map.
std::vector<dispatch::Task> varied_tasks() {
    using enum SampleType;
    std::vector<dispatch::Task> tasks = catalogue::self_test_tasks();
    tasks.push_back(
        fft_task(fft::fft_setup(cu8, f32, {.shape = {3}, .window = {1, 2, 1}, .detect = Detect::power_db})));
    tasks.push_back(fft_task(fft::fft_setup(cf32, cf32, {.shape = {17, 1001}, .shift = true})));
    tasks.push_back(fft_task(fft::fft_setup(f64, cf64, {.shape = {1 << 18}})));
    fft::Setup summed_powers = fft::fft_setup(cf32, f32, {.shape = {1024}, .detect = Detect::power});
    summed_powers.forward.row_hooks = {"spectrum/power_sum_hooks.cl", 4};
    tasks.push_back(fft_task(summed_powers));
    const fft::UserCode joining{.map =
                                    "float2 map(const float2* x, const float2* before, ulong n, uint c, global const "
                                    "float* data) { return x[0] * before[1] + data[n + c]; }",
                                .map_form = fft::MapForm::of_inputs};
    tasks.push_back(pipeline::step_task(pipeline::FrameProblem{
        .input_channels = {2, 1}, .channels = 2, .function = pipeline::UserMap{joining, f32, {}}}));
    return tasks;
}

// gpu_compilers.sh reads the first line. A program that is already in the folder for that group size is left out.
void write_stage(const std::string& folder, const dispatch::Stage& stage, const std::string& problem) {
    static std::set<std::string> written;
    const std::string source = assemble(stage.program);
    if (written.insert(fmt::format("{} {} {}", folder, stage.geometry.group_size, source)).second) {
        runtime::dump(folder, stage.program.file,
                      fmt::format("// {} {}\n{}", stage.geometry.group_size, problem, source));
    }
}

// Each strategy's best candidate, among those that the constraints allow.
void write(const std::string& folder, const dispatch::Task& task, const runtime::DeviceFacts& facts,
           const dispatch::Constraints& constraints, std::size_t strategies) {
    std::set<std::size_t> seen;
    for (const dispatch::Candidate& candidate : task.candidates(facts, constraints)) {
        if (seen.size() < strategies && seen.insert(candidate.strategy).second) {
            for (const dispatch::Stage& stage : task.stages(candidate, facts)) {
                write_stage(folder, stage, task.description);
            }
        }
    }
}

// The f32 FFT, overlap-save and the direct FIR, of which two groups must fit a multiprocessor.
void write_resident(const std::string& folder, const runtime::DeviceFacts& facts) {
    using enum SampleType;
    for (const std::size_t size :
         {64U, 128U, 256U, 512U, 1000U, 1024U, 2048U, 3000U, 4096U, 8192U, 1U << 16U, 1U << 22U}) {
        write(folder, fft_task(fft::fft_setup(cf32, cf32, {.shape = {size}})), facts, {}, 1);
    }
    for (const std::size_t size : {64U, 1024U, 8192U}) {
        const fft::Setup setup = fft::fft_setup(f32, cf32, {.shape = {size}});
        write(folder, fft_task(setup), facts, {}, 1);
        write(folder, task_for(fft::strategies(), setup.inverse.value()), facts, {}, 1);
    }
    for (const fir::Problem& problem : std::vector<fir::Problem>{{.taps = 16},
                                                                 {.taps = 129, .complex_taps = true},
                                                                 {.taps = 513},
                                                                 {.taps = 1025, .complex_taps = true},
                                                                 {.taps = 3000},
                                                                 {.input = ci16, .taps = 1025},
                                                                 {.taps = 257, .channels = 16},
                                                                 {.taps = 257, .filters = 4, .layout = Layout::planar},
                                                                 {.input = f32, .output = f32, .taps = 257},
                                                                 {.input = f32, .output = f32, .taps = 3000},
                                                                 {.input = ci16, .taps = 128, .decimation = 16}}) {
        for (const char* strategy : {"direct/group", "overlap-save/group"}) {
            write(folder, task_for(fir::strategies(), problem), facts, {.strategy = strategy}, 1);
        }
    }
}

// The fused kernels at the sizes of real use, at which the registers are fullest.
std::vector<dispatch::Task> large_tasks() {
    using enum SampleType;
    std::vector<dispatch::Task> tasks{fft_task(fft::fft_setup(f32, cf32, {.shape = {16384}})),
                                      fft_task(fft::fft_setup(cf64, cf64, {.shape = {4096}})),
                                      fft_task(fft::fft_setup(cf32, cf32, {.shape = {4093}})),
                                      task_for(fir::strategies(), fir::Problem{.taps = 65536}),
                                      task_for(fir::strategies(), fir::Problem{.taps = 1 << 22, .block_size = 32768}),
                                      task_for(fir::strategies(), fir::Problem{.taps = 480'000, .block_size = 256})};
    for (const std::size_t size : {64U, 1024U, 4096U}) {
        const spectrum::Problem welch = spectrum::welch_problem(cf32, {.size = size});
        tasks.push_back(task_for(spectrum::strategies(welch.product), welch));
        tasks.push_back(
            task_for(multirate::strategies(),
                     multirate::Problem{
                         .kind = multirate::Kind::channelizer, .taps = 12 * size, .down = size, .branches = size}));
    }
    return tasks;
}

void write_all(const std::string& folder) {
    for (const dispatch::Task& task : varied_tasks()) {
        for (const std::size_t device : {0U, 2U, 4U}) {
            runtime::DeviceFacts facts = test::typical_devices().at(device);
            facts.compiler_extensions = device > 0;
            const KernelFamily family =
                facts.device.kind == DeviceKind::cpu ? KernelFamily::lanes : KernelFamily::group;
            write(folder + "/typical", task, facts, {.family = family}, 100);
        }
    }
    for (const runtime::DeviceFacts& facts : test::typical_devices()) {
        const KernelFamily family = facts.suits_lanes() ? KernelFamily::lanes : KernelFamily::group;
        for (const dispatch::Stage& stage :
             {fir::Fade::stage_for({}, facts), multirate::FilterBank::spreading_stage({}, facts, family)}) {
            runtime::dump(folder + "/typical", stage.program.file, assemble(stage.program));
        }
    }
    for (const std::size_t device : {0U, 1U}) {
        const runtime::DeviceFacts facts = test::foreign_devices().at(device);
        const std::string vendor = folder + "/" + facts.device.name;
        write_resident(vendor + "/resident", facts);
        for (const dispatch::Task& task : varied_tasks()) {
            write(vendor + "/others", task, facts, {.family = KernelFamily::group}, 100);
        }
        for (const dispatch::Task& task : large_tasks()) {
            write(vendor + "/others", task, facts, {}, 1);
        }
        write_stage(vendor + "/others", fir::Fade::stage_for({}, facts), "a fade");
        write_stage(vendor + "/others", multirate::FilterBank::spreading_stage({}, facts, KernelFamily::group),
                    "planar channels");
    }
}

}  // namespace
}  // namespace clsignal

int main(int argc, char** argv) try {
    if (argc != 2) {
        throw std::invalid_argument("usage: clsignal-test-programs FOLDER");
    }
    clsignal::write_all(argv[1]);
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
