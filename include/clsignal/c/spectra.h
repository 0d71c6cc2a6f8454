/* Streams of spectra: the short-time Fourier transform and its inverse, Welch's method and cross spectra.
 * stream.h has their calls. A spectrum has fft_size bins, or fft_size / 2 + 1 bins for real samples.
 */
#pragma once

#include "clsignal/c/stream.h"

/** How the bins are normalised for the window. SPECTRUM and DENSITY are those of SciPy. */
typedef int clsignal_scaling;
enum { CLSIGNAL_SCALING_SPECTRUM, CLSIGNAL_SCALING_DENSITY, CLSIGNAL_SCALING_NONE };

/** The trend that is removed from each segment: nothing, the mean, or the least-squares line. */
typedef int clsignal_detrend;
enum { CLSIGNAL_DETREND_NONE, CLSIGNAL_DETREND_CONSTANT, CLSIGNAL_DETREND_LINEAR };

/** The options of a short-time Fourier transform. */
typedef struct clsignal_stft_options {
    size_t struct_size;
    size_t size;              /**< The samples in each segment. Required. */
    size_t hop;               /**< The samples from one segment to the next. 0 means an overlap of 50%. */
    const double* window;     /**< The `size` weights of each segment. Null means a periodic Hann window. */
    size_t fft_size;          /**< The length to which each segment is padded with zeros. 0 means `size`. */
    clsignal_scaling scaling; /**< How the bins are normalised. */
    double rate;              /**< The sample rate, for CLSIGNAL_SCALING_DENSITY. */
    bool shift;               /**< Puts zero frequency at the centre. Only for complex samples. */
    clsignal_detrend detrend; /**< What is subtracted from each segment. */
    clsignal_detect detect;   /**< Replaces each bin with its magnitude or its power. */
    size_t channels;          /**< The channels, each of which has its own spectra. */
    clsignal_layout layout;   /**< How the channels share an array. */
    size_t block_size; /**< The input frames in the usual call, which guides the choice of kernels. 0 means long. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_stft_options;
#define CLSIGNAL_STFT_OPTIONS_INIT                                                                                \
    {                                                                                                             \
        sizeof(clsignal_stft_options), 0, 0, NULL, 0, CLSIGNAL_SCALING_SPECTRUM, 1, false, CLSIGNAL_DETREND_NONE, \
            CLSIGNAL_DETECT_NONE, 1, CLSIGNAL_INTERLEAVED, 0, CLSIGNAL_UNSET                                      \
    }

/** Makes a stream that writes one spectrum for each complete segment.
 * `output` is the complex type of the input's precision, or the real type if `detect` is set. */
CLSIGNAL_C_API clsignal_status clsignal_stft_create(const clsignal_context* context, clsignal_type input,
                                                    clsignal_type output, const clsignal_stft_options* options,
                                                    clsignal_stream** stream);

/** The options of an inverse short-time Fourier transform, which are those of the forward transform. */
typedef struct clsignal_istft_options {
    size_t struct_size;
    size_t size;              /**< The samples in each segment. Required. */
    size_t hop;               /**< The samples from one segment to the next. 0 means an overlap of 50%. */
    const double* window;     /**< The `size` weights of each segment. Null means a periodic Hann window. */
    size_t fft_size;          /**< The length to which each segment is padded with zeros. 0 means `size`. */
    clsignal_scaling scaling; /**< How the bins are normalised. */
    double rate;              /**< The sample rate, for CLSIGNAL_SCALING_DENSITY. */
    bool shift;               /**< Puts zero frequency at the centre. Only for complex samples. */
    size_t channels;          /**< The channels. */
    clsignal_layout layout;   /**< How the channels share an array. */
    size_t block_size;        /**< The spectra in the usual call, which guides the choice of kernels. 0 means many. */
} clsignal_istft_options;
#define CLSIGNAL_ISTFT_OPTIONS_INIT \
    { sizeof(clsignal_istft_options), 0, 0, NULL, 0, CLSIGNAL_SCALING_SPECTRUM, 1, false, 1, CLSIGNAL_INTERLEAVED, 0 }

/** Makes a stream that turns spectra back into samples of the floating-point type `output`.
 * The input has the complex type of that precision. */
CLSIGNAL_C_API clsignal_status clsignal_istft_create(const clsignal_context* context, clsignal_type output,
                                                     const clsignal_istft_options* options, clsignal_stream** stream);

/** The options of Welch's estimate of a power spectrum. */
typedef struct clsignal_welch_options {
    size_t struct_size;
    size_t size;              /**< The samples in each segment. Required. */
    size_t hop;               /**< The samples from one segment to the next. 0 means an overlap of 50%. */
    const double* window;     /**< The `size` weights of each segment. Null means a periodic Hann window. */
    size_t fft_size;          /**< The length to which each segment is padded with zeros. 0 means `size`. */
    clsignal_scaling scaling; /**< How the bins are normalised. */
    double rate;              /**< The sample rate, for CLSIGNAL_SCALING_DENSITY. */
    bool shift;               /**< Puts zero frequency at the centre. Only for complex samples. */
    clsignal_detrend detrend; /**< What is subtracted from each segment. */
    size_t averages;          /**< The segments in each average. 0 averages the whole stream, up to the flush. */
    bool decibels;            /**< Writes 10 log10 of each averaged power. */
    size_t channels;          /**< The channels, each of which has its own spectra. */
    clsignal_layout layout;   /**< How the channels share an array. */
    size_t block_size; /**< The input frames in the usual call, which guides the choice of kernels. 0 means long. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_welch_options;
#define CLSIGNAL_WELCH_OPTIONS_INIT                                                                                  \
    {                                                                                                                \
        sizeof(clsignal_welch_options), 0, 0, NULL, 0, CLSIGNAL_SCALING_DENSITY, 1, false, CLSIGNAL_DETREND_NONE, 0, \
            false, 1, CLSIGNAL_INTERLEAVED, 0, CLSIGNAL_UNSET                                                        \
    }

/** Makes a stream that writes averaged periodograms. The output is real, in the input's precision. */
CLSIGNAL_C_API clsignal_status clsignal_welch_create(const clsignal_context* context, clsignal_type input,
                                                     const clsignal_welch_options* options, clsignal_stream** stream);

/** The options of the cross spectra of every pair of channels. */
typedef struct clsignal_cross_spectra_options {
    size_t struct_size;
    size_t size;              /**< The samples in each segment. Required. */
    size_t hop;               /**< The samples from one segment to the next. 0 means an overlap of 50%. */
    const double* window;     /**< The `size` weights of each segment. Null means a periodic Hann window. */
    size_t fft_size;          /**< The length to which each segment is padded with zeros. 0 means `size`. */
    clsignal_scaling scaling; /**< How the bins are normalised. */
    double rate;              /**< The sample rate, for CLSIGNAL_SCALING_DENSITY. */
    bool shift;               /**< Puts zero frequency at the centre. Only for complex samples. */
    clsignal_detrend detrend; /**< What is subtracted from each segment. */
    size_t averages;          /**< The segments in each average. 0 averages the whole stream, up to the flush. */
    const double* taps;     /**< The prototype filter of a polyphase bank of `size` branches, in place of the window. */
    size_t tap_count;       /**< The length of `taps`. */
    size_t channels;        /**< The number N of inputs. The output has N (N + 1) / 2 channels. */
    clsignal_layout layout; /**< How the channels share an array. */
    size_t block_size; /**< The input frames in the usual call, which guides the choice of kernels. 0 means long. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_cross_spectra_options;
#define CLSIGNAL_CROSS_SPECTRA_OPTIONS_INIT                                                        \
    {                                                                                              \
        sizeof(clsignal_cross_spectra_options), 0, 0, NULL, 0, CLSIGNAL_SCALING_DENSITY, 1, false, \
            CLSIGNAL_DETREND_NONE, 0, NULL, 0, 2, CLSIGNAL_INTERLEAVED, 0, CLSIGNAL_UNSET          \
    }

/** Makes a stream that writes averaged cross spectra. The output is complex, in the input's precision. */
CLSIGNAL_C_API clsignal_status clsignal_cross_spectra_create(const clsignal_context* context, clsignal_type input,
                                                             const clsignal_cross_spectra_options* options,
                                                             clsignal_stream** stream);

/** Gives the output channel that holds conj(X[first]) X[second], for first <= second < channels. */
CLSIGNAL_C_API clsignal_status clsignal_pair_index(size_t channels, size_t first, size_t second, size_t* index);
