#include "nr/pdsch_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "clsignal/nr/modulation.hpp"
#include "common/fail.hpp"
#include "nr/ofdm.hpp"
#include "nr/sizes.hpp"

namespace clsignal::nr::core {

PdschConfig completed(PdschConfig config, const Carrier& carrier) {
    constexpr std::ptrdiff_t farthest_reference = -2199;
    require_within("the allocation's first_block", config.first_block, 0, carrier.resource_blocks - 1);
    require_within("the allocation's first_symbol", config.first_symbol, 0, slot_symbols - 1);
    const std::size_t most_blocks = carrier.resource_blocks - config.first_block;
    const std::size_t most_symbols = slot_symbols - config.first_symbol;
    config.resource_blocks = config.resource_blocks == 0 ? most_blocks : config.resource_blocks;
    config.symbols = config.symbols == 0 ? most_symbols : config.symbols;
    require_within("the allocation's resource_blocks", config.resource_blocks, 1, most_blocks);
    require_within("the allocation's symbols", config.symbols, 1, most_symbols);

    const std::vector<std::size_t>& pilots = config.dmrs_symbols;
    const std::size_t last = config.first_symbol + config.symbols - 1;
    if (pilots.empty() || pilots.size() > 4 || pilots.front() < config.first_symbol || pilots.back() > last ||
        std::ranges::adjacent_find(pilots, std::greater_equal()) != pilots.end()) {
        refuse("dmrs_symbols is {{{}}}, but must be one to four of the allocation's symbols, {} to {}, in rising order",
               fmt::join(pilots, ", "), config.first_symbol, last);
    }
    if (config.dmrs_reference_block < farthest_reference ||
        std::cmp_greater(config.dmrs_reference_block, config.first_block)) {
        refuse("dmrs_reference_block is {}, but must be from {} to first_block, {}", config.dmrs_reference_block,
               farthest_reference, config.first_block);
    }
    require_within("cdm_groups_without_data", config.cdm_groups_without_data, 1, 2);
    static_cast<void>(pdsch_c_init(config.rnti, config.scrambling_id));
    config.dmrs_id = config.dmrs_id.value_or(config.scrambling_id);
    require_within("dmrs_id", *config.dmrs_id, 0, 65535);
    require_within("n_scid", config.n_scid, 0, 1);

    const std::size_t per_block = 12 * config.symbols - 6 * config.cdm_groups_without_data * pilots.size();
    if (per_block == 0) {
        refuse("the allocation has only DM-RS, and no room for data");
    }
    const std::size_t standard = transport_block_size({config.resource_blocks, per_block}, config.mcs);
    config.payload_bits = config.payload_bits == 0 ? standard : config.payload_bits;
    if (config.limited_buffer) {
        if (config.buffer_limit != 0) {
            refuse("buffer_limit is {}, but must be 0 if limited_buffer is set", config.buffer_limit);
        }
        const TransportFormat unlimited{config.payload_bits, config.mcs.code_rate};
        config.buffer_limit = buffer_limit(unlimited, *config.limited_buffer);
        if (config.buffer_limit < sent_message_bits(segmentation(unlimited))) {
            refuse("a transport block of {} bits is too large for limited_buffer; check its resource_blocks and table",
                   config.payload_bits);
        }
    }
    return config;
}

ReceiverOptions checked(const ReceiverOptions& options, const Carrier& carrier) {
    constexpr double most_subcarriers = 32;
    require_enumerator("the receiver's input", options.input, SampleType::cu8);
    if (options.input != SampleType::cf32 && options.input != SampleType::ci16) {
        refuse("the receiver's input is {}, but must be cf32 or ci16", format_of(options.input).name);
    }
    const double limit_hz = most_subcarriers * 1e3 * static_cast<double>(carrier.spacing_khz);
    if (!(std::abs(options.frequency_offset_hz) <= limit_hz)) {
        refuse("frequency_offset_hz is {}, but must be from {} to {}", options.frequency_offset_hz, -limit_hz,
               limit_hz);
    }
    if (options.frequency_offset_hz != 0 && !options.tracking) {
        refuse("frequency_offset_hz is {}, but only a receiver with tracking corrects the frequency",
               options.frequency_offset_hz);
    }
    return options;
}

}  // namespace clsignal::nr::core
