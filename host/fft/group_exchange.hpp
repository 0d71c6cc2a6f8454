// The layout of local memory for cl/fft/group_passes.cl, chosen to minimise bank conflicts.
#pragma once

#include <cstddef>
#include <vector>

namespace clsignal::fft {

/// `words` unused words follow every `period` elements.
struct Padding {
    std::size_t period = 1;
    std::size_t words = 0;

    [[nodiscard]] std::size_t place(std::size_t element) const { return element + element / period * words; }
};

/// The exchange of points through local memory between a pass of `radix` and a pass of `next_radix`.
/// `done` is the product of the radices of the earlier passes.
/// "Across" means that neighbouring work-items take neighbouring transforms, not neighbouring points.
struct Exchange {
    std::size_t radix;
    std::size_t done;
    std::size_t next_radix;
    bool from_across;
    bool to_across;
};

struct GroupDimensions {
    std::size_t size;    ///< Points per transform.
    std::size_t items;   ///< Work-items per transform.
    std::size_t slots;   ///< Transforms per work-group.
    std::size_t planes;  ///< 1 if the real and the imaginary parts are exchanged one after the other, else 2.
    std::size_t scalar_bytes;
    std::size_t halves;  ///< 2 if the lower and the upper elements are exchanged one after the other, else 1.

    /// The elements that are in local memory at once.
    [[nodiscard]] std::size_t exchanged() const { return size / halves; }
};

struct ExchangeLayout {
    std::vector<Padding> paddings{};  ///< One for each exchange.
    std::size_t plane_words = 0;      ///< The padded length of one transform's real or imaginary parts.
    std::size_t slot_words = 0;       ///< The local memory of one transform.
    double cycles_per_access = 1;     ///< 1 if there are no bank conflicts within a warp.
};

/// The words of local memory for each transform with the default padding.
std::size_t least_slot_words(const GroupDimensions& dimensions);

/// Returns the layout with the fewest bank conflicts that fits `room_bytes`. The banks are taken to span 128 bytes.
ExchangeLayout best_layout(const GroupDimensions& dimensions, const std::vector<Exchange>& exchanges,
                           std::size_t room_bytes);

}  // namespace clsignal::fft
