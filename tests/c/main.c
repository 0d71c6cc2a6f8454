#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

enum { ROOM = 64 };

void check(bool condition, const char* text, const char* file, int line) {
    if (!condition) {
        printf("%s:%d: %s failed. The last error: %s\n", file, line, text, clsignal_last_error());
        exit(1);
    }
}

bool failed_with(clsignal_status status, clsignal_status expected, const char* words) {
    return status == expected && strstr(clsignal_last_error(), words) != NULL;
}

bool near(const float* values, const float* expected, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        if (!(fabsf(values[i] - expected[i]) < 1e-4F)) {
            printf("value %zu is %g, not %g\n", i, (double)values[i], (double)expected[i]);
            return false;
        }
    }
    return true;
}

static size_t floats_in(clsignal_type type) {
    size_t bytes = 0;
    CHECK_OK(clsignal_sample_bytes(type, &bytes));
    return bytes / sizeof(float);
}

bool stream_gives(clsignal_stream* stream, const float* input, size_t length, const float* expected, size_t count) {
    float output[4 * ROOM];
    size_t body = 0;
    size_t tail = 0;
    clsignal_stream_info info = CLSIGNAL_STREAM_INFO_INIT;
    CHECK_OK(clsignal_stream_get_info(stream, &info));
    const size_t input_size = length / floats_in(info.input_type);
    const size_t parts = floats_in(info.output_type);
    CHECK_OK(clsignal_stream_output_size(stream, input_size, &body));
    CHECK_OK(clsignal_stream_process(stream, input, input_size, output, body, NULL));
    CHECK_OK(clsignal_stream_flush(stream, output + body * parts, ROOM, &tail));
    clsignal_stream_destroy(stream);
    return (body + tail) * parts == count && near(output, expected, count);
}

bool transform_gives(clsignal_transform* transform, const float* input, size_t length, const float* expected,
                     size_t count) {
    float output[2 * ROOM] = {0};
    size_t written = 0;
    clsignal_transform_info info = CLSIGNAL_TRANSFORM_INFO_INIT;
    CHECK_OK(clsignal_transform_get_info(transform, &info));
    CHECK_OK(clsignal_transform_forward(transform, input, length / floats_in(info.input_type), output, ROOM, &written));
    clsignal_transform_destroy(transform);
    return written * floats_in(info.output_type) == count && near(output, expected, count);
}

int main(void) {
    clsignal_context* native = NULL;
    CHECK_OK(clsignal_context_create("native", &native));
    test_streams(native);
    test_transforms(native);
    test_chains(native);
    test_design();
    test_errors(native);
    clsignal_context_destroy(native);
    test_device();
    return 0;
}
