/* Windows and filter design. Frequencies are in cycles per sample, between 0 and 0.5.
 *
 * A design whose length is not an argument ends with an array, its `room`, and the `count` that the design needs.
 * A null array with a `room` of 0 gives only the count.
 * Taps are doubles, so pass them to an operator as CLSIGNAL_F64.
 * For sections, `room` and `count` count sections, and each section takes six doubles.
 */
#pragma once

#include "clsignal/c/base.h"

/** The windows of scipy.signal.get_window. */
typedef int clsignal_window;
enum {
    CLSIGNAL_WINDOW_BOXCAR,
    CLSIGNAL_WINDOW_HANN,
    CLSIGNAL_WINDOW_HAMMING,
    CLSIGNAL_WINDOW_BLACKMAN,
    CLSIGNAL_WINDOW_BLACKMAN_HARRIS,
    CLSIGNAL_WINDOW_NUTTALL,
    CLSIGNAL_WINDOW_FLAT_TOP,
    CLSIGNAL_WINDOW_BARTLETT,
    CLSIGNAL_WINDOW_COSINE,
    CLSIGNAL_WINDOW_KAISER,   /**< The parameter is beta. */
    CLSIGNAL_WINDOW_GAUSSIAN, /**< The parameter is the standard deviation in samples. */
    CLSIGNAL_WINDOW_TUKEY     /**< The parameter is the fraction that is tapered, which is 0.5 unless set. */
};

/** Writes `size` weights. `parameter` is CLSIGNAL_UNSET for a window that has none.
 * A symmetric window is for filter design, and a periodic window for spectral analysis. */
CLSIGNAL_C_API clsignal_status clsignal_make_window(clsignal_window kind, double parameter, bool symmetric,
                                                    double* weights, size_t size);

/** Designs a low-pass FIR filter with a Kaiser window. The gain is 0.5 at `cutoff`.
 * `transition` is the width of the transition band, and 0 means a fifth of the cut-off.
 * `attenuation_db` is the stop-band attenuation, from 20 to 200. */
CLSIGNAL_C_API clsignal_status clsignal_kaiser_lowpass(double cutoff, double transition, double attenuation_db,
                                                       double* taps, size_t room, size_t* count);
/** Designs the high-pass counterpart of clsignal_kaiser_lowpass(). */
CLSIGNAL_C_API clsignal_status clsignal_kaiser_highpass(double cutoff, double transition, double attenuation_db,
                                                        double* taps, size_t room, size_t* count);
/** Designs the band-pass counterpart of clsignal_kaiser_lowpass(). */
CLSIGNAL_C_API clsignal_status clsignal_kaiser_bandpass(double low, double high, double transition,
                                                        double attenuation_db, double* taps, size_t room,
                                                        size_t* count);
/** Designs the low-pass filter that scipy.signal.resample_poly uses, with a pass-band gain of `up`. */
CLSIGNAL_C_API clsignal_status clsignal_resampling_taps(size_t up, size_t down, double* taps, size_t room,
                                                        size_t* count);
/** Designs a root-raised-cosine pulse of unit energy that lasts `symbols` symbols. */
CLSIGNAL_C_API clsignal_status clsignal_root_raised_cosine(double samples_per_symbol, double rolloff, size_t symbols,
                                                           double* taps, size_t room, size_t* count);

/** One pass band or stop band of an equiripple design. */
typedef struct clsignal_band {
    double low;    /**< The lower edge. */
    double high;   /**< The upper edge. */
    double gain;   /**< The desired linear gain. */
    double weight; /**< The weight of the band's error, above 0. */
} clsignal_band;

/** Designs `tap_count` symmetric taps by the Parks-McClellan algorithm, as scipy.signal.remez. */
CLSIGNAL_C_API clsignal_status clsignal_equiripple(const clsignal_band* bands, size_t band_count, double* taps,
                                                   size_t tap_count);

/** Writes a FIR filter's gain at each of `count` frequencies to `response`, as CLSIGNAL_CF64 values. */
CLSIGNAL_C_API clsignal_status clsignal_fir_response(const void* taps, clsignal_type taps_type, size_t tap_count,
                                                     const double* frequencies, size_t count, double* response);
/** Writes an IIR filter's gain at each of `count` frequencies to `response`, as CLSIGNAL_CF64 values. */
CLSIGNAL_C_API clsignal_status clsignal_iir_response(const double* sections, size_t section_count,
                                                     const double* frequencies, size_t count, double* response);

/** Designs a Butterworth low-pass filter, whose gain is -3 dB at `cutoff`. `order` is from 1 to 32. */
CLSIGNAL_C_API clsignal_status clsignal_butterworth_lowpass(size_t order, double cutoff, double* sections, size_t room,
                                                            size_t* count);
/** Designs a Butterworth high-pass filter. */
CLSIGNAL_C_API clsignal_status clsignal_butterworth_highpass(size_t order, double cutoff, double* sections, size_t room,
                                                             size_t* count);
/** Designs a Butterworth band-pass filter. `order` is the order of each skirt. */
CLSIGNAL_C_API clsignal_status clsignal_butterworth_bandpass(size_t order, double low, double high, double* sections,
                                                             size_t room, size_t* count);
/** Designs a Butterworth band-stop filter. `order` is the order of each skirt. */
CLSIGNAL_C_API clsignal_status clsignal_butterworth_bandstop(size_t order, double low, double high, double* sections,
                                                             size_t room, size_t* count);
/** Designs a Chebyshev type I low-pass filter, whose gain is -ripple_db at `cutoff`. */
CLSIGNAL_C_API clsignal_status clsignal_chebyshev1_lowpass(size_t order, double ripple_db, double cutoff,
                                                           double* sections, size_t room, size_t* count);
/** Designs a Chebyshev type I high-pass filter. */
CLSIGNAL_C_API clsignal_status clsignal_chebyshev1_highpass(size_t order, double ripple_db, double cutoff,
                                                            double* sections, size_t room, size_t* count);
/** Designs a Chebyshev type I band-pass filter. */
CLSIGNAL_C_API clsignal_status clsignal_chebyshev1_bandpass(size_t order, double ripple_db, double low, double high,
                                                            double* sections, size_t room, size_t* count);
/** Designs a Chebyshev type I band-stop filter. */
CLSIGNAL_C_API clsignal_status clsignal_chebyshev1_bandstop(size_t order, double ripple_db, double low, double high,
                                                            double* sections, size_t room, size_t* count);

/** Writes one section that removes `frequency`. The -3 dB points are frequency / q apart. */
CLSIGNAL_C_API clsignal_status clsignal_notch(double frequency, double q, double section[6]);
/** Writes one section of a parametric equaliser, with `gain_db` at `frequency`. */
CLSIGNAL_C_API clsignal_status clsignal_peaking(double frequency, double gain_db, double q, double section[6]);
/** Writes one section with `gain_db` below `frequency`. A `q` of 0.707 is the steepest without overshoot. */
CLSIGNAL_C_API clsignal_status clsignal_low_shelf(double frequency, double gain_db, double q, double section[6]);
/** Writes one section with `gain_db` above `frequency`. */
CLSIGNAL_C_API clsignal_status clsignal_high_shelf(double frequency, double gain_db, double q, double section[6]);
/** Writes one section for de-emphasis in an FM receiver. `time_constant` is in samples. */
CLSIGNAL_C_API clsignal_status clsignal_deemphasis(double time_constant, double section[6]);
