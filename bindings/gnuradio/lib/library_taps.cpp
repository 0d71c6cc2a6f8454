#include "library_taps.hpp"

#include <algorithm>

#include "refuse.hpp"

namespace gr::clsignal {

library_taps::library_taps(const any_taps& taps, const filter_types& types, std::size_t step) {
    using ::clsignal::SampleType;
    const bool is_complex = std::ranges::any_of(taps, [](gr_complex tap) { return tap.imag() != 0; });
    if (taps.empty()) {
        real_ = {0};
    }
    if (is_complex && types.taps != SampleType::cf32) {
        refuse("taps has complex values, but this block takes real taps");
    }
    const float scale = types.input == SampleType::i16 ? 32768 : 1;
    for (std::size_t index = 0; index < taps.size(); index += step) {
        const gr_complex tap = taps[index];
        if (is_complex) {
            complex_.push_back(tap * scale);
        } else {
            real_.push_back(tap.real() * scale);
        }
    }
}

::clsignal::AnyConstSpan library_taps::span() const {
    return real_.empty() ? ::clsignal::AnyConstSpan(complex_) : ::clsignal::AnyConstSpan(real_);
}

}  // namespace gr::clsignal
