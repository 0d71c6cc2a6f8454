#include <gnuradio/clsignal/pfb_channelizer_ccf.h>

#include <clsignal/multirate.hpp>
#include <cmath>
#include <numeric>

#include "refuse.hpp"

namespace gr::clsignal {
namespace {

std::size_t decimation_of(unsigned numchans, float oversample_rate) {
    constexpr double tolerance = 1e-5;
    const double decimation = static_cast<double>(positive("numchans", numchans)) / oversample_rate;
    const double whole = std::round(decimation);
    if (!(whole >= 1 && whole <= numchans && std::abs(decimation - whole) <= tolerance * whole)) {
        refuse("oversample_rate is {}, but must be {} over a whole number from 1 to {}", oversample_rate, numchans,
               numchans);
    }
    return static_cast<std::size_t>(whole);
}

auto channelizer_maker(std::size_t channels, std::size_t decimation, const placement& place) {
    return [=](::clsignal::AnyConstSpan taps) {
        return ::clsignal::make_channelizer(
            place.context, ::clsignal::SampleType::cf32, taps,
            {.channels = channels, .decimation = decimation, .block_size = place.block_size});
    };
}

}  // namespace

pfb_channelizer_ccf::sptr pfb_channelizer_ccf::make(unsigned numchans, const std::vector<float>& taps,
                                                    float oversample_rate, const std::string& device) {
    return gnuradio::make_block_sptr<pfb_channelizer_ccf>(numchans, any_taps(taps.begin(), taps.end()), oversample_rate,
                                                          false, device);
}

pfb_channelizer_ccf::sptr pfb_channelizer_ccf::make_with_one_input(unsigned numchans, const std::vector<float>& taps,
                                                                   float oversample_rate, const std::string& device) {
    return gnuradio::make_block_sptr<pfb_channelizer_ccf>(numchans, any_taps(taps.begin(), taps.end()), oversample_rate,
                                                          true, device);
}

// stream_to_streams copies each tag to all its outputs, so each input port passes its tags to one output port.
pfb_channelizer_ccf::pfb_channelizer_ccf(unsigned numchans, const any_taps& taps, float oversample_rate,
                                         bool has_one_input, const std::string& device)
    : multirate_block("clsignal_pfb_channelizer_ccf",
                      channelizer_maker(numchans, decimation_of(numchans, oversample_rate), placement(device)),
                      {.inputs = has_one_input ? 1 : numchans,
                       .outputs = numchans,
                       .has_optional_outputs = true,
                       .pairs_ports = !has_one_input},
                      filter_types::of<gr_complex, gr_complex, float>(), taps),
      channels_(numchans),
      decimation_(decimation_of(numchans, oversample_rate)),
      channel_map_(numchans) {
    std::iota(channel_map_.begin(), channel_map_.end(), 0);
}

std::vector<std::vector<float>> pfb_channelizer_ccf::taps() const {
    const any_taps prototype = present_taps();
    std::vector branches(channels_, std::vector<float>((prototype.size() + channels_ - 1) / channels_));
    for (std::size_t tap = 0; tap < prototype.size(); ++tap) {
        branches[tap % channels_][tap / channels_] = prototype[tap].real();
    }
    return branches;
}

void pfb_channelizer_ccf::set_channel_map(const std::vector<int>& map) {
    if (map.empty()) {
        return;
    }
    for (const int channel : map) {
        if (channel < 0 || static_cast<std::size_t>(channel) >= channels_) {
            refuse("the channel map holds {}, but the channels are 0 to {}", channel, channels_ - 1);
        }
    }
    with_stream([&](::clsignal::AnyStream& /*stream*/) {
        set_output_map({map.begin(), map.end()});
        channel_map_ = map;
    });
}

std::vector<int> pfb_channelizer_ccf::channel_map() {
    std::vector<int> map;
    with_stream([&](::clsignal::AnyStream& /*stream*/) { map = channel_map_; });
    return map;
}

// For a decimation of D, the original's outputs lie at the input samples D - 1, 2 D - 1 and so on.
// Its oscillators have zero phase at input sample -(D + 1). A stream that starts at D + 1 has both properties.
stream_block::start_point pfb_channelizer_ccf::restart(::clsignal::AnyStream& stream) {
    const std::uint64_t position = decimation_ + 1;
    stream.start_at(position);
    return {.position = position};
}

}  // namespace gr::clsignal
