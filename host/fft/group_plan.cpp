#include "fft/group_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "fft/radices.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

// Global memory transactions are at least 32 bytes long, and most efficient at 128 bytes.
constexpr std::size_t fewest_columns = 4;
constexpr std::size_t wanted_columns = 16;

// More points would spill out of a work-item's registers.
constexpr std::size_t most_bytes_per_item = 256;

// With fewer work-items on a row, half of each 128-byte transaction would be wasted.
constexpr std::size_t fewest_row_items = 8;

void add_exchanges(std::vector<Exchange>& exchanges, const std::vector<std::size_t>& radices, bool first_across,
                   bool across) {
    for (std::size_t pass = 0, done = 1; pass + 1 < radices.size(); done *= radices[pass++]) {
        exchanges.push_back({radices[pass], done, radices[pass + 1], pass == 0 ? first_across : across, across});
    }
}

// Appends the passes' twiddles to `table`, and returns the pass list for the kernel.
std::string list_passes(const std::vector<std::size_t>& radices, std::size_t size, std::span<const Padding> paddings,
                        dispatch::Table& table) {
    const math::Roots roots(size);
    std::string list;
    std::size_t done = 1;
    for (std::size_t pass = 0; pass < radices.size(); ++pass) {
        const std::size_t radix = radices[pass];
        const bool last = pass + 1 == radices.size();
        const Padding padding = last ? Padding{} : paddings[pass];
        list += pass_entry(
            {radix, done, table.complex_size(), last ? 0 : radices[pass + 1], padding.period, padding.words});
        for (std::size_t leg = 1; leg < radix; ++leg) {
            for (std::size_t k = 0; k < done; ++k) {
                table.add(roots(k * leg * (size / (done * radix))));
            }
        }
        done *= radix;
    }
    return list;
}

}  // namespace

std::optional<GroupPlan> GroupPlan::fit(std::size_t size, std::size_t points, std::size_t scalar_bytes,
                                        const runtime::DeviceFacts& facts, bool columns, std::size_t wanted_items) {
    GroupPlan plan{.size = size,
                   .scalar_bytes = scalar_bytes,
                   .radices = radices_for(size, std::min(points, largest_radix)),
                   .slots = columns ? std::min(fewest_columns, facts.max_group_size) : 1,
                   .has_fast_local_memory = facts.has_fast_local_memory};
    if (plan.radices.empty()) {
        plan.radices = {1};
    }
    if (!plan.choose_items(points, columns ? 1 : fewest_row_items, facts.max_group_size / plan.slots) ||
        !plan.choose_exchange(facts)) {
        return std::nullopt;
    }
    const std::size_t wanted = std::max(wanted_items / plan.items, columns ? wanted_columns : 1);
    const std::size_t by_memory = plan.room_bytes / (plan.local_bytes() / plan.slots);
    plan.slots = std::max(plan.slots, std::bit_floor(std::min({wanted, by_memory, facts.max_group_size / plan.items})));
    return plan;
}

bool GroupPlan::choose_items(std::size_t points, std::size_t fewest_items, std::size_t most_items) {
    const std::size_t butterflies = size / radices.front();
    items = math::ceil_div(butterflies, std::max<std::size_t>(1, points / radices.front()));
    items = std::max(items, std::min({butterflies, fewest_items, most_items}));
    if (items <= most_items) {
        return true;
    }
    items = math::ceil_div(butterflies, math::ceil_div(butterflies, most_items));
    return points_per_item() * 2 * scalar_bytes <= most_bytes_per_item;
}

// The forms of exchange take less and less memory. The first with which two groups fit a multiprocessor is chosen.
bool GroupPlan::choose_exchange(const runtime::DeviceFacts& facts) {
    room_bytes = dispatch::resident_local_bytes(facts);
    split_exchange = local_bytes() > room_bytes;
    const bool has_halves = std::has_single_bit(size) && size / radices.front() >= 2 * items;
    halves = local_bytes() > room_bytes && has_halves ? 2 : 1;
    if (local_bytes() > room_bytes) {
        room_bytes = dispatch::usable_local_bytes(facts);
    }
    return local_bytes() <= room_bytes;
}

std::optional<GroupPlan> GroupPlan::with_whole_planes(const runtime::DeviceFacts& facts) const {
    GroupPlan plan = *this;
    if (halves > 1) {
        plan.halves = 1;
        plan.room_bytes = dispatch::usable_local_bytes(facts);
    }
    return plan.local_bytes() <= plan.room_bytes ? std::optional(plan) : std::nullopt;
}

std::size_t GroupPlan::points_per_item() const {
    std::size_t points = 0;
    for (const std::size_t radix : radices) {
        points = std::max(points, math::ceil_div(size / radix, items) * radix);
    }
    return points;
}

// An exchange through local memory counts as ten instructions a point, or three times that through a cache.
// Many points per work-item lower the occupancy, so that latency is no longer hidden.
double GroupPlan::cost(bool kept) const {
    const double crowding = points_per_item() * (kept ? 4 : 2) * scalar_bytes > 128 ? 2 : 1;
    const auto exchanges =
        static_cast<double>((split_exchange ? 14U : 10U) * (has_fast_local_memory ? 1U : 3U) * (radices.size() - 1));
    return crowding * (8 + 3 * std::log2(static_cast<double>(size)) + exchanges) *
           static_cast<double>(points_per_item() * items);
}

GroupDimensions GroupPlan::dimensions() const {
    return {size, items, slots, split_exchange ? 1U : 2U, scalar_bytes, halves};
}

std::size_t GroupPlan::local_bytes() const { return slots * least_slot_words(dimensions()) * scalar_bytes; }

bool GroupPlan::has_narrow_rows() const {
    return items < fewest_row_items && size > 1 && slots > 1 && !split_exchange && has_fast_local_memory;
}

ExchangeLayout GroupPlan::layout(ItemMapping mapping) const {
    std::vector<Exchange> exchanges;
    add_exchanges(exchanges, radices, mapping.load_across, mapping.store_across);
    add_exchanges(exchanges, {radices.rbegin(), radices.rend()}, mapping.store_across, mapping.store_across);
    return best_layout(dimensions(), exchanges, room_bytes);
}

void GroupPlan::add_to(dispatch::Stage& stage, ItemMapping mapping) const {
    const ExchangeLayout words = layout(mapping);
    const std::span<const Padding> paddings = words.paddings;
    dispatch::Table& twiddles = stage.add_table("twiddles");
    const std::string forward = list_passes(radices, size, paddings, twiddles);
    const std::vector<std::size_t> reversed(radices.rbegin(), radices.rend());
    // The inverse gets twiddles of its own. A compiler would keep shared ones in registers, and halve the occupancy.
    const std::string inverse = list_passes(reversed, size, paddings.subspan(radices.size() - 1), twiddles);
    stage.local_bytes = slots * words.slot_words * scalar_bytes;
    stage.program.define("FFT_SIZE", size)
        .define("ITEMS", items)
        .define("SLOTS", slots)
        .define("POINTS", points_per_item())
        .define("RADICES", radix_bits(radices))
        .define("PLANE_WORDS", words.plane_words)
        .define("EXCHANGE_WORDS", words.slot_words)
        .flag("SPLIT_EXCHANGE", split_exchange)
        .define("HALVES", halves)
        .define("FIRST_RADIX", radices.front())
        .define("LAST_RADIX", radices.back())
        .define("FORWARD_PASSES(PASS)", forward)
        .define("INVERSE_PASSES(PASS)", inverse);
    stage.geometry = {.group_size = items * slots, .pieces_per_group = slots};
}

}  // namespace clsignal::fft
