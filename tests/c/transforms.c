#include <string.h>

#include "check.h"

static void test_fft(const clsignal_context* context) {
    const float bins[] = {10, 0, -2, 2, -2, 0};
    const double window[] = {1, 2};
    float samples[4];
    size_t size = 0;
    const char* text = NULL;
    clsignal_transform* fft = NULL;
    clsignal_transform_info info = CLSIGNAL_TRANSFORM_INFO_INIT;
    clsignal_fft_options options = CLSIGNAL_FFT_OPTIONS_INIT;
    options.shape = (clsignal_shape){1, {4}};
    CHECK_OK(clsignal_fft_create(context, CLSIGNAL_F32, CLSIGNAL_CF32, &options, &fft));
    CHECK_OK(clsignal_transform_get_info(fft, &info));
    CHECK(info.has_inverse && info.input.lengths[0] == 4 && info.output.axes == 1 && info.output.lengths[0] == 3);
    CHECK(clsignal_transform_output_size(fft, 8, &size) == CLSIGNAL_OK && size == 6);
    CHECK(clsignal_transform_inverse_size(fft, 6, &size) == CLSIGNAL_OK && size == 8);
    CHECK(clsignal_transform_describe(fft, &text) == CLSIGNAL_OK && strstr(text, "native") != NULL);
    CHECK_OK(clsignal_transform_inverse(fft, bins, 3, samples, 4, NULL));
    CHECK(near(samples, FLOATS(1, 2, 3, 4)));
    CHECK(transform_gives(fft, samples, 4, bins, COUNT(bins)));

    options.frame = (clsignal_shape){1, {2}};
    options.window = window;
    options.window_size = 2;
    options.hop = 1;
    options.norm = CLSIGNAL_NORM_ORTHO;
    options.detect = CLSIGNAL_DETECT_POWER;
    CHECK_OK(clsignal_fft_create(context, CLSIGNAL_F32, CLSIGNAL_F32, &options, &fft));
    CHECK(transform_gives(fft, FLOATS(2, 1, 0), FLOATS(4, 2, 0, 0.25F, 0.25F, 0.25F)));
}

/* The columns of a 2 by 2 matrix go in, and their spectra come out as rows. */
static void test_strided_fft(const clsignal_context* context) {
    clsignal_transform* fft = NULL;
    clsignal_fft_options options = CLSIGNAL_FFT_OPTIONS_INIT;
    options.shape = (clsignal_shape){1, {2}};
    options.sample_strides = (clsignal_shape){1, {2}};
    options.sample_distance = 1;
    CHECK_OK(clsignal_fft_create(context, CLSIGNAL_F32, CLSIGNAL_CF32, &options, &fft));
    CHECK(transform_gives(fft, FLOATS(1, 2, 4, 8), FLOATS(5, 0, -3, 0, 10, 0, -6, 0)));
}

static void test_filters(const clsignal_context* context) {
    const float kernel[] = {1, 2};
    const float mean[] = {0.5F, 0.5F};
    const double mean_section[] = {0.5, 0.5, 0, 1, 0, 0};
    clsignal_transform* transform = NULL;
    clsignal_convolution_options convolution = CLSIGNAL_CONVOLUTION_OPTIONS_INIT;
    clsignal_filtfilt_options filtfilt = CLSIGNAL_FILTFILT_OPTIONS_INIT;
    convolution.shape = (clsignal_shape){1, {3}};
    convolution.edges = CLSIGNAL_EDGES_WRAP;
    CHECK_OK(clsignal_convolution_create(context, CLSIGNAL_F32, mean, CLSIGNAL_F32, 2, &convolution, &transform));
    CHECK_OK(clsignal_transform_set_kernel(transform, kernel, CLSIGNAL_F32, 2));
    CHECK(transform_gives(transform, FLOATS(1, 0, 3), FLOATS(7, 2, 3, 7)));
    convolution.mode = CLSIGNAL_MODE_VALID;
    CHECK_OK(clsignal_correlation_create(context, CLSIGNAL_F32, kernel, CLSIGNAL_F32, 2, &convolution, &transform));
    CHECK(transform_gives(transform, FLOATS(1, 0, 3), FLOATS(1, 6)));

    filtfilt.length = 4;
    filtfilt.pad = 2;
    filtfilt.edges = CLSIGNAL_EDGES_EVEN;
    CHECK_OK(clsignal_filtfilt_create(context, CLSIGNAL_F32, mean, CLSIGNAL_F32, 2, &filtfilt, &transform));
    CHECK(transform_gives(transform, FLOATS(0, 4, 0, 0), FLOATS(2, 2, 1, 0)));
    CHECK_OK(clsignal_sosfiltfilt_create(context, CLSIGNAL_F32, mean_section, 1, &filtfilt, &transform));
    CHECK(transform_gives(transform, FLOATS(0, 4, 0, 0), FLOATS(2, 2, 1, 0)));
}

static void test_derived(const clsignal_context* context) {
    clsignal_transform* transform = NULL;
    clsignal_dct_options dct = CLSIGNAL_DCT_OPTIONS_INIT;
    clsignal_chirp_z_options chirp = CLSIGNAL_CHIRP_Z_OPTIONS_INIT;
    clsignal_hilbert_options hilbert = CLSIGNAL_HILBERT_OPTIONS_INIT;
    dct.size = 3;
    dct.type = 1;
    CHECK_OK(clsignal_dct_create(context, CLSIGNAL_F32, &dct, &transform));
    CHECK(transform_gives(transform, FLOATS(1, 2, 4), FLOATS(9, -3, 1)));
    CHECK_OK(clsignal_dst_create(context, CLSIGNAL_F32, &dct, &transform));
    CHECK(transform_gives(transform, FLOATS(0, 1, 0), FLOATS(2, 0, -2)));

    chirp.size = 2;
    chirp.a[0] = 2;
    chirp.w[1] = 1;
    CHECK_OK(clsignal_chirp_z_create(context, CLSIGNAL_F32, CLSIGNAL_CF32, &chirp, &transform));
    CHECK(transform_gives(transform, FLOATS(1, 4), FLOATS(3, 0, 1, 2)));
    chirp.a[0] = 1;
    chirp.w[1] = 0;
    chirp.zoom = chirp.endpoint = true;
    chirp.low = 0.25;
    chirp.high = 0.5;
    CHECK_OK(clsignal_chirp_z_create(context, CLSIGNAL_F32, CLSIGNAL_CF32, &chirp, &transform));
    CHECK(transform_gives(transform, FLOATS(1, 4), FLOATS(1, -4, -3, 0)));

    hilbert.size = 4;
    CHECK_OK(clsignal_hilbert_create(context, CLSIGNAL_F32, CLSIGNAL_CF32, &hilbert, &transform));
    CHECK(transform_gives(transform, FLOATS(1, 0, -1, 0), FLOATS(1, 0, 0, 1, -1, 0, 0, -1)));
}

static void test_peaks(const clsignal_context* context) {
    const float cells[] = {9, 1, 1, 2, 1, 7, 1, 8};
    const clsignal_peak* list = NULL;
    size_t count = 0;
    size_t found = 0;
    clsignal_peaks* peaks = NULL;
    clsignal_peaks_options options = CLSIGNAL_PEAKS_OPTIONS_INIT;
    options.shape = (clsignal_shape){1, {8}};
    options.threshold = 3;
    options.wrap[0] = true;
    options.max_peaks = 1;
    CHECK_OK(clsignal_peaks_create(context, CLSIGNAL_F32, &options, &peaks));
    CHECK_OK(clsignal_peaks_process(peaks, cells, COUNT(cells)));
    CHECK_OK(clsignal_peaks_result(peaks, &list, &count, &found));
    CHECK(count == 1 && found == 2 && list[0].column == 0 && list[0].value == 9 && list[0].threshold == 3);
    clsignal_peaks_destroy(peaks);
}

void test_transforms(const clsignal_context* context) {
    test_fft(context);
    test_strided_fft(context);
    test_filters(context);
    test_derived(context);
    test_peaks(context);
}
