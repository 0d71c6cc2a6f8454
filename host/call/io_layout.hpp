// Where the arrays of a batch lie in memory. Kernels read the same layout through cl/fft/io.cl.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clsignal/fft.hpp"

namespace clsignal::call {

/// Kernels index a transform's elements in 32 bits, and Bluestein's padding may double the count.
inline constexpr std::size_t max_points = 1 << 30;

/// One axis of an array. Index i maps to position (i + rotation) % size, which implements an fftshift.
/// Only the `kept` positions from `start` on are stored, `stride` samples apart. The rest is padding or is cropped.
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
    std::size_t distance = 0;  ///< The samples from the start of one array to the start of the next.
    bool may_overlap = false;  ///< Set for input frames with a hop, which may share samples.

    /// A contiguous row-major layout that stores the first kept[i] elements along each axis i of `shape`.
    static IoLayout packed(const Shape& shape, const Shape& kept);
    /// Like packed(), with the caller's strides and distance, which are checked. `name` names the option in errors.
    static IoLayout spaced(const Shape& shape, const Shape& kept, const Spacing& spacing, std::string_view name);

    /// Whether each array is stored whole, unrotated and contiguous, in row-major order.
    [[nodiscard]] bool is_packed() const;
    /// The number of samples from the first element of `batch` arrays to the last, inclusive.
    [[nodiscard]] std::size_t extent(std::size_t batch = 1) const;
    /// Whether all the samples within extent() belong to some array.
    [[nodiscard]] bool is_gapless(std::size_t batch) const;
    /// Returns the number of arrays in `size` samples. Refuses a size that is not a whole number of arrays.
    [[nodiscard]] std::size_t batch_in(std::size_t size) const;
    /// Refuses strides under which two elements of the batch would share a sample.
    void require_distinct(std::size_t batch, std::string_view name) const;

    struct Overlap {
        std::size_t stride;
        std::size_t covered;  ///< The samples that the shorter strides cover.
    };
    /// The stride under which two elements of the batch would share a sample, if there is one.
    [[nodiscard]] std::optional<Overlap> overlap_in(std::size_t batch) const;

    /// The offset of a stored element. Stored elements are numbered in row-major order, array after array.
    [[nodiscard]] std::size_t offset_of(std::size_t element) const;
    /// The lengths of the stored part of an array.
    [[nodiscard]] Shape stored_shape() const;

    bool operator==(const IoLayout&) const = default;
};

/// Returns the product of the lengths, or SIZE_MAX on overflow.
std::size_t points_of(const Shape& shape);

/// Such as "480 x 640".
std::string to_text(const Shape& shape);

/// Refuses a shape with no axes or more than three, a zero length, or more than max_points.
void require_valid(const Shape& shape, std::string_view name);

}  // namespace clsignal::call
