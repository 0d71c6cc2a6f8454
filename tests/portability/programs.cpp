// Writes into a folder the programs that other devices would compile, so that compilers can check them: `typical`
// holds every strategy's, and each GPU vendor's folder those that its facts select.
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

// Each strategy's best candidate, among those that the constraints allow.
void write(const std::string& folder, const dispatch::Task& task, const runtime::DeviceFacts& facts,
           const dispatch::Constraints& constraints, std::size_t strategies) {
    std::set<std::size_t> seen;
    for (const dispatch::Candidate& candidate : task.candidates(facts, constraints)) {
        if (seen.size() < strategies && seen.insert(candidate.strategy).second) {
            for (const dispatch::Stage& stage : task.stages(candidate, facts)) {
                runtime::dump(folder, stage.program.file, assemble(stage.program));
            }
        }
    }
}

// The kernels that must keep everything in registers.
void write_lean(const std::string& folder, const runtime::DeviceFacts& facts) {
    using enum SampleType;
    for (std::size_t size = 64; size <= 4096; size *= 2) {
        write(folder, fft_task(fft::fft_setup(cf32, cf32, {.shape = {size}})), facts, {}, 1);
    }
    for (const fir::Problem& problem : std::vector<fir::Problem>{{.taps = 16},
                                                                 {.taps = 129, .complex_taps = true},
                                                                 {.taps = 1025, .complex_taps = true},
                                                                 {.input = f32, .output = f32, .taps = 257},
                                                                 {.input = ci16, .taps = 128, .decimation = 16}}) {
        for (const char* strategy : {"direct/group", "overlap-save/group"}) {
            write(folder, task_for(fir::strategies(), problem), facts, {.strategy = strategy}, 1);
        }
    }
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
        for (const std::size_t device : {0U, 1U}) {
            const runtime::DeviceFacts facts = test::foreign_devices().at(device);
            write(folder + "/" + facts.device.name + "/others", task, facts, {}, 1);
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
        write_lean(folder + "/" + facts.device.name + "/lean", facts);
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
