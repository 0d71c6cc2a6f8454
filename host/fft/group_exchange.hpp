// Where the points of cl/fft/group_passes.cl lie in local memory, chosen by counting bank conflicts.
#pragma once

#include <cstddef>
#include <vector>

namespace clsignal::fft {

/// After every `period` elements come `words` spare ones.
struct Padding {
    std::size_t period = 1;
    std::size_t words = 0;

    [[nodiscard]] std::size_t place(std::size_t element) const { return element + element / period * words; }
};

/// The hand-over from a pass of `radix`, after passes whose product is `done`, to one of `next_radix`. With `across`,
/// neighbouring work-items take neighbouring transforms.
struct Exchange {
    std::size_t radix;
    std::size_t done;
    std::size_t next_radix;
    bool from_across;
    bool to_across;
};

struct GroupShape {
    std::size_t size;
    std::size_t items;
    std::size_t slots;
    std::size_t planes;  ///< 1 if the real and the imaginary parts take turns, else 2.
    std::size_t scalar_bytes;
};

struct ExchangeLayout {
    std::vector<Padding> paddings{};  ///< One for each exchange.
    std::size_t plane_words = 0;
    std::size_t slot_words = 0;
    double cycles_per_access = 1;  ///< 1 if no two work-items of a warp ever meet in a bank.
};

/// The words for each slot that always suffice.
std::size_t least_slot_words(const GroupShape& shape);

/// The layout with the fewest conflicts in 128 bytes of banks, among those within `room_bytes`.
ExchangeLayout best_layout(const GroupShape& shape, const std::vector<Exchange>& exchanges, std::size_t room_bytes);

}  // namespace clsignal::fft
