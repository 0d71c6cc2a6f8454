// Every operator family, by a few small problems that between them reach all its strategies.
#pragma once

#include <vector>

#include "dispatch/task.hpp"
#include "families.hpp"
#include "pipeline/elementwise.hpp"

namespace clsignal::selftest {

inline std::vector<dispatch::Task> catalogue() {
    std::vector<dispatch::Task> all;
    for (const auto& family : {fir::sample_tasks(), fft::sample_tasks(), multirate::sample_tasks(),
                               spectrum::sample_tasks(), pipeline::sample_tasks(), nr::core::sample_tasks()}) {
        all.insert(all.end(), family.begin(), family.end());
    }
    return all;
}

}  // namespace clsignal::selftest
