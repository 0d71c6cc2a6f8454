// The arguments IN and OUT and their options, which every command that streams a recording shares.
#pragma once

#include <optional>
#include <string>

#include "tool/command.hpp"
#include "tool/difi/selector.hpp"
#include "tool/numbers.hpp"
#include "tool/recordings/reader.hpp"
#include "tool/steps/step.hpp"

namespace tool {

struct Input {
    std::string path;
    std::string device;

    /// A command that has a --channels of its own takes raw input of one channel.
    void add_to(CLI::App& command, bool with_channels = true) {
        command
            .add_option("IN", path, "SigMF, sound, CSV, .npy, raw samples or pcap; - for a pipe; or udp://ADDRESS:PORT")
            ->required();
        command.add_option("--format", options_.format,
                           fmt::format("What IN holds, if its name does not say: wav, csv, npy, {}", format_names));
        command.add_option("--rate", rate_, "The sample rate, such as 48k or 2.4M, if IN does not say")
            ->type_name("HZ");
        command.add_option("--center-frequency", centre_, "The radio frequency at the centre of IN, such as 1950M")
            ->type_name("HZ");
        command.add_flag("--iq", options_.iq, "Take two channels as I and Q");
        command.add_option("--channel", options_.channel, "Take only this channel; the first is 0")
            ->check(CLI::NonNegativeNumber);
        if (with_channels) {
            command.add_option("--channels", options_.channels, "How many channels a raw file interleaves")
                ->check(CLI::Range(std::size_t{1}, max_channels));
        }
        command.add_option("--skip-bytes", options_.skip_bytes, "The length of a header before raw samples")
            ->check(CLI::NonNegativeNumber);
        command.add_option("--time-axis", options_.time_axis, "The axis of a .npy file along which time runs");
        command.add_option("--time-column", time_column_, "A table's column of times, from 1, or none")->type_name("N");
        command.add_option("--samples", options_.frames, "Stop after this many in each channel")
            ->check(CLI::NonNegativeNumber);
        command.add_flag("--sequenced", options_.sequenced, "Each datagram begins with a little-endian 64-bit count");
        add_difi_options(command);
        add_device_option(command, device);
    }

    [[nodiscard]] Reader open() const {
        InputOptions options = options_;
        options.rate_hz = rate_ ? std::optional(parse_hz(*rate_, "--rate")) : std::nullopt;
        if (centre_) {
            options.centre_hz = parse_offset_hz(*centre_, "--center-frequency");
        }
        if (difi_stream_) {
            options.difi_stream = difi::parse_stream_choice(*difi_stream_);
        }
        if (time_column_) {
            const Step column = Step::from_option("", *time_column_, "--time-column");
            options.time_column = *time_column_ == "none" ? 0 : column.count(main_value, 1, max_channels);
        }
        return {path, options};
    }

private:
    void add_difi_options(CLI::App& command) {
        CLI::Option* flag =
            command.add_flag("--difi", options_.difi, "IN is DIFI (VITA 49.2), from udp:// or in a capture");
        command.add_option("--difi-bits", options_.difi_bits, "The bits of I and of Q; overrides the context packets")
            ->check(CLI::Range(difi::fewest_bits, difi::most_bits))
            ->needs(flag);
        command.add_option("--difi-stream", difi_stream_, "The DIFI stream to take, if there are several")
            ->type_name("ID[@PORT]")
            ->needs(flag);
    }

    InputOptions options_;
    std::optional<std::string> rate_;
    std::optional<std::string> centre_;
    std::optional<std::string> difi_stream_;
    std::optional<std::string> time_column_;
};

struct Endpoints : Input {
    std::string output;
    std::string output_format;

    void add_both_to(CLI::App& command, bool with_channels = true) {
        add_to(command, with_channels);
        command.add_option("OUT", output, "SigMF, sound, CSV, .npy or raw samples, or - for a pipe")->required();
        command.add_option("--out-format", output_format,
                           "OUT's samples, if not as they are computed or as its name says");
    }

    /// Refuses an output that would be written over the input.
    [[nodiscard]] Reader open_input() const {
        Reader reader = open();
        reader.require_distinct_from(output);
        return reader;
    }
};

inline void require_one_channel(const Reader& reader, std::string_view command) {
    if (reader.description().channels > 1) {
        wrong_usage("{} takes one channel, but {} has {}; give --channel or --iq", command, reader.name(),
                    reader.description().channels);
    }
}

}  // namespace tool
