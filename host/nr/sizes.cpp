// MCS tables, transport block sizes, segmentation and rate matching: TS 38.214, 5.1.3, and TS 38.212, 5.2.2, 5.4.2
// and 7.2.
#include "nr/sizes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "common/fail.hpp"
#include "math/integers.hpp"

namespace clsignal::nr {
namespace {

// Code rates times 1024, by MCS index. The modulation order steps up wherever the rate falls.
constexpr std::array<double, 29> qam64_rates{120, 157, 193, 251, 308, 379, 449, 526, 602, 679, 340, 378, 434, 490, 553,
                                             616, 658, 438, 466, 517, 567, 616, 666, 719, 772, 822, 873, 910, 948};
constexpr std::array<double, 28> qam256_rates{120, 193, 308, 449, 602, 378, 434,   490, 553, 616, 658, 466, 517,   567,
                                              616, 666, 719, 772, 822, 873, 682.5, 711, 754, 797, 841, 885, 916.5, 948};

// Table 5.1.3.2-1 above 576 bits. The smaller sizes rise in even steps, and are computed.
constexpr std::array<std::size_t, 51> listed_sizes{
    608,  640,  672,  704,  736,  768,  808,  848,  888,  928,  984,  1032, 1064, 1128, 1160, 1192, 1224,
    1256, 1288, 1320, 1352, 1416, 1480, 1544, 1608, 1672, 1736, 1800, 1864, 1928, 2024, 2088, 2152, 2216,
    2280, 2408, 2472, 2536, 2600, 2664, 2728, 2792, 2856, 2976, 3104, 3240, 3368, 3496, 3624, 3752, 3824};

std::size_t small_size_from(std::size_t bits) {
    if (bits <= 576) {
        return math::round_up(std::max<std::size_t>(bits, 24), bits <= 192 ? 8 : bits <= 384 ? 16 : 24);
    }
    return *std::ranges::lower_bound(listed_sizes, bits);
}

void require_rate(double code_rate) {
    if (!(code_rate > 0 && code_rate < 1)) {
        refuse("code_rate is {}, but must lie between 0 and 1", code_rate);
    }
}

// K_b: the number of systematic columns that determines the lifting size.
std::size_t columns_to_fill(std::size_t base_graph, std::size_t bits) {
    if (base_graph == 1) {
        return 22;
    }
    return bits > 640 ? 10 : bits > 560 ? 9 : bits > 192 ? 8 : 6;
}

}  // namespace

Mcs mcs(std::size_t index, McsTable table) {
    using Rates = std::span<const double>;
    const Rates rates = table == McsTable::qam64 ? Rates(qam64_rates) : Rates(qam256_rates);
    require_within("the MCS index", index, 0, rates.size() - 1);
    Mcs scheme{2, rates[index] / 1024};
    for (std::size_t i = 1; i <= index; ++i) {
        scheme.bits_per_symbol += rates[i] < rates[i - 1] ? 2U : 0U;
    }
    return scheme;
}

std::size_t transport_block_size(const Allocation& allocation, const Mcs& scheme) {
    require_within("resource_blocks", allocation.resource_blocks, 1, 275);
    require_within("elements_per_block", allocation.elements_per_block, 1, 168);
    require_within("layers", allocation.layers, 1, 4);
    core::require_modulation(scheme.bits_per_symbol);
    require_rate(scheme.code_rate);
    const std::size_t elements = std::min<std::size_t>(allocation.elements_per_block, 156) * allocation.resource_blocks;
    const double bits = static_cast<double>(elements * scheme.bits_per_symbol * allocation.layers) * scheme.code_rate;
    if (bits <= 3824) {
        const double step = std::ldexp(1, std::max(3, std::ilogb(bits) - 6));
        return small_size_from(static_cast<std::size_t>(step * std::floor(bits / step)));
    }
    const double step = std::ldexp(1, std::ilogb(bits - 24) - 5);
    const auto rounded = static_cast<std::size_t>(std::max(3840.0, step * std::round((bits - 24) / step)));
    std::size_t blocks = 1;
    if (scheme.code_rate <= 0.25 || rounded > 8424) {
        blocks = math::ceil_div(rounded + 24, scheme.code_rate <= 0.25 ? 3816 : 8424);
    }
    return math::round_up(rounded + 24, 8 * blocks) - 24;
}

Segmentation segmentation(const TransportFormat& format) {
    const std::size_t payload = format.payload_bits;
    require_within("payload_bits", payload, 8, 1 << 21);
    require_rate(format.code_rate);
    const bool second = payload <= 292 || (payload <= 3824 && format.code_rate <= 0.67) || format.code_rate <= 0.25;
    const std::size_t largest = second ? 3840 : 8448;
    const std::size_t bits = payload + core::crc_bits_for(payload);
    Segmentation segments{.code = {second ? 2U : 1U},
                          .blocks = bits <= largest ? 1 : math::ceil_div(bits, largest - 24)};
    if (bits % (8 * segments.blocks) != 0) {
        refuse(
            "payload_bits is {}, which does not give whole bytes to each of its code blocks ({}); "
            "transport_block_size() "
            "gives sizes that do",
            payload, segments.blocks);
    }
    segments.block_bits = bits / segments.blocks + (segments.blocks > 1 ? 24 : 0);
    const std::vector<std::size_t> sizes = lifting_sizes();
    segments.code.lifting_size = *std::ranges::lower_bound(
        sizes, math::ceil_div(segments.block_bits, columns_to_fill(segments.code.base_graph, bits)));
    segments.buffer_bits = segments.code.codeword_bits();
    if (format.buffer_limit > 0) {
        if (format.buffer_limit < core::sent_message_bits(segments)) {
            refuse("buffer_limit is {}, which is less than the {} message bits that a code block sends",
                   format.buffer_limit, core::sent_message_bits(segments));
        }
        segments.buffer_bits = std::min(segments.buffer_bits, format.buffer_limit);
    }
    return segments;
}

// TBS_LBRM is the largest transport block that the cell's configuration allows. The buffers hold it at a rate of 2/3.
std::size_t buffer_limit(const TransportFormat& format, const LimitedBuffer& cell) {
    constexpr std::array<std::size_t, 7> widths{32, 66, 107, 135, 162, 217, 273};  // table 5.4.2.1-1
    require_within("the limited buffer's resource_blocks", cell.resource_blocks, 1, 275);
    require_within("the limited buffer's layers", cell.layers, 1, 4);
    require_enumerator("the limited buffer's table", cell.table, McsTable::qam256);
    const std::size_t width = *std::ranges::lower_bound(widths, std::min(cell.resource_blocks, widths.back()));
    const Mcs fastest{cell.table == McsTable::qam256 ? 8U : 6U, 948.0 / 1024};
    const std::size_t largest_block = transport_block_size({width, 156, cell.layers}, fastest);
    return 3 * largest_block / (2 * segmentation({format.payload_bits, format.code_rate}).blocks);
}

namespace core {

void require_modulation(std::size_t bits_per_symbol) {
    if (bits_per_symbol == 0 || bits_per_symbol > 8 || bits_per_symbol % 2 != 0) {
        refuse("bits_per_symbol is {}, but the modulations have 2, 4, 6 or 8", bits_per_symbol);
    }
}

RateMatching rate_matching(const Segmentation& segments, const Transmission& transmission) {
    constexpr std::array<std::array<std::size_t, 4>, 2> first_columns{{{0, 17, 33, 56}, {0, 13, 25, 43}}};
    require_modulation(transmission.bits_per_symbol);
    require_within("layers", transmission.layers, 1, 4);
    require_within("redundancy_version", transmission.redundancy_version, 0, 3);
    const std::size_t unit = transmission.layers * transmission.bits_per_symbol;
    require_within("coded_bits", transmission.coded_bits, unit * segments.blocks, 1 << 24);
    if (transmission.coded_bits % unit != 0) {
        refuse("coded_bits is {}, but must be a multiple of layers times bits_per_symbol, which is {}",
               transmission.coded_bits, unit);
    }
    const std::size_t size = segments.code.lifting_size;
    const std::size_t column = first_columns.at(segments.code.base_graph - 1).at(transmission.redundancy_version);
    const std::size_t units = transmission.coded_bits / unit;
    return {.length = segments.code.codeword_bits(),
            .buffer = segments.buffer_bits,
            .filler_from = segments.block_bits - 2 * size,
            .filler_to = std::min(segments.code.message_bits() - 2 * size, segments.buffer_bits),
            .start = column * segments.buffer_bits / segments.code.codeword_bits() * size,
            .bits_per_symbol = transmission.bits_per_symbol,
            .layers = transmission.layers,
            .short_blocks = segments.blocks - units % segments.blocks,
            .short_symbols = units / segments.blocks * transmission.layers};
}

}  // namespace core
}  // namespace clsignal::nr
