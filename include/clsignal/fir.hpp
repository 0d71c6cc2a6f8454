// Streaming FIR filters: y[n] = sum over k of h[k] x[n - k], from a state of zeros.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/stream.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

/// The algorithm of a FIR filter. Every method gives the same output, apart from rounding, and adds no latency.
enum class FirMethod {
    automatic,     ///< The library chooses, from a tuning record or from its cost estimate.
    direct,        ///< Convolution in the time domain, for short filters.
    overlap_save,  ///< FFT convolution, for long filters.
    partitioned    ///< Partitioned FFT convolution, for long filters in short calls.
};

/// The decimation, the channels and the algorithm of a Fir.
struct FirOptions {
    /// The decimation factor D, from 1 to 2^20. The filter keeps outputs 0, D, 2D and so on.
    std::size_t decimation = 1;
    /// Forces one algorithm. By default the library chooses.
    FirMethod method = FirMethod::automatic;
    /// The number of channels, from 1 to 65536. Each channel is filtered separately, with the same taps.
    std::size_t channels = 1;
    /// How the channels share a span, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels, so set it if calls are short. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
};

/// The FFT size, the decimation and the channels of an OverlapSave.
struct OverlapSaveOptions {
    /// The length of each segment's FFT: a power of two from 32 to 2^22, and no less than the number of taps.
    /// 0 lets the library choose.
    std::size_t fft_size = 0;
    /// The decimation factor D, from 1 to 2^20. Each filter keeps outputs 0, D, 2D and so on.
    std::size_t decimation = 1;
    /// The number of input channels, from 1 to 65536. Each channel passes through every filter.
    std::size_t channels = 1;
    /// How the channels share a span, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels, so set it if calls are short. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
    /// Forces one algorithm. By default the method is overlap-save, unless the taps are so many for the `block_size`
    /// that partitioned convolution is faster. An `fft_size` allows only overlap-save.
    FirMethod method = FirMethod::automatic;
};

/// Makes a Fir with run-time types.
/// `output` is computed_type_of(input) or complex_type_of(input).
/// The taps are floating point in either precision. Complex taps need a complex output.
CLSIGNAL_API AnyStream make_fir(const Context& context, SampleType input, SampleType output, AnyConstSpan taps,
                                const FirOptions& options = {});

/// Makes an OverlapSave with run-time types, for one filter or a bank.
/// `output` is computed_type_of(input) or complex_type_of(input).
/// The taps are floating point in either precision. Complex taps need a complex output.
CLSIGNAL_API AnyStream make_overlap_save(const Context& context, SampleType input, SampleType output,
                                         const std::vector<AnyConstSpan>& filters,
                                         const OverlapSaveOptions& options = {});

namespace detail {

/// Filters keep their input's precision. Real input may give complex output.
template <class Out, class In>
concept FilteredFrom = std::same_as<Out, Computed<In>> || std::same_as<Out, ComplexOf<In>>;

template <class R, class Out>
concept BankFor = std::ranges::forward_range<R> && TapsFor<ValueOf<R>, Out> &&
    std::is_lvalue_reference_v<std::ranges::range_reference_t<const R>>;

template <class R>
std::vector<AnyConstSpan> spans_of_filters(const R& taps) {
    if constexpr (Sample<ValueOf<R>>) {
        return {AnyConstSpan(taps)};
    } else {
        std::vector<AnyConstSpan> filters;
        filters.reserve(static_cast<std::size_t>(std::ranges::distance(taps)));
        for (const auto& filter : taps) {
            filters.emplace_back(filter);
        }
        return filters;
    }
}

}  // namespace detail

/// A streaming FIR filter with optional decimation: y[n] = sum over k of h[k] x[n - k], from a state of zeros.
/// The library chooses direct convolution, overlap-save or partitioned convolution, whichever it expects to be fastest.
/// To apply complex taps to real input, name a complex `Out`.
template <Sample In, detail::FilteredFrom<In> Out = Computed<In>>
class Fir : public detail::Stream<In, Out> {
public:
    /// Copies the taps and compiles the kernels. There are 1 to 2^22 taps, of type float, double, cf32 or cf64.
    template <detail::TapsFor<Out> R = std::initializer_list<double>>
    Fir(const Context& context, const R& taps, const FirOptions& options = {})
        : detail::Stream<In, Out>(make_fir(context, sample_type_of<In>, sample_type_of<Out>, taps, options)) {}

    /// Replaces the taps from the next call on, with an optional cross-fade.
    /// The input history is kept, but reaches back only as far as the longest taps so far.
    /// May compile a kernel if the number or the type of the taps changes.
    template <detail::TapsFor<Out> R = std::initializer_list<double>>
    void set_taps(const R& taps, const TapChange& change = {}) {
        this->any().set_taps(taps, change);
    }
};

/// A streaming FIR filter, or a bank of FIR filters, computed by overlap-save FFT convolution.
/// Long filters in short calls are partitioned.
/// The filters of a bank share each forward FFT. Shorter filters in a bank are padded with zeros.
/// Output channel `c * F + f` is input channel c through filter f, for a bank of F filters.
template <Sample In, detail::FilteredFrom<In> Out = Computed<In>>
class OverlapSave : public detail::Stream<In, Out> {
public:
    /// Copies the taps and compiles the kernels.
    /// `filters` is one range of 1 to 2^22 taps, or a range of up to 4096 such ranges for a bank.
    template <class R = std::initializer_list<double>>
    requires detail::TapsFor<R, Out> || detail::BankFor<R, Out> OverlapSave(const Context& context, const R& filters,
                                                                            const OverlapSaveOptions& options = {})
        : detail::Stream<In, Out>(make_overlap_save(context, sample_type_of<In>, sample_type_of<Out>,
                                                    detail::spans_of_filters(filters), options)) {}

    /// Replaces the taps from the next call on, with an optional cross-fade. The number of filters cannot change.
    /// The input history is kept, but reaches back only as far as the longest taps so far.
    template <class R = std::initializer_list<double>>
    requires detail::TapsFor<R, Out> || detail::BankFor<R, Out>
    void set_taps(const R& filters, const TapChange& change = {}) {
        this->any().set_taps(detail::spans_of_filters(filters), change);
    }
};

}  // namespace clsignal
