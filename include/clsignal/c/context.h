/* Devices, and the context that opens a device for operators. */
#pragma once

#include "clsignal/c/base.h"

/** An open device. Threads may share a context.
 * Operators, buffers and events keep the device open, so they may outlive the context. */
typedef struct clsignal_context clsignal_context;

/** The set of kernels that operators choose from. */
typedef int clsignal_kernels;
enum {
    CLSIGNAL_KERNELS_AUTOMATIC, /**< Native loops for short host calls, and the family that suits the device. */
    CLSIGNAL_KERNELS_LANES,     /**< Kernels for CPUs. */
    CLSIGNAL_KERNELS_GROUP,     /**< Kernels for GPUs. */
    CLSIGNAL_KERNELS_CLFFT,     /**< The clFFT library, if clsignal was built with it. */
    CLSIGNAL_KERNELS_NATIVE     /**< Loops on the calling thread, for host calls only. */
};

/** Whether kernels are chosen by measurement. */
typedef int clsignal_tuning;
enum {
    CLSIGNAL_TUNING_AUTOMATIC, /**< Acts as MISSING if the variable CLSIGNAL_TUNE is 1, and otherwise as STORED. */
    CLSIGNAL_TUNING_OFF,       /**< Ignores the stored tuning records. */
    CLSIGNAL_TUNING_STORED,    /**< Uses a record if one exists. Never measures. */
    CLSIGNAL_TUNING_MISSING,   /**< Measures each problem that has no record, and stores the result. */
    CLSIGNAL_TUNING_AGAIN      /**< Measures every problem, and replaces its record. */
};

/** Settings for a context and for every operator that is made on the context. */
typedef struct clsignal_context_options {
    size_t struct_size;
    clsignal_kernels kernels; /**< Forces one kernel family. */
    clsignal_tuning tuning;   /**< When to use stored tuning records, and when to measure. */
    double tuning_seconds;    /**< The time budget for measuring one problem. */
    /** Receives the library's messages on the calling thread. Null means none. The callback must not call clsignal. */
    void (*log)(const char* message, void* log_data);
    void* log_data; /**< Passed to `log`. Must stay valid until the context and its operators are destroyed. */
} clsignal_context_options;
#define CLSIGNAL_CONTEXT_OPTIONS_INIT \
    { sizeof(clsignal_context_options), CLSIGNAL_KERNELS_AUTOMATIC, CLSIGNAL_TUNING_AUTOMATIC, 20, NULL, NULL }

/** The type of a device. */
typedef int clsignal_device_kind;
enum { CLSIGNAL_DEVICE_GPU, CLSIGNAL_DEVICE_CPU, CLSIGNAL_DEVICE_OTHER };

/** The name and the limits of a device. Set `struct_size` before the library fills the rest.
 * A text that is too long is cut short. */
typedef struct clsignal_device_info {
    size_t struct_size;
    char name[256];                /**< The device's name. */
    char platform[256];            /**< The name of the OpenCL platform. */
    char driver[256];              /**< The driver's version. */
    clsignal_device_kind kind;     /**< Whether the device is a GPU, a CPU or another accelerator. */
    size_t compute_units;          /**< The number of OpenCL compute units. */
    uint64_t memory_bytes;         /**< The size of the global memory. */
    uint64_t max_allocation_bytes; /**< The size of the largest single buffer. */
    bool double_precision;         /**< True if the device can process f64 and cf64 samples. */
    bool shares_host_memory;       /**< True if host calls need no copy. */
} clsignal_device_info;
#define CLSIGNAL_DEVICE_INFO_INIT \
    { sizeof(clsignal_device_info), "", "", "", CLSIGNAL_DEVICE_OTHER, 0, 0, 0, false, false }

/** Gives the number of usable OpenCL devices, which is 0 if there is no OpenCL runtime. */
CLSIGNAL_C_API clsignal_status clsignal_device_count(size_t* count);

/** Describes device number `index`. GPUs come before CPUs. */
CLSIGNAL_C_API clsignal_status clsignal_device_get_info(size_t index, clsignal_device_info* info);

/** Opens a device. `selector` is "gpu", "cpu", a device's index, part of a device's name, or "native".
 * A null `selector` opens the device that the variable CLSIGNAL_DEVICE selects, or else the best device.
 * "native" needs no OpenCL runtime, runs every call on the calling thread, and has no buffers. */
CLSIGNAL_C_API clsignal_status clsignal_context_create(const char* selector, clsignal_context** context);

/** Opens a device as clsignal_context_create() does, with options. */
CLSIGNAL_C_API clsignal_status clsignal_context_create_with_options(const char* selector,
                                                                    const clsignal_context_options* options,
                                                                    clsignal_context** context);

/** Describes the context's device. */
CLSIGNAL_C_API clsignal_status clsignal_context_get_device_info(const clsignal_context* context,
                                                                clsignal_device_info* info);

/** Blocks until all the work queued so far is done. */
CLSIGNAL_C_API clsignal_status clsignal_context_finish(const clsignal_context* context);

/** Releases the handle. */
CLSIGNAL_C_API void clsignal_context_destroy(clsignal_context* context);
