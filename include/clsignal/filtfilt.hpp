// Zero-phase filtering of whole arrays, as scipy.signal.filtfilt and scipy.signal.sosfiltfilt.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/edges.hpp"
#include "clsignal/transform.hpp"

namespace clsignal {

/// The shape of a FiltFilt's arrays, and what happens at their ends.
struct FiltFiltOptions {
    /// The frames in one array, which must be more than `pad`. Required, except by filtfilt().
    /// An array with its padding holds at most 2^30 samples.
    std::size_t length = 0;
    /// The number of channels in one array, from 1 to 65536. Each channel is filtered separately.
    std::size_t channels = 1;
    /// How the channels share an array, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// How each channel is extended before it is filtered: SciPy's `padtype`.
    Edges edges = Edges::odd;
    /// The frames that are added at each end: SciPy's `padlen`. 0 is SciPy's `padtype=None`.
    /// Unset means SciPy's default: 3 * taps, or 3 * (order + 1) for sections.
    /// A low cut-off needs more: a few periods of the cut-off frequency.
    std::optional<std::size_t> pad{};
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
};

/// Makes a FiltFilt from real taps, with run-time types. The output has the type computed_type_of(input).
CLSIGNAL_API AnyTransform make_filtfilt(const Context& context, SampleType input, AnyConstSpan taps,
                                        const FiltFiltOptions& options);

/// Makes a FiltFilt from sections, with run-time types. The output has the type computed_type_of(input).
CLSIGNAL_API AnyTransform make_filtfilt(const Context& context, SampleType input, std::span<const Section> sections,
                                        const FiltFiltOptions& options);

namespace detail {

template <class R>
concept RealTapsOrSections = TapsFor<R, double> ||(Contiguous<R>&& std::same_as<ValueOf<R>, Section>);

}  // namespace detail

/// Filters whole arrays forwards and then backwards. The result has the filter's magnitude squared, and no delay.
/// Each pass starts in the steady state of its first sample, so an offset causes no transient.
/// A call takes any whole number of arrays, and may work in place. A NaN can spoil all of its own channel.
template <Sample In>
class FiltFilt : public detail::ArrayFilter<In, Computed<In>> {
public:
    /// `filter` holds real taps, within the limits of Fir, or sections, within the limits of Iir.
    /// Throws for sections with a pole at DC, which have no steady state.
    template <detail::RealTapsOrSections R = std::initializer_list<double>>
    FiltFilt(const Context& context, const R& filter, const FiltFiltOptions& options)
        : detail::ArrayFilter<In, Computed<In>>(make_filtfilt(context, sample_type_of<In>, filter, options)) {}
};

/// Returns `input` filtered forwards and backwards by real taps or by sections, in a std::vector. Blocks.
/// If `options.length` is 0, the input is one array.
/// Each call plans a new operator, so use FiltFilt for repeated calls.
template <detail::RealTapsOrSections R = std::initializer_list<double>, detail::Contiguous Input>
auto filtfilt(const Context& context, const R& filter, const Input& input, FiltFiltOptions options = {}) {
    if (options.length == 0 && options.channels > 0) {
        options.length = std::ranges::size(input) / options.channels;
    }
    FiltFilt<detail::ValueOf<Input>> zero_phase(context, filter, options);
    std::vector<Computed<detail::ValueOf<Input>>> output(zero_phase.output_size(std::ranges::size(input)));
    zero_phase.process(input, output);
    return output;
}

}  // namespace clsignal
