// The stream is an Stft whose segments do not overlap.
// An inverse FFT is the forward FFT of the bins in reverse order, so the one stream serves both directions.
#include <gnuradio/clsignal/fft_v.h>

#include <algorithm>
#include <clsignal/spectrum.hpp>

#include "messages.hpp"

namespace gr::clsignal {
namespace {

using ::clsignal::SampleType;

// Copies one vector into the order in which the forward FFT takes it.
// For the inverse, element k of the result is the bin of frequency -k.
template <class From, class To>
void arrange(const fft_kind& kind, const From* vector, To* to) {
    const From* const end = vector + kind.size;
    if (kind.forward) {
        std::copy(vector, end, to);
        return;
    }
    const From* const after_zero_frequency = vector + (kind.shift ? kind.size / 2 : 0) + 1;
    std::reverse_copy(after_zero_frequency, end, std::reverse_copy(vector, after_zero_frequency, to));
}

bool suits(const std::vector<float>& window, std::size_t size) { return window.empty() || window.size() == size; }

::clsignal::AnyStream fft_stream(const fft_kind& kind, const std::vector<float>& window, const placement& place) {
    constexpr std::size_t longest = 1 << 26;
    const std::size_t size = positive("fft_size", kind.size);
    if (size > longest) {
        refuse("fft_size is {}, but the limit is {}", size, longest);
    }
    if (!suits(window, size)) {
        refuse("the window has {} weights, but must be empty or have fft_size weights, {}", window.size(), size);
    }
    std::vector<double> weights(size, 1);
    if (!window.empty()) {
        arrange(kind, window.data(), weights.data());
    }
    return ::clsignal::make_stft(place.context, SampleType::cf32, SampleType::cf32,
                                 {.size = size,
                                  .hop = size,
                                  .window = weights,
                                  .scaling = ::clsignal::Scaling::none,
                                  .shift = kind.shift && kind.forward,
                                  .block_size = std::max(size, place.block_size)});
}

}  // namespace

any_fft::any_fft(const fft_kind& kind, const std::vector<float>& window, const std::string& device)
    : any_fft(kind, window, placement(device)) {}

any_fft::any_fft(const fft_kind& kind, const std::vector<float>& window, const placement& place)
    : stream_block("clsignal_fft", fft_stream(kind, window, place),
                   {.input_vlen = static_cast<std::size_t>(kind.size),
                    .flushes = false,
                    .input_type = kind.is_real ? SampleType::f32 : SampleType::cf32}),
      kind_(kind),
      place_(place) {
    add_message_port("window", [this](const pmt::pmt_t& value) {
        const std::vector<float> weights = weights_in(value);
        if (!set_window(weights)) {
            refuse("the window has {} weights, but the FFT has {} points", weights.size(), kind_.size);
        }
    });
}

bool any_fft::set_window(const std::vector<float>& window) {
    if (!suits(window, static_cast<std::size_t>(kind_.size))) {
        return false;
    }
    ::clsignal::AnyStream replacement = fft_stream(kind_, window, place_);
    with_stream([&](::clsignal::AnyStream& /*stream*/) { replace_stream(std::move(replacement)); });
    return true;
}

const void* any_fft::gather(const gr_vector_const_void_star& inputs, std::size_t first, std::size_t count) {
    const void* const vectors = stream_block::gather(inputs, first, count);
    if (kind_.forward && !kind_.is_real) {
        return vectors;
    }
    const auto size = static_cast<std::size_t>(kind_.size);
    arranged_.resize(std::max(arranged_.size(), count * size));
    for (std::size_t start = 0; start < count * size; start += size) {
        if (kind_.is_real) {
            arrange(kind_, static_cast<const float*>(vectors) + start, &arranged_[start]);
        } else {
            arrange(kind_, static_cast<const gr_complex*>(vectors) + start, &arranged_[start]);
        }
    }
    return arranged_.data();
}

}  // namespace gr::clsignal
