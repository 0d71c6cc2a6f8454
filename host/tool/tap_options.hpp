// The options by which commands are given taps.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tool/endpoints.hpp"
#include "tool/taps/taps.hpp"

namespace tool {

bool has_imaginary_parts(const Taps& taps);
std::vector<double> real_parts(const Taps& taps);

/// For the commands that take one set of real taps. `up` is how many times the recording's rate they run at.
std::vector<double> read_real_taps(const std::string& path, const Reader& reader, const Endpoints& ends,
                                   std::size_t up = 1);

/// A file, or a design.
struct FilterOptions {
    std::optional<std::string> taps, lowpass, highpass, bandpass, transition;
    double attenuation_db = 80;

    void add_to(CLI::App& command);
    /// One, or one for each channel of the output.
    [[nodiscard]] std::vector<Taps> responses(const Reader& reader, const Endpoints& ends) const;
};

}  // namespace tool
