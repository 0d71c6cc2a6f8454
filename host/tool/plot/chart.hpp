// A box on a canvas with two labelled axes.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tool/plot/canvas.hpp"

namespace tool {

struct Axis {
    double from = 0;  ///< At the left, or at the bottom.
    double to = 1;
    std::string name{};  ///< An axis without a name has no ticks.
    std::string unit{};  ///< Hz and s take a prefix that suits the range.
    bool logarithmic = false;

    /// A fraction is 0 at `from`, and 1 at `to`.
    [[nodiscard]] double fraction_of(double value) const;
    [[nodiscard]] double value_at(double fraction) const;
};

class Chart {
public:
    /// Draws the grid.
    Chart(Canvas& canvas, const Box& box, Axis x, Axis y);

    [[nodiscard]] Point place(Point value) const;

    /// Draws a curve. If several points share a pixel column, the highest and the lowest are kept.
    void curve(const std::vector<Point>& values, Colour colour);
    /// Draws the frame, the ticks and the names, over what has been drawn.
    void label(bool ticks_on_right = false);
    /// Draws the legend in one right-aligned row above the box.
    void legend(const std::vector<std::pair<std::string, Colour>>& entries);

private:
    Canvas& canvas_;
    Box box_;
    Axis x_;
    Axis y_;
};

}  // namespace tool
