/* Mismatched arguments. tests/python/test_c_nulls.py passes null to every function. */
#include <pthread.h>
#include <string.h>

#include "check.h"

static const float taps[] = {1, 2};

static void* fail_on_another_thread(void* saw_no_message) {
    *(bool*)saw_no_message = clsignal_last_error()[0] == '\0';
    CHECK_REFUSED(clsignal_stream_reset(NULL), "stream is null");
    return NULL;
}

static void test_message_of_each_thread(void) {
    pthread_t thread;
    bool saw_no_message = false;
    CHECK_REFUSED(clsignal_context_finish(NULL), "context is null");
    CHECK(pthread_create(&thread, NULL, fail_on_another_thread, &saw_no_message) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    CHECK(saw_no_message && strcmp(clsignal_last_error(), "context is null") == 0);
}

static clsignal_status fir_with(const clsignal_context* context, const clsignal_fir_options* options) {
    clsignal_stream* stream = (clsignal_stream*)&stream;
    const clsignal_status status =
        clsignal_fir_create(context, CLSIGNAL_F32, CLSIGNAL_F32, taps, CLSIGNAL_F32, 2, options, &stream);
    CHECK(stream == NULL);
    return status;
}

static void test_bad_options(const clsignal_context* context) {
    const clsignal_fir_options defaults = CLSIGNAL_FIR_OPTIONS_INIT;
    clsignal_fir_options options = defaults;
    options.struct_size = 0;
    CHECK_REFUSED(fir_with(context, &options), "_INIT");
    options = defaults;
    options.layout = -1;
    CHECK_REFUSED(fir_with(context, &options), "layout");
    options = defaults;
    options.zero_point = NAN;
    CHECK_REFUSED(fir_with(context, &options), "zero_point");

    clsignal_context* other = NULL;
    clsignal_context_options settings = CLSIGNAL_CONTEXT_OPTIONS_INIT;
    settings.kernels = 99;
    CHECK_REFUSED(clsignal_context_create_with_options("native", &settings, &other), "kernels");
    settings.kernels = CLSIGNAL_KERNELS_AUTOMATIC;
    settings.tuning = 99;
    CHECK_REFUSED(clsignal_context_create_with_options("native", &settings, &other), "tuning");
    CHECK_FAILS(clsignal_context_create("no such device", &other), CLSIGNAL_NO_DEVICE, "no such device");

    double weight = 0;
    clsignal_transform* fft = NULL;
    clsignal_fft_options four_axes = CLSIGNAL_FFT_OPTIONS_INIT;
    four_axes.shape.axes = 4;
    CHECK_REFUSED(clsignal_fft_create(context, CLSIGNAL_CF32, CLSIGNAL_CF32, &four_axes, &fft), "shape.axes");
    clsignal_fft_options no_length = CLSIGNAL_FFT_OPTIONS_INIT;
    no_length.window = &weight;
    CHECK_REFUSED(clsignal_fft_create(context, CLSIGNAL_CF32, CLSIGNAL_CF32, &no_length, &fft), "window is set");
    CHECK_REFUSED(clsignal_make_window(99, CLSIGNAL_UNSET, false, &weight, 1), "kind");
}

static void test_bad_calls(const clsignal_context* context) {
    float output[2];
    clsignal_stream* fir = NULL;
    clsignal_buffer* buffer = NULL;
    CHECK_REFUSED(clsignal_fir_create(context, 99, CLSIGNAL_F32, taps, CLSIGNAL_F32, 2, NULL, &fir), "type");
    CHECK_REFUSED(clsignal_fir_create(context, CLSIGNAL_CF32, CLSIGNAL_F32, taps, CLSIGNAL_F32, 2, NULL, &fir), "f32");
    CHECK_REFUSED(clsignal_fir_create(context, CLSIGNAL_F32, CLSIGNAL_F32, NULL, CLSIGNAL_F32, 2, NULL, &fir), "taps");
    CHECK_REFUSED(clsignal_fir_create(context, CLSIGNAL_F32, CLSIGNAL_F32, taps, CLSIGNAL_F32, SIZE_MAX, NULL, &fir),
                  "tap_count");
    CHECK_FAILS(clsignal_buffer_create(context, CLSIGNAL_F32, NULL, 4, &buffer), CLSIGNAL_UNSUPPORTED, "native");

    CHECK_OK(clsignal_fir_create(context, CLSIGNAL_F32, CLSIGNAL_F32, taps, CLSIGNAL_F32, 2, NULL, &fir));
    CHECK_REFUSED(clsignal_stream_process(fir, NULL, 2, output, 2, NULL), "input");
    CHECK_REFUSED(clsignal_stream_process(fir, taps, 2, NULL, 2, NULL), "output");
    CHECK_REFUSED(clsignal_stream_process(fir, taps, 2, output, 1, NULL), "output");
    CHECK_REFUSED(clsignal_stream_set_ratio(fir, 2), "ratio");
    /* The refused calls have changed nothing. */
    CHECK(stream_gives(fir, FLOATS(1, 1), FLOATS(1, 3, 2)));
}

/* Programs have these sizes compiled in. A struct that grows must go on accepting its earlier size. */
static void test_struct_sizes(void) {
    if (sizeof(void*) != 8) {
        return;
    }
    CHECK(sizeof(clsignal_agc_options) == 32);
    CHECK(sizeof(clsignal_band) == 32);
    CHECK(sizeof(clsignal_chain_options) == 24);
    CHECK(sizeof(clsignal_channelizer_options) == 56);
    CHECK(sizeof(clsignal_chirp_z_options) == 120);
    CHECK(sizeof(clsignal_context_options) == 40);
    CHECK(sizeof(clsignal_convolution_options) == 96);
    CHECK(sizeof(clsignal_cross_spectra_options) == 120);
    CHECK(sizeof(clsignal_dct_options) == 64);
    CHECK(sizeof(clsignal_device_info) == 816);
    CHECK(sizeof(clsignal_down_converter_options) == 72);
    CHECK(sizeof(clsignal_fft_options) == 232);
    CHECK(sizeof(clsignal_filtfilt_options) == 56);
    CHECK(sizeof(clsignal_fir_options) == 56);
    CHECK(sizeof(clsignal_hilbert_options) == 56);
    CHECK(sizeof(clsignal_iir_options) == 40);
    CHECK(sizeof(clsignal_istft_options) == 88);
    CHECK(sizeof(clsignal_join_map_options) == 32);
    CHECK(sizeof(clsignal_matrix_fir_options) == 64);
    CHECK(sizeof(clsignal_overlap_save_options) == 64);
    CHECK(sizeof(clsignal_peak) == 40);
    CHECK(sizeof(clsignal_peaks_options) == 160);
    CHECK(sizeof(clsignal_pipeline_options) == 24);
    CHECK(sizeof(clsignal_resampler_options) == 80);
    CHECK(sizeof(clsignal_shape) == 32);
    CHECK(sizeof(clsignal_spectral_filter_options) == 96);
    CHECK(sizeof(clsignal_stft_options) == 104);
    CHECK(sizeof(clsignal_stream_info) == 104);
    CHECK(sizeof(clsignal_transform_info) == 96);
    CHECK(sizeof(clsignal_welch_options) == 112);
}

void test_errors(const clsignal_context* context) {
    test_message_of_each_thread();
    test_bad_options(context);
    test_bad_calls(context);
    test_struct_sizes();
}
