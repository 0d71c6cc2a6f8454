#include "fft/group_plan.hpp"

#include <algorithm>
#include <string>

#include "fft/radices.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

constexpr std::size_t largest_radix = 16;
// Small transforms share a group until it is this large.
constexpr std::size_t wanted_group_size = 128;

// Appends the passes' twiddles to `table` and returns their list.
std::string list_passes(const std::vector<std::size_t>& radices, std::size_t size, dispatch::Table& table) {
    const math::Roots roots(size);
    std::string list;
    std::size_t done = 1;
    for (std::size_t pass = 0; pass < radices.size(); ++pass) {
        const std::size_t radix = radices[pass];
        list += pass_entry({radix, done, table.complex_size(), pass + 1 < radices.size() ? radices[pass + 1] : 0});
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

std::size_t usable_local_bytes(const runtime::DeviceFacts& facts) {
    constexpr std::size_t headroom = 256;
    return std::max<std::size_t>(facts.device.local_memory_bytes, headroom) - headroom;
}

std::optional<GroupPlan> GroupPlan::fit(std::size_t size, std::size_t points, std::size_t scalar_bytes,
                                        const runtime::DeviceFacts& facts) {
    GroupPlan plan{.size = size,
                   .scalar_bytes = scalar_bytes,
                   .radices = radices_for(size, std::min(points, largest_radix)),
                   .items = size / points};
    if (plan.items == 0 || plan.items > facts.max_group_size) {
        return std::nullopt;
    }
    const std::size_t room = usable_local_bytes(facts);
    plan.split_exchange = plan.local_bytes() > room;
    if (plan.local_bytes() > room) {
        return std::nullopt;
    }
    const std::size_t by_items = std::min(wanted_group_size, facts.max_group_size) / plan.items;
    plan.slots = std::clamp<std::size_t>(by_items, 1, room / plan.local_bytes());
    return plan;
}

std::size_t GroupPlan::local_bytes() const {
    return slots * (size + size / 32) * scalar_bytes * (split_exchange ? 1 : 2);
}

void GroupPlan::add_to(dispatch::Stage& stage) const {
    std::size_t points = 0;
    for (const std::size_t radix : radices) {
        points = std::max(points, math::ceil_div(size / radix, items) * radix);
    }
    dispatch::Table twiddles(scalar_bytes == sizeof(double));
    const std::string forward = list_passes(radices, size, twiddles);
    const std::vector<std::size_t> reversed(radices.rbegin(), radices.rend());
    const std::string inverse = reversed == radices ? forward : list_passes(reversed, size, twiddles);
    stage.program.define("FFT_SIZE", size)
        .define("ITEMS", items)
        .define("SLOTS", slots)
        .define("POINTS", points)
        .flag("SPLIT_EXCHANGE", split_exchange)
        .define("FIRST_RADIX", radices.front())
        .define("LAST_RADIX", radices.back())
        .define("FORWARD_PASSES(PASS)", forward)
        .define("INVERSE_PASSES(PASS)", inverse);
    stage.geometry = {.group_size = items * slots, .jobs_per_group = slots};
    stage.tables.push_back(std::move(twiddles));
}

}  // namespace clsignal::fft
