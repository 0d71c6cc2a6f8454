// `clsignal nr search`.
#include <cstring>
#include <memory>

#include "clsignal/nr.hpp"
#include "tool/commands.hpp"
#include "tool/endpoints.hpp"
#include "tool/json.hpp"
#include "tool/pump.hpp"

namespace tool {
namespace {

using clsignal::cf32;
using clsignal::nr::Cell;

struct SearchRequest {
    Input input;
    std::size_t spacing_khz = 0;
    std::string offset = "0";
    bool json = false;
};

// The samples need no scaling, since the search does not depend on the signal's level.
template <class In>
void search_block(clsignal::nr::CellSearch& search, std::span<const std::byte> block) {
    const std::span samples(reinterpret_cast<const In*>(block.data()), block.size() / sizeof(In));
    if constexpr (std::is_same_v<In, cf32>) {
        search.process(samples);
    } else if constexpr (is_complex_sample<In>) {
        std::vector<cf32> converted(samples.size());
        std::ranges::transform(samples, converted.begin(), [](const In& sample) {
            if constexpr (std::is_same_v<In, clsignal::cf64>) {
                return cf32(sample);
            } else {
                const float zero = std::is_same_v<In, clsignal::cu8> ? 127.5F : 0;
                return cf32(static_cast<float>(sample.re) - zero, static_cast<float>(sample.im) - zero);
            }
        });
        search.process(converted);
    }
}

void print_cells(const std::vector<Cell>& cells, double rate_hz, bool json) {
    Json report{{"cells", Json::array()}};
    std::string table =
        fmt::format("{:>6}{:>14}{:>12}{:>12}{:>9}\n", "cell", "sample", "time ms", "offset Hz", "SNR dB");
    for (const Cell& cell : cells) {
        const double seconds = static_cast<double>(cell.start) / rate_hz;
        report["cells"].push_back({{"cell_id", cell.id},
                                   {"start_sample", cell.start},
                                   {"start_s", seconds},
                                   {"frequency_offset_hz", cell.frequency_offset_hz},
                                   {"snr_db", cell.snr_db}});
        table += fmt::format("{:>6}{:>14}{:>12.4f}{:>12.0f}{:>9.1f}\n", cell.id, cell.start, 1e3 * seconds,
                             cell.frequency_offset_hz, cell.snr_db);
    }
    if (json) {
        print_json(report);
    } else {
        fmt::print("{}", cells.empty() ? "no cell found\n" : table);
    }
}

void run_search(const SearchRequest& request) {
    const double offset_hz = parse_offset_hz(request.offset, "--ssb-offset");
    Reader reader = request.input.open();
    require_one_channel(reader, "nr search");
    if (!is_complex(reader.format())) {
        wrong_usage("nr search takes complex samples, but those of {} are real", reader.name());
    }
    const double rate_hz = rate_of(reader.description(), reader.name());
    const clsignal::Context context(request.input.device);
    clsignal::nr::CellSearch search(context, {rate_hz, request.spacing_khz, offset_hz});
    read_all(reader, block_for(reader), [&](std::span<const std::byte> block) {
        std::visit([&]<class In>(std::type_identity<In>) { search_block<In>(search, block); }, reader.format());
    });
    print_cells(search.finish(), rate_hz, request.json);
}

}  // namespace

void add_nr_search_command(CLI::App& nr) {
    CLI::App* command = nr.add_subcommand("search", "List the cells in a recording, with the strongest first");
    command->footer("Example: clsignal nr search capture.cf32 --rate 46.08M --scs 30 --ssb-offset 9.84M");
    const auto request = std::make_shared<SearchRequest>();
    request->input.add_to(*command);
    command->add_option("--scs", request->spacing_khz, "The subcarrier spacing of the SS/PBCH block in kHz")
        ->check(CLI::IsMember({15, 30, 60}))
        ->required();
    command->add_option("--ssb-offset", request->offset, "The block's centre, from the recording's; 0 by default")
        ->type_name("HZ");
    command->add_flag("--json", request->json, "Print JSON");
    command->callback([request] { run_search(*request); });
}

}  // namespace tool
