// `clsignal nr link`.
#include <cmath>
#include <memory>

#include "tool/command.hpp"
#include "tool/commands.hpp"
#include "tool/link/report.hpp"
#include "tool/numbers.hpp"
#include "tool/progress.hpp"

namespace tool {
namespace {

struct LinkRequest {
    std::string snr;
    CarrierLinkOptions pdsch;
    std::size_t mcs = 10;
    bool qam256 = false;
    bool pbch = false;
    std::string channel = "awgn";
    clsignal::nr::LdpcCode code{.lifting_size = 0};
    std::size_t iterations = clsignal::nr::DecoderOptions().max_iterations;
    std::size_t blocks = 200;
    std::size_t enough_errors = 100;
    std::uint64_t seed = 1;
    std::string plot;
    std::string device;
    bool json = false;
};

std::vector<double> snrs_in(const std::string& text) {
    constexpr double most_steps = 1000;
    std::vector<double> numbers;
    std::string_view rest = text;
    while (const std::optional<double> number = take_number(rest)) {
        numbers.push_back(*number);
        if (rest.size() < 2 || !rest.starts_with(':')) {
            break;
        }
        rest.remove_prefix(1);
    }
    if (!rest.empty() || (numbers.size() != 1 && numbers.size() != 3) ||
        !std::ranges::all_of(numbers, [](double db) { return std::abs(db) <= 100; })) {
        wrong_usage("--snr takes DB or FIRST:LAST:STEP, such as -2:4:0.5, within 100 dB of zero, and not '{}'", text);
    }
    if (numbers.size() == 1) {
        return numbers;
    }
    const double steps = (numbers[1] - numbers[0]) / numbers[2];
    if (!(numbers[2] > 0 && steps >= 0 && steps <= most_steps)) {
        wrong_usage("--snr must rise from FIRST to LAST in at most {} steps, and '{}' does not", most_steps, text);
    }
    std::vector<double> snrs(static_cast<std::size_t>(steps + 1e-6) + 1);
    for (std::size_t i = 0; i < snrs.size(); ++i) {
        snrs[i] = std::round(1e9 * (numbers[0] + static_cast<double>(i) * numbers[2])) / 1e9;
    }
    return snrs;
}

Link open_link(const LinkRequest& request) {
    using clsignal::nr::McsTable;
    const clsignal::Context context(request.device);
    if (request.code.lifting_size > 0) {
        return code_link(context, request.code, request.iterations);
    }
    CarrierLinkOptions options = request.pdsch;
    options.mcs = clsignal::nr::mcs(request.mcs, request.qam256 ? McsTable::qam256 : McsTable::qam64);
    options.multipath = request.channel == "multipath";
    return request.pbch ? pbch_link(context, options) : pdsch_link(context, options, request.iterations);
}

void run_link(const LinkRequest& request) {
    const std::vector<double> snrs = snrs_in(request.snr);
    std::optional<Canvas> picture;
    if (!request.plot.empty()) {
        picture.emplace(request.plot, link_picture_size.x, link_picture_size.y);
    }
    const Link link = open_link(request);
    fmt::print("{}", request.json ? "" : link_heading(link));
    std::vector<LinkTally> tallies;
    ProgressBar bar;
    for (const double snr_db : snrs) {
        RadioChannel channel(request.seed);
        LinkTally tally{snr_db};
        while (tally.blocks < request.blocks && tally.errors < request.enough_errors) {
            link.send(channel, tally, request.blocks - tally.blocks);
            bar.show(static_cast<double>(tallies.size() * request.blocks + tally.blocks) /
                         static_cast<double>(snrs.size() * request.blocks),
                     fmt::format("{} dB", snr_db));
        }
        tallies.push_back(tally);
        bar.clear();
        fmt::print("{}", request.json ? "" : link_row(link, tally));
    }
    if (request.json) {
        print_json(link_json(link, tallies));
    }
    if (picture) {
        draw_link(*picture, link, tallies);
        picture->commit();
    }
}

}  // namespace

void add_nr_link_command(CLI::App& nr) {
    CLI::App* command = nr.add_subcommand("link", "Measure the block error rate and throughput of a simulated link");
    command->footer("Example: clsignal nr link --snr 2:6:0.5 --mcs 10 --plot link.png");
    const auto request = std::make_shared<LinkRequest>();
    const auto add = [&](const char* name, auto& value, const char* help, const CLI::Validator& check) {
        return command->add_option(name, value, help)->capture_default_str()->check(check);
    };
    command->add_option("--snr", request->snr, "For each resource element; with --lifting-size, Eb/N0")
        ->type_name("DB[:DB:STEP]")
        ->required();
    const std::array on_carrier{
        add("--scs", request->pdsch.carrier.spacing_khz, "The subcarrier spacing in kHz", CLI::IsMember({15, 30, 60})),
        add("--channel", request->channel, "White noise, or fading and noise", CLI::IsMember({"awgn", "multipath"}))};
    const std::array of_pdsch{
        add("--mcs", request->mcs, "The modulation and coding scheme", CLI::Range(0, 28)),
        command->add_flag("--qam256", request->qam256, "Take --mcs from the table with 256-QAM"),
        add("--resource-blocks", request->pdsch.carrier.resource_blocks, "The carrier's width", CLI::Range(1, 275)),
        add("--transmissions", request->pdsch.transmissions, "The most HARQ transmissions of a block",
            CLI::Range(1, 4))};
    CLI::Option* pbch = command->add_flag("--pbch", request->pbch, "Send SS/PBCH blocks to a cell search, not a PDSCH");
    CLI::Option* bare =
        command->add_option("--lifting-size", request->code.lifting_size, "Send this LDPC code alone, as BPSK")
            ->check(CLI::IsMember(clsignal::nr::lifting_sizes()));
    for (CLI::Option* option : on_carrier) {
        bare->excludes(option);
    }
    for (CLI::Option* option : of_pdsch) {
        option->excludes(bare, pbch);
    }
    bare->excludes(pbch);
    add("--base-graph", request->code.base_graph, "The base graph for --lifting-size", CLI::Range(1, 2))->needs(bare);
    add("--iterations", request->iterations, "The most that the LDPC decoder takes", CLI::Range(1, 1000))
        ->excludes(pbch);
    add("--blocks", request->blocks, "The most at each SNR", CLI::Range(1, 1'000'000'000));
    add("--errors", request->enough_errors, "Go to the next SNR after this many", CLI::Range(1, 1'000'000'000));
    add("--seed", request->seed, "Of the payloads, the fading and the noise", CLI::NonNegativeNumber);
    command->add_flag("--json", request->json, "Print JSON");
    command->add_option("--plot", request->plot, "Draw the curves as PNG or SVG")->type_name("FILE");
    add_device_option(*command, request->device);
    command->callback([request] { run_link(*request); });
}

}  // namespace tool
