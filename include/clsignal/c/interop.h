/* Sharing a queue, buffers and events with an application that uses OpenCL itself.
 *
 * The library retains every OpenCL handle that it is given.
 * An OpenCL handle that the library gives is borrowed, and stays valid for as long as the handle that it came from.
 */
#pragma once

#include "clsignal/c/buffer.h"

/* What cl_command_queue, cl_mem and cl_event point to. */
struct _cl_command_queue;
struct _cl_mem;
struct _cl_event;

/** Makes a context that runs on the application's cl_command_queue. */
CLSIGNAL_C_API clsignal_status clsignal_context_from_opencl(struct _cl_command_queue* queue,
                                                            const clsignal_context_options* options,
                                                            clsignal_context** context);

/** Makes a buffer that views `count` samples of a cl_mem, from sample `offset` on.
 * `memory` must be in the OpenCL context of `context`, and must not be write-only. */
CLSIGNAL_C_API clsignal_status clsignal_buffer_from_opencl(const clsignal_context* context, struct _cl_mem* memory,
                                                           clsignal_type type, size_t offset, size_t count,
                                                           clsignal_buffer** buffer);

/** Wraps a cl_event of the OpenCL context of `context`, so that a queued call can wait for the event. */
CLSIGNAL_C_API clsignal_status clsignal_event_from_opencl(const clsignal_context* context,
                                                          struct _cl_event* opencl_event, clsignal_event** event);

/** Gives the context's cl_command_queue. */
CLSIGNAL_C_API clsignal_status clsignal_context_to_opencl(const clsignal_context* context,
                                                          struct _cl_command_queue** queue);

/** Gives the buffer's cl_mem, which is null for an empty buffer, and the offset of the first sample in bytes. */
CLSIGNAL_C_API clsignal_status clsignal_buffer_to_opencl(const clsignal_buffer* buffer, struct _cl_mem** memory,
                                                         size_t* offset_bytes);

/** Gives the event's cl_event, which is null if the call had nothing to wait for and nothing to do. */
CLSIGNAL_C_API clsignal_status clsignal_event_to_opencl(const clsignal_event* event, struct _cl_event** opencl_event);
