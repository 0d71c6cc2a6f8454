// `clsignal resample`.
#include <memory>

#include "tool/commands.hpp"
#include "tool/job_command.hpp"

namespace tool {
namespace {

struct ResampleRequest {
    Endpoints endpoints;
    Step step{"resample", {}, "--to"};
};

void run_resample(const ResampleRequest& request) {
    Reader reader = request.endpoints.open_input();
    Plan plan(reader.description(), reader.name());
    plan_step(request.step, plan);
    run_job(plan, reader, request.endpoints);
}

}  // namespace

void add_resample_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("resample", "Change a recording's rate, with no delay");
    command->footer("Example: clsignal resample speech.wav out.wav --to 48k");
    const auto request = std::make_shared<ResampleRequest>();
    Step& step = request->step;
    request->endpoints.add_both_to(*command);
    CLI::Option_group* ratio = command->add_option_group("Ratio");
    ratio->require_option(1, 2);
    CLI::Option* to = ratio->add_option_function<std::string>(
        "--to", [&step](const std::string& rate) { step.values[main_value] = rate; }, "The new rate");
    to->type_name("HZ");
    add_count_option(*ratio, step, "up",
                     "With the short filter of scipy.signal.resample_poly, unless you give --quality")
        ->type_name("N")
        ->excludes(to);
    add_count_option(*ratio, step, "down", "As --up")->type_name("N")->excludes(to);
    add_key_option(*command, step, "quality", "low, medium, high or best: aliases 60, 80, 100 or 140 dB down")
        ->type_name("LEVEL");
    add_key_option(*command, step, "taps", "The filter at the upsampled rate, with a gain of one")
        ->type_name("FILE")
        ->excludes(to);
    command->callback([request] { run_resample(*request); });
}

}  // namespace tool
