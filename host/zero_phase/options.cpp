// Checks the public options, and makes a ForwardBackward around a FIR or a recursive filter.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "families/fir.hpp"
#include "families/iir.hpp"
#include "math/iir_sections.hpp"
#include "zero_phase/forward_backward.hpp"

namespace clsignal::zero_phase {
namespace {

// Returns the options with a pad, which by default is three times the filter's order plus one.
FiltFiltOptions checked(const runtime::Engine& engine, SampleType input, FiltFiltOptions options, std::size_t order) {
    require_within("channels", options.channels, 1, stream::max_channels);
    require_enumerator("layout", options.layout, Layout::planar);
    require_enumerator("edges", options.edges, Edges::wrap);
    checked_zero_point(options.zero_point, input);
    const std::size_t pad = options.pad.value_or(3 * (order + 1));
    if (options.length <= pad) {
        refuse("length is {} frames, but must be more than the padding, {}; the option `pad` sets the padding",
               options.length, pad);
    }
    require_within("length", options.length, 1, call::max_points);
    const std::size_t samples = (options.length + 2 * pad) * options.channels;
    require_within("the number of samples in a padded array", samples, 1, call::max_points);
    engine.require_allocatable(samples * format_of(computed_type_of(input)).bytes(), "a padded array");
    options.pad = pad;
    return options;
}

template <class StreamOptions>
StreamOptions stream_options(const FiltFiltOptions& options) {
    return {
        .channels = options.channels, .layout = options.layout, .block_size = options.length + 2 * options.pad.value()};
}

// The order as scipy.signal.sosfiltfilt counts it.
std::size_t order_of(std::span<const Section> sections) {
    const auto zeros_at = [&](std::size_t coefficient) {
        return std::ranges::count_if(sections, [&](const Section& section) { return section.at(coefficient) == 0; });
    };
    return 2 * sections.size() - static_cast<std::size_t>(std::min(zeros_at(2), zeros_at(5)));
}

// A denominator that is zero to within the rounding of its coefficients has a pole at DC.
double dc_gain_of(std::span<const Section> sections) {
    double gain = 1;
    for (std::size_t i = 0; i < sections.size(); ++i) {
        const auto [b0, b1, b2, a0, a1, a2] = sections[i];
        const double rounding = std::numeric_limits<double>::epsilon() * std::max(std::abs(a0), std::abs(a1));
        if (std::abs(a0 + a1 + a2) <= rounding) {
            refuse("sections[{}] has a pole at DC, and so no steady state to start from", i);
        }
        gain *= (b0 + b1 + b2) / (a0 + a1 + a2);
    }
    return gain;
}

}  // namespace

ArrayOperatorPtr make_filter(runtime::Engine& engine, SampleType input, AnyConstSpan taps,
                             const FiltFiltOptions& options) {
    const stream::Taps values = stream::read_taps({&taps, 1}, input);
    if (values.is_complex) {
        refuse("taps has complex values, but only real taps have zero phase when they run forwards and backwards");
    }
    const FiltFiltOptions own = checked(engine, input, options, values.longest - 1);
    const SampleType computed = computed_type_of(input);
    StreamPtr filter = fir::make_filter(engine, computed, computed, values, stream_options<FirOptions>(own));
    const double dc_gain = std::reduce(values.filters[0].begin(), values.filters[0].end()).real();
    return std::make_unique<ForwardBackward>(engine, input, own, std::move(filter), dc_gain);
}

ArrayOperatorPtr make_filter(runtime::Engine& engine, SampleType input, std::span<const Section> sections,
                             const FiltFiltOptions& options) {
    math::require_defined(sections);
    const double dc_gain = dc_gain_of(sections);
    const FiltFiltOptions own = checked(engine, input, options, order_of(sections));
    StreamPtr filter = iir::make_filter(engine, computed_type_of(input), sections, stream_options<IirOptions>(own));
    return std::make_unique<ForwardBackward>(engine, input, own, std::move(filter), dc_gain);
}

}  // namespace clsignal::zero_phase
