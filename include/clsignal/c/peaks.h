/* Finds the local maxima of spectra and of maps, over a fixed or a cell-averaging (CFAR) threshold. */
#pragma once

#include <math.h>

#include "clsignal/c/buffer.h"

/** A peak detector, which serves one thread at a time. A call takes any whole number of arrays of every channel. */
typedef struct clsignal_peaks clsignal_peaks;

/** The options of a peak detector. */
typedef struct clsignal_peaks_options {
    size_t struct_size;
    clsignal_shape shape;    /**< The shape of one array, with one or two axes. Required. */
    double threshold;        /**< The fixed threshold, which a peak must exceed. */
    clsignal_shape guard;    /**< The cells on each side of a cell that the cell average leaves out. */
    clsignal_shape training; /**< The cells beyond the guard cells that are averaged. Unset means no average. */
    double factor;           /**< A peak must exceed the mean of its training cells times this linear factor. */
    bool wrap[2];            /**< True for an axis whose ends join, such as Doppler. */
    size_t max_peaks;        /**< The most peaks that the list of one call holds. */
    size_t channels;         /**< The channels in one array. */
    clsignal_layout layout;  /**< How the channels share an array. */
    double zero_point;       /**< The code that stands for zero in cu8 input. */
} clsignal_peaks_options;
#define CLSIGNAL_PEAKS_OPTIONS_INIT                                                                            \
    {                                                                                                          \
        sizeof(clsignal_peaks_options), CLSIGNAL_NO_SHAPE, -HUGE_VAL, CLSIGNAL_NO_SHAPE, CLSIGNAL_NO_SHAPE, 1, \
            {false, false}, 1024, 1, CLSIGNAL_INTERLEAVED, CLSIGNAL_UNSET                                      \
    }

/** One local maximum. */
typedef struct clsignal_peak {
    size_t array;     /**< The array within the call. Its channel is array % channels. */
    size_t row;       /**< The position along the first of two axes, or 0 if there is one axis. */
    size_t column;    /**< The position along the last axis. */
    double value;     /**< The cell's value, which is its power if the input is complex or integer. */
    double threshold; /**< The higher of the two thresholds at this cell. */
} clsignal_peak;

/** Makes a peak detector. Real floating-point input is searched as it is, and any other input by its power. */
CLSIGNAL_C_API clsignal_status clsignal_peaks_create(const clsignal_context* context, clsignal_type input,
                                                     const clsignal_peaks_options* options, clsignal_peaks** peaks);

/** Searches `input_size` samples. Blocks. */
CLSIGNAL_C_API clsignal_status clsignal_peaks_process(clsignal_peaks* peaks, const void* input, size_t input_size);

/** Queues the search of a device buffer. */
CLSIGNAL_C_API clsignal_status clsignal_peaks_enqueue(clsignal_peaks* peaks, const clsignal_buffer* input,
                                                      clsignal_event* const* after, size_t after_count,
                                                      clsignal_event** done);

/** Gives the `count` peaks of the latest search, in the order of array, row and column. Waits for a queued search.
 * `found` also counts the peaks beyond `max_peaks`, and may be null.
 * The list stays valid until the next call of this function, or until the detector is destroyed. */
CLSIGNAL_C_API clsignal_status clsignal_peaks_result(clsignal_peaks* peaks, const clsignal_peak** list, size_t* count,
                                                     size_t* found);

/** Releases the detector. */
CLSIGNAL_C_API void clsignal_peaks_destroy(clsignal_peaks* peaks);
