// Where the arrays of a batch lie in memory. Kernels read the same layout through cl/fft/io.cl.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clsignal/fft.hpp"

namespace clsignal::call {

/// Kernels number a transform's elements in 32 bits, and Bluestein's padding may double them.
inline constexpr std::size_t max_points = 1 << 30;

/// Index i moves to (i + rotation) % size, and `kept` of those places, from `start` on, exist in memory.
struct Axis {
    std::size_t size = 1;
    std::size_t rotation = 0;
    std::size_t start = 0;
    std::size_t kept = 1;
    std::size_t stride = 1;

    bool operator==(const Axis&) const = default;
};

struct IoLayout {
    std::vector<Axis> axes{};
    std::size_t distance = 0;
    bool may_overlap = false;  ///< Frames with a hop.

    /// An array of `shape`, of which the corner `kept` is stored, packed.
    static IoLayout packed(const Shape& shape, const Shape& kept);
    /// The same with the caller's strides and distance, which are checked. `name` is their option's.
    static IoLayout spaced(const Shape& shape, const Shape& kept, const Spacing& spacing, std::string_view name);

    /// Whether every element lies at its own number.
    [[nodiscard]] bool is_packed() const;
    /// Samples from the first element of `batch` arrays to the last.
    [[nodiscard]] std::size_t extent(std::size_t batch = 1) const;
    /// Whether all the samples within extent() belong to some array.
    [[nodiscard]] bool is_gapless(std::size_t batch) const;
    /// How many arrays lie in `size` samples. Refuses a size that is not a whole number of them.
    [[nodiscard]] std::size_t batch_in(std::size_t size) const;
    /// Refuses strides under which two elements of the batch would share a sample.
    void require_distinct(std::size_t batch, std::string_view name) const;

    /// The lengths of the stored part of an array.
    [[nodiscard]] Shape stored_shape() const;

    bool operator==(const IoLayout&) const = default;
};

/// Saturates.
std::size_t points_of(const Shape& shape);

/// Such as "480 x 640".
std::string to_text(const Shape& shape);

/// Refuses a shape with no axes or more than three, a zero length, or more than max_points.
void require_valid(const Shape& shape, std::string_view name);

}  // namespace clsignal::call
