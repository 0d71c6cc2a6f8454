// A streaming matrix of FIR filters, with several inputs and several outputs.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/fir.hpp"
#include "clsignal/stream.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

/// The size, the layout and the algorithm of a MatrixFir.
struct MatrixFirOptions {
    /// The number of input channels, from 1 to 1024, or to 65536 if the matrix is `diagonal`.
    std::size_t inputs = 1;
    /// The number of output channels, with the same limits. 0 takes the number from the filters.
    /// With one input, a flat list could be weights or one filter, so this field must then be set.
    std::size_t outputs = 0;
    /// How the channels share a span, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels, so set it if calls are short. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
    /// Forces one algorithm. By default the library chooses.
    FirMethod method = FirMethod::automatic;
    /// The decimation factor D, from 1 to 2^20. Each output channel keeps samples 0, D, 2D and so on.
    std::size_t decimation = 1;
    /// If true, output c is input c through filter c, and there are only as many filters as inputs.
    bool diagonal = false;
};

/// Makes a MatrixFir with run-time types.
/// `output` is computed_type_of(input) or complex_type_of(input).
/// The taps are floating point in either precision. Complex taps need a complex output.
/// If the matrix has several filters, a list of one span stands for a flat matrix of weights.
CLSIGNAL_API AnyStream make_matrix_fir(const Context& context, SampleType input, SampleType output,
                                       const std::vector<AnyConstSpan>& filters, const MatrixFirOptions& options = {});

/// A FIR filter for each output and input: output o is the sum over i of input i through `filters[o * inputs + i]`.
/// With one tap in each filter, the matrix is a beamformer or a mixer. The taps are not conjugated.
/// Long filters are summed as spectra, with one forward FFT for each input and one inverse FFT for each output.
///
/// A matrix has up to 65536 filters of up to 2^22 taps each. Shorter filters are padded with zeros.
/// The number of filters times the longest filter's taps may not exceed 2^25.
template <Sample In, detail::FilteredFrom<In> Out = Computed<In>>
class MatrixFir : public detail::Stream<In, Out> {
public:
    /// Copies the taps and compiles the kernels.
    /// `filters` is a range of filters, or one flat range of weights with a single tap for each filter.
    template <class R = std::initializer_list<double>>
    requires detail::TapsFor<R, Out> || detail::BankFor<R, Out> MatrixFir(const Context& context, const R& filters,
                                                                          const MatrixFirOptions& options = {})
        : detail::Stream<In, Out>(make_matrix_fir(context, sample_type_of<In>, sample_type_of<Out>,
                                                  detail::spans_of_filters(filters), options)) {}

    /// Replaces the taps from the next call on, with an optional cross-fade. The matrix's size cannot change.
    /// The input history is kept, but reaches back only as far as the longest taps so far.
    template <class R = std::initializer_list<double>>
    requires detail::TapsFor<R, Out> || detail::BankFor<R, Out>
    void set_taps(const R& filters, const TapChange& change = {}) {
        this->any().set_taps(detail::spans_of_filters(filters), change);
    }
};

}  // namespace clsignal
