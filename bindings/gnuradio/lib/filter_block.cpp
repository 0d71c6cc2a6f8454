#include <gnuradio/clsignal/filter_block.h>

#include "messages.hpp"

namespace gr::clsignal {
namespace {

// GNU Radio's filters write no tail.
stream_options as_filter(stream_options options, const filter_types& types) {
    options.flushes = false;
    options.has_short_output = types.output == ::clsignal::SampleType::i16;
    return options;
}

}  // namespace

filter_block::filter_block(const std::string& name, ::clsignal::AnyStream stream, stream_options options,
                           const filter_types& types, any_taps taps)
    : stream_block(name, std::move(stream), as_filter(options, types)), types_(types), taps_(std::move(taps)) {
    add_message_port("taps", [this](const pmt::pmt_t& value) { set_any_taps(taps_in(value)); });
}

void filter_block::set_any_taps(const any_taps& taps) {
    const std::lock_guard changing(change_mutex_);
    install_taps(taps);
    const std::lock_guard copying(taps_mutex_);
    taps_ = taps;
}

any_taps filter_block::present_taps() const {
    const std::lock_guard copying(taps_mutex_);
    return taps_;
}

}  // namespace gr::clsignal
