// `clsignal filter`.
#include <algorithm>
#include <filesystem>
#include <memory>

#include "tool/commands.hpp"
#include "tool/job_command.hpp"
#include "tool/pictures.hpp"
#include "tool/steps/fir_link.hpp"

namespace tool {
namespace {

struct FilterRequest {
    Endpoints endpoints;
    PlanOptions options;
    Step filter;
    std::optional<std::string> centre, gain, plot;
    std::size_t decimation = 1;
    View view;
};

Plan plan_of(const FilterRequest& request, const Reader& reader) {
    Plan plan = request.options.plan_for(reader);
    if (request.centre) {
        plan_step(Step::from_option("shift", *request.centre, "--center"), plan);
    }
    if (request.filter.name != "bandpass") {
        request.filter.exclude({"one-sided"}, request.filter.text);
    }
    plan_step(request.filter, plan);
    if (request.decimation > 1) {
        plan_step(Step::from_option("decimate", std::to_string(request.decimation), "--decimate"), plan);
    }
    if (request.gain) {
        plan_step(Step::from_option("gain", *request.gain, "--gain"), plan);
    }
    const std::optional<Encoding> wanted =
        Writer::given_encoding(request.endpoints.output, request.endpoints.output_format);
    if (wanted && wanted->complex) {
        make_complex(plan);
    }
    return plan;
}

void require_plot_apart(const FilterRequest& request, const Reader& reader, const Plan& plan) {
    reader.require_distinct_from(*request.plot);
    for (const std::string& file : plan.files) {
        require_distinct(file, *request.plot);
    }
    if (std::filesystem::weakly_canonical(std::filesystem::absolute(*request.plot)) ==
        std::filesystem::weakly_canonical(std::filesystem::absolute(request.endpoints.output))) {
        wrong_usage("--plot is the same file as OUT");
    }
}

// The output's FFT is shorter than the input's by the decimation, so that the bins of both are equally wide.
std::size_t output_size_for(const Description& input, const View& view, std::size_t decimation) {
    constexpr std::size_t fewest_bins = 128;
    constexpr std::size_t longest_input_fft = 1 << 22;
    const auto [first, end] = frames_shown(input, view);
    const std::uint64_t longest = std::min<std::uint64_t>(longest_input_fft, end - first);
    return std::max<std::size_t>(
        2, std::min(std::max(fewest_bins, size_for(input, view) / decimation), longest / decimation));
}

void run_with_plot(const FilterRequest& request, Reader& reader, const Plan& plan) {
    require_plot_apart(request, reader, plan);
    const Description& input = reader.description();
    const Description output = plan.output();
    if (request.view.channel >= output.channels) {
        wrong_usage("--plot-channel is {}, but the output has channels 0 to {}", *request.view.channel,
                    output.channels - 1);
    }
    Writer writer = writer_for(plan, request.endpoints.output, request.endpoints.output_format);
    const std::unique_ptr<Canvas> picture = open_picture(*request.plot);
    const std::size_t size = output_size_for(input, request.view, request.decimation);
    const clsignal::Context context = context_for(request.endpoints.device, plan);
    // The output's own axis is not drawn, so its analysis takes the whole band.
    View input_view = request.view;
    input_view.channel = input.channels == 1 ? std::nullopt : input_view.channel;
    Analysis before(context, input, size * request.decimation, input_view);
    Analysis after(context, output, size, {.seconds = request.view.seconds, .channel = request.view.channel});
    run_plan(plan, context, reader, writer,
             {[&](std::span<const std::byte> block) { before.add(block); },
              [&](std::span<const std::byte> block) { after.add(block); }});
    const FilterResponse response{*plan.last_filter, plan.signal.mapping.shift_hz,
                                  request.gain ? parse_gain(*request.gain, "--gain") : 1,
                                  request.filter.is_on("zero-phase")};
    draw_filter(*picture, reader.name(), response, before.finish(), after.finish(), request.view);
    writer.commit();
    picture->commit();
}

void run_filter(const FilterRequest& request) {
    Reader reader = request.endpoints.open_input();
    const Plan plan = plan_of(request, reader);
    if (request.plot) {
        run_with_plot(request, reader, plan);
    } else {
        run_job(plan, reader, request.endpoints);
    }
}

void add_filter_options(CLI::App& command, Step& filter) {
    CLI::Option_group* group = command.add_option_group("Filter");
    group->require_option(1);
    const auto add_kind = [&](const std::string& option, const std::string& step, const std::string& help) {
        const auto choose = [&filter, option, step](const std::string& value) {
            filter.name = step;
            filter.text = option;
            filter.values[main_value] = value;
        };
        return group->add_option_function<std::string>(option, choose, help);
    };
    CLI::Option* taps =
        add_kind("--taps", "filter", "A list of numbers, a filter designer's file, .npy, or a sound file")
            ->type_name("FILE");
    CLI::Option* sections =
        add_kind("--sections", "iir", "A recursive filter, as rows of b0 b1 b2 a0 a1 a2")->type_name("FILE");
    add_kind("--lowpass", "lowpass", "The cut-off")->type_name("HZ");
    add_kind("--highpass", "highpass", "The cut-off")->type_name("HZ");
    add_kind("--bandpass", "bandpass", "The two cut-offs. On I/Q, a negative LO passes that band alone")
        ->type_name("LO:HI");

    add_key_option(command, filter, "transition",
                   "The transition's width; by default a fifth of the cut-off, or less in a narrow band")
        ->type_name("HZ")
        ->excludes(taps, sections);
    add_key_option(command, filter, "attenuation", "The stop band's depth; 80 by default")
        ->type_name("DB")
        ->excludes(taps, sections);
    add_key_flag(command, filter, "one-sided", "Pass the band of --bandpass, and not its mirror image");
    add_key_flag(command, filter, "zero-phase", "Filter forwards and backwards, which leaves no delay");
    add_key_option(command, filter, "method", "auto, direct, overlap-save or partitioned")->type_name("NAME");
}

}  // namespace

void add_filter_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("filter", "Filter a recording, in constant memory");
    command->footer("Example: clsignal filter capture.cu8 out.cf32 --rate 2M --lowpass 300k --plot filter.png");
    const auto request = std::make_shared<FilterRequest>();
    request->endpoints.add_both_to(*command);
    add_filter_options(*command, request->filter);
    request->options.add_to(*command);
    command->add_option("--center", request->centre, "First bring this offset from the centre to zero")
        ->type_name("HZ");
    command->add_option("--decimate", request->decimation, "Keep every D-th output")->check(CLI::Range(1, 1 << 20));
    command->add_option("--gain", request->gain, "Multiply the output by a factor such as 0.5, or a level such as -6dB")
        ->type_name("GAIN");
    CLI::Option* plot =
        command
            ->add_option("--plot", request->plot, "Draw the response, and the spectrum before and after, as PNG or SVG")
            ->type_name("FILE");
    for (CLI::Option* option : request->view.add_to(*command)) {
        option->needs(plot);
    }
    command->add_option("--plot-channel", request->view.channel, "Draw this channel, and not the mean of all")
        ->check(CLI::NonNegativeNumber)
        ->needs(plot);
    command->callback([request] { run_filter(*request); });
}

}  // namespace tool
