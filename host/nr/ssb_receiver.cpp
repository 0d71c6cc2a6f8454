#include "nr/ssb_receiver.hpp"

#include <algorithm>
#include <cmath>

namespace clsignal::nr::core {

struct SsbReceiver::Synchronised {
    double offset = 0;
    SsbGrid received{};
    SsbChannel channel{};
};

struct SsbReceiver::Pbch {
    Broadcast broadcast;
    SsbGrid sent;
};

namespace {

constexpr std::size_t dmrs_indices = 8;

// The phases of the two symbols that are all PBCH are not yet known, so their correlations add as powers.
std::size_t likeliest_dmrs(const SsbGrid& received, SsbChannel channel, std::size_t cell_id) {
    channel.phases.fill(1);
    std::array<double, dmrs_indices> powers{};
    for (std::size_t index = 0; index < dmrs_indices; ++index) {
        const SsbGrid expected = channel.applied_to(pilot_grid(cell_id, index));
        for (const std::size_t symbol : {sss_symbol - 1, sss_symbol + 1}) {
            powers.at(index) += std::norm(correlation(received.at(symbol), expected.at(symbol)));
        }
    }
    return static_cast<std::size_t>(std::ranges::max_element(powers) - powers.begin());
}

// For QPSK, the matched filter's output is proportional to the log-likelihood ratios. The decoder takes any scale.
std::vector<std::int8_t> pbch_soft_bits(const SsbGrid& received, const SsbChannel& channel, std::size_t cell_id) {
    constexpr double mean_magnitude = 24;
    std::vector<double> ratios;
    double sum = 0;
    for (const auto& [symbol, k] : pbch_elements(cell_id)) {
        const cf64 equalised =
            cf64(received.at(symbol).at(k)) * std::conj(cf64(channel.response.at(k) * channel.phases.at(symbol)));
        ratios.insert(ratios.end(), {equalised.real(), equalised.imag()});
        sum += std::abs(equalised.real()) + std::abs(equalised.imag());
    }
    std::vector<std::int8_t> soft_bits(ratios.size());
    if (std::isnormal(sum)) {
        const double scale = mean_magnitude * static_cast<double>(ratios.size()) / sum;
        std::ranges::transform(ratios, soft_bits.begin(), [&](double ratio) {
            return static_cast<std::int8_t>(std::lrint(std::clamp(ratio * scale, -127.0, 127.0)));
        });
    }
    return soft_bits;
}

// The band sets the number of candidates, but the band may be unknown. The CRC tells four candidates from eight.
// The two formats differ only in blocks whose DM-RS index is 4 or more.
// The CRC cannot tell the other formats from eight candidates, since those differ before the CRC is computed.
std::vector<PbchFormat> possible_formats(std::size_t cell_id, const SsbBand& band, std::size_t dmrs_index) {
    if (band.spacing_khz == 120) {
        return {{cell_id, 64}};
    }
    if (band.unlicensed) {
        return {{cell_id, band.spacing_khz == 15 ? 10U : 20U}};
    }
    if (dmrs_index < 4) {
        return {{cell_id, 8}};
    }
    return {{cell_id, 8}, {cell_id, 4}};
}

// The PSS's measured phase may include that of another cell's PSS.
// The phase advances equally from symbol to symbol, so phase 0 is phase 2 minus the advance from symbol 1 to 3.
SsbChannel with_extrapolated_pss_phase(SsbChannel channel) {
    channel.phases[0] = channel.phases[2] * channel.phases[1] * std::conj(channel.phases[3]);
    return channel;
}

}  // namespace

std::vector<SsbDetection> SsbReceiver::receive(std::span<cf32> samples, std::size_t sequence, double offset,
                                               const SsbBand& band, std::span<const std::size_t> ignored) {
    std::vector<SsbDetection> found;
    for (const auto& [cell_id, certain] : detect_sss(modem_.demodulate(samples, pss_symbol, offset),
                                                     modem_.demodulate(samples, sss_symbol, offset), sequence)) {
        if (std::ranges::find(ignored, cell_id) != ignored.end()) {
            continue;
        }
        Synchronised block = synchronise(samples, sync_grid(cell_id), offset);
        if (const std::optional<Pbch> pbch = decode_pbch(block, cell_id, band)) {
            // Every element is now known, which gives the best frequency and channel.
            block = synchronise(samples, pbch->sent, block.offset);
            modem_.cancel(samples, with_extrapolated_pss_phase(block.channel).applied_to(pbch->sent), block.offset);
            found.push_back(
                {cell_id, block.offset, block.channel.delay, sync_powers(block.received, cell_id), pbch->broadcast});
            break;
        }
        if (certain) {
            found.push_back({cell_id, block.offset, block.channel.delay, sync_powers(block.received, cell_id)});
        }
    }
    return found;
}

// Estimates the channel and the frequency in turn.
SsbReceiver::Synchronised SsbReceiver::synchronise(std::span<const cf32> samples, const SsbGrid& known, double offset) {
    constexpr std::size_t most_rounds = 4;
    constexpr double negligible_error = 1e-3;
    Synchronised block{offset};
    for (std::size_t round = 1;; ++round) {
        block.received = modem_.demodulate(samples, block.offset);
        block.channel = estimator_.estimate(block.received, known);
        const double error = modem_.frequency_error(samples, block.channel.applied_to(known), block.offset);
        if (round == most_rounds || !(std::abs(error) > negligible_error)) {
            return block;
        }
        block.offset += error;
    }
}

std::optional<SsbReceiver::Pbch> SsbReceiver::decode_pbch(const Synchronised& block, std::size_t cell_id,
                                                          const SsbBand& band) {
    const std::size_t index = likeliest_dmrs(block.received, block.channel, cell_id);
    const SsbChannel channel = estimator_.estimate(block.received, pilot_grid(cell_id, index));
    const std::vector<std::int8_t> scrambled = pbch_soft_bits(block.received, channel, cell_id);
    for (const PbchFormat& format : possible_formats(cell_id, band, index)) {
        std::vector<std::int8_t> soft_bits = pbch_scrambling(format, index);
        std::ranges::transform(soft_bits, scrambled, soft_bits.begin(), [](std::int8_t sign, std::int8_t soft) {
            return static_cast<std::int8_t>(sign * soft);
        });
        std::array<std::uint8_t, BchMessage().size() / 8> packed{};
        if (decoder_.decode(soft_bits, packed).front().crc_ok) {
            BchMessage message;
            for (std::size_t n = 0; n < message.size(); ++n) {
                message.at(n) = (packed.at(n / 8) & 0x80U >> n % 8) != 0 ? 1 : 0;
            }
            return Pbch{broadcast_in(format, message, index), whole_grid(format, message, index)};
        }
    }
    return std::nullopt;
}

}  // namespace clsignal::nr::core
