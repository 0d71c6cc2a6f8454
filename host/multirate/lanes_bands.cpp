// The strategy for cl/multirate/lanes_bands.cl.
#include <algorithm>
#include <numeric>

#include "math/integers.hpp"
#include "multirate/lanes_periods.hpp"

namespace clsignal::multirate {
namespace {

// A band is one running sum, whose rounding error grows with its length.
constexpr std::size_t longest_band = 1024;
constexpr std::size_t longest_stretch = 1 << 14;

struct Bands {
    std::size_t block;
    std::size_t blocks;
    std::size_t period;
    std::size_t band;
    std::size_t stretch;

    // A period is a multiple of both the block and `up`, and spans about `frames` frames of input or output.
    Bands(const Problem& problem, std::size_t outputs, std::size_t frames, std::size_t lanes)
        : block(outputs),
          blocks(std::lcm(problem.up, block) / block),
          period(math::round_up(std::max(std::min(frames, frames * problem.up / problem.down), lanes), blocks * block)),
          band(problem.taps_per_phase() + math::ceil_div((block - 1) * problem.down, problem.up)),
          stretch(math::round_up((problem.advance() % problem.up + (period - block) * problem.down) / problem.up + band,
                                 lanes)) {}

    [[nodiscard]] Periods periods(std::size_t lanes) const {
        return {.lanes = lanes, .outputs = period, .stretch = stretch, .loop_steps = period / block * band};
    }
};

std::vector<dispatch::Candidate> lanes_bands_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    const std::size_t lanes = dispatch::lane_counts(facts, problem.scalar_bytes()).front();
    const auto parts = static_cast<double>(problem.out_parts());
    for (const std::size_t sums : {12U, 10U, 8U}) {
        for (const std::size_t frames : {192U, 96U, 384U}) {
            const Bands bands(problem, sums / problem.out_parts(), frames, lanes);
            // In cycles: the products, each with a load if the samples are real.
            const auto period = static_cast<double>(bands.period);
            const double products =
                (parts == 1 ? 0.6 : 0.525 * static_cast<double>(problem.in_parts() * problem.tap_parts)) * period *
                static_cast<double>(bands.band + 3);
            if (problem.kind == Kind::resampler && bands.band <= longest_band &&
                std::max(bands.stretch, bands.period) <= longest_stretch) {
                found.push_back({{{"lanes", lanes}, {"block", bands.block}, {"frames", frames}},
                                 periods_cost(problem, bands.periods(lanes), products, facts)});
            }
        }
    }
    return found;
}

Recipe lanes_bands_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                          const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const Bands bands(problem, parameters.at("block"), parameters.at("frames"), lanes);
    const std::size_t offset = problem.advance() % problem.up;
    const std::size_t reach = problem.taps_per_phase() - 1;

    Recipe result = periods_recipe("bands", problem, bands.periods(lanes), facts);
    result.stage.program.define("BLOCK", bands.block).define("BLOCKS", bands.blocks);
    result.stage.constants["band"] = bands.band;
    for (std::size_t block = 0; block < bands.blocks; ++block) {
        const std::size_t phase = (offset + block * bands.block * problem.down) % problem.up;
        for (std::size_t frame = 0; frame < bands.band; ++frame) {
            for (std::size_t output = 0; output < bands.block; ++output) {
                result.taps.add(phase + output * problem.down + (reach - frame) * problem.up);
            }
        }
    }
    return result;
}

}  // namespace

Strategy lanes_bands() {
    return {"bands/lanes", "polyphase", KernelFamily::lanes, lanes_bands_candidates, lanes_bands_recipe};
}

}  // namespace clsignal::multirate
