/* Buffers, events and the user's own OpenCL objects, on the default device. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string.h>

#include "check.h"

static void count_message(const char* message, void* count) { *(size_t*)count += strlen(message) > 0; }

static bool buffer_holds(const clsignal_buffer* buffer, const float* expected, size_t count) {
    float samples[8];
    size_t size = 0;
    CHECK_OK(clsignal_buffer_size(buffer, &size));
    CHECK_OK(clsignal_buffer_download(buffer, samples, COUNT(samples)));
    return size == count && near(samples, expected, count);
}

static void test_queued_chain(const clsignal_context* context) {
    const char* const scale =
        "float2 map(float2 value, ulong index, global const float* data) { return value * data[0]; }";
    const float pair[] = {1, 1};
    clsignal_buffer* factor = NULL;
    clsignal_buffer* input = NULL;
    clsignal_buffer* output = NULL;
    clsignal_buffer* tail = NULL;
    clsignal_chain* chain = NULL;
    clsignal_stream* stream = NULL;
    clsignal_event* done = NULL;
    size_t written = 0;
    CHECK_OK(clsignal_buffer_create(context, CLSIGNAL_F32, NULL, 1, &factor));
    CHECK_OK(clsignal_buffer_create(context, CLSIGNAL_F32, FLOATS(1, 2, 4), &input));
    CHECK_OK(clsignal_buffer_create(context, CLSIGNAL_F32, NULL, 4, &output));
    CHECK_OK(clsignal_chain_create(context, CLSIGNAL_F32, NULL, &chain));
    CHECK_OK(clsignal_chain_filter(chain, pair, CLSIGNAL_F32, 2, NULL));
    CHECK_OK(clsignal_chain_map(chain, scale, CLSIGNAL_F32, factor));
    CHECK_OK(clsignal_chain_build(chain, NULL, &stream));
    CHECK_OK(clsignal_buffer_upload(factor, FLOATS(10)));

    CHECK_OK(clsignal_stream_enqueue(stream, input, output, &written, NULL, 0, &done));
    CHECK_OK(clsignal_buffer_view(output, written, 1, &tail));
    CHECK_OK(clsignal_stream_enqueue_flush(stream, tail, NULL, &done, 1, NULL));
    CHECK_OK(clsignal_event_wait(done));
    CHECK(buffer_holds(output, FLOATS(10, 30, 60, 40)));

    clsignal_event_destroy(done);
    clsignal_stream_destroy(stream);
    clsignal_chain_destroy(chain);
    clsignal_buffer_destroy(tail);
    clsignal_buffer_destroy(output);
    clsignal_buffer_destroy(input);
    clsignal_buffer_destroy(factor);
}

/* An FFT in place, on the second and the third sample of the application's buffer, behind the application's event. */
static void test_interop(cl_command_queue queue) {
    float samples[] = {9, 9, 3, 0, 1, 0};
    cl_context opencl = NULL;
    CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void*)&opencl, NULL) == CL_SUCCESS);
    cl_mem memory = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, sizeof(samples), samples, NULL);
    cl_event start = clCreateUserEvent(opencl, NULL);

    clsignal_context* context = NULL;
    clsignal_buffer* view = NULL;
    clsignal_buffer* reals = NULL;
    clsignal_transform* fft = NULL;
    clsignal_event* after = NULL;
    clsignal_event* done = NULL;
    clsignal_fft_options options = CLSIGNAL_FFT_OPTIONS_INIT;
    options.shape = (clsignal_shape){1, {2}};
    CHECK_OK(clsignal_context_from_opencl(queue, NULL, &context));
    CHECK_OK(clsignal_fft_create(context, CLSIGNAL_CF32, CLSIGNAL_CF32, &options, &fft));
    CHECK_OK(clsignal_buffer_from_opencl(context, memory, CLSIGNAL_CF32, 1, 2, &view));
    CHECK_OK(clsignal_buffer_from_opencl(context, memory, CLSIGNAL_F32, 0, 6, &reals));
    CHECK_OK(clsignal_event_from_opencl(context, start, &after));
    CHECK_REFUSED(clsignal_transform_enqueue_forward(fft, reals, view, NULL, 0, NULL), "f32");
    CHECK_OK(clsignal_transform_enqueue_forward(fft, view, view, &after, 1, &done));

    bool ready = true;
    cl_event finished = NULL;
    cl_mem viewed = NULL;
    size_t offset_bytes = 0;
    CHECK(clsignal_event_ready(done, &ready) == CLSIGNAL_OK && !ready);
    CHECK(clSetUserEventStatus(start, CL_COMPLETE) == CL_SUCCESS);
    CHECK(clsignal_event_to_opencl(done, &finished) == CLSIGNAL_OK && clWaitForEvents(1, &finished) == CL_SUCCESS);
    CHECK(buffer_holds(reals, FLOATS(9, 9, 4, 0, 2, 0)));
    CHECK(clsignal_buffer_to_opencl(view, &viewed, &offset_bytes) == CLSIGNAL_OK && viewed == memory &&
          offset_bytes == 8);
    CHECK_OK(clsignal_transform_enqueue_inverse(fft, view, view, NULL, 0, NULL));
    CHECK(buffer_holds(reals, samples, COUNT(samples)));

    clsignal_event_destroy(done);
    clsignal_event_destroy(after);
    clsignal_transform_destroy(fft);
    clsignal_buffer_destroy(reals);
    clsignal_buffer_destroy(view);
    clsignal_context_destroy(context);
    clReleaseEvent(start);
    clReleaseMemObject(memory);
}

void test_device(void) {
    size_t messages = 0;
    size_t devices = 0;
    cl_command_queue queue = NULL;
    clsignal_context* context = NULL;
    clsignal_device_info listed = CLSIGNAL_DEVICE_INFO_INIT;
    clsignal_device_info opened = CLSIGNAL_DEVICE_INFO_INIT;
    clsignal_context_options options = CLSIGNAL_CONTEXT_OPTIONS_INIT;
    options.log = count_message;
    options.log_data = &messages;
    CHECK(clsignal_device_count(&devices) == CLSIGNAL_OK && devices > 0);
    CHECK_REFUSED(clsignal_device_get_info(devices, &listed), "index");
    CHECK_OK(clsignal_device_get_info(0, &listed));
    CHECK_OK(clsignal_context_create_with_options("0", &options, &context));
    CHECK_OK(clsignal_context_get_device_info(context, &opened));
    CHECK(messages > 0 && opened.compute_units > 0 && strcmp(listed.name, opened.name) == 0);

    test_queued_chain(context);
    CHECK_OK(clsignal_context_to_opencl(context, &queue));
    test_interop(queue);
    CHECK_OK(clsignal_context_finish(context));
    clsignal_context_destroy(context);
}
