#include "tool/plot/canvas.hpp"

#include <cairo-svg.h>
#include <cairo.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <vector>

#include "tool/failure.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

bool is_svg(const std::string& path) {
    const std::string lower = lower_case(path);
    if (!lower.ends_with(".svg") && !lower.ends_with(".png")) {
        wrong_usage("a picture's name must end in .png or .svg, and {} does not", path);
    }
    return lower.ends_with(".svg");
}

cairo_status_t append(void* bytes, const unsigned char* data, unsigned length) {
    static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), length);
    return CAIRO_STATUS_SUCCESS;
}

void use(cairo_t* pen, Colour colour) { cairo_set_source_rgb(pen, colour.red, colour.green, colour.blue); }

// The colour map as Cairo's pixels, in steps that are finer than the pixels' own.
std::vector<std::uint32_t> colour_map_pixels() {
    constexpr int steps = 1024;
    const auto level = [](double part) { return static_cast<std::uint32_t>(std::lround(255 * part)); };
    std::vector<std::uint32_t> pixels;
    for (int step = 0; step <= steps; ++step) {
        const Colour colour = colour_map(static_cast<double>(step) / steps);
        pixels.push_back(level(colour.red) << 16U | level(colour.green) << 8U | level(colour.blue));
    }
    return pixels;
}

// Cairo's own PNG writer compresses hard, which takes longer than all the rest of a small job.
std::string png_of(cairo_surface_t* surface, const std::string& name) {
    cairo_surface_flush(surface);
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(cairo_image_surface_get_width(surface));
    image.height = static_cast<png_uint_32>(cairo_image_surface_get_height(surface));
    image.format = PNG_FORMAT_RGB;
    image.flags = PNG_IMAGE_FLAG_FAST;
    const unsigned char* pixels = cairo_image_surface_get_data(surface);
    std::vector<std::uint8_t> rgb(PNG_IMAGE_SIZE(image));
    for (std::size_t i = 0; i < rgb.size() / 3; ++i) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, pixels + i * sizeof pixel, sizeof pixel);
        rgb[3 * i] = static_cast<std::uint8_t>(pixel >> 16U);
        rgb[3 * i + 1] = static_cast<std::uint8_t>(pixel >> 8U);
        rgb[3 * i + 2] = static_cast<std::uint8_t>(pixel);
    }
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0) {
        fail("cannot draw {}: {}", name, image.message);
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace

// A helix in Ottosson's Oklab space: lightness and hue move at steady rates, so every step is equally long there.
Colour colour_map(double fraction) {
    const double t = fraction > 0 ? std::min(fraction, 1.0) : 0;
    const double lightness = 0.24 + 0.7 * t;
    const double hue = (305 - 200 * t) * std::numbers::pi / 180;
    const double a = 0.095 * std::cos(hue);
    const double b = 0.095 * std::sin(hue);
    const double l = std::pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    const double m = std::pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    const double s = std::pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    const auto encoded = [](double linear) {
        return std::clamp(linear > 0.0031308 ? 1.055 * std::pow(linear, 1 / 2.4) - 0.055 : 12.92 * linear, 0.0, 1.0);
    };
    return {encoded(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
            encoded(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
            encoded(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

Canvas::Canvas(const std::string& path, double width, double height)
    : svg_(is_svg(path)),
      file_(path),
      surface_(svg_ ? cairo_svg_surface_create_for_stream(append, &bytes_, width, height)
                    : cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(width), static_cast<int>(height)),
               cairo_surface_destroy),
      pen_(cairo_create(surface_.get()), cairo_destroy) {
    cairo_select_font_face(pen_.get(), "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    const std::unique_ptr<cairo_font_options_t, void (*)(cairo_font_options_t*)> options(cairo_font_options_create(),
                                                                                         cairo_font_options_destroy);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(pen_.get(), options.get());
    cairo_set_line_join(pen_.get(), CAIRO_LINE_JOIN_ROUND);
    fill({0, 0, width, height}, {1, 1, 1});
}

void Canvas::line(std::span<const Point> points, Colour colour, double width, const Box& clip) {
    cairo_t* pen = pen_.get();
    cairo_save(pen);
    cairo_rectangle(pen, clip.left, clip.top, clip.width, clip.height);
    cairo_clip(pen);
    for (const Point& point : points) {
        if (std::isnan(point.x + point.y)) {
            cairo_new_sub_path(pen);
        } else {
            cairo_line_to(pen, std::clamp(point.x, -1e5, 1e5), std::clamp(point.y, -1e5, 1e5));
        }
    }
    use(pen, colour);
    cairo_set_line_width(pen, width);
    cairo_stroke(pen);
    cairo_restore(pen);
}

void Canvas::fill(const Box& box, Colour colour) {
    use(pen_.get(), colour);
    cairo_rectangle(pen_.get(), box.left, box.top, box.width, box.height);
    cairo_fill(pen_.get());
}

void Canvas::dot(Point centre, double radius, Colour colour) {
    use(pen_.get(), colour);
    cairo_new_path(pen_.get());
    cairo_arc(pen_.get(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
    cairo_fill(pen_.get());
}

void Canvas::image(const Box& box, std::span<const double> values, std::size_t columns) {
    const std::size_t rows = values.size() / columns;
    const decltype(surface_) pixels(
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(columns), static_cast<int>(rows)),
        cairo_surface_destroy);
    unsigned char* data = cairo_image_surface_get_data(pixels.get());
    if (data == nullptr) {
        fail("cannot draw {}: {}", file_.name(), cairo_status_to_string(cairo_surface_status(pixels.get())));
    }
    const auto stride = static_cast<std::size_t>(cairo_image_surface_get_stride(pixels.get()));
    const std::vector<std::uint32_t> palette = colour_map_pixels();
    const auto steps = static_cast<double>(palette.size() - 1);
    constexpr std::uint32_t grey_pixel = 0xD0D0D0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double fraction = values[i] > 0 ? std::min(values[i], 1.0) : 0;
        const std::uint32_t pixel =
            std::isnan(values[i]) ? grey_pixel : palette[static_cast<std::size_t>(std::lround(fraction * steps))];
        std::memcpy(data + i / columns * stride + i % columns * sizeof pixel, &pixel, sizeof pixel);
    }
    cairo_surface_mark_dirty(pixels.get());
    cairo_t* pen = pen_.get();
    cairo_save(pen);
    cairo_translate(pen, box.left, box.top);
    cairo_scale(pen, box.width / static_cast<double>(columns), box.height / static_cast<double>(rows));
    cairo_set_source_surface(pen, pixels.get(), 0, 0);
    cairo_pattern_set_filter(cairo_get_source(pen), CAIRO_FILTER_NEAREST);
    cairo_paint(pen);
    cairo_restore(pen);
}

double Canvas::text(Point at, std::string_view words, const Lettering& lettering) {
    cairo_t* pen = pen_.get();
    // Text that is not valid UTF-8 would make Cairo fail the whole picture, and a file's name may be such text.
    const std::string safe = shown(words, words.size());
    cairo_text_extents_t extents{};
    cairo_save(pen);
    use(pen, ink);
    cairo_set_font_size(pen, lettering.size);
    cairo_text_extents(pen, safe.c_str(), &extents);
    cairo_translate(pen, at.x, at.y);
    cairo_rotate(pen, lettering.upright ? -std::numbers::pi / 2 : 0);
    cairo_move_to(pen, -lettering.align * extents.x_advance, 0.36 * lettering.size);
    cairo_show_text(pen, safe.c_str());
    cairo_new_path(pen);
    cairo_restore(pen);
    return extents.x_advance;
}

void Canvas::commit() {
    const cairo_status_t status = cairo_status(pen_.get());
    if (status == CAIRO_STATUS_SUCCESS && !svg_) {
        bytes_ = png_of(surface_.get(), file_.name());
    }
    cairo_surface_finish(surface_.get());
    if (status != CAIRO_STATUS_SUCCESS) {
        fail("cannot draw {}: {}", file_.name(), cairo_status_to_string(status));
    }
    file_.write(bytes_);
    file_.commit();
}

}  // namespace tool
