#include "compare/plain_ldpc.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "nr/code.hpp"

namespace compare {
namespace {

using clsignal::nr::core::GraphEntry;

constexpr std::size_t lifting = PlainLdpc::lifting;
constexpr std::size_t shift_set = 1;
constexpr std::int16_t offset = 3;
constexpr std::int16_t strongest = 127;
using Column = std::array<std::int16_t, lifting>;

void update_row(std::span<const GraphEntry> row, std::span<Column> beliefs, std::span<Column> messages) {
    Column least;
    Column second;
    Column signs{};
    least.fill(strongest);
    second.fill(strongest);
    std::array<Column, 19> others;  // NOLINT(*-member-init): as many as the row has are written below
    for (std::size_t e = 0; e < row.size(); ++e) {
        const Column& column = beliefs[row[e].column];
        Column& other = others[e];
        std::ranges::rotate_copy(column, column.begin() + row[e].shifts[shift_set] % lifting, other.begin());
        for (std::size_t z = 0; z < lifting; ++z) {
            other[z] = static_cast<std::int16_t>(other[z] - messages[e][z]);
            const auto size = static_cast<std::int16_t>(std::abs(other[z]));
            second[z] = std::min(second[z], std::max(least[z], size));
            least[z] = std::min(least[z], size);
            signs[z] = static_cast<std::int16_t>(signs[z] ^ other[z]);
        }
    }
    for (std::size_t e = 0; e < row.size(); ++e) {
        Column& other = others[e];
        for (std::size_t z = 0; z < lifting; ++z) {
            const std::int16_t lowest = least[z];
            const std::int16_t next = second[z];
            const std::int16_t rest = static_cast<std::int16_t>(std::abs(other[z])) == lowest ? next : lowest;
            const auto size = static_cast<std::int16_t>(std::max(rest, offset) - offset);
            messages[e][z] = static_cast<std::int16_t>((signs[z] ^ other[z]) < 0 ? -size : size);
            other[z] = static_cast<std::int16_t>(other[z] + messages[e][z]);
        }
        std::ranges::rotate_copy(other, other.end() - row[e].shifts[shift_set] % lifting,
                                 beliefs[row[e].column].begin());
    }
}

void decode_block(const PlainLdpc& plan, const std::int8_t* soft_bits, std::uint8_t* message) {
    const std::span<const GraphEntry> graph = clsignal::nr::core::base_graph_1;
    const auto edges_before = [&](std::size_t row) {
        return static_cast<std::size_t>(std::ranges::lower_bound(graph, row, {}, &GraphEntry::row) - graph.begin());
    };
    thread_local std::vector<Column> beliefs;
    thread_local std::vector<Column> messages;
    beliefs.assign(22 + plan.rows, {});
    messages.assign(edges_before(plan.rows), {});
    for (std::size_t column = 2; column < beliefs.size(); ++column) {
        std::copy_n(soft_bits + (column - 2) * lifting, lifting, beliefs[column].begin());
    }
    for (std::size_t iteration = 0; iteration < plan.iterations; ++iteration) {
        for (std::size_t row = 0; row < plan.rows; ++row) {
            const std::size_t first = edges_before(row);
            update_row(graph.subspan(first, edges_before(row + 1) - first), beliefs,
                       std::span(messages).subspan(first));
        }
    }
    for (const Column& column : std::span(beliefs).first(22)) {
        for (std::size_t z = 0; z < lifting; z += 8) {
            unsigned byte = 0;
            for (std::size_t bit = 0; bit < 8; ++bit) {
                byte = byte << 1U | (column[z + bit] < 0 ? 1U : 0U);
            }
            *message++ = static_cast<std::uint8_t>(byte);
        }
    }
}

}  // namespace

void PlainLdpc::decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> messages) const {
#pragma omp parallel for num_threads(static_cast <int>(threads))
    for (std::size_t block = 0; block < soft_bits.size() / codeword_bits; ++block) {
        decode_block(*this, &soft_bits[block * codeword_bits], &messages[block * message_bits / 8]);
    }
}

}  // namespace compare
