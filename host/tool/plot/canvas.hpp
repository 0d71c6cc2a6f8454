// A picture, drawn with Cairo and saved as PNG or SVG.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "tool/output_file.hpp"

struct _cairo;
struct _cairo_surface;

namespace tool {

struct Colour {
    double red, green, blue;
};

struct Point {
    double x, y;
};

struct Box {
    double left, top, width, height;

    [[nodiscard]] double right() const { return left + width; }
    [[nodiscard]] double bottom() const { return top + height; }
};

inline constexpr Colour ink{0.13, 0.13, 0.15};
inline constexpr Colour faint{0.88, 0.88, 0.9};
inline constexpr Colour grey{0.58, 0.58, 0.62};
inline constexpr Colour blue{0, 0.42, 0.7};
inline constexpr Colour orange{0.85, 0.4, 0};

/// A perceptually uniform colour map, from dark blue at 0 to yellow at 1.
Colour colour_map(double fraction);

struct Lettering {
    double size = 13;
    double align = 0;  ///< 0 puts the text's start at the point, and 1 its end.
    bool upright = false;
};

/// The file is opened at once, so that a bad path fails before any work. The file gets its name at commit().
class Canvas {
public:
    /// Refuses a path that ends in neither .png nor .svg.
    Canvas(const std::string& path, double width, double height);

    void line(std::span<const Point> points, Colour colour, double width, const Box& clip);
    void fill(const Box& box, Colour colour);
    void dot(Point centre, double radius, Colour colour);
    /// `values` are fractions for the colour map, row after row. A NaN is drawn in grey.
    void image(const Box& box, std::span<const double> values, std::size_t columns);
    /// Draws text whose height is centred on the point. Returns the text's length.
    double text(Point at, std::string_view words, const Lettering& lettering = {});

    void commit();

private:
    bool svg_;
    OutputFile file_;
    std::string bytes_;
    std::unique_ptr<_cairo_surface, void (*)(_cairo_surface*)> surface_;
    std::unique_ptr<_cairo, void (*)(_cairo*)> pen_;
};

}  // namespace tool
