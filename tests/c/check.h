/* The checks of the C interface's tests. Expected values are worked out by hand from each operator's definition. */
#pragma once

#include <clsignal/clsignal.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK((call) == CLSIGNAL_OK)
/* The call fails with `status`, and its message holds `words`. */
#define CHECK_FAILS(call, status, words) CHECK(failed_with(call, status, words))
#define CHECK_REFUSED(call, words) CHECK_FAILS(call, CLSIGNAL_INVALID_ARGUMENT, words)

/* Expands to two arguments: an array of floats, and its length. */
#define FLOATS(...) (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float)

/* Ends the program unless the condition holds. */
void check(bool condition, const char* text, const char* file, int line);
bool failed_with(clsignal_status status, clsignal_status expected, const char* words);
bool near(const float* values, const float* expected, size_t count);

/* True if the stream's output and tail for `input` are `expected`. Destroys the stream. The lengths count floats. */
bool stream_gives(clsignal_stream* stream, const float* input, size_t length, const float* expected, size_t count);
/* True if a forward call turns `input` into `expected`. Destroys the transform. The lengths count floats. */
bool transform_gives(clsignal_transform* transform, const float* input, size_t length, const float* expected,
                     size_t count);

void test_streams(const clsignal_context* context);
void test_transforms(const clsignal_context* context);
void test_chains(const clsignal_context* context);
void test_design(void);
void test_errors(const clsignal_context* context);
void test_device(void);
