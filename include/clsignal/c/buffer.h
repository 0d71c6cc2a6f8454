/* Samples in device memory, and the events that order the calls on them. */
#pragma once

#include "clsignal/c/context.h"

/** Samples of one type on a device. Views and queued calls keep the memory alive. */
typedef struct clsignal_buffer clsignal_buffer;

/** The completion of a queued call.
 * Each _enqueue function starts once the `after_count` events in `after` are complete, and does not block.
 * The function stores a new event in `done`, unless `done` is null. The caller destroys that event. */
typedef struct clsignal_event clsignal_event;

/** Allocates `count` samples. The buffer holds a copy of `samples`, or zero bytes if `samples` is null. */
CLSIGNAL_C_API clsignal_status clsignal_buffer_create(const clsignal_context* context, clsignal_type type,
                                                      const void* samples, size_t count, clsignal_buffer** buffer);

/** Makes a buffer that shares `count` samples of `buffer`, from sample `offset` on. */
CLSIGNAL_C_API clsignal_status clsignal_buffer_view(const clsignal_buffer* buffer, size_t offset, size_t count,
                                                    clsignal_buffer** view);

/** Gives the type of the buffer's samples. */
CLSIGNAL_C_API clsignal_status clsignal_buffer_type(const clsignal_buffer* buffer, clsignal_type* type);

/** Gives the number of the buffer's samples. */
CLSIGNAL_C_API clsignal_status clsignal_buffer_size(const clsignal_buffer* buffer, size_t* count);

/** Copies `count` samples of the buffer's type to the start of the buffer, after the work queued so far. Blocks. */
CLSIGNAL_C_API clsignal_status clsignal_buffer_upload(clsignal_buffer* buffer, const void* samples, size_t count);

/** Copies the whole buffer to `samples`, which has room for `room` samples, after the work queued so far. Blocks. */
CLSIGNAL_C_API clsignal_status clsignal_buffer_download(const clsignal_buffer* buffer, void* samples, size_t room);

/** Releases the handle. */
CLSIGNAL_C_API void clsignal_buffer_destroy(clsignal_buffer* buffer);

/** Blocks until the event's work is done. Fails if the work failed. */
CLSIGNAL_C_API clsignal_status clsignal_event_wait(const clsignal_event* event);

/** Gives true if the work has finished or failed, so that clsignal_event_wait() would not block. */
CLSIGNAL_C_API clsignal_status clsignal_event_ready(const clsignal_event* event, bool* ready);

/** Releases the handle. The work goes on. */
CLSIGNAL_C_API void clsignal_event_destroy(clsignal_event* event);
