#include <gnuradio/clsignal/rational_resampler.h>
#include <gnuradio/filter/firdes.h>

#include <clsignal/multirate.hpp>
#include <numeric>

#include "library_taps.hpp"
#include "refuse.hpp"

namespace gr::clsignal {

// If `up` and `down` have a common divisor, no output meets a tap whose index is not a multiple of that divisor.
// So the stream has the reduced ratio, and only those taps.
struct any_rational_resampler::design {
    unsigned up;
    unsigned down;
    unsigned divisor;
    any_taps taps;

    design(unsigned interpolation, unsigned decimation, any_taps given, float fractional_bw)
        : up(interpolation),
          down(decimation),
          divisor(static_cast<unsigned>(std::gcd(positive("interpolation", up), positive("decimation", down)))),
          taps(std::move(given)) {
        constexpr unsigned largest_term = 1 << 16;
        if (std::max(up, down) / divisor > largest_term) {
            refuse("interpolation / decimation is {} / {} in its lowest terms, but the limit of each is {}",
                   up / divisor, down / divisor, largest_term);
        }
        if (taps.empty()) {
            up /= divisor;
            down /= divisor;
            divisor = 1;
            taps = low_pass(fractional_bw <= 0 ? 0.4F : fractional_bw);
        }
    }

    // The transition runs from `pass_band` to half the lower rate. Frequencies are relative to the input's rate.
    // The number of taps depends on the rounding, so the arithmetic is in single precision, as the original's is.
    [[nodiscard]] any_taps low_pass(float pass_band) const {
        constexpr double kaiser_beta = 7;
        if (!(pass_band < 0.5F)) {
            refuse("fractional_bw is {}, but must be below 0.5", pass_band);
        }
        const float lower_rate = std::min(1.0F, static_cast<float>(up) / static_cast<float>(down));
        const float transition = lower_rate * (0.5F - pass_band);
        const float cutoff = (lower_rate - transition) / 2;
        const std::vector<float> real =
            gr::filter::firdes::low_pass(up, up, cutoff, transition, gr::fft::window::WIN_KAISER, kaiser_beta);
        return {real.begin(), real.end()};
    }
};

any_rational_resampler::any_rational_resampler(const filter_types& types, unsigned interpolation, unsigned decimation,
                                               const any_taps& taps, float fractional_bw, const std::string& device)
    : any_rational_resampler(types, design(interpolation, decimation, taps, fractional_bw), placement(device)) {}

any_rational_resampler::any_rational_resampler(const filter_types& types, const design& designed,
                                               const placement& place)
    : multirate_block(
          "clsignal_rational_resampler",
          [types, place, up = designed.up / designed.divisor,
           down = designed.down / designed.divisor](::clsignal::AnyConstSpan taps) {
              return ::clsignal::make_resampler(place.context, types.input, stream_output_type(types), taps,
                                                {.up = up, .down = down, .block_size = place.block_size});
          },
          {}, types, designed.taps, designed.divisor),
      interpolation_(designed.up),
      decimation_(designed.down) {}

// The original's first output is phase 0 of the filter, at the input item that fills the filter's window.
// The stream starts so that this item falls on a whole number of decimation periods. Earlier output is dropped.
stream_block::start_point any_rational_resampler::restart(::clsignal::AnyStream& stream) {
    const std::size_t first_full_window = (std::max<std::size_t>(present_taps().size(), 1) - 1) / interpolation_;
    const std::size_t position = (decimation_ - first_full_window % decimation_) % decimation_;
    stream.start_at(position);
    const std::uint64_t first_kept = (position + first_full_window) / decimation_ * interpolation_;
    return {position, first_kept - stream.output_position()};
}

}  // namespace gr::clsignal
