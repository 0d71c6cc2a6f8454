#include <gnuradio/clsignal/fir_filter.h>

#include <bit>
#include <clsignal/fir.hpp>

#include "library_taps.hpp"
#include "refuse.hpp"
#include "runner.hpp"

namespace gr::clsignal {
namespace {

bool waits_for_blocks(const any_taps& taps, bool may_wait) { return may_wait && taps.size() > default_call_frames; }

::clsignal::AnyStream fir_stream(const filter_types& types, int decimation, const any_taps& taps, bool may_wait,
                                 const placement& place) {
    // The new samples in an overlap-save segment that has at least twice as many points as the filter has taps.
    const std::size_t segment = 2 * std::bit_ceil(taps.size()) + 1 - taps.size();
    const std::size_t block_size = std::max(place.block_size, waits_for_blocks(taps, may_wait) ? segment : 0);
    // An FFT's rounding would take a whole result just below itself, and truncation would then lose a whole step.
    const auto method =
        types.output == ::clsignal::SampleType::i16 ? ::clsignal::FirMethod::direct : ::clsignal::FirMethod::automatic;
    return ::clsignal::make_fir(
        place.context, types.input, stream_output_type(types), library_taps(taps, types).span(),
        {.decimation = positive("decimation", decimation), .method = method, .block_size = block_size});
}

}  // namespace

any_fir_filter::any_fir_filter(const filter_types& types, int decimation, const any_taps& taps, bool may_wait,
                               const std::string& device)
    : filter_block("clsignal_fir_filter", fir_stream(types, decimation, taps, may_wait, placement(device)),
                   {.waits_for_whole_calls = waits_for_blocks(taps, may_wait)}, types, taps),
      decimation_(static_cast<unsigned>(decimation)) {}

void any_fir_filter::install_taps(const any_taps& taps) {
    const library_taps next(taps, types());
    with_stream([&](::clsignal::AnyStream& stream) { stream.set_taps(next.span()); });
}

}  // namespace gr::clsignal
