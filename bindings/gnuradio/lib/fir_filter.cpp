#include <gnuradio/clsignal/fir_filter.h>

#include <clsignal/fir.hpp>

#include "library_taps.hpp"
#include "refuse.hpp"

namespace gr::clsignal {
namespace {

::clsignal::AnyStream fir_stream(const filter_types& types, int decimation, const any_taps& taps,
                                 const placement& place) {
    return ::clsignal::make_fir(place.context, types.input, stream_output_type(types), library_taps(taps, types).span(),
                                {.decimation = positive("decimation", decimation), .block_size = place.block_size});
}

}  // namespace

any_fir_filter::any_fir_filter(const filter_types& types, int decimation, const any_taps& taps,
                               const std::string& device)
    : filter_block("clsignal_fir_filter", fir_stream(types, decimation, taps, placement(device)), {}, types, taps),
      decimation_(static_cast<unsigned>(decimation)) {}

void any_fir_filter::install_taps(const any_taps& taps, std::size_t /*present_count*/) {
    const library_taps next(taps, types());
    with_stream([&](::clsignal::AnyStream& stream) { stream.set_taps(next.span()); });
}

}  // namespace gr::clsignal
