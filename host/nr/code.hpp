// The base graphs of the 5G NR LDPC codes, and their lifting to parity-check matrices.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "clsignal/nr/ldpc.hpp"

namespace clsignal::nr::core {

struct GraphEntry {
    std::uint8_t row, column;
    std::array<std::uint16_t, 8> shifts;  ///< The cyclic shift for each of the eight sets of lifting sizes.
};

/// The entries are sorted by row and then by column.
extern const std::array<GraphEntry, 316> base_graph_1;
extern const std::array<GraphEntry, 197> base_graph_2;

/// A shifted identity block: check i of the row includes bit (i + shift) % Z of the column. Z is the lifting size.
struct Edge {
    std::size_t column, shift;
};

using Rows = std::vector<std::vector<Edge>>;

void require_valid(const LdpcCode& code);

Rows parity_checks(const LdpcCode& code);

/// The encoder's equations. The sum of row r gives parity column r.
/// Row r only uses message columns and earlier parity columns.
Rows parity_sums(const LdpcCode& code);

}  // namespace clsignal::nr::core
