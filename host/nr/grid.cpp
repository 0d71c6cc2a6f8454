#include "nr/grid.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "clsignal/nr/modulation.hpp"
#include "math/integers.hpp"
#include "nr/ofdm.hpp"
#include "nr/sequences.hpp"
#include "nr/wiener.hpp"

namespace clsignal::nr::core {
namespace {

constexpr std::size_t most_pilot_symbols = 4;

// Matches `Symbol` in cl/nr/grid.cl.
struct GridSymbol {
    std::uint32_t first_element = 0;
    std::uint32_t elements = 0;
    std::uint32_t spacing = 1;
    std::int32_t pilots = -1;
    std::array<float, most_pilot_symbols> weights{};
};

// Matches `SlotMap` in cl/nr/grid.cl.
struct SlotMap {
    std::array<GridSymbol, slot_symbols> symbols{};
    std::array<std::uint32_t, most_pilot_symbols> dmrs_symbols{};
};

// The channel estimator is designed for an SNR somewhat above the lowest at which the MCS decodes.
// Whole decibels let many schemes share one table.
long design_snr_db(const Mcs& scheme) {
    return std::lround(10 + 3 * static_cast<double>(scheme.bits_per_symbol) * scheme.code_rate);
}

double noise_at(long snr_db) { return std::pow(10, -static_cast<double>(snr_db) / 10); }

SlotMap map_of(const PdschConfig& config) {
    const std::vector<std::size_t>& pilots = config.dmrs_symbols;
    const auto weights = time_weights(pilots, slot_symbols, noise_at(design_snr_db(config.mcs)));
    SlotMap map;
    std::uint32_t elements = 0;
    for (std::size_t l = config.first_symbol; l < config.first_symbol + config.symbols; ++l) {
        GridSymbol& symbol = map.symbols.at(l);
        if (const auto found = std::ranges::find(pilots, l); found != pilots.end()) {
            symbol.pilots = static_cast<std::int32_t>(found - pilots.begin());
            symbol.spacing = 2;
            map.dmrs_symbols.at(static_cast<std::size_t>(symbol.pilots)) = static_cast<std::uint32_t>(l);
        }
        const bool has_data = symbol.pilots < 0 || config.cdm_groups_without_data == 1;
        symbol.first_element = elements;
        symbol.elements = has_data ? static_cast<std::uint32_t>(12 * config.resource_blocks) / symbol.spacing : 0;
        elements += symbol.elements;
        std::ranges::transform(weights[l], symbol.weights.begin(),
                               [](double weight) { return static_cast<float>(weight); });
    }
    return map;
}

// Kernels load padding that no kernel writes, so the memory starts as zeros.
runtime::MemoryPtr allocate_zeros(runtime::Engine& engine, std::size_t bytes, std::string_view purpose) {
    return uploaded(engine, std::vector<std::byte>(bytes), purpose);
}

std::vector<std::string> grid_kernels(bool sending) {
    if (sending) {
        return {"fill_grid"};
    }
    return {"estimate_channel", "equalise", "recover_planes"};
}

}  // namespace

Grid::Grid(runtime::Engine& engine, const Carrier& carrier, bool sending, const dispatch::Constraints& constraints)
    : engine_(engine),
      carrier_(carrier),
      sending_(sending),
      kernels_(engine, KernelSet::pdsch, grid_kernels(sending), constraints),
      labels_(engine),
      elements_(allocate_zeros(engine, (slot_symbols * carrier.subcarriers() + grid_padding) * sizeof(cf32),
                               "a slot's grid")) {
    if (!sending) {
        channels_ = allocate_zeros(engine, (most_pilot_symbols * carrier.subcarriers() + grid_padding) * sizeof(cf32),
                                   "a channel's estimate");
        levels_ = engine.allocate(carrier.resource_blocks * 2 * sizeof(float), "levels of noise");
    }
}

runtime::MemoryPtr Grid::smoothers_for(std::size_t pilots, long snr_db) {
    runtime::MemoryPtr& table = smoothers_[{pilots, snr_db}];
    if (!table) {
        table = smoother_table(pilots, noise_at(snr_db)).upload(engine_, "an estimator's weights");
    }
    return table;
}

Mapping Grid::mapping_of(const PdschConfig& config) {
    const SlotMap map = map_of(config);
    const GridSymbol& last = map.symbols.at(config.first_symbol + config.symbols - 1);
    Mapping mapping{config, last.first_element + last.elements};
    mapping.map = engine_.allocate(sizeof map, "a slot's layout", &map);
    // A longer sequence serves every shorter allocation, so rounding the length up saves tables.
    const std::size_t labels = std::min(std::bit_ceil(mapping.elements), slot_symbols * carrier_.subcarriers());
    mapping.scrambling = labels_.get(
        {{pdsch_c_init(config.rnti, config.scrambling_id)}, config.mcs.bits_per_symbol, 0, labels + grid_padding});
    if (!sending_) {
        mapping.smoothers =
            smoothers_for(std::min(6 * config.resource_blocks, window_pilots), design_snr_db(config.mcs));
    }
    return mapping;
}

// The rows of pilots cover the whole carrier above the reference block, so that allocations share them.
GridArguments Grid::arguments_of(const Mapping& mapping, std::size_t slot) {
    const PdschConfig& config = mapping.config;
    const auto blocks_below = static_cast<std::size_t>(std::max<std::ptrdiff_t>(-config.dmrs_reference_block, 0));
    const auto lowest_block = static_cast<std::size_t>(std::max<std::ptrdiff_t>(config.dmrs_reference_block, 0));
    LabelRows rows{{}, 2, 6 * blocks_below, 6 * carrier_.resource_blocks + grid_padding};
    for (const std::size_t symbol : config.dmrs_symbols) {
        const std::size_t in_frame = slot % frame_slots(carrier_) * slot_symbols + symbol;
        rows.c_inits.push_back(dmrs_c_init(in_frame, config.dmrs_id.value(), config.n_scid));
    }
    const runtime::MemoryPtr pilots = labels_.get(rows);
    // Pilots have twice the data's power where no data lie between them.
    const float pilot_size = config.cdm_groups_without_data == 2 ? 1 : 1 / std::numbers::sqrt2_v<float>;
    return {{{"grid", elements_},
             {"map", mapping.map},
             {"carriers", carrier_.subcarriers()},
             {"lowest", 12 * config.first_block},
             {"width", 12 * config.resource_blocks},
             {"pilot_symbols", config.dmrs_symbols.size()},
             {"pilots", pilots},
             {"pilots_pitch", rows.count},
             {"first_pilot", 6 * (config.first_block - lowest_block)},
             {"pilot_size", pilot_size}},
            pilots};
}

runtime::CompletionPtr Grid::fill(const Mapping& mapping, const GridArguments& slot, const runtime::Memory* coded) {
    const std::size_t elements = slot_symbols * carrier_.subcarriers();
    return kernels_.launch("fill_grid", elements,
                           slot.with({{"elements", elements},
                                      {"coded", coded},
                                      {"scrambling", mapping.scrambling},
                                      {"bits_per_symbol", mapping.config.mcs.bits_per_symbol}}));
}

void Grid::read(const Mapping& mapping, const GridArguments& slot, const RateMatching& rate, HarqBuffer& harq,
                const call::View& result, std::int64_t slip) {
    constexpr std::size_t slice_elements = 128;
    const std::size_t resource_blocks = mapping.config.resource_blocks;
    kernels_.launch("estimate_channel", resource_blocks,
                    slot.with({{"blocks", resource_blocks},
                               {"smoothers", mapping.smoothers},
                               {"channels", channels_},
                               {"levels", levels_}}));

    const bool is_fused = kernels_.lanes() > 1;
    const std::size_t blocks = harq.segments.blocks;
    const std::size_t slices = is_fused ? 1 : math::ceil_div(rate.short_symbols + rate.layers, slice_elements);
    const std::size_t plane_pitch = math::round_up(rate.short_symbols + rate.layers + kernels_.lanes(), 64);
    dispatch::Arguments arguments = slot.with(recovery_arguments(rate, harq));
    arguments.insert(arguments.end(),
                     {{"channels", channels_},
                      {"levels", levels_},
                      {"slices", slices},
                      {"scrambling", mapping.scrambling},
                      {"all_planes", planes_.reserve(engine_, blocks * rate.bits_per_symbol * plane_pitch)},
                      {"plane_pitch", plane_pitch},
                      {"result", result.memory},
                      {"result_offset", result.offset},
                      {"slip", slip}});
    kernels_.launch("equalise", blocks * slices, arguments);
    if (!is_fused) {
        kernels_.launch("recover_planes", blocks, arguments);
    }
    harq.empty = false;
}

}  // namespace clsignal::nr::core
