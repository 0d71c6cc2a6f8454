/* The calls of every stream: a filter, resampler, spectrum or pipeline that keeps its state from call to call.
 * filters.h, multirate.h, spectra.h and chain.h make streams.
 *
 * However the input is divided into calls, the output is the same, apart from rounding.
 * Sizes count samples over all channels. Positions, delays and the history count frames.
 */
#pragma once

#include "clsignal/c/buffer.h"

/** A stream, which serves one thread at a time. */
typedef struct clsignal_stream clsignal_stream;

/** What a stream takes and gives, and where the stream stands. Set `struct_size` before the library fills the rest. */
typedef struct clsignal_stream_info {
    size_t struct_size;
    clsignal_type input_type;  /**< The type of the samples that the stream takes. */
    clsignal_type output_type; /**< The type of the samples that the stream gives. */
    clsignal_layout layout;    /**< How the channels share an array, in the input and in the output. */
    size_t input_channels;     /**< The signals in the input. */
    size_t output_channels;    /**< The signals in the output. */
    size_t input_bins;         /**< The values of each channel in an input frame: a spectrum's bins, or 1. */
    size_t bins;               /**< The values of each channel in an output frame: a spectrum's bins, or 1. */
    double rate_ratio;         /**< The output frames for each input frame, in the long run. */
    double delay;              /**< The group delay in input frames. */
    size_t history;            /**< The earlier input frames that an output can depend on. SIZE_MAX means all. */
    uint64_t output_position;  /**< The number of the next output frame. */
    size_t tail_size;          /**< The samples that a flush would write now. */
    size_t max_tail_size;      /**< The samples that suffice for a flush at every position. */
} clsignal_stream_info;
#define CLSIGNAL_STREAM_INFO_INIT \
    { sizeof(clsignal_stream_info), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/** Consumes all `input_size` samples, and writes to `output`, which has room for `room` samples. Blocks.
 * Stores the number of output samples in `written`, unless `written` is null.
 * Input and output must not overlap. Planar output channel c starts at sample c * room / channels. */
CLSIGNAL_C_API clsignal_status clsignal_stream_process(clsignal_stream* stream, const void* input, size_t input_size,
                                                       void* output, size_t room, size_t* written);

/** Writes the tail, and resets the stream. Blocks. `written` may be null.
 * A filter's tail is the output that would still follow if the input fell silent. */
CLSIGNAL_C_API clsignal_status clsignal_stream_flush(clsignal_stream* stream, void* output, size_t room,
                                                     size_t* written);

/** Queues clsignal_stream_process() on device buffers. `written` may be null. */
CLSIGNAL_C_API clsignal_status clsignal_stream_enqueue(clsignal_stream* stream, const clsignal_buffer* input,
                                                       clsignal_buffer* output, size_t* written,
                                                       clsignal_event* const* after, size_t after_count,
                                                       clsignal_event** done);

/** Queues clsignal_stream_flush() into a device buffer. `written` may be null. */
CLSIGNAL_C_API clsignal_status clsignal_stream_enqueue_flush(clsignal_stream* stream, clsignal_buffer* output,
                                                             size_t* written, clsignal_event* const* after,
                                                             size_t after_count, clsignal_event** done);

/** Starts a new stream. After a failure on the device, the stream refuses input until it is reset. */
CLSIGNAL_C_API clsignal_status clsignal_stream_reset(clsignal_stream* stream);

/** Starts a new stream whose first input is frame `position` of a longer recording. */
CLSIGNAL_C_API clsignal_status clsignal_stream_start_at(clsignal_stream* stream, uint64_t position);

/** Replaces the taps, and keeps the input history. `taps` holds `filters` rows of `tap_count` taps.
 * The output cross-fades to the new taps over `fade` input frames. */
CLSIGNAL_C_API clsignal_status clsignal_stream_set_taps(clsignal_stream* stream, const void* taps,
                                                        clsignal_type taps_type, size_t tap_count, size_t filters,
                                                        size_t fade);

/** Retunes every oscillator with no jump in phase. Takes one frequency for each oscillator. */
CLSIGNAL_C_API clsignal_status clsignal_stream_set_frequencies(clsignal_stream* stream, const double* frequencies,
                                                               size_t count);

/** Replaces the sections of an IIR filter. `sections` holds six coefficients for each of `count` sections. */
CLSIGNAL_C_API clsignal_status clsignal_stream_set_sections(clsignal_stream* stream, const double* sections,
                                                            size_t count);

/** Gives the state of an IIR filter as CLSIGNAL_CF64 values, in the shape (sections, channels, 2) of SciPy's `zi`.
 * `room` and `count` count complex values. A null `state` with a `room` of 0 gives only the count. */
CLSIGNAL_C_API clsignal_status clsignal_stream_get_state(clsignal_stream* stream, double* state, size_t room,
                                                         size_t* count);

/** Replaces the state of an IIR filter with `count` values, arranged as clsignal_stream_get_state() gives them. */
CLSIGNAL_C_API clsignal_status clsignal_stream_set_state(clsignal_stream* stream, const double* state, size_t count);

/** Changes the ratio of a resampler that was made with a `ratio`. */
CLSIGNAL_C_API clsignal_status clsignal_stream_set_ratio(clsignal_stream* stream, double ratio);

/** Describes the stream's input, output and timing. */
CLSIGNAL_C_API clsignal_status clsignal_stream_get_info(const clsignal_stream* stream, clsignal_stream_info* info);

/** Gives exactly how many samples the next call writes for this much input. */
CLSIGNAL_C_API clsignal_status clsignal_stream_output_size(const clsignal_stream* stream, size_t input_size,
                                                           size_t* output_size);

/** Gives an output size that suffices for this much input at every position in the stream. */
CLSIGNAL_C_API clsignal_status clsignal_stream_max_output_size(const clsignal_stream* stream, size_t input_size,
                                                               size_t* output_size);

/** Gives the least input for which the next call writes at least `output_size` samples. */
CLSIGNAL_C_API clsignal_status clsignal_stream_input_size_for(const clsignal_stream* stream, size_t output_size,
                                                              size_t* input_size);

/** Gives a text that says what runs, on which device, and why. The wording may change.
 * The text stays valid until the stream is described again or destroyed. */
CLSIGNAL_C_API clsignal_status clsignal_stream_describe(clsignal_stream* stream, const char** text);

/** Releases the stream. */
CLSIGNAL_C_API void clsignal_stream_destroy(clsignal_stream* stream);
