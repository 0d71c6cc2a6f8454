#include "nr/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <random>

#include "clsignal/nr/modulation.hpp"
#include "nr/code.hpp"
#include "nr/ofdm.hpp"
#include "nr/sequences.hpp"
#include "nr/sizes.hpp"

namespace clsignal::nr::core::reference {
namespace {

// The remainder of a division by the generator, whose exponents are listed from the highest down.
void append_crc(Bits& bits, const std::vector<std::size_t>& exponents) {
    const std::size_t length = exponents.front();
    Bits remainder = bits;
    remainder.resize(bits.size() + length);
    for (std::size_t n = 0; n < bits.size(); ++n) {
        const std::uint8_t leading = remainder[n];
        for (const std::size_t exponent : exponents) {
            remainder[n + length - exponent] ^= leading;
        }
    }
    bits.insert(bits.end(), remainder.end() - static_cast<std::ptrdiff_t>(length), remainder.end());
}

// Selects `count` bits from the circular buffer, past the filler, and interleaves them.
Bits rate_matched(const Bits& codeword, const RateMatching& rate, std::size_t count) {
    Bits selected;
    for (std::size_t k = rate.start; selected.size() < count; k = (k + 1) % rate.buffer) {
        if (k < rate.filler_from || k >= rate.filler_to) {
            selected.push_back(codeword[k]);
        }
    }
    Bits interleaved(count);
    const std::size_t symbols = count / rate.bits_per_symbol;
    for (std::size_t n = 0; n < count; ++n) {
        interleaved[n] = selected[n % rate.bits_per_symbol * symbols + n / rate.bits_per_symbol];
    }
    return interleaved;
}

// The level on one axis, which takes every other bit from `first` on: (1 - 2 b0) (4 - (1 - 2 b2) (2 - (1 - 2 b4))).
double qam_level(const Bits& bits, std::size_t first, std::size_t count) {
    const double sign = 1 - 2 * bits[first];
    return count == 1 ? sign : sign * (std::exp2(count - 1) - qam_level(bits, first + 2, count - 1));
}

}  // namespace

Bits random_bits(std::size_t count, unsigned seed) {
    std::mt19937 random(seed);
    Bits bits(count);
    std::ranges::generate(bits, [&] { return static_cast<std::uint8_t>(random() & 1U); });
    return bits;
}

std::vector<std::uint8_t> packed(const Bits& bits) {
    std::vector<std::uint8_t> bytes((bits.size() + 7) / 8);
    for (std::size_t n = 0; n < bits.size(); ++n) {
        bytes[n / 8] |= static_cast<std::uint8_t>(bits[n] << (7 - n % 8));
    }
    return bytes;
}

Bits ldpc_codeword(const LdpcCode& code, Bits message) {
    const std::size_t size = code.lifting_size;
    Bits bits = std::move(message);
    for (const std::vector<Edge>& row : parity_sums(code)) {
        for (std::size_t check = 0; check < size; ++check) {
            std::uint8_t parity = 0;
            for (const Edge& edge : row) {
                parity ^= bits[edge.column * size + (check + edge.shift) % size];
            }
            bits.push_back(parity);
        }
    }
    return {bits.begin() + static_cast<std::ptrdiff_t>(2 * size), bits.end()};
}

Bits coded_transport_block(Bits payload, const TransportFormat& format, const Transmission& transmission) {
    const std::vector<std::size_t> crc_24a{24, 23, 18, 17, 14, 11, 10, 7, 6, 5, 4, 3, 1, 0};
    const std::vector<std::size_t> crc_24b{24, 23, 6, 5, 1, 0};
    const std::vector<std::size_t> crc_16{16, 12, 5, 0};
    const Segmentation segments = segmentation(format);
    const RateMatching rate = rate_matching(segments, transmission);
    append_crc(payload, crc_bits_for(format.payload_bits) == 24 ? crc_24a : crc_16);

    const std::size_t share = payload.size() / segments.blocks;
    Bits coded;
    for (std::size_t block = 0; block < segments.blocks; ++block) {
        Bits message(payload.data() + block * share, payload.data() + (block + 1) * share);
        if (segments.blocks > 1) {
            append_crc(message, crc_24b);
        }
        message.resize(segments.code.message_bits());
        const std::size_t symbols = rate.short_symbols + (block < rate.short_blocks ? 0 : rate.layers);
        const Bits sent = rate_matched(ldpc_codeword(segments.code, message), rate, symbols * rate.bits_per_symbol);
        coded.insert(coded.end(), sent.begin(), sent.end());
    }
    return coded;
}

Bits scrambled(Bits bits, std::uint32_t c_init) {
    const std::vector<std::int8_t> signs = gold_signs(c_init, 0, bits.size());
    for (std::size_t n = 0; n < bits.size(); ++n) {
        bits[n] = signs[n] < 0 ? bits[n] ^ 1U : bits[n];
    }
    return bits;
}

std::vector<cf32> qam_symbols(const Bits& bits, std::size_t bits_per_symbol) {
    const double mean_power = 2 * (std::exp2(bits_per_symbol) - 1) / 3;
    std::vector<cf32> symbols;
    for (std::size_t first = 0; first < bits.size(); first += bits_per_symbol) {
        const cf64 point(qam_level(bits, first, bits_per_symbol / 2), qam_level(bits, first + 1, bits_per_symbol / 2));
        symbols.emplace_back(point / std::sqrt(mean_power));
    }
    return symbols;
}

std::vector<double> qam_soft_bits(std::span<const cf32> symbols, std::size_t bits_per_symbol, double noise_variance) {
    constexpr double soft_scale = 5;
    Bits labels;
    for (std::size_t n = 0; n < bits_per_symbol << bits_per_symbol; ++n) {
        labels.push_back(static_cast<std::uint8_t>(n / bits_per_symbol >> n % bits_per_symbol & 1U));
    }
    const std::vector<cf32> points = qam_symbols(labels, bits_per_symbol);
    std::vector<double> soft_bits;
    for (const cf32 symbol : symbols) {
        for (std::size_t bit = 0; bit < bits_per_symbol; ++bit) {
            std::array<double, 2> nearest{};
            nearest.fill(std::numeric_limits<double>::infinity());
            for (std::size_t point = 0; point < points.size(); ++point) {
                double& distance = nearest.at(labels[point * bits_per_symbol + bit]);
                distance = std::min<double>(distance, std::norm(symbol - points[point]));
            }
            soft_bits.push_back(soft_scale * (nearest[1] - nearest[0]) / noise_variance);
        }
    }
    return soft_bits;
}

std::vector<cf32> pdsch_grid(const Bits& codeword, const Carrier& carrier, const PdschConfig& config,
                             std::size_t slot) {
    const std::vector<cf32> data =
        qam_symbols(scrambled(codeword, pdsch_c_init(config.rnti, config.scrambling_id)), config.mcs.bits_per_symbol);
    const bool data_between_pilots = config.cdm_groups_without_data == 1;
    const float pilot_size = data_between_pilots ? std::sqrt(0.5F) : 1;
    const std::size_t width = 12 * config.resource_blocks;
    const auto skipped_blocks = static_cast<std::ptrdiff_t>(config.first_block) - config.dmrs_reference_block;
    std::vector<cf32> grid(slot_symbols * carrier.subcarriers());
    auto next = data.begin();
    for (std::size_t symbol = config.first_symbol; symbol < config.first_symbol + config.symbols; ++symbol) {
        const bool has_pilots = std::ranges::count(config.dmrs_symbols, symbol) > 0;
        const std::uint32_t c_init = dmrs_c_init(slot * slot_symbols + symbol, config.dmrs_id.value(), config.n_scid);
        const std::vector<std::int8_t> signs = gold_signs(c_init, 12 * static_cast<std::size_t>(skipped_blocks), width);
        cf32* row = &grid[symbol * carrier.subcarriers() + 12 * config.first_block];
        for (std::size_t k = 0; k < width; ++k) {
            if (has_pilots && k % 2 == 0) {
                row[k] = pilot_size * cf32(signs[k], signs[k + 1]);
            } else if (!has_pilots || data_between_pilots) {
                row[k] = *next++;
            }
        }
    }
    return grid;
}

}  // namespace clsignal::nr::core::reference
