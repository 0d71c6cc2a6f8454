// The strategy for cl/multirate/lanes_segments.cl.
#include "fft/lanes_passes.hpp"
#include "multirate/lanes_periods.hpp"

namespace clsignal::multirate {
namespace {

// Each phase has its own inverse FFT, and the decimation discards results. So large terms favour the direct sums.
constexpr std::size_t most_fft_phases = 16;
constexpr std::size_t fewest_fft_rows = 64;
constexpr std::size_t most_fft_rows = 1 << 13;

// The new frames in a segment. One frame is kept spare for the phases that come before a period's first output.
std::size_t hop_of(const Problem& problem, std::size_t fft_size) {
    return (fft_size - std::min(fft_size, problem.taps_per_phase())) / problem.down * problem.down;
}

Periods segment_periods(const Problem& problem, const fft::LanesPasses& passes, std::size_t lanes) {
    const std::size_t hop = hop_of(problem, passes.rows());
    const std::size_t segments = problem.out_parts() == 1 ? 2 : 1;
    return {.lanes = lanes,
            .outputs = segments * hop / problem.down * problem.up,
            .stretch = passes.rows() + (segments - 1) * hop,
            .spare_rows = 4 * passes.work_rows(),
            .loop_steps = (problem.up + 1) * passes.rows() * passes.radices().size()};
}

std::vector<dispatch::Candidate> lanes_segments_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    if (problem.kind != Kind::resampler || problem.up > most_fft_phases) {
        return found;
    }
    const std::size_t lanes = dispatch::lane_counts(facts, problem.scalar_bytes()).front();
    for (std::size_t size = fewest_fft_rows; size <= most_fft_rows; size *= 2) {
        for (const std::size_t radix : {8U, 4U}) {
            const auto passes = fft::LanesPasses::for_convolution(size, radix, lanes, problem.scalar_bytes());
            const Periods periods = segment_periods(problem, passes, lanes);
            if (periods.outputs >= lanes) {
                const double cycles = static_cast<double>(problem.up + 1) / 2 * passes.convolution_cycles(facts);
                found.push_back({{{"fft_size", size}, {"lanes", lanes}, {"radix", radix}},
                                 periods_cost(problem, periods, cycles, facts)});
            }
        }
    }
    return found;
}

Recipe lanes_segments_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                             const runtime::DeviceFacts& facts) {
    const std::size_t size = parameters.at("fft_size");
    const std::size_t lanes = parameters.at("lanes");
    const auto passes = fft::LanesPasses::for_convolution(size, parameters.at("radix"), lanes, problem.scalar_bytes());
    Recipe result = periods_recipe("segments", problem, segment_periods(problem, passes, lanes), facts);
    passes.add_convolution_to(result.stage);
    result.taps = {.fft_size = size, .pieces = {.count = problem.up, .spacing = 1, .stride = problem.up}};
    for (std::size_t phase = 0; phase < problem.up; ++phase) {
        for (std::size_t row = 0; row < size; ++row) {
            result.taps.add(phase * size + passes.frequency_of(row));
        }
    }
    return result;
}

}  // namespace

Strategy lanes_segments() {
    return {"polyphase-fft/lanes", "polyphase", KernelFamily::lanes, lanes_segments_candidates, lanes_segments_recipe};
}

}  // namespace clsignal::multirate
