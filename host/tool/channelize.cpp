// `clsignal channelize`.
#include <memory>

#include "tool/commands.hpp"
#include "tool/job_command.hpp"

namespace tool {
namespace {

struct ChannelizeRequest {
    Endpoints endpoints;
    Step step = Step::from_option("channelize", "", "--channels");
    bool full = false;
};

void run_channelize(const ChannelizeRequest& request) {
    Reader reader = request.endpoints.open_input();
    require_one_channel(reader, "channelize");
    Plan plan(reader.description(), reader.name(), request.full);
    plan_step(request.step, plan);
    run_job(plan, reader, request.endpoints);
}

}  // namespace

void add_channelize_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("channelize", "Split a recording into equally spaced channels");
    command->footer(
        "Channel k is centred on k/M of the rate, and OUT holds frames of M samples.\n"
        "Example: clsignal channelize capture.cu8 channels.npy --channels 16");
    const auto request = std::make_shared<ChannelizeRequest>();
    request->endpoints.add_both_to(*command, false);
    add_count_option(*command, request->step, main_value, "How many bands", "--channels")->type_name("M")->required();
    add_count_option(*command, request->step, "decimate", "M by default")->type_name("D");
    add_key_option(*command, request->step, "taps", "The low-pass filter of channel 0")->type_name("FILE");
    command->add_flag("--full", request->full, "Write the filter's tail after the input ends");
    command->callback([request] { run_channelize(*request); });
}

}  // namespace tool
