#include "tool/nr_cells.hpp"

#include <fmt/core.h>

namespace tool {
namespace {

std::string mib_hex(const clsignal::nr::Broadcast& broadcast) { return fmt::format("{:06x}", broadcast.mib_bits); }

Json mib_json(const clsignal::nr::Mib& mib) {
    return {{"common_spacing_khz", mib.common_spacing_khz},
            {"subcarrier_offset", mib.subcarrier_offset},
            {"dmrs_type_a_position", mib.dmrs_type_a_position},
            {"coreset_zero", mib.coreset_zero},
            {"search_space_zero", mib.search_space_zero},
            {"cell_barred", mib.cell_barred},
            {"intra_frequency_reselection", mib.intra_frequency_reselection}};
}

Json cell_json(const clsignal::nr::Cell& cell, const FoundCells& found) {
    Json entry{{"cell_id", cell.id},
               {"start_sample", cell.start},
               {"start_s", static_cast<double>(cell.start) / found.rate_hz},
               {"frequency_offset_hz", cell.frequency_offset_hz},
               {"snr_db", cell.snr_db},
               {"scs_khz", cell.spacing_khz},
               {"ssb_offset_hz", cell.block_offset_hz}};
    if (found.centre_hz) {
        entry["ssb_frequency_hz"] = *found.centre_hz + cell.block_offset_hz;
    }
    if (cell.gscn) {
        entry["gscn"] = *cell.gscn;
    }
    if (const auto& broadcast = cell.broadcast) {
        entry["ssb_index"] = broadcast->ssb_index;
        entry["half_frame"] = broadcast->half_frame;
        entry["sfn"] = broadcast->sfn;
        entry["mib_hex"] = mib_hex(*broadcast);
    }
    if (cell.mib) {
        entry["mib"] = mib_json(*cell.mib);
    }
    if (cell.frame_start) {
        entry["frame_start_sample"] = *cell.frame_start;
        entry["frame_start_s"] = static_cast<double>(*cell.frame_start) / found.rate_hz;
    }
    return entry;
}

}  // namespace

std::string cells_table(const FoundCells& found) {
    std::string table = fmt::format("{:>6}{:>14}{:>12}{:>12}{:>9}{:>9}{:>14}{:>7}{:>6}{:>8}\n", "cell", "sample",
                                    "time ms", "offset Hz", "SNR dB", "SCS kHz",
                                    found.centre_hz ? "SSB MHz" : "SSB rel. MHz", "index", "SFN", "MIB");
    for (const clsignal::nr::Cell& cell : found.cells) {
        table += fmt::format("{:>6}{:>14}{:>12.4f}{:>12.0f}{:>9.1f}{:>9}{:>14.3f}", cell.id, cell.start,
                             1e3 * static_cast<double>(cell.start) / found.rate_hz, cell.frequency_offset_hz,
                             cell.snr_db, cell.spacing_khz, (found.centre_hz.value_or(0) + cell.block_offset_hz) / 1e6);
        const auto& broadcast = cell.broadcast;
        table += broadcast ? fmt::format("{:>7}{:>6}{:>8}\n", broadcast->ssb_index, broadcast->sfn, mib_hex(*broadcast))
                           : fmt::format("{:>7}{:>6}{:>8}\n", "-", "-", "-");
    }
    return table;
}

Json cells_json(const FoundCells& found) {
    Json report{{"cells", Json::array()}};
    for (const clsignal::nr::Cell& cell : found.cells) {
        report["cells"].push_back(cell_json(cell, found));
    }
    return report;
}

}  // namespace tool
