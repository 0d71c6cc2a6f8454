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

struct TapChange {
    std::size_t fade = 0;  ///< Input frames over which the output passes linearly from the old taps' to the new ones'.
};

namespace detail {

/// Filters keep their input's precision. Real input may give complex output.
template <class Out, class In>
concept FilteredFrom = std::same_as<Out, Computed<In>> || std::same_as<Out, ComplexOf<In>>;

template <class R, class Out>
concept BankFor = std::ranges::forward_range<R> && TapsFor<ValueOf<R>, Out> &&
    std::is_lvalue_reference_v<std::ranges::range_reference_t<const R>>;

template <class R>
std::vector<RawValues> raw_filters(const R& taps) {
    if constexpr (Sample<ValueOf<R>>) {
        return {raw_values(taps)};
    } else {
        std::vector<RawValues> filters;
        filters.reserve(static_cast<std::size_t>(std::ranges::distance(taps)));
        for (const auto& filter : taps) {
            filters.push_back(raw_values(filter));
        }
        return filters;
    }
}

CLSIGNAL_API RawStream make_fir(const Context& context, SampleType input, SampleType output,
                                const std::vector<RawValues>& filters, const FirOptions& options);
CLSIGNAL_API RawStream make_fir(const Context& context, SampleType input, SampleType output,
                                const std::vector<RawValues>& filters, const OverlapSaveOptions& options);
CLSIGNAL_API void set_fir_taps(RawStream& stream, const std::vector<RawValues>& filters, const TapChange& change);

}  // namespace detail

/// One filter, by the direct sum, overlap-save or partitioned convolution, whichever is fastest.
template <Sample In, detail::FilteredFrom<In> Out = Computed<In>>
class Fir : public detail::Stream<In, Out> {
public:
    template <detail::TapsFor<Out> R = std::initializer_list<double>>
    Fir(const Context& context, const R& taps, const FirOptions& options = {})
        : detail::Stream<In, Out>(detail::make_fir(context, detail::Traits<In>::type, detail::Traits<Out>::type,
                                                   detail::raw_filters(taps), options)) {}

    /// New taps from the next call on. The history is kept, as far back as the longest taps so far reach.
    template <detail::TapsFor<Out> R = std::initializer_list<double>>
    void set_taps(const R& taps, const TapChange& change = {}) {
        detail::set_fir_taps(this->raw(), detail::raw_filters(taps), change);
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
        : detail::Stream<In, Out>(detail::make_fir(context, detail::Traits<In>::type, detail::Traits<Out>::type,
                                                   detail::raw_filters(filters), options)) {}

    /// As Fir::set_taps, for the same number of filters.
    template <class R = std::initializer_list<double>>
    requires detail::TapsFor<R, Out> || detail::BankFor<R, Out>
    void set_taps(const R& filters, const TapChange& change = {}) {
        detail::set_fir_taps(this->raw(), detail::raw_filters(filters), change);
    }
};

}  // namespace clsignal
