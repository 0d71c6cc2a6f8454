#include "nr/grid.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "clsignal/nr/modulation.hpp"
#include "math/integers.hpp"
#include "nr/ofdm.hpp"
#include "nr/sequences.hpp"
#include "nr/wiener.hpp"

namespace clsignal::nr::core {
namespace {

// Matches `Symbol` in cl/nr/pdsch.cl.
struct GridSymbol {
    std::uint32_t first_element = 0;
    std::uint32_t elements = 0;
    std::uint32_t spacing = 1;
    std::int32_t pilots = -1;
    std::array<float, 4> weights{};
};

// The channel estimator is designed for an SNR somewhat above the lowest at which the MCS decodes.
double expected_noise(const Mcs& scheme) {
    const double snr_db = 10 + 3 * static_cast<double>(scheme.bits_per_symbol) * scheme.code_rate;
    return std::pow(10, -snr_db / 10);
}

}  // namespace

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
    return config;
}

Grid::Grid(runtime::Engine& engine, const Carrier& carrier, const PdschConfig& config, bool sending,
           const dispatch::Constraints& constraints)
    : config_(config),
      carriers_(carrier.subcarriers()),
      width_(12 * config.resource_blocks),
      frame_slots_(10 * carrier.spacing_khz / 15) {
    const double noise = expected_noise(config.mcs);
    upload_symbols(engine, noise);
    upload_pilots(engine);
    upload_scrambling(engine, sending);
    if (!sending) {
        smoother_ = smoother_table(std::min(width_ / 2, window_pilots), noise).upload(engine, "an estimator's weights");
        channels_ = engine.allocate(config.dmrs_symbols.size() * width_ * sizeof(cf32), "a channel's estimate");
        levels_ = engine.allocate(config.resource_blocks * 2 * sizeof(float), "levels of noise");
        planes_ = engine.allocate(coded_bits(), "soft bits");
    }
    const auto names =
        sending ? std::vector<std::string>{"fill_grid"} : std::vector<std::string>{"estimate_channel", "equalise"};
    kernels_.emplace(engine, KernelSet::pdsch, names, constraints, fixed_arguments());
}

void Grid::upload_symbols(runtime::Engine& engine, double noise) {
    const std::vector<std::size_t>& pilots = config_.dmrs_symbols;
    std::array<GridSymbol, slot_symbols> symbols{};
    for (std::size_t l = config_.first_symbol; l < config_.first_symbol + config_.symbols; ++l) {
        GridSymbol& symbol = symbols.at(l);
        if (const auto found = std::ranges::find(pilots, l); found != pilots.end()) {
            symbol.pilots = static_cast<std::int32_t>(found - pilots.begin());
            symbol.spacing = 2;
        }
        const bool has_data = symbol.pilots < 0 || config_.cdm_groups_without_data == 1;
        symbol.first_element = static_cast<std::uint32_t>(elements_);
        symbol.elements = has_data ? static_cast<std::uint32_t>(width_) / symbol.spacing : 0;
        elements_ += symbol.elements;
        std::ranges::transform(time_weights(pilots, l, noise), symbol.weights.begin(),
                               [](double weight) { return static_cast<float>(weight); });
    }
    symbols_ = engine.allocate(sizeof symbols, "a slot's layout", symbols.data());
}

// Uploads the DM-RS of every slot of a radio frame.
void Grid::upload_pilots(runtime::Engine& engine) {
    const std::size_t skipped =
        12 * static_cast<std::size_t>(static_cast<std::ptrdiff_t>(config_.first_block) - config_.dmrs_reference_block);
    std::vector<std::int8_t> signs;
    for (std::size_t slot = 0; slot < frame_slots_; ++slot) {
        for (const std::size_t symbol : config_.dmrs_symbols) {
            const std::uint32_t c_init =
                dmrs_c_init(slot * slot_symbols + symbol, config_.dmrs_id.value(), config_.n_scid);
            std::ranges::copy(gold_signs(c_init, skipped, width_ + 2 * window_pilots), std::back_inserter(signs));
        }
    }
    pilots_ = engine.allocate(signs.size(), "the DM-RS", signs.data());
}

// The transmitter's sequence is packed bits.
// The receiver's sequence has the layout of the soft bits, and holds -1 where a sign flips and 0 elsewhere.
void Grid::upload_scrambling(runtime::Engine& engine, bool sending) {
    const std::uint32_t c_init = pdsch_c_init(config_.rnti, config_.scrambling_id);
    if (sending) {
        const std::vector<std::uint8_t> bits = gold_sequence(c_init, coded_bits());
        scrambling_ = engine.allocate(bits.size(), "a scrambling sequence", bits.data());
        return;
    }
    const std::size_t planes = config_.mcs.bits_per_symbol;
    const std::vector<std::int8_t> signs = gold_signs(c_init, 0, coded_bits());
    std::vector<std::int8_t> flips(signs.size());
    for (std::size_t n = 0; n < signs.size(); ++n) {
        flips[n % planes * elements_ + n / planes] = std::min<std::int8_t>(signs[n], 0);
    }
    scrambling_ = engine.allocate(flips.size(), "a scrambling sequence", flips.data());
}

dispatch::Arguments Grid::fixed_arguments() const {
    // Pilots have twice the data's power where no data lie between them.
    const float pilot_size = config_.cdm_groups_without_data == 2 ? 1 : 1 / std::numbers::sqrt2_v<float>;
    return {{"symbols", symbols_},
            {"carriers", carriers_},
            {"lowest", 12 * config_.first_block},
            {"width", width_},
            {"pilot_symbols", config_.dmrs_symbols.size()},
            {"all_pilots", pilots_},
            {"pilot_size", pilot_size},
            {"bits_per_symbol", config_.mcs.bits_per_symbol},
            {"scrambling", scrambling_},
            {"flips", scrambling_},
            {"smoother", smoother_},
            {"channels", channels_},
            {"levels", levels_},
            {"planes", planes_},
            {"plane", elements_}};
}

std::size_t Grid::pilots_offset(std::size_t slot) const {
    return slot % frame_slots_ * config_.dmrs_symbols.size() * (width_ + 2 * window_pilots);
}

runtime::CompletionPtr Grid::fill(const runtime::Memory* coded, const runtime::Memory* grid, std::size_t slot) {
    const std::size_t elements = slot_symbols * carriers_;
    return kernels_->launch(
        "fill_grid", elements,
        {{"elements", elements}, {"coded", coded}, {"grid", grid}, {"pilots_offset", pilots_offset(slot)}});
}

SoftBits Grid::read(const runtime::Memory* grid, const call::View& result, std::size_t slot) {
    const std::size_t vectors = slot_symbols * math::ceil_div(width_, kernels_->lanes());
    const dispatch::Arguments arguments{
        {"blocks", config_.resource_blocks},    {"jobs", vectors},         {"grid", grid},
        {"pilots_offset", pilots_offset(slot)}, {"result", result.memory}, {"result_offset", result.offset}};
    kernels_->launch("estimate_channel", config_.resource_blocks, arguments);
    kernels_->launch("equalise", vectors, arguments);
    return {{planes_.get()}, 1, elements_};
}

}  // namespace clsignal::nr::core
