// `clsignal info`.
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "tool/commands.hpp"
#include "tool/endpoints.hpp"
#include "tool/json.hpp"

namespace tool {
namespace {

struct InfoRequest {
    Input input;
    bool json = false;
};

struct Fact {
    std::string key;    ///< In JSON.
    std::string title;  ///< In the table.
    Json value;         ///< Null if the fact is unknown.
    std::string text;
    std::string origin;
};

template <class T, class Show>
Fact fact_of(const std::string& key, const std::string& title, const std::optional<T>& value, const Show& show,
             const std::string& origin) {
    return value ? Fact{key, title, *value, show(*value), origin} : Fact{key, title, nullptr, "unknown", ""};
}

std::vector<Fact> facts_of(const Reader& reader) {
    const Description& signal = reader.description();
    const Origins& origins = reader.origins();
    const std::string type = reader.stored_encoding().name();
    std::optional<double> seconds;
    if (signal.frames && signal.rate_hz) {
        seconds = static_cast<double>(*signal.frames) / *signal.rate_hz;
    }
    const auto count = [](std::uint64_t value) { return std::to_string(value); };
    return {
        {"format", "sample type", type, type + (signal.encoding.complex ? " (I and Q)" : " (real)"), origins.encoding},
        {"channels", "channels", signal.channels, count(signal.channels), origins.channels},
        fact_of("rate_hz", "rate", signal.rate_hz, hz_text, origins.rate),
        fact_of("center_frequency_hz", "centre", signal.centre_hz, hz_text, origins.centre),
        fact_of("samples", "samples", signal.frames, count, origins.frames),
        fact_of("duration_s", "duration", seconds, seconds_text, "the samples and the rate")};
}

void run_info(const InfoRequest& request) {
    Reader reader = request.input.open();
    reader.count_frames();
    std::vector<std::string> names = reader.description().channel_names;
    if (request.json) {
        Json report{{"file", reader.name()}, {"kind", reader.kind()}};
        Json origins = Json::object();
        for (const Fact& fact : facts_of(reader)) {
            report[fact.key] = fact.value;
            origins[fact.key] = fact.value.is_null() ? Json() : Json(fact.origin);
        }
        report["channel_names"] = names;
        report["origins"] = origins;
        print_json(report);
        return;
    }
    fmt::print("{}: {}\n", shown(reader.name(), reader.name().size()), reader.kind());
    for (const Fact& fact : facts_of(reader)) {
        const std::string line =
            fmt::format("{:<13}{:<17} {}", fact.title, fact.text, fact.origin.empty() ? "" : "from " + fact.origin);
        fmt::print("  {}\n", trimmed(line));
    }
    if (!names.empty()) {
        std::ranges::transform(names, names.begin(), [](const std::string& name) { return shown(name); });
        fmt::print("  {:<13}{}\n", "names", fmt::join(names, ", "));
    }
}

}  // namespace

void add_info_command(CLI::App& app) {
    CLI::App* command =
        app.add_subcommand("info", "Show how a recording is understood, and where each fact comes from");
    command->footer("Example: clsignal info capture.sigmf-meta");
    const auto request = std::make_shared<InfoRequest>();
    request->input.add_to(*command);
    command->add_flag("--json", request->json, "Print JSON");
    command->callback([request] { run_info(*request); });
}

}  // namespace tool
