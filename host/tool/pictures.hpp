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
void draw_spectrum(Canvas& canvas, const std::string& title, const Spectrogram& spectrogram);

/// Draws a filter's responses above its input and output spectra. The filter is centred on `shift_hz` in the input.
void draw_filter(Canvas& canvas, const std::string& title, const std::vector<Taps>& responses, double shift_hz,
                 const Spectrogram& before, const Spectrogram& after);

}  // namespace tool
