// Windows and filter design.
#include "clsignal/design.hpp"
#include "api/c/arguments.hpp"
#include "clsignal/iir_design.hpp"

using namespace clsignal;
using namespace clsignal::c;

namespace {

// Copies a result whose length the caller knows.
template <class Element>
void fill(const std::vector<Element>& result, std::string_view name, double* destination) {
    std::size_t count = 0;
    deliver(result, name, destination, result.size(), &count);
}

}  // namespace

clsignal_status clsignal_make_window(clsignal_window kind, double parameter, bool symmetric, double* weights,
                                     size_t size) {
    return guarded([&] {
        fill(make_window<double>(static_cast<WindowKind>(kind), size, {unless_unset(parameter), symmetric}), "weights",
             weights);
    });
}

clsignal_status clsignal_kaiser_lowpass(double cutoff, double transition, double attenuation_db, double* taps,
                                        size_t room, size_t* count) {
    return guarded([&] {
        deliver(kaiser_lowpass<double>(cutoff, {transition, attenuation_db}), "taps", taps, room, count);
    });
}

clsignal_status clsignal_kaiser_highpass(double cutoff, double transition, double attenuation_db, double* taps,
                                         size_t room, size_t* count) {
    return guarded([&] {
        deliver(kaiser_highpass<double>(cutoff, {transition, attenuation_db}), "taps", taps, room, count);
    });
}

clsignal_status clsignal_kaiser_bandpass(double low, double high, double transition, double attenuation_db,
                                         double* taps, size_t room, size_t* count) {
    return guarded([&] {
        deliver(kaiser_bandpass<double>(low, high, {transition, attenuation_db}), "taps", taps, room, count);
    });
}

clsignal_status clsignal_resampling_taps(size_t up, size_t down, double* taps, size_t room, size_t* count) {
    return guarded([&] { deliver(resampling_taps<double>(up, down), "taps", taps, room, count); });
}

clsignal_status clsignal_root_raised_cosine(double samples_per_symbol, double rolloff, size_t symbols, double* taps,
                                            size_t room, size_t* count) {
    return guarded([&] {
        deliver(root_raised_cosine<double>({samples_per_symbol, rolloff, symbols}), "taps", taps, room, count);
    });
}

clsignal_status clsignal_equiripple(const clsignal_band* bands, size_t band_count, double* taps, size_t tap_count) {
    return guarded([&] {
        std::vector<FilterBand> wanted;
        for (const clsignal_band& band : list_from("bands", bands, band_count)) {
            wanted.push_back({band.low, band.high, band.gain, band.weight});
        }
        fill(equiripple<double>(tap_count, wanted), "taps", taps);
    });
}

clsignal_status clsignal_fir_response(const void* taps, clsignal_type taps_type, size_t tap_count,
                                      const double* frequencies, size_t count, double* response) {
    return guarded([&] {
        fill(detail::frequency_response(taps_from(taps, taps_type, tap_count),
                                        list_from("frequencies", frequencies, count)),
             "response", response);
    });
}

clsignal_status clsignal_iir_response(const double* sections, size_t section_count, const double* frequencies,
                                      size_t count, double* response) {
    return guarded([&] {
        const std::vector<Section> cascade = sections_from(sections, section_count);
        fill(frequency_response(std::span(cascade), list_from("frequencies", frequencies, count)), "response",
             response);
    });
}

clsignal_status clsignal_butterworth_lowpass(size_t order, double cutoff, double* sections, size_t room,
                                             size_t* count) {
    return guarded([&] { deliver(butterworth_lowpass(order, cutoff), "sections", sections, room, count); });
}

clsignal_status clsignal_butterworth_highpass(size_t order, double cutoff, double* sections, size_t room,
                                              size_t* count) {
    return guarded([&] { deliver(butterworth_highpass(order, cutoff), "sections", sections, room, count); });
}

clsignal_status clsignal_butterworth_bandpass(size_t order, double low, double high, double* sections, size_t room,
                                              size_t* count) {
    return guarded([&] { deliver(butterworth_bandpass(order, low, high), "sections", sections, room, count); });
}

clsignal_status clsignal_butterworth_bandstop(size_t order, double low, double high, double* sections, size_t room,
                                              size_t* count) {
    return guarded([&] { deliver(butterworth_bandstop(order, low, high), "sections", sections, room, count); });
}

clsignal_status clsignal_chebyshev1_lowpass(size_t order, double ripple_db, double cutoff, double* sections,
                                            size_t room, size_t* count) {
    return guarded([&] { deliver(chebyshev1_lowpass(order, ripple_db, cutoff), "sections", sections, room, count); });
}

clsignal_status clsignal_chebyshev1_highpass(size_t order, double ripple_db, double cutoff, double* sections,
                                             size_t room, size_t* count) {
    return guarded([&] { deliver(chebyshev1_highpass(order, ripple_db, cutoff), "sections", sections, room, count); });
}

clsignal_status clsignal_chebyshev1_bandpass(size_t order, double ripple_db, double low, double high, double* sections,
                                             size_t room, size_t* count) {
    return guarded(
        [&] { deliver(chebyshev1_bandpass(order, ripple_db, low, high), "sections", sections, room, count); });
}

clsignal_status clsignal_chebyshev1_bandstop(size_t order, double ripple_db, double low, double high, double* sections,
                                             size_t room, size_t* count) {
    return guarded(
        [&] { deliver(chebyshev1_bandstop(order, ripple_db, low, high), "sections", sections, room, count); });
}

clsignal_status clsignal_notch(double frequency, double q, double section[6]) {
    return guarded([&] { fill(notch(frequency, q), "section", section); });
}

clsignal_status clsignal_peaking(double frequency, double gain_db, double q, double section[6]) {
    return guarded([&] { fill(peaking(frequency, gain_db, q), "section", section); });
}

clsignal_status clsignal_low_shelf(double frequency, double gain_db, double q, double section[6]) {
    return guarded([&] { fill(low_shelf(frequency, gain_db, q), "section", section); });
}

clsignal_status clsignal_high_shelf(double frequency, double gain_db, double q, double section[6]) {
    return guarded([&] { fill(high_shelf(frequency, gain_db, q), "section", section); });
}

clsignal_status clsignal_deemphasis(double time_constant, double section[6]) {
    return guarded([&] { fill(deemphasis(time_constant), "section", section); });
}
