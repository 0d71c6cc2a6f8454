// An LDPC code's graph, lifted.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "clsignal/nr/ldpc.hpp"

namespace clsignal::nr::core {

struct GraphEntry {
    std::uint8_t row, column;
    std::array<std::uint16_t, 8> shifts;  ///< For each set of lifting sizes.
};

/// By row and then by column.
extern const std::array<GraphEntry, 316> base_graph_1;
extern const std::array<GraphEntry, 197> base_graph_2;

/// Check i of its row includes bit (i + shift) % Z of its column.
struct Edge {
    std::size_t column, shift;
};

using Rows = std::vector<std::vector<Edge>>;

void require_valid(const LdpcCode& code);

Rows parity_checks(const LdpcCode& code);

/// Row r sums to parity column r, from the message and the parity columns before it.
Rows parity_sums(const LdpcCode& code);

}  // namespace clsignal::nr::core
