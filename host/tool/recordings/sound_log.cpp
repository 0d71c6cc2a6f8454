#include "tool/recordings/sound_log.hpp"

#include <algorithm>
#include <string>

#include "tool/numbers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

bool has_any_of(std::string_view line, std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return line.find(phrase) != none; });
}

bool is_warning(std::string_view line) {
    return has_any_of(lower_case(line), {"(should be", "***", "error :", "error:", "warning :", "corrupt", "truncated",
                                         "reports a hole", "end-of-stream", "junk after"});
}

// Whether the line only says that a placeholder exceeds the file. libsndfile then reads to the end of the file.
bool names_a_placeholder(std::string_view line) {
    std::string_view stated = trimmed(line.substr(0, std::min(line.find("(should be"), line.find("> file length"))));
    stated.remove_prefix(stated.rfind(' ') + 1);
    const double length = number_in(stated).value_or(0);
    return length < 0 || length >= smallest_placeholder_length;
}

bool is_harmless(std::string_view line, bool has_length) {
    // The data chunk has a length of its own, except in Wave64, whose "riff" is therefore not listed.
    const bool is_on_whole_length = has_any_of(line, {"RIFF :", "RIFX :", "FORM :", "Riff size"});
    const bool is_on_unused_field = has_any_of(line, {"Bytes/sec", "Block Align", "(unknown marker)", "hannel mask"});
    // Whole files get these two: for the padding after GSM's last block, and for a read after Ogg's last page.
    const bool is_routine = has_any_of(line, {"data chunk seems to be truncated"}) ||
                            (has_length && has_any_of(line, {"File ended unexpectedly"}));
    // AIFF states its length twice. The line on the SSND chunk shows whether that chunk is whole.
    const bool is_on_second_length = has_any_of(line, {"Frame count read from", "calculated from length of"});
    return is_on_whole_length || is_on_second_length || is_on_unused_field || is_routine || names_a_placeholder(line);
}

}  // namespace

std::optional<std::string_view> first_harmful_warning(std::string_view log, bool has_length) {
    while (!log.empty()) {
        const std::string_view line = log.substr(0, log.find('\n'));
        if (is_warning(line) && !is_harmless(line, has_length)) {
            return trimmed(line);
        }
        log.remove_prefix(std::min(log.size(), line.size() + 1));
    }
    return std::nullopt;
}

}  // namespace tool
