#include "fft/group_exchange.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace clsignal::fft {
namespace {

constexpr std::size_t bank_bytes = 128;
constexpr Padding least_padding{32, 1};

// The cycles that the first warp needs to access one leg of its butterflies. `element_of` gives each item's element.
template <class ElementOf>
std::size_t cycles(const GroupDimensions& dimensions, std::size_t slot_words, const Padding& padding, bool across,
                   const ElementOf& element_of) {
    const std::size_t banks = bank_bytes / dimensions.scalar_bytes;
    std::array<std::size_t, bank_bytes> users{};
    for (std::size_t id = 0; id < std::min(banks, dimensions.items * dimensions.slots); ++id) {
        const std::size_t slot = across ? id % dimensions.slots : id / dimensions.items;
        const std::size_t item = across ? id / dimensions.slots : id % dimensions.items;
        ++users[(slot * slot_words + padding.place(element_of(item))) % banks];
    }
    return std::ranges::max(users);
}

// The mean over the first and the last leg of the scatter and of the gather.
double cycles_per_access(const GroupDimensions& dimensions, std::size_t slot_words, const Padding& padding,
                         const Exchange& x) {
    std::size_t sum = 0;
    for (const std::size_t last : {0U, 1U}) {
        sum += cycles(dimensions, slot_words, padding, x.from_across, [&](std::size_t b) {
            return b / x.done * x.done * x.radix + last * (x.radix - 1) * x.done + b % x.done;
        });
        sum += cycles(dimensions, slot_words, padding, x.to_across,
                      [&](std::size_t b) { return b + last * (dimensions.size - dimensions.size / x.next_radix); });
    }
    return static_cast<double>(sum) / 4;
}

// Gives each exchange the padding with the fewest conflicts that fits `plane_words`.
ExchangeLayout layout_within(const GroupDimensions& dimensions, const std::vector<Exchange>& exchanges,
                             std::size_t plane_words, std::size_t slot_words) {
    ExchangeLayout layout{.plane_words = plane_words, .slot_words = slot_words, .cycles_per_access = 0};
    for (const Exchange& exchange : exchanges) {
        const std::size_t span = exchange.done * exchange.radix;
        std::optional<double> fewest;
        Padding& best = layout.paddings.emplace_back();
        for (const Padding& padding : {Padding{}, Padding{span, exchange.done}, Padding{2 * span, exchange.done},
                                       Padding{4 * span, exchange.done}, least_padding}) {
            const double taken = cycles_per_access(dimensions, slot_words, padding, exchange);
            if (padding.place(dimensions.exchanged() - 1) < plane_words && taken < fewest.value_or(taken + 1)) {
                fewest = taken;
                best = padding;
            }
        }
        layout.cycles_per_access += fewest.value_or(0) / static_cast<double>(exchanges.size());
    }
    return layout;
}

}  // namespace

std::size_t least_slot_words(const GroupDimensions& dimensions) {
    return (dimensions.planes * least_padding.place(dimensions.exchanged())) | 1U;
}

// An odd slot length wins ties, since it also avoids conflicts when whole rows are staged in local memory.
ExchangeLayout best_layout(const GroupDimensions& dimensions, const std::vector<Exchange>& exchanges,
                           std::size_t room_bytes) {
    ExchangeLayout best =
        layout_within(dimensions, exchanges, least_padding.place(dimensions.exchanged()), least_slot_words(dimensions));
    const std::size_t strides = dimensions.slots > 1 ? bank_bytes / dimensions.scalar_bytes : 1;
    for (const std::size_t share : {32U, 16U, 8U}) {
        const std::size_t plane_words = dimensions.exchanged() + dimensions.exchanged() / share;
        for (std::size_t spare = 0; spare < strides && best.cycles_per_access > 1; ++spare) {
            const std::size_t slot_words = dimensions.planes * plane_words + spare;
            if (slot_words * dimensions.slots * dimensions.scalar_bytes <= room_bytes) {
                ExchangeLayout layout = layout_within(dimensions, exchanges, plane_words, slot_words);
                best = layout.cycles_per_access < best.cycles_per_access ? std::move(layout) : best;
            }
        }
    }
    return best;
}

}  // namespace clsignal::fft
