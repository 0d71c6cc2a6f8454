// Divides a peer's work among OpenMP threads.
#pragma once

#include <cstddef>

namespace compare {

/// Calls `work(thread)` on each of `threads` threads.
/// One thread bypasses OpenMP, whose parallel region would cost as much as a short call.
template <class Work>
void on_threads(std::size_t threads, const Work& work) {
    if (threads == 1) {
        work(std::size_t{0});
        return;
    }
#pragma omp parallel for num_threads(threads)
    for (std::size_t thread = 0; thread < threads; ++thread) {
        work(thread);
    }
}

}  // namespace compare
