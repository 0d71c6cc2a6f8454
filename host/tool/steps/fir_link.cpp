#include "tool/steps/fir_link.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tool {

using clsignal::AnyChain;
using clsignal::PipelineStep;

// A shift, a filter and a decimation, of which later steps may still add the last two.
struct TunedFir {
    double frequency = 0;
    std::vector<Taps> responses{};
    clsignal::FirOptions options{};
    bool fans_out = false;
    bool is_live = false;

    // A shift before the filter equals a band-pass filter, and then a shift at the lower rate. That form is faster
    // wherever FFT convolution is, since there complex taps cost no more than real taps.
    [[nodiscard]] bool shifts_last() const {
        constexpr std::size_t most_direct_taps_per_input = 24;
        return !is_live && frequency != 0 && !responses.empty() && options.method == clsignal::FirMethod::automatic &&
               responses[0].size() > most_direct_taps_per_input * (options.decimation + 1);
    }

    [[nodiscard]] AnyChain filter(const AnyChain& chain) const {
        if (!shifts_last()) {
            return filter_by(chain, TapViews(responses));
        }
        std::vector<Taps> band_passes(responses.size());
        std::ranges::transform(responses, band_passes.begin(),
                               [&](const Taps& taps) { return moved_up(taps, frequency, 0); });
        return filter_by(chain, TapViews(band_passes))
            .shift(std::remainder(frequency * static_cast<double>(options.decimation), 1));
    }

    [[nodiscard]] AnyChain filter_by(const AnyChain& chain, const TapViews& taps) const {
        if (taps.views.size() == 1) {
            return chain.filter(taps.views[0], options);
        }
        return chain.matrix(taps.views, {.outputs = taps.views.size(),
                                         .method = options.method,
                                         .decimation = options.decimation,
                                         .diagonal = !fans_out});
    }
};

TapViews::TapViews(const std::vector<Taps>& responses) : complex(std::ranges::any_of(responses, has_imaginary_parts)) {
    for (const Taps& taps : responses) {
        if (complex) {
            views.emplace_back(complex_.emplace_back(taps));
        } else {
            views.emplace_back(real_.emplace_back(real_parts(taps)));
        }
    }
}

Taps moved_up(Taps taps, double frequency, std::size_t origin) {
    for (std::size_t k = 0; k < taps.size(); ++k) {
        const double cycles = frequency * (static_cast<double>(k) - static_cast<double>(origin));
        taps[k] *= std::polar(1.0, 2 * std::numbers::pi * std::remainder(cycles, 1));
    }
    return taps;
}

void add_shift(Plan& plan, double frequency) {
    const auto fir = std::make_shared<TunedFir>(TunedFir{.frequency = frequency, .is_live = plan.is_live});
    const auto append = [fir](const AnyChain& chain) {
        return fir->shifts_last() ? chain : chain.shift(fir->frequency);
    };
    plan.add({.append = append, .control = Control::frequency, .update = [frequency](PipelineStep step) {
                  step.set_frequency(frequency);
              }});
    plan.open_fir = fir;
    plan.signal.complex = true;
}

void make_complex(Plan& plan) {
    if (!plan.signal.complex) {
        add_shift(plan, 0);
    }
}

void add_fir(Plan& plan, const std::vector<Taps>& responses, clsignal::FirMethod method) {
    constexpr double effort_of_fir = 1;
    const bool follows_shift = plan.open_fir && plan.open_fir->responses.empty();
    const std::shared_ptr<TunedFir> fir = follows_shift ? plan.open_fir : std::make_shared<TunedFir>();
    fir->responses = responses;
    fir->options.method = method;
    fir->fans_out = responses.size() > plan.signal.channels * plan.signal.bins;
    const std::size_t length = responses[0].size();
    plan.add({.append = [fir](const AnyChain& chain) { return fir->filter(chain); },
              .tail = length > 1 ? Tail::dropped : Tail::absent,
              .effort = effort_of_fir * static_cast<double>(fir->fans_out ? responses.size() : 1),
              .taps = length,
              .control = Control::taps,
              .update = [fir](PipelineStep step) { step.set_taps(TapViews(fir->responses).views); }});
    plan.open_fir = fir;
    plan.signal.complex = plan.signal.complex || std::ranges::any_of(responses, has_imaginary_parts);
    plan.signal.channels = fir->fans_out ? responses.size() : plan.signal.channels;
    plan.signal.tail_frames += plan.keeps_tails() ? static_cast<double>(length) : 0;
}

void add_decimation(Plan& plan, std::size_t decimation) {
    const TunedFir* fir = plan.open_fir.get();
    if (fir == nullptr || fir->responses.empty() || fir->options.decimation * decimation > largest_decimation) {
        add_fir(plan, {Taps{1}});
    }
    plan.open_fir->options.decimation *= decimation;
}

}  // namespace tool
