/* Streaming FIR and IIR filters. stream.h has their calls.
 *
 * A filter computes in the precision of its input, and in single precision for integer input.
 * `output` is the floating-point type that the input converts to, or the complex type of that precision.
 * Taps are floating point in either precision. Complex taps need a complex output.
 */
#pragma once

#include "clsignal/c/stream.h"

/** The algorithm of a FIR filter. Every method gives the same output, apart from rounding. */
typedef int clsignal_method;
enum {
    CLSIGNAL_METHOD_AUTOMATIC,    /**< The library chooses. */
    CLSIGNAL_METHOD_DIRECT,       /**< Convolution in the time domain, for short filters. */
    CLSIGNAL_METHOD_OVERLAP_SAVE, /**< FFT convolution, for long filters. */
    CLSIGNAL_METHOD_PARTITIONED   /**< Partitioned FFT convolution, for long filters in short calls. */
};

/** The options of a FIR filter. */
typedef struct clsignal_fir_options {
    size_t struct_size;
    size_t decimation;      /**< The decimation factor D. The filter keeps outputs 0, D, 2D and so on. */
    clsignal_method method; /**< Forces one algorithm. */
    size_t channels;        /**< The channels, each of which is filtered with the same taps. */
    clsignal_layout layout; /**< How the channels share an array. */
    size_t block_size; /**< The input frames in the usual call, which guides the choice of kernels. 0 means long. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_fir_options;
#define CLSIGNAL_FIR_OPTIONS_INIT \
    { sizeof(clsignal_fir_options), 1, CLSIGNAL_METHOD_AUTOMATIC, 1, CLSIGNAL_INTERLEAVED, 0, CLSIGNAL_UNSET }

/** Makes a FIR filter: y[n] = sum over k of taps[k] x[n - k], from a state of zeros. */
CLSIGNAL_C_API clsignal_status clsignal_fir_create(const clsignal_context* context, clsignal_type input,
                                                   clsignal_type output, const void* taps, clsignal_type taps_type,
                                                   size_t tap_count, const clsignal_fir_options* options,
                                                   clsignal_stream** stream);

/** The options of a bank of overlap-save filters. */
typedef struct clsignal_overlap_save_options {
    size_t struct_size;
    size_t fft_size;        /**< The length of each segment's FFT, a power of two. 0 lets the library choose. */
    size_t decimation;      /**< The decimation factor. */
    clsignal_method method; /**< Forces one algorithm. */
    size_t channels;        /**< The input channels, each of which passes through every filter. */
    clsignal_layout layout; /**< How the channels share an array. */
    size_t block_size; /**< The input frames in the usual call, which guides the choice of kernels. 0 means long. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_overlap_save_options;
#define CLSIGNAL_OVERLAP_SAVE_OPTIONS_INIT                                                                  \
    {                                                                                                       \
        sizeof(clsignal_overlap_save_options), 0, 1, CLSIGNAL_METHOD_AUTOMATIC, 1, CLSIGNAL_INTERLEAVED, 0, \
            CLSIGNAL_UNSET                                                                                  \
    }

/** Makes a bank of FIR filters that share each forward FFT. `taps` holds `filters` rows of `tap_count` taps.
 * Output channel c * filters + f is input channel c through filter f. */
CLSIGNAL_C_API clsignal_status clsignal_overlap_save_create(const clsignal_context* context, clsignal_type input,
                                                            clsignal_type output, const void* taps,
                                                            clsignal_type taps_type, size_t tap_count, size_t filters,
                                                            const clsignal_overlap_save_options* options,
                                                            clsignal_stream** stream);

/** The options of a matrix of FIR filters. */
typedef struct clsignal_matrix_fir_options {
    size_t struct_size;
    size_t inputs;          /**< The input channels. */
    size_t outputs;         /**< The output channels. 0 takes the number from the filters. */
    bool diagonal;          /**< If true, output c is input c through filter c. */
    size_t decimation;      /**< The decimation factor. */
    clsignal_method method; /**< Forces one algorithm. */
    clsignal_layout layout; /**< How the channels share an array. */
    size_t block_size; /**< The input frames in the usual call, which guides the choice of kernels. 0 means long. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_matrix_fir_options;
#define CLSIGNAL_MATRIX_FIR_OPTIONS_INIT                                                                         \
    {                                                                                                            \
        sizeof(clsignal_matrix_fir_options), 1, 0, false, 1, CLSIGNAL_METHOD_AUTOMATIC, CLSIGNAL_INTERLEAVED, 0, \
            CLSIGNAL_UNSET                                                                                       \
    }

/** Makes a matrix of FIR filters. `taps` holds `filters` rows of `tap_count` taps.
 * Output o is the sum over i of input i through filter o * inputs + i. A beamformer has one tap in each filter. */
CLSIGNAL_C_API clsignal_status clsignal_matrix_fir_create(const clsignal_context* context, clsignal_type input,
                                                          clsignal_type output, const void* taps,
                                                          clsignal_type taps_type, size_t tap_count, size_t filters,
                                                          const clsignal_matrix_fir_options* options,
                                                          clsignal_stream** stream);

/** The options of an IIR filter. */
typedef struct clsignal_iir_options {
    size_t struct_size;
    size_t channels;        /**< The channels, each of which is filtered with the same sections. */
    clsignal_layout layout; /**< How the channels share an array. */
    size_t block_size; /**< The input frames in the usual call, which guides the choice of kernels. 0 means long. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_iir_options;
#define CLSIGNAL_IIR_OPTIONS_INIT \
    { sizeof(clsignal_iir_options), 1, CLSIGNAL_INTERLEAVED, 0, CLSIGNAL_UNSET }

/** Makes a cascade of second-order sections. The output has the floating-point type that the input converts to.
 * `sections` holds b0, b1, b2, a0, a1 and a2 for each of `count` sections, as SciPy's `sos` does. */
CLSIGNAL_C_API clsignal_status clsignal_iir_create(const clsignal_context* context, clsignal_type input,
                                                   const double* sections, size_t count,
                                                   const clsignal_iir_options* options, clsignal_stream** stream);
