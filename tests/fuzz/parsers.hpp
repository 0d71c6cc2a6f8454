// Gives bytes to one of the parsers that the project has written, chosen by the first byte. A refusal is fine; any
// other exception, or anything that a sanitizer sees, is a fault.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "fuzz/difi.hpp"
#include "tool/recordings/headers.hpp"
#include "tool/recordings/kinds.hpp"
#include "tool/recordings/riff.hpp"
#include "tool/recordings/sigmf_metadata.hpp"
#include "tool/steps/step.hpp"
#include "tool/tables/extent.hpp"
#include "tool/taps/taps.hpp"

namespace clsignal::test {

inline bool feed_wav_parser(std::string_view bytes) {
    const tool::ReadAt read_at = tool::reading_at(bytes);
    const std::optional<tool::WavHeader> header = tool::read_wav_header(read_at);
    if (!header) {
        return false;
    }
    for (tool::SampleRun run = header->first_run; run.end() < bytes.size();) {
        const std::optional<tool::SampleRun> next = tool::run_after(read_at, run, "f");
        if (!next) {
            break;
        }
        if (next->start < run.end() || next->end() <= run.end()) {
            throw std::logic_error("the walk does not go forwards");
        }
        run = *next;
    }
    return true;
}

inline bool feed_table_parser(std::string_view bytes) {
    const tool::OpenBytes open = [bytes] { return tool::reading(bytes); };
    return tool::measure_table(open, "f", tool::read_table_layout(open, "f", {}), {}).rows > 0;
}

/// Returns whether the bytes were taken.
inline bool feed_parser(std::string_view input) try {
    const std::string_view bytes = input.substr(input.empty() ? 0 : 1);
    switch (input.empty() ? '\0' : input[0]) {
        case 'D':
            return feed_difi_packet(bytes);
        case 'F':
            return feed_frame_decoder(bytes);
        case 'S':
            return feed_difi_stream(bytes);
        case 'T':
            return feed_difi_timeline(bytes);
        case 'b':
            return tool::parse_blue_header(bytes, "f").start > 0;
        case 'c':
            return feed_table_parser(bytes);
        case 'f':
            return tool::facts_in_name(std::string(bytes)).has_value();
        case 'i':
            return !tool::parse_section_text(bytes, "f").empty();
        case 'k':
            return tool::kind_by_signature(bytes) != nullptr;
        case 'm':
            return !tool::parse_npy_rows(bytes, "f").empty();
        case 'n':
            return !tool::parse_npy_taps(bytes, "f").empty();
        case 'p':
            return !tool::Step::parse(std::string(bytes)).name.empty();
        case 'q':
            return tool::parse_sdriq_header(bytes, "f").start > 0;
        case 's':
            return !tool::sigmf_text(tool::parse_sigmf(bytes, "f").description, {3, 7, 1e6}, 1000).empty();
        case 'w':
            return feed_wav_parser(bytes);
        default: {
            const tool::Filter filter = tool::parse_tap_text(bytes, "f");
            return !filter.sections.empty() || !filter.responses.at(0).empty();
        }
    }
} catch (const std::runtime_error&) {
    return false;
}

}  // namespace clsignal::test
