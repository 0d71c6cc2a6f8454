// A replacement for gr::filter::pfb_channelizer_ccf.
#pragma once

#include <gnuradio/clsignal/multirate_block.h>

namespace gr::clsignal {

/// Splits a complex signal into `numchans` equally spaced channels, with an output port for each.
/// Channel k is centred on k / numchans of the sample rate. The last output ports may stay unconnected.
class CLSIGNAL_API pfb_channelizer_ccf : public multirate_block {
public:
    using sptr = std::shared_ptr<pfb_channelizer_ccf>;

    /// Makes a block with `numchans` input ports, which stream_to_streams feeds, as it feeds the original.
    /// Each channel has `oversample_rate / numchans` of the sample rate, so that quotient must be 1 over a whole
    /// number. `device` selects a device, as for `placement`.
    static sptr make(unsigned numchans, const std::vector<float>& taps, float oversample_rate,
                     const std::string& device = "");
    /// Makes the same channelizer with one input port, which needs no stream_to_streams and is faster.
    static sptr make_with_one_input(unsigned numchans, const std::vector<float>& taps, float oversample_rate,
                                    const std::string& device = "");

    pfb_channelizer_ccf(unsigned numchans, const any_taps& taps, float oversample_rate, bool has_one_input,
                        const std::string& device);

    /// Replaces the prototype filter.
    void set_taps(const std::vector<float>& taps) { set_any_taps({taps.begin(), taps.end()}); }
    /// Returns the polyphase branches. Branch b has the prototype's taps b, b + numchans and so on, padded with zeros.
    [[nodiscard]] std::vector<std::vector<float>> taps() const;

    /// Gives output port p the channel `map[p]`. Ports beyond the map have their own channels.
    /// As in the original, an empty map changes nothing.
    void set_channel_map(const std::vector<int>& map);
    [[nodiscard]] std::vector<int> channel_map();

private:
    start_point restart(::clsignal::AnyStream& stream) override;

    std::size_t channels_;
    std::size_t decimation_;
    std::vector<int> channel_map_;
};

}  // namespace gr::clsignal
