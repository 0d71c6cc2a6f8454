// Finds cells in a recording, from the PSS and SSS of single SS/PBCH blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "clsignal/choice.hpp"
#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/owned.hpp"

namespace clsignal::nr {

namespace core {
class Search;
}

struct CellSearchOptions {
    double sample_rate_hz = 0;  ///< Any that holds the block's middle 128 subcarriers.
    std::size_t spacing_khz = 30;
    double offset_hz = 0;  ///< Of the block's centre from zero in the samples, to within one subcarrier.
};

/// As its block with the best SNR shows it.
struct Cell {
    std::size_t id = 0;
    std::int64_t start = 0;          ///< The sample at which the prefix of the PSS begins.
    double frequency_offset_hz = 0;  ///< From where the block was sought.
    double snr_db = 0;               ///< For each subcarrier. Other cells count as noise.
};

class CLSIGNAL_API CellSearch {
public:
    CellSearch(const Context& context, const CellSearchOptions& options);

    /// Takes the next samples, in calls of any length and in constant memory.
    void process(std::span<const cf32> samples);
    /// Returns the cells with the strongest first, and is then ready for another recording.
    std::vector<Cell> finish();
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<core::Search> core_;
};

}  // namespace clsignal::nr
