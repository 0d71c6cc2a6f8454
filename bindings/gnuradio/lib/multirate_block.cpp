#include <gnuradio/clsignal/multirate_block.h>

#include "library_taps.hpp"

namespace gr::clsignal {
namespace {

stream_options keeping_input(stream_options options) {
    options.keeps_input = true;
    return options;
}

}  // namespace

multirate_block::multirate_block(const std::string& name, stream_maker make_stream, stream_options options,
                                 const filter_types& types, const any_taps& taps, std::size_t tap_step)
    : filter_block(name, make_stream(library_taps(taps, types, tap_step).span()), keeping_input(options), types, taps),
      make_stream_(std::move(make_stream)),
      tap_step_(tap_step) {}

void multirate_block::install_taps(const any_taps& taps) {
    const library_taps next(taps, types(), tap_step_);
    if (taps.size() == present_taps().size()) {
        with_stream([&](::clsignal::AnyStream& stream) { stream.set_taps(next.span()); });
        return;
    }
    ::clsignal::AnyStream replacement = make_stream_(next.span());
    with_stream([&](::clsignal::AnyStream& /*stream*/) { replace_stream(std::move(replacement)); });
}

}  // namespace gr::clsignal
