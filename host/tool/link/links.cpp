#include "tool/link/links.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

namespace tool {
namespace {

namespace nr = clsignal::nr;
using Packed = std::vector<std::uint8_t>;

constexpr double delay_spread_s = 100e-9;
constexpr std::array<std::size_t, 4> redundancy_versions{0, 2, 3, 1};

double from_db(double db) { return std::pow(10, db / 10); }

class PdschLink {
public:
    PdschLink(const clsignal::Context& context, const CarrierLinkOptions& options, std::size_t iterations)
        : options_(options),
          transmitter_(context, options.carrier, {.mcs = options.mcs}),
          receiver_(context, options.carrier, {.mcs = options.mcs}, {.max_iterations = iterations}),
          combined_(context, receiver_.format()),
          room_(options.carrier.samples_in(14)) {}

    [[nodiscard]] std::size_t payload_bits() const { return receiver_.format().payload_bits; }

    void send(RadioChannel& channel, LinkTally& tally) {
        const double rate_hz = options_.carrier.sample_rate_hz();
        const double fft_size = rate_hz / (1e3 * static_cast<double>(options_.carrier.spacing_khz));
        Packed payload(payload_bits() / 8);
        Packed received(payload.size());
        channel.draw_bytes(payload);
        combined_.clear();
        nr::PdschResult result;
        for (std::size_t attempt = 0; attempt < options_.transmissions && !result.crc_ok; ++attempt) {
            const nr::Slot slot{tally.transmissions++, redundancy_versions.at(attempt)};
            const auto samples = std::span(room_).first(transmitter_.transmit(payload, room_, slot));
            if (options_.multipath) {
                channel.fade(samples, delay_spread_s * rate_hz);
            }
            channel.add_noise(samples, fft_size / from_db(tally.snr_db));
            result = receiver_.receive(samples, received, slot, combined_);
            tally.iterations += result.iterations;
        }
        ++tally.blocks;
        tally.errors += result.crc_ok && received == payload ? 0U : 1U;
    }

private:
    CarrierLinkOptions options_;
    nr::PdschTransmitter transmitter_;
    nr::PdschReceiver receiver_;
    nr::SoftBuffer combined_;
    std::vector<clsignal::cf32> room_;
};

class PbchLink {
public:
    PbchLink(const clsignal::Context& context, const CarrierLinkOptions& options)
        : context_(context),
          carrier_{.spacing_khz = options.carrier.spacing_khz, .resource_blocks = 20, .fft_size = 512},
          multipath_(options.multipath),
          search_(context, {.sample_rate_hz = carrier_.sample_rate_hz(), .spacing_khz = carrier_.spacing_khz}) {}

    void send(RadioChannel& channel, LinkTally& tally) {
        // A transmitter serves one cell, and takes far longer to make than to use.
        constexpr std::size_t blocks_per_cell = 16;
        if (!transmitter_ || tally.blocks % blocks_per_cell == 0) {
            cell_id_ = channel.draw_below(1008);
            transmitter_.emplace(context_, carrier_, nr::SsbConfig{.cell_id = cell_id_});
        }
        const std::size_t sfn = channel.draw_below(1024);
        const nr::Broadcast sent{static_cast<std::uint32_t>(sfn / 16 << 17U | channel.draw_below(1 << 17)), sfn,
                                 channel.draw_below(2), channel.draw_below(8)};
        std::vector<clsignal::cf32> samples(carrier_.samples_in(14));
        transmitter_->transmit(sent, std::span(samples).subspan(channel.draw_below(samples.size() / 2)));

        const auto fft_size = static_cast<double>(carrier_.fft_size);
        if (multipath_) {
            channel.fade(samples, delay_spread_s * carrier_.sample_rate_hz());
        }
        channel.detune(samples, 0.5 / fft_size);
        channel.add_noise(samples, fft_size / from_db(tally.snr_db));
        search_.process(samples);
        const std::vector<nr::Cell> cells = search_.finish();
        ++tally.blocks;
        ++tally.transmissions;
        tally.errors += cells.size() == 1 && cells[0].id == cell_id_ && cells[0].broadcast == sent ? 0U : 1U;
    }

private:
    clsignal::Context context_;
    nr::Carrier carrier_;
    bool multipath_;
    nr::CellSearch search_;
    std::size_t cell_id_ = 0;
    std::optional<nr::SsbTransmitter> transmitter_;
};

class CodeLink {
public:
    CodeLink(const clsignal::Context& context, const nr::LdpcCode& code, std::size_t iterations)
        : code_(code), encoder_(context, code), decoder_(context, code, {.max_iterations = iterations}) {}

    void send(RadioChannel& channel, LinkTally& tally, std::size_t blocks) {
        blocks = std::min<std::size_t>(blocks, 32);
        const std::size_t pitch = (code_.message_bits() + 7) / 8;
        Packed messages(blocks * pitch);
        Packed codewords(blocks * ((code_.codeword_bits() + 7) / 8));
        Packed decoded(messages.size());
        channel.draw_bytes(messages);
        for (std::size_t end = pitch; end <= messages.size(); end += pitch) {
            messages[end - 1] &= static_cast<std::uint8_t>(0xFFU << (8 * pitch - code_.message_bits()));
        }
        encoder_.encode(messages, codewords);
        const auto results = decoder_.decode(received(channel, codewords, blocks, tally.snr_db), decoded);
        for (std::size_t block = 0; block < blocks; ++block) {
            const bool right = std::ranges::equal(std::span(messages).subspan(block * pitch, pitch),
                                                  std::span(decoded).subspan(block * pitch, pitch));
            tally.errors += right ? 0 : 1;
            tally.iterations += results[block].iterations;
        }
        tally.blocks += blocks;
        tally.transmissions += blocks;
    }

private:
    // Five times the log-likelihood ratio, and clipped to 120 as the reference's input was.
    std::vector<std::int8_t> received(RadioChannel& channel, const Packed& codewords, std::size_t blocks,
                                      double eb_n0_db) const {
        const std::size_t bits = code_.codeword_bits();
        const double rate = static_cast<double>(code_.message_bits()) / static_cast<double>(bits);
        const double variance = 1 / (2 * rate * from_db(eb_n0_db));
        std::vector<std::int8_t> soft_bits;
        soft_bits.reserve(blocks * bits);
        for (std::size_t first = 0; first < codewords.size(); first += codewords.size() / blocks) {
            for (std::size_t n = 0; n < bits; ++n) {
                const double sent = (codewords[first + n / 8] & 0x80U >> n % 8) != 0 ? -1 : 1;
                const double value = sent + std::sqrt(variance) * static_cast<double>(channel.gaussian());
                soft_bits.push_back(
                    static_cast<std::int8_t>(std::lrint(std::clamp(10 * value / variance, -120.0, 120.0))));
            }
        }
        return soft_bits;
    }

    nr::LdpcCode code_;
    nr::LdpcEncoder encoder_;
    nr::LdpcDecoder decoder_;
};

// Measured with srsRAN_Project at commit 4bf1543: Eb/N0, blocks and errors.
std::vector<LinkTally> reference_for(const nr::LdpcCode& code, std::size_t iterations) {
    const bool known = code.base_graph == 1 && code.lifting_size == 384;
    if (known && iterations == 10) {
        return {{0.6, 128, 127},  {0.7, 128, 120}, {0.8, 160, 122}, {0.9, 384, 106},
                {1.0, 1600, 107}, {1.1, 8000, 38}, {1.2, 8000, 0}};
    }
    if (known && iterations == 20) {
        return {{0.6, 576, 103}, {0.7, 3072, 100}, {0.8, 8000, 9}, {0.9, 8000, 0}};
    }
    return {};
}

}  // namespace

Link pdsch_link(const clsignal::Context& context, const CarrierLinkOptions& options, std::size_t iterations) {
    const auto link = std::make_shared<PdschLink>(context, options, iterations);
    const double slots_per_second = 1e3 * static_cast<double>(options.carrier.spacing_khz) / 15;
    return {fmt::format("PDSCH of {} bits on {} resource blocks at {} kHz, {} bits a symbol at rate {:.2f}, in {}",
                        link->payload_bits(), options.carrier.resource_blocks, options.carrier.spacing_khz,
                        options.mcs.bits_per_symbol, options.mcs.code_rate,
                        options.multipath ? "multipath" : "white noise"),
            "SNR", static_cast<double>(link->payload_bits()) * slots_per_second / 1e6,
            [link](RadioChannel& channel, LinkTally& tally, std::size_t) { link->send(channel, tally); }};
}

Link pbch_link(const clsignal::Context& context, const CarrierLinkOptions& options) {
    const auto link = std::make_shared<PbchLink>(context, options);
    return {.description = fmt::format("Cell search and PBCH at {} kHz, up to half a subcarrier off, in {}",
                                       options.carrier.spacing_khz, options.multipath ? "multipath" : "white noise"),
            .snr_name = "SNR",
            .send = [link](RadioChannel& channel, LinkTally& tally, std::size_t) { link->send(channel, tally); },
            .iterative = false};
}

Link code_link(const clsignal::Context& context, const nr::LdpcCode& code, std::size_t iterations) {
    return {fmt::format("LDPC base graph {} lifted by {}, {} iterations, BPSK in white noise", code.base_graph,
                        code.lifting_size, iterations),
            "Eb/N0", std::nullopt,
            std::bind_front(&CodeLink::send, std::make_shared<CodeLink>(context, code, iterations)),
            reference_for(code, iterations)};
}

}  // namespace tool
