// IN, OUT and their formats, as every command that streams a file takes them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tool/command.hpp"
#include "tool/formats.hpp"

namespace tool {

struct Endpoints {
    std::string input;
    std::string output;
    std::string input_format_name;
    std::string output_format_name;
    std::string device;

    void add_to(CLI::App& command) {
        command.add_option("IN", input, "A raw file, or - for standard input")->required();
        command.add_option("OUT", output, "A raw file, or - for standard output")->required();
        command.add_option("--format", input_format_name,
                           fmt::format("IN's samples, if its extension does not say: {}", format_names));
        command.add_option("--out-format", output_format_name, "OUT's samples, likewise");
        add_device_option(command, device);
    }

    [[nodiscard]] Format input_format() const {
        const std::optional<Format> format = given_format(input, input_format_name, "--format");
        if (!format) {
            wrong_usage("cannot tell what samples {} holds; if it is a raw file, give --format {}",
                        input == "-" ? "standard input" : input, format_names);
        }
        return *format;
    }

    /// Nothing if OUT has no extension, and so takes the samples as they are computed.
    [[nodiscard]] std::optional<Format> output_format() const {
        const std::optional<Format> format = given_format(output, output_format_name, "--out-format");
        if (!format && std::filesystem::path(output).has_extension()) {
            wrong_usage("cannot tell what samples {} should hold; for a raw file, give --out-format {}", output,
                        format_names);
        }
        return format;
    }
};

}  // namespace tool
