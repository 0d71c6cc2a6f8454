// What the resampler and the channelizer share.
#pragma once

#include <gnuradio/clsignal/filter_block.h>

namespace gr::clsignal {

/// A block whose stream keeps its number of taps. Another number of taps takes a new stream.
/// The new stream is made while the graph runs on, and takes over the input history.
class CLSIGNAL_API multirate_block : public filter_block {
protected:
    using stream_maker = std::function<::clsignal::AnyStream(::clsignal::AnyConstSpan taps)>;

    /// The stream gets every `tap_step`-th tap.
    multirate_block(const std::string& name, stream_maker make_stream, stream_options options,
                    const filter_types& types, const any_taps& taps, std::size_t tap_step = 1);

private:
    void install_taps(const any_taps& taps) override;

    stream_maker make_stream_;
    std::size_t tap_step_;
};

}  // namespace gr::clsignal
