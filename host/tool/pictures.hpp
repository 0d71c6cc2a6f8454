// The pictures that the commands draw.
#pragma once

#include <string>

#include "tool/analysis.hpp"
#include "tool/plot/canvas.hpp"
#include "tool/taps/taps.hpp"

namespace tool {

/// A canvas of the size that both take.
std::unique_ptr<Canvas> open_picture(const std::string& path);

/// The mean spectrum above a waterfall.
void draw_spectrum(Canvas& canvas, const std::string& title, const Spectrogram& spectrogram);

/// A filter's responses above the spectra before and after it. It was centred on `shift_hz` of its input.
void draw_filter(Canvas& canvas, const std::string& title, const std::vector<Taps>& responses, double shift_hz,
                 const Spectrogram& before, const Spectrogram& after);

}  // namespace tool
