#include "check.h"

enum { ROOM = 1024 };

static bool gain_is(const double* response, double expected) {
    return fabs(hypot(response[0], response[1]) - expected) < 2e-3;
}

static bool fir_gain_is(const double* taps, size_t count, double frequency, double expected) {
    double response[2];
    CHECK_OK(clsignal_fir_response(taps, CLSIGNAL_F64, count, &frequency, 1, response));
    return gain_is(response, expected);
}

static bool iir_gain_is(const double* sections, size_t count, double frequency, double expected) {
    double response[2];
    CHECK_OK(clsignal_iir_response(sections, count, &frequency, 1, response));
    return gain_is(response, expected);
}

static void test_fir_design(void) {
    const clsignal_band bands[] = {{0, 0.1, 1, 1}, {0.2, 0.5, 0, 1}};
    double taps[ROOM];
    size_t needed = 0;
    size_t count = 0;
    CHECK_OK(clsignal_make_window(CLSIGNAL_WINDOW_HANN, CLSIGNAL_UNSET, false, taps, 4));
    CHECK(fabs(taps[1] - 0.5) < 1e-12 && fabs(taps[2] - 1) < 1e-12);
    CHECK_OK(clsignal_kaiser_lowpass(0.1, 0.05, 60, NULL, 0, &needed));
    CHECK_REFUSED(clsignal_kaiser_lowpass(0.1, 0.05, 60, taps, needed - 1, &count), "room");
    CHECK_OK(clsignal_kaiser_lowpass(0.1, 0.05, 60, taps, needed, &count));
    CHECK(count == needed && fir_gain_is(taps, count, 0.07, 1) && fir_gain_is(taps, count, 0.13, 0));
    CHECK_OK(clsignal_kaiser_highpass(0.1, 0.05, 60, taps, ROOM, &count));
    CHECK(fir_gain_is(taps, count, 0.07, 0) && fir_gain_is(taps, count, 0.13, 1));
    CHECK_OK(clsignal_kaiser_bandpass(0.1, 0.3, 0.05, 60, taps, ROOM, &count));
    CHECK(fir_gain_is(taps, count, 0.2, 1) && fir_gain_is(taps, count, 0.3, 0.5));
    CHECK_OK(clsignal_resampling_taps(3, 2, taps, ROOM, &count));
    CHECK(count == 61 && fir_gain_is(taps, count, 0, 3));
    CHECK_OK(clsignal_root_raised_cosine(4, 0.5, 40, taps, ROOM, &count));
    CHECK(fir_gain_is(taps, count, 0, 2) && fir_gain_is(taps, count, 0.125, sqrt(2)));
    CHECK_OK(clsignal_equiripple(bands, 2, taps, 41));
    CHECK(fir_gain_is(taps, 41, 0.1, 1) && fir_gain_is(taps, 41, 0.2, 0));
}

static void test_iir_design(void) {
    double sections[4 * 6];
    size_t count = 0;
    CHECK_OK(clsignal_butterworth_lowpass(4, 0.1, sections, 4, &count));
    CHECK(count == 2 && iir_gain_is(sections, count, 0, 1) && iir_gain_is(sections, count, 0.1, sqrt(0.5)));
    CHECK_OK(clsignal_butterworth_bandstop(4, 0.1, 0.2, sections, 4, &count));
    CHECK(count == 4 && iir_gain_is(sections, count, 0.146, 0) && iir_gain_is(sections, count, 0.2, sqrt(0.5)));
    CHECK_OK(clsignal_chebyshev1_highpass(3, 20, 0.1, sections, 4, &count));
    CHECK(iir_gain_is(sections, count, 0, 0) && iir_gain_is(sections, count, 0.1, 0.1));
    CHECK(clsignal_notch(0.1, 30, sections) == CLSIGNAL_OK && iir_gain_is(sections, 1, 0.1, 0));
    CHECK(clsignal_peaking(0.1, 20, 1, sections) == CLSIGNAL_OK && iir_gain_is(sections, 1, 0.1, 10));
    CHECK(clsignal_low_shelf(0.1, 20, 0.7, sections) == CLSIGNAL_OK && iir_gain_is(sections, 1, 0, 10));
    CHECK(clsignal_high_shelf(0.1, 20, 0.7, sections) == CLSIGNAL_OK && iir_gain_is(sections, 1, 0.5, 10));
    CHECK(clsignal_deemphasis(100, sections) == CLSIGNAL_OK && iir_gain_is(sections, 1, 0.00159155, sqrt(0.5)));
}

void test_design(void) {
    test_fir_design();
    test_iir_design();
}
