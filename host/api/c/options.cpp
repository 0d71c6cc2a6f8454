#include "api/c/options.hpp"

#include "api/c/arguments.hpp"

namespace clsignal::c {
namespace {

template <class Options>
Options given_or(const Options* given, const Options& defaults) {
    return given == nullptr ? defaults : sized(given, "options");
}

std::function<void(std::string_view)> log_from(const clsignal_context_options& options) {
    if (options.log == nullptr) {
        return {};
    }
    return [options](std::string_view message) { options.log(std::string(message).c_str(), options.log_data); };
}

std::optional<ResamplerQuality> quality_from(clsignal_quality quality) {
    require_enumerator("quality", quality, clsignal_quality{CLSIGNAL_QUALITY_BEST});
    if (quality == CLSIGNAL_QUALITY_DEFAULT) {
        return std::nullopt;
    }
    return static_cast<ResamplerQuality>(quality - CLSIGNAL_QUALITY_LOW);
}

// A pointer without a length is a slip, which would otherwise leave the option unset.
std::vector<double> optional_list_from(std::string_view name, const double* values, std::size_t count) {
    if (values != nullptr && count == 0) {
        refuse("options.{} is set, but its length is 0", name);
    }
    return list_from(name, values, count);
}

Window window_from(const double* weights, std::size_t size) {
    return weights == nullptr ? Window() : Window(list_from("window", weights, size));
}

std::string source_from(const char* source) { return source == nullptr ? "" : source; }

std::vector<bool> wrap_from(const clsignal_peaks_options& options) {
    std::vector<bool> wrap(std::begin(options.wrap), std::end(options.wrap));
    wrap.resize(std::min(options.shape.axes, wrap.size()));
    return wrap;
}

}  // namespace

ContextOptions from(const clsignal_context_options* given) {
    const auto c = given_or(given, CLSIGNAL_CONTEXT_OPTIONS_INIT);
    return {.kernels = static_cast<KernelFamily>(c.kernels),
            .tuning = {.mode = static_cast<Tuning>(c.tuning), .seconds = c.tuning_seconds},
            .log = log_from(c)};
}

FirOptions from(const clsignal_fir_options* given) {
    const auto c = given_or(given, CLSIGNAL_FIR_OPTIONS_INIT);
    return {.decimation = c.decimation,
            .method = static_cast<FirMethod>(c.method),
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .block_size = c.block_size,
            .zero_point = unless_unset(c.zero_point)};
}

OverlapSaveOptions from(const clsignal_overlap_save_options* given) {
    const auto c = given_or(given, CLSIGNAL_OVERLAP_SAVE_OPTIONS_INIT);
    return {.fft_size = c.fft_size,
            .decimation = c.decimation,
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .block_size = c.block_size,
            .zero_point = unless_unset(c.zero_point),
            .method = static_cast<FirMethod>(c.method)};
}

MatrixFirOptions from(const clsignal_matrix_fir_options* given) {
    const auto c = given_or(given, CLSIGNAL_MATRIX_FIR_OPTIONS_INIT);
    return {.inputs = c.inputs,
            .outputs = c.outputs,
            .layout = static_cast<Layout>(c.layout),
            .block_size = c.block_size,
            .zero_point = unless_unset(c.zero_point),
            .method = static_cast<FirMethod>(c.method),
            .decimation = c.decimation,
            .diagonal = c.diagonal};
}

IirOptions from(const clsignal_iir_options* given) {
    const auto c = given_or(given, CLSIGNAL_IIR_OPTIONS_INIT);
    return {.channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .block_size = c.block_size,
            .zero_point = unless_unset(c.zero_point)};
}

ResamplerOptions from(const clsignal_resampler_options* given) {
    const auto c = given_or(given, CLSIGNAL_RESAMPLER_OPTIONS_INIT);
    return {.up = c.up,
            .down = c.down,
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .block_size = c.block_size,
            .zero_point = unless_unset(c.zero_point),
            .remove_delay = c.remove_delay,
            .ratio = unless_unset(c.ratio),
            .quality = quality_from(c.quality),
            .max_drift = unless_unset(c.max_drift)};
}

DownConverterOptions from(const clsignal_down_converter_options* given) {
    const auto c = given_or(given, CLSIGNAL_DOWN_CONVERTER_OPTIONS_INIT);
    return {.frequency = c.frequency,
            .decimation = c.decimation,
            .frequencies = optional_list_from("frequencies", c.frequencies, c.frequency_count),
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .block_size = c.block_size,
            .zero_point = unless_unset(c.zero_point)};
}

ChannelizerOptions from(const clsignal_channelizer_options* given) {
    const auto c = given_or(given, CLSIGNAL_CHANNELIZER_OPTIONS_INIT);
    return {.channels = c.channels,
            .decimation = c.decimation,
            .layout = static_cast<Layout>(c.layout),
            .block_size = c.block_size,
            .zero_point = unless_unset(c.zero_point),
            .input_channels = c.input_channels};
}

StftOptions from(const clsignal_stft_options* given) {
    const auto c = given_or(given, CLSIGNAL_STFT_OPTIONS_INIT);
    return {.size = c.size,
            .hop = c.hop,
            .window = window_from(c.window, c.size),
            .fft_size = c.fft_size,
            .scaling = static_cast<Scaling>(c.scaling),
            .rate = c.rate,
            .shift = c.shift,
            .detect = static_cast<Detect>(c.detect),
            .block_size = c.block_size,
            .zero_point = unless_unset(c.zero_point),
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .detrend = static_cast<Detrend>(c.detrend)};
}

IstftOptions from(const clsignal_istft_options* given) {
    const auto c = given_or(given, CLSIGNAL_ISTFT_OPTIONS_INIT);
    return {.size = c.size,
            .hop = c.hop,
            .window = window_from(c.window, c.size),
            .fft_size = c.fft_size,
            .scaling = static_cast<Scaling>(c.scaling),
            .rate = c.rate,
            .shift = c.shift,
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .block_size = c.block_size};
}

WelchOptions from(const clsignal_welch_options* given) {
    const auto c = given_or(given, CLSIGNAL_WELCH_OPTIONS_INIT);
    return {.size = c.size,
            .hop = c.hop,
            .window = window_from(c.window, c.size),
            .fft_size = c.fft_size,
            .scaling = static_cast<Scaling>(c.scaling),
            .rate = c.rate,
            .shift = c.shift,
            .averages = c.averages,
            .decibels = c.decibels,
            .block_size = c.block_size,
            .zero_point = unless_unset(c.zero_point),
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .detrend = static_cast<Detrend>(c.detrend)};
}

CrossSpectraOptions from(const clsignal_cross_spectra_options* given) {
    const auto c = given_or(given, CLSIGNAL_CROSS_SPECTRA_OPTIONS_INIT);
    return {.size = c.size,
            .hop = c.hop,
            .window = window_from(c.window, c.size),
            .fft_size = c.fft_size,
            .scaling = static_cast<Scaling>(c.scaling),
            .rate = c.rate,
            .shift = c.shift,
            .averages = c.averages,
            .block_size = c.block_size,
            .zero_point = unless_unset(c.zero_point),
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .detrend = static_cast<Detrend>(c.detrend),
            .taps = optional_list_from("taps", c.taps, c.tap_count)};
}

FftOptions from(const clsignal_fft_options* given) {
    const auto c = given_or(given, CLSIGNAL_FFT_OPTIONS_INIT);
    return {.shape = shape_from("shape", c.shape),
            .batch = c.batch,
            .norm = static_cast<Norm>(c.norm),
            .samples = {shape_from("sample_strides", c.sample_strides), c.sample_distance},
            .bins = {shape_from("bin_strides", c.bin_strides), c.bin_distance},
            .frame = shape_from("frame", c.frame),
            .hop = c.hop,
            .window = optional_list_from("window", c.window, c.window_size),
            .shift = c.shift,
            .detect = static_cast<Detect>(c.detect),
            .zero_point = unless_unset(c.zero_point),
            .load = source_from(c.load),
            .store = source_from(c.store),
            .data = data_from(c.data)};
}

ConvolutionOptions from(const clsignal_convolution_options* given) {
    const auto c = given_or(given, CLSIGNAL_CONVOLUTION_OPTIONS_INIT);
    return {.shape = shape_from("shape", c.shape),
            .kernel_shape = shape_from("kernel_shape", c.kernel_shape),
            .mode = static_cast<ConvolutionMode>(c.mode),
            .batch = c.batch,
            .zero_point = unless_unset(c.zero_point),
            .edges = static_cast<Edges>(c.edges)};
}

SpectralFilterOptions from(const clsignal_spectral_filter_options* given) {
    const auto c = given_or(given, CLSIGNAL_SPECTRAL_FILTER_OPTIONS_INIT);
    return {.shape = shape_from("shape", c.shape),
            .batch = c.batch,
            .hop = c.hop,
            .zero_point = unless_unset(c.zero_point),
            .load = source_from(c.load),
            .spectrum = source_from(c.spectrum),
            .store = source_from(c.store),
            .data = data_from(c.data)};
}

FiltFiltOptions from(const clsignal_filtfilt_options* given) {
    const auto c = given_or(given, CLSIGNAL_FILTFILT_OPTIONS_INIT);
    return {.length = c.length,
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .edges = static_cast<Edges>(c.edges),
            .pad = c.pad == CLSIGNAL_DEFAULT_PAD ? std::nullopt : std::optional(c.pad),
            .zero_point = unless_unset(c.zero_point)};
}

DctOptions from(const clsignal_dct_options* given) {
    const auto c = given_or(given, CLSIGNAL_DCT_OPTIONS_INIT);
    return {.size = c.size,
            .type = c.type,
            .norm = static_cast<Norm>(c.norm),
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .batch = c.batch,
            .zero_point = unless_unset(c.zero_point)};
}

ChirpZOptions from(const clsignal_chirp_z_options* given) {
    const auto c = given_or(given, CLSIGNAL_CHIRP_Z_OPTIONS_INIT);
    return {.size = c.size,
            .points = c.points,
            .w = c.w[0] == 0 && c.w[1] == 0 ? std::nullopt : std::optional(cf64(c.w[0], c.w[1])),
            .a = {c.a[0], c.a[1]},
            .band = c.zoom ? std::optional(ZoomBand{c.low, c.high, c.endpoint}) : std::nullopt,
            .detect = static_cast<Detect>(c.detect),
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .batch = c.batch,
            .zero_point = unless_unset(c.zero_point)};
}

HilbertOptions from(const clsignal_hilbert_options* given) {
    const auto c = given_or(given, CLSIGNAL_HILBERT_OPTIONS_INIT);
    return {.size = c.size,
            .fft_size = c.fft_size,
            .detect = static_cast<Detect>(c.detect),
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .batch = c.batch};
}

PeaksOptions from(const clsignal_peaks_options* given) {
    const auto c = given_or(given, CLSIGNAL_PEAKS_OPTIONS_INIT);
    return {.shape = shape_from("shape", c.shape),
            .threshold = c.threshold,
            .guard = shape_from("guard", c.guard),
            .training = shape_from("training", c.training),
            .factor = c.factor,
            .wrap = wrap_from(c),
            .max_peaks = c.max_peaks,
            .channels = c.channels,
            .layout = static_cast<Layout>(c.layout),
            .zero_point = unless_unset(c.zero_point)};
}

ChainOptions from(const clsignal_chain_options* given) {
    const auto c = given_or(given, CLSIGNAL_CHAIN_OPTIONS_INIT);
    return {.channels = c.channels, .zero_point = unless_unset(c.zero_point)};
}

PipelineOptions from(const clsignal_pipeline_options* given) {
    const auto c = given_or(given, CLSIGNAL_PIPELINE_OPTIONS_INIT);
    return {.block_size = c.block_size, .fuse = c.fuse};
}

AgcOptions from(const clsignal_agc_options* given) {
    const auto c = given_or(given, CLSIGNAL_AGC_OPTIONS_INIT);
    return {.level = c.level, .time_constant = c.time_constant, .max_gain = c.max_gain};
}

JoinMapOptions from(const clsignal_join_map_options* given) {
    const auto c = given_or(given, CLSIGNAL_JOIN_MAP_OPTIONS_INIT);
    return {.channels = c.channels, .data = data_from(c.data), .align = c.align};
}

}  // namespace clsignal::c
