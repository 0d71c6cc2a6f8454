// The strategy that runs clFFT between two copying kernels, which are steps of length one.
// Those kernels apply the layouts, the fused operations, the direction and the scale.
// So clFFT only computes packed forward transforms, in scratch memory.
#include <algorithm>

#include "fft/group_family.hpp"
#include "fft/radices.hpp"
#include "fft/strategies.hpp"
#include "math/integers.hpp"
#include "runtime/clfft.hpp"
#include "runtime/quirks.hpp"

namespace clsignal::fft {
namespace {

std::vector<dispatch::Candidate> clfft_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    const auto takes = [&](std::size_t length) {
        return length > 1 && math::is_smooth(length, largest_prime_radix) &&
               runtime::clfft_can_plan(facts, length, problem.scalar_bytes());
    };
    if (!runtime::has_clfft() || !runtime::survives_clfft(facts.device) || problem.kind != TransformKind::complex ||
        !std::ranges::all_of(problem.shape, takes)) {
        return {};
    }
    return {dispatch::Candidate{}};
}

Recipe clfft_recipe(const Problem& problem, const dispatch::Parameters& /*parameters*/,
                    const runtime::DeviceFacts& facts) {
    const std::size_t points = points_of(problem.shape);
    std::vector<TransformStep> copies(2, {.stride = points, .in_plane = points, .out_plane = points});
    copies.back().follows_clfft = true;
    const GroupFamily family(problem, GroupFamily::candidates(problem, facts).front().parameters, facts);
    return recipe_for(problem, copies, family, facts);
}

}  // namespace

Strategy clfft_strategy() { return {"fft/clfft", "fft", KernelFamily::clfft, clfft_candidates, clfft_recipe}; }

}  // namespace clsignal::fft
