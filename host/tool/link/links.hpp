// Simulated links, which send seeded random blocks and count the block errors.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clsignal/nr.hpp"
#include "tool/link/channel.hpp"

namespace tool {

/// The counts for one SNR.
struct LinkTally {
    double snr_db = 0;
    std::size_t blocks = 0;
    std::size_t errors = 0;
    std::size_t transmissions = 0;
    std::size_t iterations = 0;

    [[nodiscard]] double error_rate() const { return static_cast<double>(errors) / static_cast<double>(blocks); }
    [[nodiscard]] double mean_iterations() const {
        return static_cast<double>(iterations) / static_cast<double>(transmissions);
    }
};

struct Link {
    std::string description{};
    std::string snr_name{};
    std::optional<double> peak_mbit_s{};  ///< Set if the link has a carrier, and so a data rate.
    /// Sends one block or more, but at most `blocks`, and adds them to the tally.
    std::function<void(RadioChannel&, LinkTally&, std::size_t blocks)> send{};
    std::vector<LinkTally> reference{};  ///< srsRAN's figures for the same link, if they are known.
    bool iterative = true;               ///< False if the decoder has no iterations to report.

    [[nodiscard]] double throughput_mbit_s(const LinkTally& tally) const {
        return peak_mbit_s.value_or(0) * static_cast<double>(tally.blocks - tally.errors) /
               static_cast<double>(tally.transmissions);
    }
};

struct CarrierLinkOptions {
    clsignal::nr::Carrier carrier{.resource_blocks = 51};
    clsignal::nr::Mcs mcs{};
    bool multipath = false;
    std::size_t transmissions = 1;  ///< The most HARQ transmissions of each block.
};

/// The whole PDSCH transmitter and receiver. The receiver estimates the channel from the DM-RS.
Link pdsch_link(const clsignal::Context& context, const CarrierLinkOptions& options, std::size_t iterations);

/// One SS/PBCH block at a time, of a random cell, into a cell search that knows neither its time nor its frequency.
/// Uses only the spacing of `options.carrier`, and `options.multipath`.
Link pbch_link(const clsignal::Context& context, const CarrierLinkOptions& options);

/// The LDPC code alone: whole codewords as BPSK in white noise.
Link code_link(const clsignal::Context& context, const clsignal::nr::LdpcCode& code, std::size_t iterations);

}  // namespace tool
