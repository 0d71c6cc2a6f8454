/* Chains of operators, which run as one stream with their intermediate results on the device.
 *
 * Each step's function appends the step to the chain. A refused step leaves the chain unchanged.
 * The chain supplies each step's input channels, `layout`, `block_size` and `zero_point`: leave those at their
 * defaults.
 */
#pragma once

#include "clsignal/c/filters.h"
#include "clsignal/c/multirate.h"
#include "clsignal/c/spectra.h"

/** A list of processing steps, which clsignal_chain_build() turns into a stream. */
typedef struct clsignal_chain clsignal_chain;

/** A named step of a built chain. Do not use a step while another thread uses the step's stream. */
typedef struct clsignal_step clsignal_step;

/** The input of a chain. */
typedef struct clsignal_chain_options {
    size_t struct_size;
    size_t channels;   /**< The interleaved input channels. */
    double zero_point; /**< The code that stands for zero in cu8 input. */
} clsignal_chain_options;
#define CLSIGNAL_CHAIN_OPTIONS_INIT \
    { sizeof(clsignal_chain_options), 1, CLSIGNAL_UNSET }

/** How a chain is built. */
typedef struct clsignal_pipeline_options {
    size_t struct_size;
    size_t block_size; /**< The most input frames that pass through the steps together. */
    bool fuse;         /**< Merges neighbouring steps into one kernel where that is possible. */
} clsignal_pipeline_options;
#define CLSIGNAL_PIPELINE_OPTIONS_INIT \
    { sizeof(clsignal_pipeline_options), 1 << 18, true }

/** The settings of automatic gain control. */
typedef struct clsignal_agc_options {
    size_t struct_size;
    double level;         /**< The RMS of the output. */
    double time_constant; /**< The time constant of the power's average, in frames. */
    double max_gain;      /**< The highest gain. */
} clsignal_agc_options;
#define CLSIGNAL_AGC_OPTIONS_INIT \
    { sizeof(clsignal_agc_options), 1, 1000, 65536 }

/** How branches join in the user's own function. */
typedef struct clsignal_join_map_options {
    size_t struct_size;
    size_t channels;             /**< The output channels. 0 means as many as the widest branch has. */
    const clsignal_buffer* data; /**< The buffer that the function reads as `data`, or null. */
    bool align;                  /**< Delays each branch to match the branch with the largest delay. */
} clsignal_join_map_options;
#define CLSIGNAL_JOIN_MAP_OPTIONS_INIT \
    { sizeof(clsignal_join_map_options), 0, NULL, true }

/** Starts an empty chain for samples of type `input`. */
CLSIGNAL_C_API clsignal_status clsignal_chain_create(const clsignal_context* context, clsignal_type input,
                                                     const clsignal_chain_options* options, clsignal_chain** chain);

/** Starts a branch, which has the steps of `chain` so far. Once the branches join, their shared steps run once. */
CLSIGNAL_C_API clsignal_status clsignal_chain_branch(const clsignal_chain* chain, clsignal_chain** branch);

/** Makes a chain whose frames hold the channels of 2 to 16 branches side by side.
 * `align` delays each branch to match the branch with the largest delay. */
CLSIGNAL_C_API clsignal_status clsignal_chain_merge(clsignal_chain* const* branches, size_t count, bool align,
                                                    clsignal_chain** chain);

/** Makes a chain that joins 2 to 16 branches in the user's own function. `source` is OpenCL C that defines
 * `float2 map(const float2* values, const float2* previous, ulong frame, uint channel, global const float* data)`. */
CLSIGNAL_C_API clsignal_status clsignal_chain_join_map(clsignal_chain* const* branches, size_t count,
                                                       const char* source, clsignal_type output,
                                                       const clsignal_join_map_options* options,
                                                       clsignal_chain** chain);

/** Appends a frequency shift that moves `frequency` to zero. */
CLSIGNAL_C_API clsignal_status clsignal_chain_shift(clsignal_chain* chain, double frequency);
/** Appends a FIR filter. Complex taps give complex output. */
CLSIGNAL_C_API clsignal_status clsignal_chain_filter(clsignal_chain* chain, const void* taps, clsignal_type taps_type,
                                                     size_t tap_count, const clsignal_fir_options* options);
/** Appends a matrix of FIR filters, whose inputs are the chain's channels. */
CLSIGNAL_C_API clsignal_status clsignal_chain_matrix(clsignal_chain* chain, const void* taps, clsignal_type taps_type,
                                                     size_t tap_count, size_t filters,
                                                     const clsignal_matrix_fir_options* options);
/** Appends an IIR filter of `count` sections, with six coefficients each. */
CLSIGNAL_C_API clsignal_status clsignal_chain_iir(clsignal_chain* chain, const double* sections, size_t count);
/** Appends a resampler that designs its own filter. */
CLSIGNAL_C_API clsignal_status clsignal_chain_resample(clsignal_chain* chain,
                                                       const clsignal_resampler_options* options);
/** Appends a resampler with the given taps, which need a pass-band gain of `up`. */
CLSIGNAL_C_API clsignal_status clsignal_chain_resample_with_taps(clsignal_chain* chain, const void* taps,
                                                                 clsignal_type taps_type, size_t tap_count,
                                                                 const clsignal_resampler_options* options);
/** Appends a digital down-converter. */
CLSIGNAL_C_API clsignal_status clsignal_chain_down_convert(clsignal_chain* chain, const void* taps,
                                                           clsignal_type taps_type, size_t tap_count,
                                                           const clsignal_down_converter_options* options);
/** Appends a polyphase channelizer. */
CLSIGNAL_C_API clsignal_status clsignal_chain_channelize(clsignal_chain* chain, const void* taps,
                                                         clsignal_type taps_type, size_t tap_count,
                                                         const clsignal_channelizer_options* options);
/** Appends a repeating window: frame n is multiplied by weight n modulo `count`. */
CLSIGNAL_C_API clsignal_status clsignal_chain_window(clsignal_chain* chain, const double* weights, size_t count);
/** Appends an unscaled FFT of consecutive blocks of `size` samples of each channel. */
CLSIGNAL_C_API clsignal_status clsignal_chain_fft(clsignal_chain* chain, size_t size);
/** Appends a short-time Fourier transform. Leave `detect` unset, and append a detector as the next step. */
CLSIGNAL_C_API clsignal_status clsignal_chain_stft(clsignal_chain* chain, const clsignal_stft_options* options);
/** Appends an inverse short-time Fourier transform. `output` is the real or the complex type of the chain. */
CLSIGNAL_C_API clsignal_status clsignal_chain_istft(clsignal_chain* chain, clsignal_type output,
                                                    const clsignal_istft_options* options);
/** Appends Welch's estimate of the power spectrum. */
CLSIGNAL_C_API clsignal_status clsignal_chain_welch(clsignal_chain* chain, const clsignal_welch_options* options);
/** Appends the cross spectra of every pair of the chain's channels. */
CLSIGNAL_C_API clsignal_status clsignal_chain_cross_spectra(clsignal_chain* chain,
                                                            const clsignal_cross_spectra_options* options);
/** Appends the user's own function on each sample. `data` may be null. `source` is OpenCL C that defines
 * `float2 map(float2 value, ulong index, global const float* data)`. */
CLSIGNAL_C_API clsignal_status clsignal_chain_map(clsignal_chain* chain, const char* source, clsignal_type output,
                                                  const clsignal_buffer* data);
/** Appends the user's own function of each sample and the one before. `data` may be null. `source` defines
 * `float2 map(float2 value, float2 previous, ulong frame, uint channel, global const float* data)`. */
CLSIGNAL_C_API clsignal_status clsignal_chain_map_with_previous(clsignal_chain* chain, const char* source,
                                                                clsignal_type output, const clsignal_buffer* data);
/** Appends a step that keeps the real part of each sample. */
CLSIGNAL_C_API clsignal_status clsignal_chain_real(clsignal_chain* chain);
/** Appends a step that multiplies each sample by `factor`. */
CLSIGNAL_C_API clsignal_status clsignal_chain_gain(clsignal_chain* chain, double factor);
/** Appends an FM discriminator. A frequency of `deviation` gives an output of 1. */
CLSIGNAL_C_API clsignal_status clsignal_chain_fm_demodulate(clsignal_chain* chain, double deviation);
/** Appends automatic gain control. */
CLSIGNAL_C_API clsignal_status clsignal_chain_agc(clsignal_chain* chain, const clsignal_agc_options* options);
/** Appends an integrator, which writes the mean of every `frames` consecutive frames. */
CLSIGNAL_C_API clsignal_status clsignal_chain_integrate(clsignal_chain* chain, size_t frames);
/** Appends a detector of the magnitude, the power or the power in dB. */
CLSIGNAL_C_API clsignal_status clsignal_chain_detect(clsignal_chain* chain, clsignal_detect kind);
/** Appends any interleaved stream of the chain's context. Such a chain can be built only once.
 * On success the chain owns the stream, and `*stream` becomes null. */
CLSIGNAL_C_API clsignal_status clsignal_chain_then(clsignal_chain* chain, clsignal_stream** stream);
/** Names the latest step, so that clsignal_stream_step() can find the step in the built stream. */
CLSIGNAL_C_API clsignal_status clsignal_chain_name(clsignal_chain* chain, const char* name);

/** Checks the whole chain and compiles its kernels. The stream does not need the chain afterwards. */
CLSIGNAL_C_API clsignal_status clsignal_chain_build(const clsignal_chain* chain,
                                                    const clsignal_pipeline_options* options, clsignal_stream** stream);

/** Releases the chain. */
CLSIGNAL_C_API void clsignal_chain_destroy(clsignal_chain* chain);

/** Finds a named step of a stream that clsignal_chain_build() made. */
CLSIGNAL_C_API clsignal_status clsignal_stream_step(clsignal_stream* stream, const char* name, clsignal_step** step);
/** Acts on a step as clsignal_stream_set_taps() acts on a stream. */
CLSIGNAL_C_API clsignal_status clsignal_step_set_taps(clsignal_step* step, const void* taps, clsignal_type taps_type,
                                                      size_t tap_count, size_t filters, size_t fade);
/** Replaces the sections of an IIR step. */
CLSIGNAL_C_API clsignal_status clsignal_step_set_sections(clsignal_step* step, const double* sections, size_t count);
/** Retunes a shift or a down-converter. Takes one frequency for each oscillator. */
CLSIGNAL_C_API clsignal_status clsignal_step_set_frequencies(clsignal_step* step, const double* frequencies,
                                                             size_t count);
/** Changes the ratio of a resampler that has a `ratio`. */
CLSIGNAL_C_API clsignal_status clsignal_step_set_ratio(clsignal_step* step, double ratio);
/** Changes the factor of a gain step. */
CLSIGNAL_C_API clsignal_status clsignal_step_set_gain(clsignal_step* step, double gain);
/** Releases the handle. The step stays in its stream. */
CLSIGNAL_C_API void clsignal_step_destroy(clsignal_step* step);
