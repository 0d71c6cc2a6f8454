// The Gold sequences of a PDSCH on the device, as the labels of cl/nr/grid.cl: one byte for each resource element.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "runtime/engine.hpp"

namespace clsignal::nr::core {

/// A table with a row for each seed. Label n of a row holds `bits` bits of the sequence, from c((first + n) * bits) on.
struct LabelRows {
    std::vector<std::uint32_t> c_inits;
    std::size_t bits;  ///< 2, 4, 6 or 8.
    std::size_t first;
    std::size_t count;

    auto operator<=>(const LabelRows&) const = default;
};

/// Keeps the tables of recent slots, since a cell repeats its DM-RS in every frame and a user's scrambling in every
/// slot.
class GoldLabels {
public:
    explicit GoldLabels(runtime::Engine& engine) : engine_(engine) {}

    /// Does not block.
    runtime::MemoryPtr get(const LabelRows& rows);

private:
    runtime::Engine& engine_;
    std::map<LabelRows, runtime::MemoryPtr> tables_;
    std::size_t bytes_ = 0;
};

}  // namespace clsignal::nr::core
