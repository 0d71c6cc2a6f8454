/* What the whole C interface shares: statuses, sample types and the enumerations of the options.
 *
 * Start each struct of options from its _INIT macro, which sets `struct_size` and the defaults.
 * A null pointer to options means the defaults.
 * Every other pointer must be valid, unless its comment says otherwise. An array of no elements may be null.
 * The library copies taps, windows and texts, so their memory is free once the call returns.
 * A function that makes a handle sets the handle to null if it fails. Every _destroy function accepts null.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CLSIGNAL_C_LINKAGE extern "C"
#else
#define CLSIGNAL_C_LINKAGE
#endif
#ifdef __GNUC__
#define CLSIGNAL_C_API CLSIGNAL_C_LINKAGE __attribute__((visibility("default")))
#else
#define CLSIGNAL_C_API CLSIGNAL_C_LINKAGE
#endif

/** The value of a real option that is not set, so that the library's default applies. */
#define CLSIGNAL_UNSET (-1.0)

/** The outcome of a call. */
typedef int clsignal_status;
enum {
    CLSIGNAL_OK,               /**< The call succeeded. */
    CLSIGNAL_INVALID_ARGUMENT, /**< The caller's mistake. The call changed nothing. */
    CLSIGNAL_NO_DEVICE,        /**< No OpenCL runtime, or no device that matches the selector. */
    CLSIGNAL_UNSUPPORTED,      /**< A valid request that the device or the forced method cannot run. */
    CLSIGNAL_OUT_OF_MEMORY,    /**< The request exceeds the memory of the device or of the host. */
    CLSIGNAL_BUILD_FAILED,     /**< The device's compiler refused a kernel. The message holds the build log. */
    CLSIGNAL_DEVICE_FAILURE,   /**< An OpenCL call or a queued command failed. */
    CLSIGNAL_INTERNAL_ERROR    /**< Any other failure. */
};

/** The type of a sample. A complex sample is its real part followed by its imaginary part. */
typedef int clsignal_type;
enum {
    CLSIGNAL_F32,  /**< float. */
    CLSIGNAL_CF32, /**< Two floats. */
    CLSIGNAL_F64,  /**< double. */
    CLSIGNAL_CF64, /**< Two doubles. */
    CLSIGNAL_I16,  /**< int16_t, read as code / 32768. */
    CLSIGNAL_CI16, /**< Two int16_t, each read as code / 32768. */
    CLSIGNAL_CI8,  /**< Two int8_t, each read as code / 128. */
    CLSIGNAL_CU8   /**< Two uint8_t, each read as (code - zero_point) / 128. `zero_point` is 127.5 unless set. */
};

/** How several channels share an array. */
typedef int clsignal_layout;
enum {
    CLSIGNAL_INTERLEAVED, /**< Frame after frame. A frame holds one sample of every channel. */
    CLSIGNAL_PLANAR       /**< Channel after channel. Each channel has an equal share of the array. */
};

/** The detector, which replaces each complex value x with a real one. */
typedef int clsignal_detect;
enum {
    CLSIGNAL_DETECT_NONE,      /**< Keeps x. */
    CLSIGNAL_DETECT_MAGNITUDE, /**< Gives |x|. */
    CLSIGNAL_DETECT_POWER,     /**< Gives |x|^2. */
    CLSIGNAL_DETECT_POWER_DB   /**< Gives 10 log10(|x|^2). */
};

/** The lengths of up to three axes, as in {2, {480, 640}}. The last axis varies fastest in memory. */
typedef struct clsignal_shape {
    size_t axes;       /**< The number of axes. 0 means that the shape is not set. */
    size_t lengths[3]; /**< The length of each axis. */
} clsignal_shape;

/** The value of a shape that is not set. */
#define CLSIGNAL_NO_SHAPE \
    {                     \
        0, { 0, 0, 0 }    \
    }

/** Returns the message of the latest call that failed on this thread, or an empty text.
 * The text stays valid until another call fails on this thread. */
CLSIGNAL_C_API const char* clsignal_last_error(void);

/** Returns the linked library's version as major * 10000 + minor * 100 + patch. */
CLSIGNAL_C_API int clsignal_version(void);

/** Gives the size of one sample in bytes. */
CLSIGNAL_C_API clsignal_status clsignal_sample_bytes(clsignal_type type, size_t* bytes);
