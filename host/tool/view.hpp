// Which part of a signal a picture shows, and the options that choose it.
#pragma once

#include <optional>
#include <string>

#include "tool/command.hpp"
#include "tool/numbers.hpp"

namespace tool {

struct View {
    std::optional<Interval> frequencies{};  ///< As on the axis, so with the centre frequency if that is known.
    std::optional<Interval> seconds{};
    std::optional<Interval> levels_db{};
    bool is_logarithmic = false;
    std::optional<std::size_t> channel{};

    /// Returns the options. This view must outlive the command.
    std::vector<CLI::Option*> add_to(CLI::App& command) {
        const auto add_range = [&](const std::string& name, std::optional<Interval>& range, auto parse,
                                   const std::string& help) {
            const auto set = [&range, name, parse](const std::string& text) {
                range = parse_interval(text, name, parse);
            };
            return command.add_option_function<std::string>(name, set, help)->type_name("LO:HI");
        };
        return {
            add_range("--frequency-range", frequencies, parse_offset_hz, "Show only these frequencies, as on the axis"),
            add_range("--time-range", seconds, parse_seconds, "Show only this part, in seconds from the start"),
            add_range("--level-range", levels_db, parse_decibels, "The range of the power scale, in dB"),
            command.add_flag("--log-frequency", is_logarithmic, "Make the frequency axis logarithmic")};
    }
};

}  // namespace tool
