// Checks the public options and makes a Filter.
#include <bit>

#include "common/fail.hpp"
#include "common/values.hpp"
#include "families/fir.hpp"
#include "fir/filter.hpp"
#include "fir/strategies.hpp"

namespace clsignal::fir {
namespace {

template <class Options>
std::unique_ptr<Filter> make_constrained(runtime::Engine& engine, SampleType input, SampleType output,
                                         const stream::Taps& taps, const Options& options,
                                         const dispatch::Constraints& constraints) {
    require_same_precision(input, output);
    if (format_of(output).parts < format_of(input).parts) {
        refuse("the output type is {}, but a filter of {} input gives complex output", format_of(output).name,
               format_of(input).name);
    }
    require_within("decimation", options.decimation, 1, stream::max_decimation);
    require_within("channels", options.channels, 1, stream::max_channels);
    stream::validate_layout_and_block_size(options);
    const Problem problem{.input = input,
                          .output = output,
                          .filters = taps.filters.size(),
                          .channels = options.channels,
                          .decimation = options.decimation,
                          .layout = options.layout,
                          .block_size = options.block_size};
    return std::make_unique<Filter>(engine, problem, taps, constraints, checked_zero_point(options.zero_point, input));
}

}  // namespace

StreamPtr make_filter(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const FirOptions& options) {
    constexpr std::array<std::string_view, 4> methods{"", direct_method, overlap_save_method, partitioned_method};
    require_enumerator("method", options.method, FirMethod::partitioned);
    return make_constrained(engine, input, output, taps, options,
                            {.method = std::string(methods.at(static_cast<std::size_t>(options.method)))});
}

StreamPtr make_filter(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const OverlapSaveOptions& options) {
    dispatch::Constraints constraints{.method = std::string(overlap_save_method)};
    if (options.fft_size != 0) {
        require_within("fft_size", options.fft_size, min_fft_size, max_fft_size);
        if (!std::has_single_bit(options.fft_size)) {
            refuse("fft_size is {}, but must be a power of two", options.fft_size);
        }
        constraints.parameters["fft_size"] = options.fft_size;
    }
    return make_constrained(engine, input, output, taps, options, constraints);
}

}  // namespace clsignal::fir
