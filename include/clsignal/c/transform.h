/* The calls of every transform: an operator on whole arrays that keeps no state. array_operators.h makes transforms.
 *
 * A call takes any whole number of arrays. Sizes count samples.
 * The output may start at the input's own address, if each array's output stays within that array's own memory.
 * Any other overlap is refused.
 */
#pragma once

#include "clsignal/c/buffer.h"

/** A transform, which serves one thread at a time. */
typedef struct clsignal_transform clsignal_transform;

/** What a forward call takes and gives for each array. Set `struct_size` before the library fills the rest. */
typedef struct clsignal_transform_info {
    size_t struct_size;
    clsignal_type input_type;  /**< The type of the input samples. */
    clsignal_type output_type; /**< The type of the output samples. */
    clsignal_shape input;      /**< The shape of one input array. */
    clsignal_shape output;     /**< The shape of one output array. */
    bool has_inverse;          /**< True if the transform accepts inverse calls, which swap the two sides. */
    size_t scratch_bytes;      /**< The device memory that the transform now holds for intermediate results. */
} clsignal_transform_info;
#define CLSIGNAL_TRANSFORM_INFO_INIT \
    { sizeof(clsignal_transform_info), 0, 0, CLSIGNAL_NO_SHAPE, CLSIGNAL_NO_SHAPE, false, 0 }

/** Transforms every array in `input`, and writes to `output`, which has room for `room` samples. Blocks.
 * Stores the number of output samples in `written`, unless `written` is null. */
CLSIGNAL_C_API clsignal_status clsignal_transform_forward(clsignal_transform* transform, const void* input,
                                                          size_t input_size, void* output, size_t room,
                                                          size_t* written);

/** Runs the inverse transform, with the arguments of clsignal_transform_forward(). Fails if there is no inverse. */
CLSIGNAL_C_API clsignal_status clsignal_transform_inverse(clsignal_transform* transform, const void* input,
                                                          size_t input_size, void* output, size_t room,
                                                          size_t* written);

/** Queues clsignal_transform_forward() on device buffers. */
CLSIGNAL_C_API clsignal_status clsignal_transform_enqueue_forward(clsignal_transform* transform,
                                                                  const clsignal_buffer* input, clsignal_buffer* output,
                                                                  clsignal_event* const* after, size_t after_count,
                                                                  clsignal_event** done);

/** Queues clsignal_transform_inverse() on device buffers. */
CLSIGNAL_C_API clsignal_status clsignal_transform_enqueue_inverse(clsignal_transform* transform,
                                                                  const clsignal_buffer* input, clsignal_buffer* output,
                                                                  clsignal_event* const* after, size_t after_count,
                                                                  clsignal_event** done);

/** Replaces the kernel of a convolution or a correlation with another of the same shape. */
CLSIGNAL_C_API clsignal_status clsignal_transform_set_kernel(clsignal_transform* transform, const void* kernel,
                                                             clsignal_type kernel_type, size_t kernel_size);

/** Describes the transform's input and output. */
CLSIGNAL_C_API clsignal_status clsignal_transform_get_info(const clsignal_transform* transform,
                                                           clsignal_transform_info* info);

/** Gives exactly how many samples a forward call on this much input needs in its output. */
CLSIGNAL_C_API clsignal_status clsignal_transform_output_size(const clsignal_transform* transform, size_t input_size,
                                                              size_t* output_size);

/** Gives exactly how many samples an inverse call on this much input needs in its output. */
CLSIGNAL_C_API clsignal_status clsignal_transform_inverse_size(const clsignal_transform* transform, size_t input_size,
                                                               size_t* output_size);

/** Gives a text that says what runs, on which device, and why. The wording may change.
 * The text stays valid until the transform is described again or destroyed. */
CLSIGNAL_C_API clsignal_status clsignal_transform_describe(clsignal_transform* transform, const char** text);

/** Releases the transform. */
CLSIGNAL_C_API void clsignal_transform_destroy(clsignal_transform* transform);
