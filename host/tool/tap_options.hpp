// The command-line options that give a command its taps.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tool/endpoints.hpp"
#include "tool/taps/taps.hpp"

namespace tool {

bool has_imaginary_parts(const Taps& taps);
std::vector<double> real_parts(const Taps& taps);

/// Reads one set of real taps. The taps run at `up` times the recording's rate.
std::vector<double> read_real_taps(const std::string& path, const Reader& reader, const Endpoints& endpoints,
                                   std::size_t up = 1);

/// A filter, given either as a file of taps or as a design specification.
struct FilterOptions {
    std::optional<std::string> taps, lowpass, highpass, bandpass, transition;
    double attenuation_db = 80;

    void add_to(CLI::App& command);
    /// Returns one impulse response, or one for each output channel.
    [[nodiscard]] std::vector<Taps> responses(const Reader& reader, const Endpoints& endpoints) const;
};

}  // namespace tool
