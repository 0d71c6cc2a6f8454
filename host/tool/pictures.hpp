// The pictures that the commands draw.
#pragma once

#include <string>

#include "tool/analysis.hpp"
#include "tool/plot/canvas.hpp"
#include "tool/taps/taps.hpp"

namespace tool {

/// Opens a canvas of the size that draw_spectrum() and draw_filter() expect.
std::unique_ptr<Canvas> open_picture(const std::string& path);

/// The mean spectrum above a waterfall.
void draw_spectrum(Canvas& canvas, const std::string& title, const Spectrogram& spectrogram, const View& view);

struct FilterResponse {
    Filter filter;
    double shift_hz = 0;  ///< The offset in the input on which the filter is centred.
    double gain = 1;
    bool runs_twice = false;  ///< Forwards and backwards.
};

/// Draws a filter's responses above its input and output spectra.
void draw_filter(Canvas& canvas, const std::string& title, const FilterResponse& response, const Spectrogram& before,
                 const Spectrogram& after, const View& view = {});

}  // namespace tool
