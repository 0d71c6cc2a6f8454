// `clsignal nr search`.
#include <algorithm>
#include <cstdlib>
#include <memory>

#include "clsignal/nr.hpp"
#include "tool/commands.hpp"
#include "tool/endpoints.hpp"
#include "tool/nr_cells.hpp"
#include "tool/pump.hpp"
#include "tool/recordings/sigmf_metadata.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

using clsignal::cf32;
using clsignal::nr::CellSearchOptions;
using clsignal::nr::Scan;

struct SearchRequest {
    Input input;
    std::size_t spacing_khz = 0;
    std::string offset = "0";
    std::optional<std::string> frequency_error;
    bool scan = false;
    bool grid = false;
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

// Returns true if the recording states a second centre frequency within its first `frames` samples.
bool is_retuned(const Description& description, std::uint64_t frames) {
    const Captures captures = description.sigmf      ? sigmf_captures(*description.sigmf)
                              : description.captures ? *description.captures
                                                     : Captures();
    return std::ranges::any_of(captures, [&](const Capture& capture) {
        return capture.first_frame < frames && capture.centre_hz && captures.front().centre_hz &&
               capture.centre_hz != captures.front().centre_hz;
    });
}

// At 30 kHz, the start of the frame depends on the band.
void forget_centre(FoundCells& found) {
    found.centre_hz.reset();
    for (clsignal::nr::Cell& cell : found.cells) {
        if (cell.spacing_khz == 30) {
            cell.frame_start.reset();
        }
    }
}

void require_one_raster(const Reader& reader, const CellSearchOptions& options, std::uint64_t frames) {
    if (options.scan == Scan::raster && is_retuned(reader.description(), frames)) {
        fail("{} changes its centre frequency, which moves the raster; give --grid, or end the search with --samples",
             reader.name());
    }
}

CellSearchOptions search_options(const SearchRequest& request, const Reader& reader) {
    CellSearchOptions options{.sample_rate_hz = rate_of(reader.description(), reader.name()),
                              .spacing_khz = request.spacing_khz,
                              .offset_hz = parse_offset_hz(request.offset, "--ssb-offset")};
    // A recording of baseband samples often states a centre frequency of 0.
    if (reader.description().centre_hz > 0) {
        options.center_hz = reader.description().centre_hz;
    }
    if (request.scan || request.grid) {
        options.scan = options.center_hz && !request.grid ? Scan::raster : Scan::grid;
    }
    if (request.frequency_error) {
        options.max_frequency_error_hz = parse_offset_hz(*request.frequency_error, "--max-frequency-error");
    }
    return options;
}

// The library's refusals name its own fields, so their names are replaced by the options'.
clsignal::nr::CellSearch open_search(const clsignal::Context& context, const CellSearchOptions& options) try {
    return {context, options};
} catch (const clsignal::Error& error) {
    std::string cause = error.what();
    for (const auto& [field, option] : {std::pair("sample_rate_hz", "the sample rate"),
                                        {"offset_hz", "--ssb-offset"},
                                        {"max_frequency_error_hz", "--max-frequency-error"},
                                        {"a scan of the grid", "--grid"}}) {
        if (const std::size_t place = cause.find(field); place != std::string::npos) {
            cause.replace(place, std::string_view(field).size(), option);
        }
    }
    throw clsignal::Error(error.code(), cause);
}

void explain_finding_nothing(const clsignal::nr::CellSearch& search, Scan scan, double seconds) {
    constexpr double block_period_s = 20e-3;
    const char* advice = scan == Scan::none     ? "--scan searches the whole band"
                         : scan == Scan::raster ? "--grid also finds a block that is off the raster"
                                                : "a recording with I and Q swapped shows no cell";
    notify("the search covered {}; {}", search.coverage(), advice);
    if (seconds < block_period_s) {
        notify("the recording lasts {}, but a cell may send its blocks only every 20 ms", seconds_text(seconds));
    }
}

// PoCL preprocesses a program even if the program is in PoCL's cache, which takes a third of a short scan's time.
// The library's cache of binaries avoids that step, at the price of a slower first run. The user's setting wins.
void prefer_cached_binaries() {
    setenv("CLSIGNAL_BINARY_CACHE", "1", 0);  // NOLINT(concurrency-mt-unsafe): no other thread has started
}

void run_search(const SearchRequest& request) {
    prefer_cached_binaries();
    Reader reader = request.input.open();
    require_one_channel(reader, "nr search");
    if (!is_complex(reader.format())) {
        wrong_usage("nr search takes complex samples, but those of {} are real", reader.name());
    }
    const CellSearchOptions options = search_options(request, reader);
    require_one_raster(reader, options, reader.description().frames.value_or(0));
    const clsignal::Context context(request.input.device);
    clsignal::nr::CellSearch search = open_search(context, options);
    read_all(reader, block_for(reader), [&](std::span<const std::byte> block) {
        std::visit([&]<class In>(std::type_identity<In>) { search_block<In>(search, block); }, reader.format());
    });
    // A stream's frequencies are known only at its end.
    require_one_raster(reader, options, reader.frames_read());
    FoundCells found{search.finish(), options.sample_rate_hz, options.center_hz};
    if (is_retuned(reader.description(), reader.frames_read())) {
        forget_centre(found);
    }
    if (request.json) {
        print_json(cells_json(found));
    } else {
        fmt::print("{}", found.cells.empty() ? "no cell found\n" : cells_table(found));
    }
    if (found.cells.empty()) {
        explain_finding_nothing(search, options.scan, static_cast<double>(reader.frames_read()) / found.rate_hz);
    }
}

}  // namespace

void add_nr_search_command(CLI::App& nr) {
    CLI::App* command = nr.add_subcommand("search", "List the cells in a recording and their MIBs, strongest first");
    command->footer("Example: clsignal nr search capture.cf32 --rate 46.08M --center-frequency 3502.8M --scan");
    const auto request = std::make_shared<SearchRequest>();
    request->input.add_to(*command);
    CLI::Option* scan = command->add_flag(
        "--scan", request->scan, "Search the synchronisation raster, or every frequency if the centre is unknown");
    CLI::Option* grid = command->add_flag("--grid", request->grid, "Search every frequency, on the raster or not");
    command->add_option("--scs", request->spacing_khz, "The subcarrier spacing in kHz; by default both 15 and 30")
        ->check(CLI::IsMember({15, 30, 60, 120}));
    command
        ->add_option("--ssb-offset", request->offset, "The block's frequency minus the centre frequency; 0 by default")
        ->type_name("HZ")
        ->excludes(scan, grid);
    command
        ->add_option("--max-frequency-error", request->frequency_error, "The receiver's tuning error; 30k by default")
        ->type_name("HZ")
        ->excludes(grid);
    command->add_flag("--json", request->json, "Print JSON");
    command->callback([request] { run_search(*request); });
}

}  // namespace tool
