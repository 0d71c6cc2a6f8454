// The stream is an Stft whose segments do not overlap.
// An inverse FFT is the forward FFT of the bins in reverse order, so the one stream serves both directions.
#include <gnuradio/clsignal/fft_v.h>

#include <algorithm>
#include <clsignal/spectrum.hpp>
#include <cstring>

#include "messages.hpp"

namespace gr::clsignal {
namespace {

using ::clsignal::SampleType;

// Calls copy(from, to) with each element's index in an input vector, and with its index in the forward FFT's input.
// For the inverse, the forward FFT's element k is the bin of frequency -k.
// The input is read forwards, since it comes from another core's cache.
template <class Copy>
void arrange(const fft_kind& kind, Copy copy) {
    const auto size = static_cast<std::size_t>(kind.size);
    const std::size_t zero_frequency = kind.shift ? size / 2 : 0;
    if (kind.forward) {
        for (std::size_t from = 0; from < size; ++from) {
            copy(from, from);
        }
        return;
    }
    for (std::size_t from = 0; from <= zero_frequency; ++from) {
        copy(from, zero_frequency - from);
    }
    for (std::size_t from = zero_frequency + 1; from < size; ++from) {
        copy(from, size + zero_frequency - from);
    }
}

std::vector<float> weights_of(const std::vector<float>& window, int size) {
    return window.empty() ? std::vector<float>(static_cast<std::size_t>(size), 1) : window;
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
    // Real samples are windowed while they are made complex, which saves a pass.
    if (!window.empty() && !kind.is_real) {
        arrange(kind, [&](std::size_t from, std::size_t to) { weights[to] = window[from]; });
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
      place_(place),
      weights_(weights_of(window, kind.size)) {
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
    with_stream([&](::clsignal::AnyStream& /*stream*/) {
        replace_stream(std::move(replacement));
        weights_ = weights_of(window, kind_.size);
    });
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
        auto* const parts = reinterpret_cast<float*>(&arranged_[start]);
        if (kind_.is_real) {
            const float* const samples = static_cast<const float*>(vectors) + start;
            arrange(kind_, [samples, parts, weights = weights_.data()](std::size_t from, std::size_t to) {
                parts[2 * to] = samples[from] * weights[from];
                parts[2 * to + 1] = 0;
            });
        } else {
            const gr_complex* const bins = static_cast<const gr_complex*>(vectors) + start;
            arrange(kind_, [bins, parts](std::size_t from, std::size_t to) {
                std::memcpy(parts + 2 * to, bins + from, sizeof(gr_complex));
            });
        }
    }
    return arranged_.data();
}

}  // namespace gr::clsignal
