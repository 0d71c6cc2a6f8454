#include <string.h>

#include "check.h"

static const double difference[] = {1, -1};
static const double boxcar[] = {1, 1, 1, 1};
/* y[n] = x[n] + y[n - 1] / 2. */
static const double leaky_sum[] = {1, 0, 0, 1, -0.5, 0};

static void test_fir(const clsignal_context* context) {
    clsignal_stream* stream = NULL;
    clsignal_fir_options options = CLSIGNAL_FIR_OPTIONS_INIT;
    CHECK_OK(clsignal_fir_create(context, CLSIGNAL_F32, CLSIGNAL_F32, difference, CLSIGNAL_F64, 2, NULL, &stream));
    CHECK_OK(clsignal_stream_set_taps(stream, boxcar, CLSIGNAL_F64, 3, 1, 0));
    CHECK(stream_gives(stream, FLOATS(1, 2, 4), FLOATS(1, 3, 7, 6, 4)));

    const uint8_t codes[] = {164, 100, 100, 132};
    float output[4];
    const char* text = NULL;
    options.zero_point = 100;
    options.method = CLSIGNAL_METHOD_OVERLAP_SAVE;
    CHECK_OK(clsignal_fir_create(context, CLSIGNAL_CU8, CLSIGNAL_CF32, difference, CLSIGNAL_F64, 2, &options, &stream));
    CHECK_OK(clsignal_stream_process(stream, codes, 2, output, 2, NULL));
    CHECK(near(output, FLOATS(0.5F, 0, -0.5F, 0.25F)));
    CHECK_OK(clsignal_stream_describe(stream, &text));
    CHECK(strstr(text, "overlap-save") != NULL);
    clsignal_stream_destroy(stream);
}

static void test_queries(const clsignal_context* context) {
    clsignal_stream* stream = NULL;
    clsignal_stream_info info = CLSIGNAL_STREAM_INFO_INIT;
    clsignal_fir_options options = CLSIGNAL_FIR_OPTIONS_INIT;
    size_t size = 0;
    options.decimation = 4;
    options.channels = 3;
    options.layout = CLSIGNAL_PLANAR;
    CHECK_OK(clsignal_fir_create(context, CLSIGNAL_I16, CLSIGNAL_CF32, boxcar, CLSIGNAL_F64, 4, &options, &stream));
    CHECK_OK(clsignal_stream_start_at(stream, 9));
    CHECK_OK(clsignal_stream_get_info(stream, &info));
    CHECK(info.input_type == CLSIGNAL_I16 && info.output_type == CLSIGNAL_CF32 && info.layout == CLSIGNAL_PLANAR);
    CHECK(info.input_channels == 3 && info.output_channels == 3 && info.input_bins == 1 && info.bins == 1);
    CHECK(info.rate_ratio == 0.25 && info.delay == 1.5 && info.history == 3 && info.output_position == 3);
    CHECK(clsignal_stream_input_size_for(stream, 3, &size) == CLSIGNAL_OK && size == 12);
    CHECK(clsignal_stream_max_output_size(stream, 3, &size) == CLSIGNAL_OK && size == 3);
    CHECK_OK(clsignal_stream_reset(stream));
    CHECK(clsignal_stream_get_info(stream, &info) == CLSIGNAL_OK && info.output_position == 0);
    clsignal_stream_destroy(stream);
}

static void test_banks(const clsignal_context* context) {
    const float rows[] = {1, 1, 1, -1};
    clsignal_stream* stream = NULL;
    clsignal_matrix_fir_options matrix = CLSIGNAL_MATRIX_FIR_OPTIONS_INIT;
    CHECK_OK(
        clsignal_overlap_save_create(context, CLSIGNAL_F32, CLSIGNAL_F32, rows, CLSIGNAL_F32, 2, 2, NULL, &stream));
    CHECK(stream_gives(stream, FLOATS(1, 3), FLOATS(1, 1, 4, 2, 3, -3)));
    matrix.inputs = 2;
    CHECK_OK(
        clsignal_matrix_fir_create(context, CLSIGNAL_F32, CLSIGNAL_F32, rows, CLSIGNAL_F32, 1, 4, &matrix, &stream));
    CHECK(stream_gives(stream, FLOATS(5, 2), FLOATS(7, 3)));
    matrix.diagonal = true;
    CHECK_OK(
        clsignal_matrix_fir_create(context, CLSIGNAL_F32, CLSIGNAL_F32, rows, CLSIGNAL_F32, 2, 2, &matrix, &stream));
    CHECK(stream_gives(stream, FLOATS(5, 2), FLOATS(5, 2, 5, -2)));
}

static void test_iir(const clsignal_context* context) {
    const double initial[] = {3, 0, 0, 0};
    const double accumulator[] = {1, 0, 0, 1, -1, 0};
    const float one = 1;
    float output = 0;
    double state[4];
    size_t count = 0;
    clsignal_stream* stream = NULL;
    CHECK_OK(clsignal_iir_create(context, CLSIGNAL_F32, leaky_sum, 1, NULL, &stream));
    CHECK_OK(clsignal_stream_set_state(stream, initial, 2));
    CHECK_OK(clsignal_stream_process(stream, &one, 1, &output, 1, NULL));
    CHECK(near(&output, FLOATS(4)));
    CHECK(clsignal_stream_get_state(stream, NULL, 0, &count) == CLSIGNAL_OK && count == 2);
    CHECK(clsignal_stream_get_state(stream, state, 2, &count) == CLSIGNAL_OK && fabs(state[0] - 2) < 1e-5);
    CHECK_OK(clsignal_stream_set_sections(stream, accumulator, 1));
    CHECK_OK(clsignal_stream_reset(stream));
    CHECK(stream_gives(stream, FLOATS(1, 2, 4), FLOATS(1, 3, 7)));
}

static void test_multirate(const clsignal_context* context) {
    const double quarter = 0.25;
    clsignal_stream* stream = NULL;
    clsignal_stream_info info = CLSIGNAL_STREAM_INFO_INIT;
    clsignal_resampler_options resampler = CLSIGNAL_RESAMPLER_OPTIONS_INIT;
    clsignal_down_converter_options converter = CLSIGNAL_DOWN_CONVERTER_OPTIONS_INIT;
    clsignal_channelizer_options channelizer = CLSIGNAL_CHANNELIZER_OPTIONS_INIT;
    resampler.up = 2;
    CHECK_OK(clsignal_resampler_create_with_taps(context, CLSIGNAL_F32, CLSIGNAL_F32, boxcar, CLSIGNAL_F64, 2,
                                                 &resampler, &stream));
    CHECK(stream_gives(stream, FLOATS(1, 3), FLOATS(1, 1, 3, 3)));

    resampler.up = 1;
    resampler.ratio = 1.5;
    resampler.max_drift = 0.4;
    resampler.quality = CLSIGNAL_QUALITY_LOW;
    CHECK_OK(clsignal_resampler_create(context, CLSIGNAL_F32, &resampler, &stream));
    CHECK_OK(clsignal_stream_set_ratio(stream, 2));
    CHECK(clsignal_stream_get_info(stream, &info) == CLSIGNAL_OK && fabs(info.rate_ratio - 2) < 1e-9);
    clsignal_stream_destroy(stream);

    converter.frequency = 0.1;
    CHECK_OK(clsignal_down_converter_create(context, CLSIGNAL_F32, boxcar, CLSIGNAL_F64, 1, &converter, &stream));
    CHECK_OK(clsignal_stream_set_frequencies(stream, &quarter, 1));
    CHECK(stream_gives(stream, FLOATS(1, 2, 3), FLOATS(1, 0, 0, -2, -3, 0)));

    channelizer.channels = 2;
    CHECK_OK(clsignal_channelizer_create(context, CLSIGNAL_F32, boxcar, CLSIGNAL_F64, 2, &channelizer, &stream));
    CHECK(stream_gives(stream, FLOATS(1, 2, 5), FLOATS(1, 0, 1, 0, 7, 0, 3, 0)));
}

/* Each spectrum has two points, so its bins are the sum and the difference of two samples. */
static void test_spectra(const clsignal_context* context) {
    size_t index = 0;
    clsignal_stream* stream = NULL;
    clsignal_stft_options stft = CLSIGNAL_STFT_OPTIONS_INIT;
    clsignal_istft_options istft = CLSIGNAL_ISTFT_OPTIONS_INIT;
    clsignal_welch_options welch = CLSIGNAL_WELCH_OPTIONS_INIT;
    clsignal_cross_spectra_options cross = CLSIGNAL_CROSS_SPECTRA_OPTIONS_INIT;
    stft.size = istft.size = welch.size = cross.size = 2;
    stft.hop = istft.hop = welch.hop = cross.hop = 2;
    stft.window = istft.window = welch.window = cross.window = boxcar;
    stft.scaling = istft.scaling = welch.scaling = cross.scaling = CLSIGNAL_SCALING_NONE;

    stft.detect = CLSIGNAL_DETECT_POWER;
    CHECK_OK(clsignal_stft_create(context, CLSIGNAL_F32, CLSIGNAL_F32, &stft, &stream));
    CHECK(stream_gives(stream, FLOATS(3, 1, 2, 1), FLOATS(16, 4, 9, 1)));
    CHECK_OK(clsignal_istft_create(context, CLSIGNAL_F32, &istft, &stream));
    CHECK(stream_gives(stream, FLOATS(4, 0, 2, 0), FLOATS(3, 1)));
    welch.detrend = CLSIGNAL_DETREND_CONSTANT;
    CHECK_OK(clsignal_welch_create(context, CLSIGNAL_F32, &welch, &stream));
    CHECK(stream_gives(stream, FLOATS(3, 1, 2, 1), FLOATS(0, 2.5F)));
    CHECK_OK(clsignal_cross_spectra_create(context, CLSIGNAL_F32, &cross, &stream));
    CHECK(stream_gives(stream, FLOATS(3, 2, 1, 1), FLOATS(16, 0, 4, 0, 12, 0, 2, 0, 9, 0, 1, 0)));
    CHECK(clsignal_pair_index(3, 1, 2, &index) == CLSIGNAL_OK && index == 4);
}

void test_streams(const clsignal_context* context) {
    test_fir(context);
    test_queries(context);
    test_banks(context);
    test_iir(context);
    test_multirate(context);
    test_spectra(context);
}
