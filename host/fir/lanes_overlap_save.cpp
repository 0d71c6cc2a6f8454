// The strategy for cl/fir/lanes_overlap_save.cl.
#include "fft/lanes_convolution.hpp"
#include "fft/radices.hpp"
#include "fir/segments.hpp"
#include "fir/strategies.hpp"

namespace clsignal::fir {
namespace {

// Estimates the cycles for one segment: a forward transform for each input, and an inverse for each filter.
// A matrix has further products, whose responses may overflow the cache.
double transform_cost(const Problem& problem, const fft::LanesConvolution& plan, const runtime::DeviceFacts& facts) {
    const bool staged =
        problem.decimation > 1 || (problem.input_signals() > 1 && problem.layout == Layout::interleaved);
    constexpr std::size_t cached_bytes = 512 << 10;
    const std::size_t row_bytes = 2 * facts.vector_bytes;
    const double per_product = problem.responses() * plan.work_rows() * row_bytes > cached_bytes ? 20 : 6;
    const auto products = static_cast<double>(problem.filters * (problem.inputs - 1) * plan.work_rows());
    return plan.cycles(facts) * (staged ? 1.1 : 1) * static_cast<double>(problem.filters + problem.inputs) / 2 +
           per_product * products;
}

std::vector<dispatch::Candidate> lanes_overlap_save_candidates(const Problem& problem,
                                                               const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (const std::size_t lanes : dispatch::lane_counts(facts, problem.scalar_bytes())) {
        for (const Segments& segments :
             possible_segments(problem, fft::LanesConvolution::smallest_size(lanes), lanes)) {
            for (const std::size_t radix : {8U, 4U, 16U}) {
                const fft::LanesConvolution plan(
                    fft::radices_for(fft::LanesConvolution::tiles(segments.size, lanes), radix), lanes,
                    problem.scalar_bytes());
                found.push_back({{{"fft_size", segments.size}, {"lanes", lanes}, {"radix", radix}},
                                 gathering_call_cost(problem, segments.frames_per_transform,
                                                     transform_cost(problem, plan, facts), facts)});
            }
        }
    }
    return found;
}

Recipe lanes_overlap_save_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                                 const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const Segments segments(problem, parameters.at("fft_size"), lanes);
    const fft::LanesConvolution plan(
        fft::radices_for(fft::LanesConvolution::tiles(segments.size, lanes), parameters.at("radix")), lanes,
        problem.scalar_bytes());
    // Scratch holds the working rows, the inputs' spectra in a bank or a matrix, and a staging buffer.
    const std::size_t spectra = problem.filters * problem.inputs > 1 ? problem.inputs : 0;
    const std::size_t scratch_rows = plan.work_rows() * (1 + spectra) + segments.size / lanes;
    const std::size_t scratch_vectors = 2 * math::round_up(scratch_rows, 4);

    Recipe result{.taps = {.fft_size = segments.size, .order = plan.bin_order(), .split_length = lanes},
                  .frames_per_job = segments.frames_per_transform};
    dispatch::Stage& stage = result.stages.front();
    stage.kernel = "overlap_save";
    stage.program = stream_program("fir/lanes_overlap_save.cl", problem, facts, lanes);
    stage.program.define("SEGMENT_SIZE", segments.size).define("SCRATCH_VECTORS", scratch_vectors);
    plan.add_to(stage);
    stage.constants["overlap"] = segments.overlap;
    stage.scratch_bytes_per_group = scratch_vectors * lanes * problem.scalar_bytes();
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    return result;
}

}  // namespace

Strategy lanes_overlap_save() {
    return {"overlap-save/lanes", overlap_save_method, KernelFamily::lanes, lanes_overlap_save_candidates,
            lanes_overlap_save_recipe};
}

}  // namespace clsignal::fir
