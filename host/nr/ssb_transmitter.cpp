// SsbTransmitter. The host fills the block's grid, and the OFDM modulator turns the grid into samples.
#include <algorithm>

#include "clsignal/nr/ssb.hpp"
#include "common/fail.hpp"
#include "nr/ofdm.hpp"
#include "nr/ssb_grid.hpp"

namespace clsignal::nr {
namespace core {
namespace {

SsbConfig validated(const SsbConfig& config, const Carrier& carrier) {
    require_within("the carrier's resource_blocks", carrier.resource_blocks, ssb_subcarriers / 12, 275);
    require_within("cell_id", config.cell_id, 0, 1007);
    require_within("first_subcarrier", config.first_subcarrier, 0, carrier.subcarriers() - ssb_subcarriers);
    constexpr std::array<std::size_t, 5> legal{4, 8, 10, 20, 64};
    if (std::ranges::find(legal, config.candidates) == legal.end()) {
        refuse("candidates is {}, but must be 4, 8, 10, 20 or 64", config.candidates);
    }
    return config;
}

void validate(const Broadcast& broadcast, const SsbConfig& config) {
    require_within("mib_bits", broadcast.mib_bits, 0, 0xFFFFFF);
    require_within("sfn", broadcast.sfn, 0, 1023);
    require_within("half_frame", broadcast.half_frame, 0, 1);
    require_within("ssb_index", broadcast.ssb_index, 0, config.candidates - 1);
    if (broadcast.subcarrier_offset_msb && config.candidates == 64) {
        refuse("subcarrier_offset_msb is set, but with 64 candidates the PBCH has no such bit");
    }
}

}  // namespace

class SsbTransmission {
public:
    SsbTransmission(const Context& context, const Carrier& carrier, const SsbConfig& config)
        : config_(validated(config, carrier)), subcarriers_(carrier.subcarriers()), modulator_(context, carrier) {}

    [[nodiscard]] const OfdmModulator& modulator() const { return modulator_; }

    std::size_t transmit(const Broadcast& broadcast, std::span<cf32> samples, std::size_t first_symbol) {
        validate(broadcast, config_);
        const PbchFormat format{config_.cell_id, config_.candidates};
        const SsbGrid block = whole_grid(format, bch_message(format, broadcast), dmrs_index(format, broadcast));
        std::vector<cf32> grid(ssb_symbols * subcarriers_);
        for (std::size_t symbol = 0; symbol < ssb_symbols; ++symbol) {
            std::ranges::copy(block.at(symbol), &grid[symbol * subcarriers_ + config_.first_subcarrier]);
        }
        return modulator_.modulate(grid, samples, first_symbol);
    }

private:
    SsbConfig config_;
    std::size_t subcarriers_;
    OfdmModulator modulator_;
};

}  // namespace core

SsbTransmitter::SsbTransmitter(const Context& context, const Carrier& carrier, const SsbConfig& config)
    : core_(std::make_unique<core::SsbTransmission>(context, carrier, config)) {}

std::size_t SsbTransmitter::transmit(const Broadcast& broadcast, std::span<cf32> samples, std::size_t first_symbol) {
    return core_->transmit(broadcast, samples, first_symbol);
}

std::vector<KernelChoice> SsbTransmitter::choices() const { return core_->modulator().choices(); }
std::string SsbTransmitter::describe() const { return core_->modulator().describe(); }

}  // namespace clsignal::nr
