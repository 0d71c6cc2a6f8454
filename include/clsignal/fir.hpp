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

enum class FirMethod { automatic, direct, overlap_save, partitioned };

struct FirOptions {
    std::size_t decimation = 1;  ///< Keeps outputs 0, D, 2D and so on.
    FirMethod method = FirMethod::automatic;
    std::size_t channels = 1;  ///< Filtered separately, with the same taps.
    Layout layout = Layout::interleaved;
    std::size_t block_size = 0;          ///< Frames in the usual call, which steers the choice. 0 means many.
    std::optional<double> zero_point{};  ///< Of cu8 input, if not 127.5.
};

struct OverlapSaveOptions {
    std::size_t fft_size = 0;  ///< A power of two, or 0 to have it chosen.
    std::size_t decimation = 1;
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;
    std::size_t block_size = 0;
    std::optional<double> zero_point{};
};

/// Makes a Fir with run-time types.
/// `output` is computed_type_of(input) or complex_type_of(input).
/// The taps are floating point in either precision. Complex taps need a complex output.
CLSIGNAL_API AnyStream make_fir(const Context& context, SampleType input, SampleType output, AnyConstSpan taps,
                                const FirOptions& options = {});

/// Makes an OverlapSave with run-time types, for one filter or a bank. The types are as for make_fir().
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

/// One filter, by the direct sum, overlap-save or partitioned convolution, whichever is fastest.
template <Sample In, detail::FilteredFrom<In> Out = Computed<In>>
class Fir : public detail::Stream<In, Out> {
public:
    template <detail::TapsFor<Out> R = std::initializer_list<double>>
    Fir(const Context& context, const R& taps, const FirOptions& options = {})
        : detail::Stream<In, Out>(make_fir(context, sample_type_of<In>, sample_type_of<Out>, taps, options)) {}

    /// New taps from the next call on. The history is kept, as far back as the longest taps so far reach.
    template <detail::TapsFor<Out> R = std::initializer_list<double>>
    void set_taps(const R& taps, const TapChange& change = {}) {
        this->any().set_taps(taps, change);
    }
};

/// One filter, or a bank that shares each forward transform. Shorter filters in a bank are padded with zeros.
/// Output stream `channel * filters + filter` is that channel through that filter.
template <Sample In, detail::FilteredFrom<In> Out = Computed<In>>
class OverlapSave : public detail::Stream<In, Out> {
public:
    template <class R = std::initializer_list<double>>
    requires detail::TapsFor<R, Out> || detail::BankFor<R, Out> OverlapSave(const Context& context, const R& filters,
                                                                            const OverlapSaveOptions& options = {})
        : detail::Stream<In, Out>(make_overlap_save(context, sample_type_of<In>, sample_type_of<Out>,
                                                    detail::spans_of_filters(filters), options)) {}

    /// As Fir::set_taps, for the same number of filters.
    template <class R = std::initializer_list<double>>
    requires detail::TapsFor<R, Out> || detail::BankFor<R, Out>
    void set_taps(const R& filters, const TapChange& change = {}) {
        this->any().set_taps(detail::spans_of_filters(filters), change);
    }
};

}  // namespace clsignal
