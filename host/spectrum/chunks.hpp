// The sizes of scratch memory that the spectra's strategies offer to the tuner.
#pragma once

#include <algorithm>
#include <vector>

#include "dispatch/candidate.hpp"
#include "dispatch/geometry.hpp"

namespace clsignal::spectrum {

/// Returns each parameter set with several values of `chunk_kib`, the scratch memory between two kernels.
inline std::vector<dispatch::Candidate> in_chunks(std::vector<dispatch::Parameters> parameter_sets,
                                                  const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (dispatch::Parameters& parameters : parameter_sets) {
        for (const std::size_t quarters : {4U, 1U, 16U}) {
            parameters["chunk_kib"] = std::max<std::size_t>(1, dispatch::chunk_bytes(facts) * quarters / 4096);
            found.push_back({parameters, dispatch::cost_by_order(found.size())});
        }
    }
    return found;
}

}  // namespace clsignal::spectrum
