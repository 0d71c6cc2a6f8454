/* Streams that change the sample rate: resampling, down-conversion and channelizing. stream.h has their calls. */
#pragma once

#include "clsignal/c/stream.h"

/** The filter that a resampler designs. The band ends at the lower of the two Nyquist frequencies. */
typedef int clsignal_quality;
enum {
    CLSIGNAL_QUALITY_DEFAULT, /**< HIGH for a `ratio`, and the filter of scipy.signal.resample_poly for up / down. */
    CLSIGNAL_QUALITY_LOW,     /**< Flat over 80% of the band, and 60 dB down. */
    CLSIGNAL_QUALITY_MEDIUM,  /**< Flat over 85% of the band, and 80 dB down. */
    CLSIGNAL_QUALITY_HIGH,    /**< Flat over 90% of the band, and 100 dB down. */
    CLSIGNAL_QUALITY_BEST     /**< Flat over 95% of the band, and 140 dB down. */
};

/** The options of a resampler. The output rate is the input rate times `ratio`, or times up / down. */
typedef struct clsignal_resampler_options {
    size_t struct_size;
    size_t up;                /**< The interpolation factor. */
    size_t down;              /**< The decimation factor. */
    double ratio;             /**< Any real ratio of the rates. Excludes `up`, `down` and taps. */
    double max_drift;         /**< How far clsignal_stream_set_ratio() may depart from `ratio`, as a fraction. */
    clsignal_quality quality; /**< The filter to design. Excludes taps. */
    bool remove_delay;        /**< Compensates the filter's group delay, so that output and input are aligned. */
    size_t channels;          /**< The channels, each of which is resampled separately. */
    clsignal_layout layout;   /**< How the channels share an array. */
    size_t block_size; /**< The input frames in the usual call, which guides the choice of kernels. 0 means long. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_resampler_options;
#define CLSIGNAL_RESAMPLER_OPTIONS_INIT                                                                               \
    {                                                                                                                 \
        sizeof(clsignal_resampler_options), 1, 1, CLSIGNAL_UNSET, CLSIGNAL_UNSET, CLSIGNAL_QUALITY_DEFAULT, false, 1, \
            CLSIGNAL_INTERLEAVED, 0, CLSIGNAL_UNSET                                                                   \
    }

/** Makes a polyphase resampler with the given taps, as scipy.signal.upfirdn. The types are those of a FIR filter. */
CLSIGNAL_C_API clsignal_status clsignal_resampler_create_with_taps(const clsignal_context* context, clsignal_type input,
                                                                   clsignal_type output, const void* taps,
                                                                   clsignal_type taps_type, size_t tap_count,
                                                                   const clsignal_resampler_options* options,
                                                                   clsignal_stream** stream);

/** Makes a resampler that designs its own filter. The output has the floating-point type that the input converts to. */
CLSIGNAL_C_API clsignal_status clsignal_resampler_create(const clsignal_context* context, clsignal_type input,
                                                         const clsignal_resampler_options* options,
                                                         clsignal_stream** stream);

/** The options of a digital down-converter. */
typedef struct clsignal_down_converter_options {
    size_t struct_size;
    double frequency;          /**< The input frequency that is shifted to zero. */
    const double* frequencies; /**< Several centre frequencies in place of `frequency`. Each gives a channel. */
    size_t frequency_count;    /**< The length of `frequencies`. */
    size_t decimation;         /**< The decimation factor. */
    size_t channels;           /**< The input channels. */
    clsignal_layout layout;    /**< How the channels share an array. */
    size_t block_size; /**< The input frames in the usual call, which guides the choice of kernels. 0 means long. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_down_converter_options;
#define CLSIGNAL_DOWN_CONVERTER_OPTIONS_INIT \
    { sizeof(clsignal_down_converter_options), 0, NULL, 0, 1, 1, CLSIGNAL_INTERLEAVED, 0, CLSIGNAL_UNSET }

/** Makes a stream that shifts in frequency, filters and decimates. The output is complex, in the input's precision. */
CLSIGNAL_C_API clsignal_status clsignal_down_converter_create(const clsignal_context* context, clsignal_type input,
                                                              const void* taps, clsignal_type taps_type,
                                                              size_t tap_count,
                                                              const clsignal_down_converter_options* options,
                                                              clsignal_stream** stream);

/** The options of a polyphase channelizer. */
typedef struct clsignal_channelizer_options {
    size_t struct_size;
    size_t channels;        /**< The number M of channels that each input is split into. Required. */
    size_t decimation;      /**< The decimation factor. 0 means M. */
    size_t input_channels;  /**< The input channels. */
    clsignal_layout layout; /**< How the channels share an array. */
    size_t block_size; /**< The input frames in the usual call, which guides the choice of kernels. 0 means long. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_channelizer_options;
#define CLSIGNAL_CHANNELIZER_OPTIONS_INIT \
    { sizeof(clsignal_channelizer_options), 0, 0, 1, CLSIGNAL_INTERLEAVED, 0, CLSIGNAL_UNSET }

/** Makes a polyphase filter bank from a prototype filter. Channel k is centred on k / M cycles per sample.
 * The output is complex, in the input's precision. */
CLSIGNAL_C_API clsignal_status clsignal_channelizer_create(const clsignal_context* context, clsignal_type input,
                                                           const void* taps, clsignal_type taps_type, size_t tap_count,
                                                           const clsignal_channelizer_options* options,
                                                           clsignal_stream** stream);
