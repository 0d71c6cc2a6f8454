#include "call/io_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/fail.hpp"
#include "math/integers.hpp"

namespace clsignal::call {
namespace {

// Larger than any real buffer, and small enough that the sum of a few extents cannot overflow.
constexpr std::size_t max_extent = std::size_t{1} << 56;

std::size_t reach(std::size_t count, std::size_t stride) {
    return std::min(math::saturating_product(count - 1, stride), max_extent);
}

}  // namespace

std::size_t points_of(const Shape& shape) {
    std::size_t points = 1;
    for (const std::size_t length : shape) {
        points = math::saturating_product(points, length);
    }
    return points;
}

std::string to_text(const Shape& shape) { return fmt::format("{}", fmt::join(shape, " x ")); }

void require_valid(const Shape& shape, std::string_view name) {
    if (shape.empty() || shape.size() > 3) {
        refuse("{} has {} axes, but must have from 1 to 3", name, shape.size());
    }
    if (std::ranges::count(shape, 0U) > 0) {
        refuse("{} is {}, but no length may be zero", name, to_text(shape));
    }
    if (points_of(shape) > max_points) {
        refuse("{} is {}, but the limit is {} points in all", name, to_text(shape), max_points);
    }
}

IoLayout IoLayout::packed(const Shape& shape, const Shape& kept) {
    IoLayout layout{.axes = std::vector<Axis>(shape.size()), .distance = 1};
    for (std::size_t i = shape.size(); i-- > 0;) {
        layout.axes[i] = {.size = shape[i], .kept = kept[i], .stride = layout.distance};
        layout.distance *= kept[i];
    }
    return layout;
}

IoLayout IoLayout::spaced(const Shape& shape, const Shape& kept, const Spacing& spacing, std::string_view name) {
    IoLayout layout = packed(shape, kept);
    if (!spacing.strides.empty()) {
        if (spacing.strides.size() != shape.size()) {
            refuse("{}.strides has {} values, but the shape has {} axes", name, spacing.strides.size(), shape.size());
        }
        layout.distance = 1;
        for (std::size_t i = 0; i < shape.size(); ++i) {
            layout.axes[i].stride = spacing.strides[i];
            layout.distance = std::max(layout.distance, reach(kept[i] + 1, spacing.strides[i]));
        }
    }
    layout.distance = spacing.distance > 0 ? spacing.distance : layout.distance;
    if (layout.extent(2) >= max_extent) {
        refuse("the strides or the distance of {} overflow: they reach beyond {} samples", name, max_extent);
    }
    layout.require_distinct(2, name);
    return layout;
}

bool IoLayout::is_packed() const {
    std::size_t stride = 1;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
        if (*axis != Axis{.size = axis->size, .kept = axis->size, .stride = stride}) {
            return false;
        }
        stride *= axis->size;
    }
    return true;
}

std::size_t IoLayout::extent(std::size_t batch) const {
    if (batch == 0) {
        return 0;
    }
    std::size_t last = reach(batch, distance);
    for (const Axis& axis : axes) {
        last += reach(axis.kept, axis.stride);
    }
    return last + 1;
}

bool IoLayout::is_gapless(std::size_t batch) const {
    std::size_t samples = batch;
    for (const Axis& axis : axes) {
        samples = math::saturating_product(samples, axis.kept);
    }
    return samples == extent(batch);
}

// The buffer may end at the last array's last element, or be padded to a whole distance.
std::size_t IoLayout::batch_in(std::size_t size) const {
    const std::size_t one = extent();
    if (size >= one && (size - one) % distance == 0) {
        return (size - one) / distance + 1;
    }
    if (size == 0 || (distance > one && size % distance == 0)) {
        return size / distance;
    }
    refuse(
        "input has {} samples, which is not a whole number of transforms: the first takes {}, and each other {} more",
        size, one, distance);
}

// Each stride must exceed the span that all the smaller strides cover.
std::optional<IoLayout::Overlap> IoLayout::overlap_in(std::size_t batch) const {
    std::array<Axis, 4> all{};
    std::ranges::copy(axes, all.begin());
    all.back() = {.kept = may_overlap ? 1 : batch, .stride = distance};
    std::ranges::sort(all, {}, &Axis::stride);
    std::size_t reached = 0;
    for (const Axis& axis : all) {
        if (axis.kept <= 1) {
            continue;
        }
        if (axis.stride <= reached) {
            return Overlap{axis.stride, reached + 1};
        }
        reached += reach(axis.kept, axis.stride);
    }
    return std::nullopt;
}

void IoLayout::require_distinct(std::size_t batch, std::string_view name) const {
    if (const std::optional<Overlap> overlap = overlap_in(batch)) {
        refuse(
            "the strides and the distance of {} overlap in a batch of {}: a step of {} lies within the {} "
            "samples that the shorter steps cover",
            name, batch, overlap->stride, overlap->covered);
    }
}

std::size_t IoLayout::offset_of(std::size_t element) const {
    std::size_t offset = 0;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
        offset += element % axis->kept * axis->stride;
        element /= axis->kept;
    }
    return offset + element * distance;
}

Shape IoLayout::stored_shape() const {
    Shape shape;
    for (const Axis& axis : axes) {
        shape.push_back(axis.kept);
    }
    return shape;
}

}  // namespace clsignal::call
