// From the public options to a Filter.
#include "clsignal/fir.hpp"

#include <bit>
#include <memory>

#include "common/fail.hpp"
#include "common/values.hpp"
#include "fir/filter.hpp"
#include "fir/strategies.hpp"
#include "stream/make.hpp"

namespace clsignal::fir {
namespace {

template <class Options>
std::unique_ptr<Filter> make_constrained(runtime::Engine& engine, SampleType input, SampleType output, const Bank& bank,
                                         const Options& options, const dispatch::Constraints& constraints) {
    require_within("decimation", options.decimation, 1, max_decimation);
    require_within("channels", options.channels, 1, max_channels);
    require_within("block_size", options.block_size, 0, max_block_size);
    const Problem problem{.input = input,
                          .output = output,
                          .channels = options.channels,
                          .decimation = options.decimation,
                          .layout = options.layout,
                          .block_size = options.block_size};
    return std::make_unique<Filter>(engine, problem, bank, constraints, checked_zero_point(options.zero_point, input));
}

}  // namespace

std::unique_ptr<Filter> make_filter(runtime::Engine& engine, SampleType input, SampleType output, const Bank& bank,
                                    const FirOptions& options) {
    constexpr std::array<std::string_view, 4> methods{"", direct_method, overlap_save_method, partitioned_method};
    return make_constrained(engine, input, output, bank, options,
                            {.method = std::string(methods.at(static_cast<std::size_t>(options.method)))});
}

}  // namespace clsignal::fir

namespace clsignal::detail {

RawStream make_fir(const Context& context, SampleType input, SampleType output, const std::vector<RawValues>& filters,
                   const FirOptions& options) {
    return stream::as_stream(
        context, fir::make_filter(*Access::engine(context), input, output, fir::read_bank(filters, input), options));
}

RawStream make_fir(const Context& context, SampleType input, SampleType output, const std::vector<RawValues>& filters,
                   const OverlapSaveOptions& options) {
    dispatch::Constraints constraints{.method = std::string(fir::overlap_save_method)};
    if (options.fft_size != 0) {
        require_within("fft_size", options.fft_size, fir::min_fft_size, fir::max_fft_size);
        if (!std::has_single_bit(options.fft_size)) {
            refuse("fft_size is {}, but must be a power of two", options.fft_size);
        }
        constraints.parameters["fft_size"] = options.fft_size;
    }
    return stream::as_stream(context, fir::make_constrained(*Access::engine(context), input, output,
                                                            fir::read_bank(filters, input), options, constraints));
}

void set_fir_taps(RawStream& stream, const std::vector<RawValues>& filters, const TapChange& change) {
    auto& filter = stream::operator_of<fir::Filter>(stream);
    filter.set_taps(fir::read_bank(filters, filter.problem().input), change.fade);
}

}  // namespace clsignal::detail
