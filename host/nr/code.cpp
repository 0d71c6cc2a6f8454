#include "nr/code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <span>

#include "common/fail.hpp"

namespace clsignal::nr {

// Table 5.3.2-1 of TS 38.212: each lifting size is an odd number up to 15 times a power of two.
std::vector<std::size_t> lifting_sizes() {
    std::vector<std::size_t> sizes;
    for (std::size_t size = 2; size <= 384; ++size) {
        if (size >> std::countr_zero(size) <= 15) {
            sizes.push_back(size);
        }
    }
    return sizes;
}

namespace core {

void require_valid(const LdpcCode& code) {
    require_within("base_graph", code.base_graph, 1, 2);
    if (const std::vector<std::size_t> sizes = lifting_sizes(); !std::ranges::binary_search(sizes, code.lifting_size)) {
        refuse("lifting_size is {}, but must be one of {}", code.lifting_size, fmt::join(sizes, ", "));
    }
}

Rows parity_checks(const LdpcCode& code) {
    using Entries = std::span<const GraphEntry>;
    const Entries entries = code.base_graph == 1 ? Entries(base_graph_1) : Entries(base_graph_2);
    const std::size_t set = (code.lifting_size >> std::countr_zero(code.lifting_size)) / 2;
    Rows rows(entries.back().row + 1U);
    for (const GraphEntry& entry : entries) {
        rows[entry.row].push_back({entry.column, entry.shifts.at(set) % code.lifting_size});
    }
    return rows;
}

// In the sum of the four core rows, all parity cancels except one cyclically shifted copy of the first parity column.
// Rows 0 to 2 then give parity columns 1 to 3, and each later row gives the parity column of its own number.
Rows parity_sums(const LdpcCode& code) {
    constexpr std::size_t core_rows = 4;
    const Rows checks = parity_checks(code);
    const std::size_t size = code.lifting_size;
    const std::size_t systematic = code.message_bits() / size;
    const std::size_t first_parity_shift =
        std::ranges::find(checks[code.base_graph == 1 ? 1 : 2], systematic, &Edge::column)->shift;
    Rows sums(checks.size());
    for (std::size_t row = 0; row < core_rows; ++row) {
        for (const Edge& edge : checks[row]) {
            if (edge.column < systematic) {
                sums[0].push_back({edge.column, (edge.shift + size - first_parity_shift) % size});
            }
        }
    }
    for (std::size_t row = 1; row < sums.size(); ++row) {
        sums[row] = checks[row < core_rows ? row - 1 : row];
        std::erase_if(sums[row], [&](const Edge& edge) { return edge.column == systematic + row; });
    }
    return sums;
}

}  // namespace core
}  // namespace clsignal::nr
