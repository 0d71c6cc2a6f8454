// The host's side of cl/fft/group_passes.cl and group_transform.cl.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "dispatch/stage.hpp"
#include "fft/group_exchange.hpp"

namespace clsignal::fft {

/// Whether neighbouring work-items take neighbouring transforms in the load and in the store. That suits columns.
struct ItemMapping {
    bool load_across = false;
    bool store_across = false;
};

struct GroupPlan {
    std::size_t size = 0;
    std::size_t scalar_bytes = 0;
    std::vector<std::size_t> radices{};
    std::size_t items = 1;        ///< Work-items per transform.
    std::size_t slots = 1;        ///< Transforms per group.
    bool split_exchange = false;  ///< Whether real and imaginary parts are exchanged separately, in half the memory.
    std::size_t halves = 1;       ///< 2 if the lower and the upper half are exchanged separately too.
    std::size_t room_bytes = 0;   ///< The local memory that is available.
    bool has_fast_local_memory = true;

    /// Returns the plan in which each work-item holds about `points` points, or nothing if it does not fit the device.
    /// If the work-group would be too large, each work-item takes more points, up to 256 bytes of them.
    /// With `columns`, a work-group takes several neighbouring columns, so that its accesses to each row coalesce.
    /// Small transforms share a work-group until it has `wanted_items` work-items.
    static std::optional<GroupPlan> fit(std::size_t size, std::size_t points, std::size_t scalar_bytes,
                                        const runtime::DeviceFacts& facts, bool columns = false,
                                        std::size_t wanted_items = 128);

    /// Returns the plan with room in local memory for all the real or imaginary parts at once, if that fits the device.
    [[nodiscard]] std::optional<GroupPlan> with_whole_planes(const runtime::DeviceFacts& facts) const;

    /// Estimates the instructions for one transform of an FFT convolution.
    /// `kept` means that a second spectrum stays in registers too.
    [[nodiscard]] double cost(bool kept = false) const;

    /// Whether a row has too few work-items for their own loads and stores to coalesce.
    [[nodiscard]] bool has_narrow_rows() const;
    [[nodiscard]] ExchangeLayout layout(ItemMapping mapping) const;

    /// Adds the defines, the geometry and the table of twiddles.
    void add_to(dispatch::Stage& stage, ItemMapping mapping = {}) const;

    [[nodiscard]] std::size_t points_per_item() const;

private:
    /// Each returns false if the plan cannot fit.
    bool choose_items(std::size_t points, std::size_t fewest_items, std::size_t most_items);
    bool choose_exchange(const runtime::DeviceFacts& facts);
    [[nodiscard]] GroupDimensions dimensions() const;
    /// The local memory that the plan needs with the default padding.
    [[nodiscard]] std::size_t local_bytes() const;
};

}  // namespace clsignal::fft
