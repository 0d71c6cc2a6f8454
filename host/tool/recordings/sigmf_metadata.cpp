#include "tool/recordings/sigmf_metadata.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>

#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/text.hpp"

namespace tool {

// Objects are sorted by key, since a lookup in insertion order would take linear time.
using Fields = nlohmann::json;

struct SigmfMetadata {
    Fields document;
};

namespace {

constexpr int deepest = 64;
// SigMF's own limit. The sum of two such counts does not overflow.
constexpr std::uint64_t largest_count = INT64_MAX;

class Checker {
public:
    explicit Checker(const std::string& name) : name_(name) {}

    [[noreturn]] void refuse(std::string_view key, const Fields& value, std::string_view wanted) const {
        fail("{}: {} is {}, but must be {}", name_, key, value.is_null() ? "missing" : shown(value.dump()), wanted);
    }

    // Some writers give a whole number as 1000.0.
    [[nodiscard]] std::uint64_t count(const Fields& object, const char* key, std::uint64_t otherwise = 0) const {
        const Fields& value = field(object, key);
        if (value.is_number_unsigned() && value.get<std::uint64_t>() <= largest_count) {
            return value.get<std::uint64_t>();
        }
        const double whole = number(object, key).value_or(static_cast<double>(otherwise));
        if (!(whole >= 0 && whole < static_cast<double>(largest_count) && whole == std::floor(whole))) {
            refuse(key, value, "a whole number from 0 to 2^63 - 1");
        }
        return static_cast<std::uint64_t>(whole);
    }

    // Some writers give a number as text.
    [[nodiscard]] std::optional<double> number(const Fields& object, const char* key) const {
        const Fields& value = field(object, key);
        const std::optional<double> found = value.is_string() ? number_in(trimmed(value.get_ref<const std::string&>()))
                                            : value.is_number() ? std::optional(value.get<double>())
                                                                : std::nullopt;
        if (!value.is_null() && !(found && std::isfinite(*found))) {
            refuse(key, value, "a number");
        }
        return found;
    }

    // Sorts the segments by their first samples.
    void sort_segments(Fields& document, const char* key) const {
        Fields& list = document[key];
        list = list.is_null() ? Fields::array() : std::move(list);
        if (!list.is_array() ||
            !std::all_of(list.begin(), list.end(), [](const Fields& entry) { return entry.is_object(); })) {
            refuse(key, list, "a list of objects");
        }
        auto& segments = list.get_ref<Fields::array_t&>();
        for (Fields& segment : segments) {
            segment["core:sample_start"] = count(segment, "core:sample_start");
            static_cast<void>(count(segment, "core:sample_count") + count(segment, "core:global_index"));
            static_cast<void>(number(segment, "core:frequency"));
        }
        std::ranges::stable_sort(
            segments, {}, [](const Fields& segment) { return segment.at("core:sample_start").get<std::uint64_t>(); });
    }

    static const Fields& field(const Fields& object, const char* key) {
        static const Fields missing;
        return object.contains(key) ? object.at(key) : missing;
    }

private:
    const std::string& name_;
};

// Copying and printing JSON recurse and could overflow the stack, so deep nesting is refused first.
void require_shallow(std::string_view text, const std::string& name) {
    int depth = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < text.size(); i += text[i] == '\\' ? 2U : 1U) {
        quoted = quoted != (text[i] == '"');
        depth += quoted ? 0 : text[i] == '[' || text[i] == '{' ? 1 : text[i] == ']' || text[i] == '}' ? -1 : 0;
        if (depth > deepest) {
            fail("{} is nested more deeply than the limit of {}", name, deepest);
        }
    }
}

Fields parse_document(std::string_view text, const std::string& name) try {
    require_shallow(text, name);
    return Fields::parse(text);
} catch (const Fields::exception& error) {
    const std::string_view cause = error.what();
    fail("{} is not JSON:{}", name, shown(cause.substr(cause.find(']') + 1), 160));
}

Description describe(const Fields& global, const Checker& check) {
    const Fields& type = Checker::field(global, "core:datatype");
    const std::optional<Encoding> encoding = type.is_string() ? Encoding::named(type.get<std::string>()) : std::nullopt;
    if (!encoding || encoding->bits == 24) {
        check.refuse("core:datatype", type, "one of SigMF's, such as cf32_le, ri16_be or cu8");
    }
    Description description{*encoding, check.count(global, "core:num_channels", 1),
                            check.number(global, "core:sample_rate")};
    if (description.channels < 1 || description.channels > max_channels) {
        check.refuse("core:num_channels", description.channels, fmt::format("from 1 to {}", max_channels));
    }
    if (description.rate_hz && !(*description.rate_hz > 0)) {
        check.refuse("core:sample_rate", *description.rate_hz, "above zero");
    }
    return description;
}

// The list has an object for each extension. Before version 1.0 it was one object, of "optional" or a version by name.
std::vector<std::string> required_extensions(const Fields& global) {
    std::vector<std::string> names;
    const Fields& extensions = Checker::field(global, "core:extensions");
    for (const auto& [key, extension] : extensions.items()) {
        const Fields& name = Checker::field(extension, "name");
        if (Checker::field(extension, "optional") == false && name.is_string()) {
            names.push_back(name.get<std::string>());
        } else if (extensions.is_object() && extension.is_string() && extension != "optional") {
            names.push_back(key);
        }
    }
    return names;
}

// An annotation's edges are radio frequencies if its capture has core:frequency. Otherwise they are offsets from the
// centre.
bool edges_are_offsets(const Fields& annotation, const Fields& captures) {
    const auto& list = captures.get_ref<const Fields::array_t&>();
    const auto after = std::ranges::upper_bound(list, annotation.at("core:sample_start"), {},
                                                [](const Fields& capture) { return capture.at("core:sample_start"); });
    return list.empty() || Checker::field(after == list.begin() ? *after : after[-1], "core:frequency").is_null();
}

constexpr std::array edge_keys{"core:freq_lower_edge", "core:freq_upper_edge"};

void add_to_edges(Fields& annotation, double hz) {
    for (const char* key : edge_keys) {
        if (hz != 0 && Checker::field(annotation, key).is_number()) {
            annotation[key] = annotation[key].get<double>() + hz;
        }
    }
}

// Offsets from the centre move with a shift.
void move_edges(Fields& annotation, const Fields& captures, const Mapping& mapping) {
    if (!mapping.keeps_frequencies) {
        for (const char* key : edge_keys) {
            annotation.erase(key);
        }
    } else if (edges_are_offsets(annotation, captures)) {
        add_to_edges(annotation, -mapping.shift_hz);
    }
}

// ISO 8601, to the picosecond. Zeros after the microseconds are left out.
std::string datetime_text(const UtcTime& time) {
    constexpr std::int64_t picoseconds_per_second = 1'000'000'000'000;
    const std::int64_t picoseconds = std::llround(time.fraction * picoseconds_per_second);
    const std::time_t seconds = time.posix_seconds + picoseconds / picoseconds_per_second;
    std::tm date{};
    gmtime_r(&seconds, &date);
    std::string digits = fmt::format("{:012}", picoseconds % picoseconds_per_second);
    while (digits.size() > 6 && digits.ends_with("000")) {
        digits.resize(digits.size() - 3);
    }
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{}Z", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday,
                       date.tm_hour, date.tm_min, date.tm_sec, digits);
}

// The captures of an input that is not SigMF, at the input's samples and frequencies.
// After a change of rate a capture may start a part of a sample later, and its time is that of its first output.
Fields logged_captures(const Description& output, const Mapping& mapping) {
    Fields captures = Fields::array();
    for (const Capture& logged : output.captures ? *output.captures : Captures{}) {
        Fields& capture = captures.emplace_back(Fields{{"core:sample_start", logged.first_frame}});
        if (logged.centre_hz) {
            capture["core:frequency"] = *logged.centre_hz;
        }
        if (logged.time) {
            const long double exact = static_cast<long double>(logged.first_frame) * mapping.up / mapping.down;
            const auto frames_later = static_cast<double>(std::ceil(exact) - exact);
            capture["core:datetime"] =
                datetime_text(logged.time->later_by(frames_later / output.rate_hz.value_or(HUGE_VAL)));
        }
    }
    return captures;
}

}  // namespace

ParsedSigmf parse_sigmf(std::string_view text, const std::string& name) {
    const Checker check(name);
    Fields document = parse_document(text, name);
    const Fields global = Checker::field(document, "global");
    if (!global.is_object()) {
        check.refuse("global", global, "an object");
    }
    if (Checker::field(global, "core:metadata_only") == true) {
        fail("{} says that it is metadata only, with no samples", name);
    }
    check.sort_segments(document, "captures");
    check.sort_segments(document, "annotations");
    ParsedSigmf parsed{describe(global, check), {.trailing_bytes = check.count(global, "core:trailing_bytes")}};
    parsed.required_extensions = required_extensions(global);
    if (const Fields& dataset = Checker::field(global, "core:dataset"); !dataset.is_null()) {
        parsed.layout.dataset = dataset.is_string() ? dataset.get<std::string>() : "";
        const std::string& file = parsed.layout.dataset;
        if (file.empty() || file == "." || file == ".." ||
            std::ranges::any_of(file, [](char c) { return c == '/' || c == '\\' || (c >= 0 && c < ' '); })) {
            check.refuse("core:dataset", dataset, "the plain name of a file in the recording's own folder");
        }
    }
    const std::uint64_t offset = check.count(global, "core:offset");
    for (const Fields& capture : document["captures"]) {
        const std::uint64_t start = std::max(check.count(capture, "core:sample_start"), offset) - offset;
        const std::uint64_t frame_bytes = parsed.description.frame_bytes();
        if (const std::uint64_t bytes = check.count(capture, "core:header_bytes")) {
            parsed.layout.headers.push_back({std::min(start, UINT64_MAX / frame_bytes) * frame_bytes, bytes});
        }
    }
    if (!document["captures"].empty()) {
        parsed.description.centre_hz = check.number(document["captures"].front(), "core:frequency");
    }
    parsed.description.sigmf = std::make_shared<SigmfMetadata>(SigmfMetadata{std::move(document)});
    return parsed;
}

Captures sigmf_captures(const SigmfMetadata& metadata) {
    const std::string name = "the input's metadata";
    const Checker check(name);
    Captures captures;
    for (const Fields& capture : Checker::field(metadata.document, "captures")) {
        captures.push_back({check.count(capture, "core:sample_start"), check.number(capture, "core:frequency")});
    }
    return captures;
}

std::shared_ptr<const SigmfMetadata> recentred(const SigmfMetadata& metadata, double centre_hz) {
    const std::string name = "the input's metadata";
    const Checker check(name);
    Fields document = metadata.document;
    Fields& captures = document["captures"];
    if (captures.empty()) {
        captures.push_back({{"core:sample_start", 0}});
    }
    const double first_hz = check.number(captures.front(), "core:frequency").value_or(centre_hz);
    for (Fields& annotation : document["annotations"]) {
        add_to_edges(annotation, edges_are_offsets(annotation, captures) ? centre_hz : centre_hz - first_hz);
    }
    for (Fields& capture : captures) {
        capture["core:frequency"] = centre_hz + (check.number(capture, "core:frequency").value_or(first_hz) - first_hz);
    }
    return std::make_shared<SigmfMetadata>(SigmfMetadata{std::move(document)});
}

std::string sigmf_text(const Description& output, const Mapping& mapping, std::uint64_t frames) {
    Fields document = output.sigmf
                          ? output.sigmf->document
                          : Fields{{"captures", logged_captures(output, mapping)}, {"annotations", Fields::array()}};
    Fields& global = document["global"];
    const std::string name = "the input's metadata";
    const Checker check(name);
    const std::uint64_t offset = check.count(global, "core:offset");
    const auto place = [&](std::uint64_t sample, auto round) {
        const long double exact = static_cast<long double>(sample) * mapping.up / mapping.down;
        return static_cast<std::uint64_t>(std::min(round(exact), static_cast<long double>(largest_count)));
    };
    const auto down = [](long double x) { return std::floor(x); };
    const auto up = [](long double x) { return std::ceil(x); };
    const auto start_of = [&](const Fields& segment) {
        return std::max(check.count(segment, "core:sample_start"), offset) - offset;
    };

    // These describe the input's files.
    for (const char* key : {"core:sha512", "core:dataset", "core:trailing_bytes", "core:offset", "core:data_doi",
                            "core:meta_doi", "core:sample_rate"}) {
        global.is_object() ? void(global.erase(key)) : void();
    }
    global["core:datatype"] = output.encoding.sigmf_name();
    global["core:num_channels"] = output.channels;
    global.emplace("core:version", "1.2.0");
    if (output.rate_hz) {
        global["core:sample_rate"] = *output.rate_hz;
    }

    // A capture starts at the first output at or after its old start. An annotation is rounded outwards.
    Fields captures = Fields::array();
    for (Fields capture : document["captures"].empty() ? Fields::array({Fields::object()}) : document["captures"]) {
        const std::uint64_t start = place(start_of(capture), up);
        capture["core:sample_start"] = start;
        capture.erase("core:header_bytes");
        if (capture.contains("core:global_index")) {
            capture["core:global_index"] = place(check.count(capture, "core:global_index"), up);
        }
        const std::optional<double> hz = check.number(capture, "core:frequency");
        if (!mapping.keeps_frequencies) {
            capture.erase("core:frequency");
        } else if (!output.sigmf && !output.captures && output.centre_hz) {
            capture["core:frequency"] = *output.centre_hz;
        } else if (hz && (mapping.shift_hz != 0 || capture["core:frequency"].is_string())) {
            capture["core:frequency"] = *hz + mapping.shift_hz;
        }
        if (!captures.empty() && captures.back()["core:sample_start"] == start) {
            captures.back() = std::move(capture);
        } else if (start < frames || captures.empty()) {
            captures.push_back(std::move(capture));
        }
    }
    Fields annotations = Fields::array();
    for (Fields annotation : document["annotations"]) {
        move_edges(annotation, document["captures"], mapping);
        const std::uint64_t start = place(start_of(annotation), down);
        if (annotation.contains("core:sample_count")) {
            const std::uint64_t end = place(start_of(annotation) + check.count(annotation, "core:sample_count"), up);
            annotation["core:sample_count"] = std::max(std::min(end, frames), start) - start;
        }
        annotation["core:sample_start"] = start;
        if (start < frames) {
            annotations.push_back(std::move(annotation));
        }
    }
    document["captures"] = std::move(captures);
    document["annotations"] = std::move(annotations);
    for (const int indent : {4, -1}) {
        if (std::string text = document.dump(indent) + '\n'; text.size() <= longest_sigmf_metadata) {
            return text;
        }
    }
    fail("the output's metadata would be longer than the limit of {} MiB", longest_sigmf_metadata >> 20U);
}

}  // namespace tool
