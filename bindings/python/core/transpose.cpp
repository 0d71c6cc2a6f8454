// Copies a transposed matrix in tiles. NumPy's own copy walks whole columns, and so misses the cache on every element.
#include <algorithm>
#include <array>
#include <cstring>

#include "common/fail.hpp"
#include "core.hpp"

namespace clsignal::python {
namespace {

using Source = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;
using Target = nb::ndarray<nb::ndim<2>, nb::device::cpu>;

// A tile passes through a local copy, since rows that are a power of two apart would evict each other from the cache.
template <std::ptrdiff_t Bytes>
void copy_in_tiles(const Source& source, const Target& target) {
    constexpr std::ptrdiff_t side = 32;
    alignas(64) std::array<std::byte, std::size_t{side * side * Bytes}> tile{};
    const auto rows = static_cast<std::ptrdiff_t>(target.shape(0));
    const auto columns = static_cast<std::ptrdiff_t>(target.shape(1));
    const std::ptrdiff_t source_pitch = source.stride(1) * Bytes;
    const std::ptrdiff_t target_pitch = target.stride(0) * Bytes;
    for (std::ptrdiff_t top = 0; top < rows; top += side) {
        const std::ptrdiff_t height = std::min(side, rows - top);
        for (std::ptrdiff_t left = 0; left < columns; left += side) {
            const std::ptrdiff_t width = std::min(side, columns - left);
            const std::byte* from = static_cast<const std::byte*>(source.data()) + left * source_pitch + top * Bytes;
            std::byte* to = static_cast<std::byte*>(target.data()) + top * target_pitch + left * Bytes;
            for (std::ptrdiff_t column = 0; column < width; ++column) {
                std::copy_n(from + column * source_pitch, height * Bytes, tile.data() + column * side * Bytes);
            }
            for (std::ptrdiff_t row = 0; row < height; ++row) {
#pragma GCC unroll 8
                for (std::ptrdiff_t column = 0; column < width; ++column) {
                    std::memcpy(to + row * target_pitch + column * Bytes, tile.data() + (column * side + row) * Bytes,
                                Bytes);
                }
            }
        }
    }
}

// The source's columns and the target's rows are contiguous.
void copy_transposed(const Source& source, const Target& target) {
    if (source.dtype() != target.dtype() || source.shape(0) != target.shape(0) || source.shape(1) != target.shape(1) ||
        source.stride(0) != 1 || target.stride(1) != 1) {
        refuse("the arrays of a transposed copy do not match");
    }
    switch (source.itemsize()) {
        case 4:
            return copy_in_tiles<4>(source, target);
        case 8:
            return copy_in_tiles<8>(source, target);
        case 16:
            return copy_in_tiles<16>(source, target);
        default:
            refuse("a transposed copy takes elements of 4, 8 or 16 bytes");
    }
}

}  // namespace

void bind_transpose(nb::module_& module) { module.def("copy_transposed", copy_transposed, WithoutGil()); }

}  // namespace clsignal::python
