// The edge modes by their definition.
#pragma once

#include "support/testing.hpp"

namespace clsignal::test {

inline constexpr std::array every_edge_mode{Edges::zeros, Edges::odd, Edges::even, Edges::constant, Edges::wrap};

/// The value at any index of a sequence whose values from 0 to `length` - 1 are `inside(index)`.
inline cf64 extended(const std::function<cf64(long)>& inside, long length, long index, Edges edges) {
    const long nearest = std::clamp(index, 0L, length - 1);
    if (index == nearest || edges == Edges::constant || (length == 1 && edges != Edges::zeros)) {
        return inside(nearest);
    }
    switch (edges) {
        case Edges::odd:
            return 2.0 * inside(nearest) - extended(inside, length, 2 * nearest - index, edges);
        case Edges::even:
            return extended(inside, length, 2 * nearest - index, edges);
        case Edges::wrap:
            return inside((index % length + length) % length);
        default:
            return 0;
    }
}

}  // namespace clsignal::test
