// FFTW, planned with FFTW_MEASURE.
#include <fftw3.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "clsignal/aligned.hpp"
#include "compare/transforms.hpp"

namespace compare {
namespace {

struct Single {
    using Real = float;
    using Complex = fftwf_complex;
    static constexpr auto init_threads = fftwf_init_threads;
    static constexpr auto use_threads = fftwf_plan_with_nthreads;
    static constexpr auto limit_planning = fftwf_set_timelimit;
    static constexpr auto plan_complex = fftwf_plan_many_dft;
    static constexpr auto plan_real = fftwf_plan_many_dft_r2c;
    static constexpr auto run_complex = fftwf_execute_dft;
    static constexpr auto run_real = fftwf_execute_dft_r2c;
    static constexpr auto destroy = fftwf_destroy_plan;
};

struct Double {
    using Real = double;
    using Complex = fftw_complex;
    static constexpr auto init_threads = fftw_init_threads;
    static constexpr auto use_threads = fftw_plan_with_nthreads;
    static constexpr auto limit_planning = fftw_set_timelimit;
    static constexpr auto plan_complex = fftw_plan_many_dft;
    static constexpr auto plan_real = fftw_plan_many_dft_r2c;
    static constexpr auto run_complex = fftw_execute_dft;
    static constexpr auto run_real = fftw_execute_dft_r2c;
    static constexpr auto destroy = fftw_destroy_plan;
};

template <class Api>
void configure_planner(const TransformSpec& spec) {
    Api::init_threads();
    Api::use_threads(static_cast<int>(spec.threads));
    Api::limit_planning(spec.planning_seconds.value_or(FFTW_NO_TIMELIMIT));
}

template <class Api, class Plan>
std::shared_ptr<Plan> owning(Plan* made) {
    if (made == nullptr) {
        throw std::runtime_error("FFTW made no plan");
    }
    return {made, Api::destroy};
}

template <class Api>
HostTransform plan(const TransformSpec& spec) {
    using Real = typename Api::Real;
    using Complex = typename Api::Complex;
    configure_planner<Api>(spec);
    std::vector<int> shape;
    shape.reserve(spec.shape.size());
    for (const std::size_t length : spec.shape) {
        shape.push_back(static_cast<int>(length));
    }
    const auto rank = static_cast<int>(shape.size());
    const auto batch = static_cast<int>(spec.batch);
    const auto distance = static_cast<int>(spec.distance());
    const auto bins = static_cast<int>(spec.bins());

    // Measuring overwrites the arrays.
    clsignal::AlignedVector<Real> trial_input(2 * spec.batch * spec.points());
    clsignal::AlignedVector<Real> trial_output(2 * spec.batch * spec.bins());
    void* from = trial_input.data();
    auto* to = static_cast<Complex*>(static_cast<void*>(trial_output.data()));
    auto* made =
        spec.real ? Api::plan_real(rank, shape.data(), batch, static_cast<Real*>(from), nullptr, 1, distance, to,
                                   nullptr, 1, bins, FFTW_MEASURE)
                  : Api::plan_complex(rank, shape.data(), batch, static_cast<Complex*>(from), nullptr, 1, distance, to,
                                      nullptr, 1, bins, spec.inverse ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_MEASURE);
    return [owned = owning<Api>(made), real = spec.real](const void* input, void* output) {
        void* unchanged = const_cast<void*>(input);
        if (real) {
            Api::run_real(owned.get(), static_cast<Real*>(unchanged), static_cast<Complex*>(output));
        } else {
            Api::run_complex(owned.get(), static_cast<Complex*>(unchanged), static_cast<Complex*>(output));
        }
    };
}

}  // namespace

HostTransform plan_fftw(const TransformSpec& spec) {
    return spec.double_precision ? plan<Double>(spec) : plan<Single>(spec);
}

HostTransform plan_fftw_dct(const TransformSpec& spec, std::size_t type) {
    configure_planner<Single>(spec);
    const fftwf_r2r_kind kind = std::array{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11}.at(type - 1);
    const auto size = static_cast<int>(spec.points());
    clsignal::AlignedVector<float> trial_input(spec.batch * spec.points());
    clsignal::AlignedVector<float> trial_output(trial_input.size());
    const auto owned =
        owning<Single>(fftwf_plan_many_r2r(1, &size, static_cast<int>(spec.batch), trial_input.data(), nullptr, 1, size,
                                           trial_output.data(), nullptr, 1, size, &kind, FFTW_MEASURE));
    return [owned](const void* input, void* output) {
        fftwf_execute_r2r(owned.get(), static_cast<float*>(const_cast<void*>(input)), static_cast<float*>(output));
    };
}

}  // namespace compare
