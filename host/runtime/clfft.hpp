// clFFT on an engine's queue.
//
// clFFT keeps one set of plans for the whole process, and clfftTeardown() destroys them all.
// The application may use clFFT too, so the library never sets clFFT up, and tears it down only at exit.
// A plan that the application's teardown has destroyed is created again.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/engine.hpp"

namespace clsignal::runtime {

/// Not a constant of this header, so that builds with and without clFFT can share their other objects.
bool has_clfft();

/// Packed complex transforms, in place.
class ClfftPlan {
public:
    struct Specification {
        std::vector<std::size_t> shape;
        std::size_t batch;
        bool double_precision;
    };

    ClfftPlan(Engine& engine, Specification specification);
    ClfftPlan(const ClfftPlan&) = delete;
    ClfftPlan(ClfftPlan&&) = delete;
    ClfftPlan& operator=(const ClfftPlan&) = delete;
    ClfftPlan& operator=(ClfftPlan&&) = delete;
    ~ClfftPlan();

    /// Queues the unscaled forward transform of the whole batch.
    void enqueue(const Memory& data);

private:
    [[nodiscard]] bool is_intact() const;
    void create();
    void reserve_scratch();

    Engine& engine_;
    Specification specification_;
    std::size_t handle_ = 0;
    MemoryPtr scratch_;  ///< Null if the plan needs none.
};

}  // namespace clsignal::runtime
