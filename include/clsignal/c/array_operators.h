/* The operators on whole arrays: FFTs, convolutions, zero-phase filters and the transforms derived from the FFT.
 * transform.h has their calls.
 * Where a function takes no output type, the output has the floating-point type that the input converts to.
 */
#pragma once

#include "clsignal/c/transform.h"

/** Which direction of a transform of N points is scaled. The first three are the `norm` values of numpy.fft. */
typedef int clsignal_norm;
enum {
    CLSIGNAL_NORM_BACKWARD, /**< The inverse transform divides by N. */
    CLSIGNAL_NORM_ORTHO,    /**< Both directions divide by sqrt(N). */
    CLSIGNAL_NORM_FORWARD,  /**< The forward transform divides by N. */
    CLSIGNAL_NORM_NONE      /**< Neither direction is scaled, as in FFTW. */
};

/** The values that a filter sees beyond the ends of an array. Each example extends 1 2 4. */
typedef int clsignal_edges;
enum {
    CLSIGNAL_EDGES_ZEROS,    /**< 0 0 | 1 2 4 | 0 0. */
    CLSIGNAL_EDGES_ODD,      /**< -2 0 | 1 2 4 | 6 7. */
    CLSIGNAL_EDGES_EVEN,     /**< 4 2 | 1 2 4 | 2 1. */
    CLSIGNAL_EDGES_CONSTANT, /**< 1 1 | 1 2 4 | 4 4. */
    CLSIGNAL_EDGES_WRAP      /**< 2 4 | 1 2 4 | 1 2. */
};

/** The options of an FFT. With integer input, a `frame`, a `hop`, a `window` or a detector, there is no inverse. */
typedef struct clsignal_fft_options {
    size_t struct_size;
    clsignal_shape shape; /**< The transform's length on each axis. Required. */
    size_t batch;         /**< The arrays in the usual call, which guides the choice of kernels. 0 means unknown. */
    clsignal_norm norm;   /**< How the two directions are scaled. */
    clsignal_shape sample_strides; /**< The distance between neighbouring samples on each axis. Unset means packed. */
    size_t sample_distance;        /**< The samples from one array to the next. 0 means packed. */
    clsignal_shape bin_strides;    /**< The distance between neighbouring bins on each axis. Unset means packed. */
    size_t bin_distance;           /**< The bins from one array to the next. 0 means packed. */
    clsignal_shape frame;          /**< The shape of one input frame, which is padded with zeros up to `shape`. */
    size_t hop; /**< The samples from one input frame to the next. 0 means that the frames follow each other. */
    const double* window;        /**< One weight for each sample of an input frame. Null means no window. */
    size_t window_size;          /**< The length of `window`. */
    bool shift;                  /**< Puts zero frequency at the centre of each axis. */
    clsignal_detect detect;      /**< Replaces each bin with its magnitude or its power. */
    double zero_point;           /**< The code that stands for zero in cu8 input. */
    const char* load;            /**< OpenCL C for a function that changes each input value, or null. */
    const char* store;           /**< OpenCL C for a function that changes each output value, or null. */
    const clsignal_buffer* data; /**< The buffer that those functions read as `data`, or null. */
} clsignal_fft_options;
#define CLSIGNAL_FFT_OPTIONS_INIT                                                                                   \
    {                                                                                                               \
        sizeof(clsignal_fft_options), CLSIGNAL_NO_SHAPE, 0, CLSIGNAL_NORM_BACKWARD, CLSIGNAL_NO_SHAPE, 0,           \
            CLSIGNAL_NO_SHAPE, 0, CLSIGNAL_NO_SHAPE, 0, NULL, 0, false, CLSIGNAL_DETECT_NONE, CLSIGNAL_UNSET, NULL, \
            NULL, NULL                                                                                              \
    }

/** Makes an FFT of any size. If `samples` is a real type, a last axis of n samples gives n / 2 + 1 bins.
 * `bins` is the complex type of the samples' precision, or the real type if `detect` is set. */
CLSIGNAL_C_API clsignal_status clsignal_fft_create(const clsignal_context* context, clsignal_type samples,
                                                   clsignal_type bins, const clsignal_fft_options* options,
                                                   clsignal_transform** transform);

/** Which part of a convolution is kept, as in scipy.signal.convolve. */
typedef int clsignal_mode;
enum { CLSIGNAL_MODE_FULL, CLSIGNAL_MODE_SAME, CLSIGNAL_MODE_VALID };

/** The options of a convolution or a correlation. */
typedef struct clsignal_convolution_options {
    size_t struct_size;
    clsignal_shape shape;        /**< The shape of one input array. Required. */
    clsignal_shape kernel_shape; /**< The shape of the kernel. May be left unset in one dimension. */
    clsignal_mode mode;          /**< Which part of the result is kept. */
    clsignal_edges edges;        /**< How the input continues beyond its ends. */
    size_t batch;      /**< The arrays in the usual call, which guides the choice of kernels. 0 means unknown. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_convolution_options;
#define CLSIGNAL_CONVOLUTION_OPTIONS_INIT                                                               \
    {                                                                                                   \
        sizeof(clsignal_convolution_options), CLSIGNAL_NO_SHAPE, CLSIGNAL_NO_SHAPE, CLSIGNAL_MODE_FULL, \
            CLSIGNAL_EDGES_ZEROS, 0, CLSIGNAL_UNSET                                                     \
    }

/** Makes a convolution of whole arrays with a floating-point kernel. A complex kernel needs complex input. */
CLSIGNAL_C_API clsignal_status clsignal_convolution_create(const clsignal_context* context, clsignal_type input,
                                                           const void* kernel, clsignal_type kernel_type,
                                                           size_t kernel_size,
                                                           const clsignal_convolution_options* options,
                                                           clsignal_transform** transform);

/** Makes a cross-correlation, which is the convolution with the reversed and conjugated kernel. */
CLSIGNAL_C_API clsignal_status clsignal_correlation_create(const clsignal_context* context, clsignal_type input,
                                                           const void* kernel, clsignal_type kernel_type,
                                                           size_t kernel_size,
                                                           const clsignal_convolution_options* options,
                                                           clsignal_transform** transform);

/** The options of a filter in the frequency domain. */
typedef struct clsignal_spectral_filter_options {
    size_t struct_size;
    clsignal_shape shape; /**< The FFT's length on each axis. Required. */
    size_t batch;         /**< The arrays in the usual call, which guides the choice of kernels. 0 means unknown. */
    size_t hop;        /**< The samples from one input array to the next. 0 means that the arrays follow each other. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
    const char* load;  /**< OpenCL C for a function that changes each input sample, or null. */
    const char* spectrum;        /**< OpenCL C for a function that changes each bin. Required. */
    const char* store;           /**< OpenCL C for a function that changes each output sample, or null. */
    const clsignal_buffer* data; /**< The buffer that those functions read as `data`, or null. */
} clsignal_spectral_filter_options;
#define CLSIGNAL_SPECTRAL_FILTER_OPTIONS_INIT \
    { sizeof(clsignal_spectral_filter_options), CLSIGNAL_NO_SHAPE, 0, 0, CLSIGNAL_UNSET, NULL, NULL, NULL, NULL }

/** Makes a forward FFT, the user's own function on each bin, and the inverse FFT, as one transform. */
CLSIGNAL_C_API clsignal_status clsignal_spectral_filter_create(const clsignal_context* context, clsignal_type input,
                                                               const clsignal_spectral_filter_options* options,
                                                               clsignal_transform** transform);

/** The value of `pad` that selects SciPy's default, which is three times the filter's length. */
#define CLSIGNAL_DEFAULT_PAD SIZE_MAX

/** The options of a zero-phase filter. */
typedef struct clsignal_filtfilt_options {
    size_t struct_size;
    size_t length;          /**< The frames in one array, which must be more than `pad`. Required. */
    clsignal_edges edges;   /**< How each channel is extended before it is filtered. */
    size_t pad;             /**< The frames that are added at each end. */
    size_t channels;        /**< The channels in one array. */
    clsignal_layout layout; /**< How the channels share an array. */
    double zero_point;      /**< The code that stands for zero in cu8 input. */
} clsignal_filtfilt_options;
#define CLSIGNAL_FILTFILT_OPTIONS_INIT                                                                           \
    {                                                                                                            \
        sizeof(clsignal_filtfilt_options), 0, CLSIGNAL_EDGES_ODD, CLSIGNAL_DEFAULT_PAD, 1, CLSIGNAL_INTERLEAVED, \
            CLSIGNAL_UNSET                                                                                       \
    }

/** Makes a filter that applies real taps forwards and then backwards, as scipy.signal.filtfilt. */
CLSIGNAL_C_API clsignal_status clsignal_filtfilt_create(const clsignal_context* context, clsignal_type input,
                                                        const void* taps, clsignal_type taps_type, size_t tap_count,
                                                        const clsignal_filtfilt_options* options,
                                                        clsignal_transform** transform);

/** Makes a filter that applies `count` sections of six coefficients in both directions, as scipy.signal.sosfiltfilt. */
CLSIGNAL_C_API clsignal_status clsignal_sosfiltfilt_create(const clsignal_context* context, clsignal_type input,
                                                           const double* sections, size_t count,
                                                           const clsignal_filtfilt_options* options,
                                                           clsignal_transform** transform);

/** The options of a cosine or a sine transform. */
typedef struct clsignal_dct_options {
    size_t struct_size;
    size_t size;            /**< The samples of one channel in one array. Required. */
    size_t type;            /**< The transform's type, from 1 to 4. */
    clsignal_norm norm;     /**< How the two directions are scaled. */
    size_t channels;        /**< The channels in one array. */
    clsignal_layout layout; /**< How the channels share an array. */
    size_t batch;           /**< The arrays in the usual call, which guides the choice of kernels. 0 means unknown. */
    double zero_point;      /**< The code that stands for zero in cu8 input. */
} clsignal_dct_options;
#define CLSIGNAL_DCT_OPTIONS_INIT \
    { sizeof(clsignal_dct_options), 0, 2, CLSIGNAL_NORM_BACKWARD, 1, CLSIGNAL_INTERLEAVED, 0, CLSIGNAL_UNSET }

/** Makes a discrete cosine transform, as scipy.fft.dct. */
CLSIGNAL_C_API clsignal_status clsignal_dct_create(const clsignal_context* context, clsignal_type input,
                                                   const clsignal_dct_options* options, clsignal_transform** transform);

/** Makes a discrete sine transform, as scipy.fft.dst. */
CLSIGNAL_C_API clsignal_status clsignal_dst_create(const clsignal_context* context, clsignal_type input,
                                                   const clsignal_dct_options* options, clsignal_transform** transform);

/** The options of a chirp z-transform, whose point k lies at z = a w^-k. */
typedef struct clsignal_chirp_z_options {
    size_t struct_size;
    size_t size;            /**< The samples of one channel in one input array. Required. */
    size_t points;          /**< The points of one channel in one output array. 0 means `size`. */
    double w[2];            /**< The real and the imaginary part of w. Zero means exp(-2 pi i / points), as in a DFT. */
    double a[2];            /**< The real and the imaginary part of a. */
    bool zoom;              /**< Makes a zoom FFT from `low` to `high`, in place of `w` and `a`. */
    double low;             /**< The frequency of a zoom FFT's first point. */
    double high;            /**< The frequency at which a zoom FFT's band ends. */
    bool endpoint;          /**< If true, a zoom FFT's last point lies at `high`, and not one step before. */
    clsignal_detect detect; /**< Replaces each point with its magnitude or its power. */
    size_t channels;        /**< The channels in one array. */
    clsignal_layout layout; /**< How the channels share an array. */
    size_t batch;           /**< The arrays in the usual call, which guides the choice of kernels. 0 means unknown. */
    double zero_point;      /**< The code that stands for zero in cu8 input. */
} clsignal_chirp_z_options;
#define CLSIGNAL_CHIRP_Z_OPTIONS_INIT                                                                        \
    {                                                                                                        \
        sizeof(clsignal_chirp_z_options), 0, 0, {0, 0}, {1, 0}, false, 0, 0, false, CLSIGNAL_DETECT_NONE, 1, \
            CLSIGNAL_INTERLEAVED, 0, CLSIGNAL_UNSET                                                          \
    }

/** Makes a chirp z-transform or a zoom FFT, as scipy.signal.czt and zoom_fft.
 * `output` is the complex type of the input's precision, or the real type if `detect` is set. */
CLSIGNAL_C_API clsignal_status clsignal_chirp_z_create(const clsignal_context* context, clsignal_type input,
                                                       clsignal_type output, const clsignal_chirp_z_options* options,
                                                       clsignal_transform** transform);

/** The options of the analytic signal. */
typedef struct clsignal_hilbert_options {
    size_t struct_size;
    size_t size;            /**< The samples of one channel in one input array. Required. */
    size_t fft_size;        /**< The length to which each channel is padded or cropped. 0 means `size`. */
    clsignal_detect detect; /**< Replaces the analytic signal with its envelope or its power. */
    size_t channels;        /**< The channels in one array. */
    clsignal_layout layout; /**< How the channels share an array. */
    size_t batch;           /**< The arrays in the usual call, which guides the choice of kernels. 0 means unknown. */
} clsignal_hilbert_options;
#define CLSIGNAL_HILBERT_OPTIONS_INIT \
    { sizeof(clsignal_hilbert_options), 0, 0, CLSIGNAL_DETECT_NONE, 1, CLSIGNAL_INTERLEAVED, 0 }

/** Makes the analytic signal of real input, as scipy.signal.hilbert.
 * `output` is the complex type of the input's precision, or the real type if `detect` is set. */
CLSIGNAL_C_API clsignal_status clsignal_hilbert_create(const clsignal_context* context, clsignal_type input,
                                                       clsignal_type output, const clsignal_hilbert_options* options,
                                                       clsignal_transform** transform);
