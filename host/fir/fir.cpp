// From the public options to a Filter.
#include "clsignal/fir.hpp"

#include <bit>
#include <memory>

#include "common/fail.hpp"
#include "common/values.hpp"
#include "fir/filter.hpp"
#include "fir/strategies.hpp"
#include "runtime/access.hpp"
#include "stream/driver.hpp"

namespace clsignal::detail {
namespace {

template <class Options>
RawStream make_stream(const Context& context, SampleType input, SampleType output,
                      const std::vector<RawValues>& filters, const Options& options,
                      const dispatch::Constraints& constraints) {
    require_within("decimation", options.decimation, 1, fir::max_decimation);
    require_within("channels", options.channels, 1, fir::max_channels);
    require_within("block_size", options.block_size, 0, fir::max_block_size);
    const double zero_point = checked_zero_point(options.zero_point, input);
    const fir::Problem problem{.input = input,
                               .output = output,
                               .channels = options.channels,
                               .decimation = options.decimation,
                               .layout = options.layout,
                               .block_size = options.block_size};
    const std::shared_ptr<runtime::Engine>& engine = Access::engine(context);
    return RawStream(std::make_unique<stream::Driver>(
        engine,
        std::make_unique<fir::Filter>(*engine, problem, fir::read_bank(filters, input), constraints, zero_point)));
}

}  // namespace

RawStream make_fir(const Context& context, SampleType input, SampleType output, const std::vector<RawValues>& filters,
                   const FirOptions& options) {
    dispatch::Constraints constraints;
    if (options.method != FirMethod::automatic) {
        constraints.method = options.method == FirMethod::direct ? fir::direct_method : fir::overlap_save_method;
    }
    return make_stream(context, input, output, filters, options, constraints);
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
    return make_stream(context, input, output, filters, options, constraints);
}

void set_fir_taps(RawStream& stream, const std::vector<RawValues>& filters) {
    auto& filter = dynamic_cast<fir::Filter&>(stream.driver().op());
    filter.set_taps(fir::read_bank(filters, filter.problem().input));
}

}  // namespace clsignal::detail
