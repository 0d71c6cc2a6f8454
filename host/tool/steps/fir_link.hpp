// A FIR filter in a plan, together with the shift before it and the decimation after it.
#pragma once

#include <memory>
#include <vector>

#include "tool/flow/plan.hpp"

namespace tool {

/// Filters as the library takes them: real, unless any tap is complex.
class TapViews {
public:
    explicit TapViews(const std::vector<Taps>& responses);

    bool complex;
    std::vector<clsignal::AnyConstSpan> views;

private:
    std::vector<Taps> complex_;
    std::vector<std::vector<double>> real_;
};

/// Adds a shift that brings `frequency`, in cycles per sample, to zero.
void add_shift(Plan& plan, double frequency);

/// Adds a FIR filter for each response. Several responses filter one channel each, or all filter the only channel.
void add_fir(Plan& plan, const std::vector<Taps>& responses, clsignal::FirMethod method = {});

/// Keeps every `decimation`-th frame. If a FIR filter comes just before, the filter computes only those frames.
void add_decimation(Plan& plan, std::size_t decimation);

inline constexpr std::size_t largest_decimation = 1 << 20;

/// Makes a real signal complex.
void make_complex(Plan& plan);

/// Returns the taps whose response is that of `taps`, moved up by `frequency`. Tap `origin` keeps its phase.
Taps moved_up(Taps taps, double frequency, std::size_t origin);

}  // namespace tool
