// Which part of a signal a picture shows, and the options that choose it.
#pragma once

#include <optional>
#include <string>

#include "tool/command.hpp"
#include "tool/numbers.hpp"
#include "tool/recordings/recording.hpp"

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

/// Returns the frequency at which the axis shows the signal's 0 Hz.
/// Only complex samples at a known rate have a centre frequency.
double centre_of(const Description& signal);

/// Returns the frequency on the axis of a bin in a spectrum of `size` points. Bin 0 is the lowest.
double bin_frequency(const Description& signal, std::size_t size, double bin);

/// Returns the frequencies that `view` shows of a spectrum of `size` points. Refuses a range outside the signal's band.
Interval frequencies_shown(const Description& signal, const View& view, std::size_t size);

/// Returns the first frame of the view's time range, and the frame after its last. Refuses a range after the end.
std::pair<std::uint64_t, std::uint64_t> frames_shown(const Description& signal, const View& view);

/// Returns a size that gives the view enough bins, and that the recording is long enough for.
std::size_t size_for(const Description& signal, const View& view);

}  // namespace tool
