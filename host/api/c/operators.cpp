// The functions that make streams, transforms and peak detectors.
#include "api/c/arguments.hpp"
#include "api/c/options.hpp"

using namespace clsignal;
using namespace clsignal::c;

clsignal_status clsignal_fir_create(const clsignal_context* context, clsignal_type input, clsignal_type output,
                                    const void* taps, clsignal_type taps_type, size_t tap_count,
                                    const clsignal_fir_options* options, clsignal_stream** stream) {
    return create(stream, "stream", [&] {
        return make_fir(context_of(context), type_from(input), type_from(output), taps_from(taps, taps_type, tap_count),
                        from(options));
    });
}

clsignal_status clsignal_overlap_save_create(const clsignal_context* context, clsignal_type input, clsignal_type output,
                                             const void* taps, clsignal_type taps_type, size_t tap_count,
                                             size_t filters, const clsignal_overlap_save_options* options,
                                             clsignal_stream** stream) {
    return create(stream, "stream", [&] {
        return make_overlap_save(context_of(context), type_from(input), type_from(output),
                                 filters_from(taps, taps_type, tap_count, filters), from(options));
    });
}

clsignal_status clsignal_matrix_fir_create(const clsignal_context* context, clsignal_type input, clsignal_type output,
                                           const void* taps, clsignal_type taps_type, size_t tap_count, size_t filters,
                                           const clsignal_matrix_fir_options* options, clsignal_stream** stream) {
    return create(stream, "stream", [&] {
        return make_matrix_fir(context_of(context), type_from(input), type_from(output),
                               filters_from(taps, taps_type, tap_count, filters), from(options));
    });
}

clsignal_status clsignal_iir_create(const clsignal_context* context, clsignal_type input, const double* sections,
                                    size_t count, const clsignal_iir_options* options, clsignal_stream** stream) {
    return create(stream, "stream", [&] {
        return make_iir(context_of(context), type_from(input), sections_from(sections, count), from(options));
    });
}

clsignal_status clsignal_resampler_create_with_taps(const clsignal_context* context, clsignal_type input,
                                                    clsignal_type output, const void* taps, clsignal_type taps_type,
                                                    size_t tap_count, const clsignal_resampler_options* options,
                                                    clsignal_stream** stream) {
    return create(stream, "stream", [&] {
        return make_resampler(context_of(context), type_from(input), type_from(output),
                              taps_from(taps, taps_type, tap_count), from(options));
    });
}

clsignal_status clsignal_resampler_create(const clsignal_context* context, clsignal_type input,
                                          const clsignal_resampler_options* options, clsignal_stream** stream) {
    return create(stream, "stream",
                  [&] { return make_resampler(context_of(context), type_from(input), from(options)); });
}

clsignal_status clsignal_down_converter_create(const clsignal_context* context, clsignal_type input, const void* taps,
                                               clsignal_type taps_type, size_t tap_count,
                                               const clsignal_down_converter_options* options,
                                               clsignal_stream** stream) {
    return create(stream, "stream", [&] {
        return make_down_converter(context_of(context), type_from(input), taps_from(taps, taps_type, tap_count),
                                   from(options));
    });
}

clsignal_status clsignal_channelizer_create(const clsignal_context* context, clsignal_type input, const void* taps,
                                            clsignal_type taps_type, size_t tap_count,
                                            const clsignal_channelizer_options* options, clsignal_stream** stream) {
    return create(stream, "stream", [&] {
        return make_channelizer(context_of(context), type_from(input), taps_from(taps, taps_type, tap_count),
                                from(options));
    });
}

clsignal_status clsignal_stft_create(const clsignal_context* context, clsignal_type input, clsignal_type output,
                                     const clsignal_stft_options* options, clsignal_stream** stream) {
    return create(stream, "stream",
                  [&] { return make_stft(context_of(context), type_from(input), type_from(output), from(options)); });
}

clsignal_status clsignal_istft_create(const clsignal_context* context, clsignal_type output,
                                      const clsignal_istft_options* options, clsignal_stream** stream) {
    return create(stream, "stream", [&] { return make_istft(context_of(context), type_from(output), from(options)); });
}

clsignal_status clsignal_welch_create(const clsignal_context* context, clsignal_type input,
                                      const clsignal_welch_options* options, clsignal_stream** stream) {
    return create(stream, "stream", [&] { return make_welch(context_of(context), type_from(input), from(options)); });
}

clsignal_status clsignal_cross_spectra_create(const clsignal_context* context, clsignal_type input,
                                              const clsignal_cross_spectra_options* options, clsignal_stream** stream) {
    return create(stream, "stream",
                  [&] { return make_cross_spectra(context_of(context), type_from(input), from(options)); });
}

clsignal_status clsignal_pair_index(size_t channels, size_t first, size_t second, size_t* index) {
    return answer(index, "index", [&] { return pair_index(channels, first, second); });
}

clsignal_status clsignal_fft_create(const clsignal_context* context, clsignal_type samples, clsignal_type bins,
                                    const clsignal_fft_options* options, clsignal_transform** transform) {
    return create(transform, "transform",
                  [&] { return make_fft(context_of(context), type_from(samples), type_from(bins), from(options)); });
}

clsignal_status clsignal_convolution_create(const clsignal_context* context, clsignal_type input, const void* kernel,
                                            clsignal_type kernel_type, size_t kernel_size,
                                            const clsignal_convolution_options* options,
                                            clsignal_transform** transform) {
    return create(transform, "transform", [&] {
        return make_convolution(context_of(context), type_from(input), {type_from(kernel_type), kernel, kernel_size},
                                from(options));
    });
}

clsignal_status clsignal_correlation_create(const clsignal_context* context, clsignal_type input, const void* kernel,
                                            clsignal_type kernel_type, size_t kernel_size,
                                            const clsignal_convolution_options* options,
                                            clsignal_transform** transform) {
    return create(transform, "transform", [&] {
        return make_correlation(context_of(context), type_from(input), {type_from(kernel_type), kernel, kernel_size},
                                from(options));
    });
}

clsignal_status clsignal_spectral_filter_create(const clsignal_context* context, clsignal_type input,
                                                const clsignal_spectral_filter_options* options,
                                                clsignal_transform** transform) {
    return create(transform, "transform",
                  [&] { return make_spectral_filter(context_of(context), type_from(input), from(options)); });
}

clsignal_status clsignal_filtfilt_create(const clsignal_context* context, clsignal_type input, const void* taps,
                                         clsignal_type taps_type, size_t tap_count,
                                         const clsignal_filtfilt_options* options, clsignal_transform** transform) {
    return create(transform, "transform", [&] {
        return make_filtfilt(context_of(context), type_from(input), taps_from(taps, taps_type, tap_count),
                             from(options));
    });
}

clsignal_status clsignal_sosfiltfilt_create(const clsignal_context* context, clsignal_type input,
                                            const double* sections, size_t count,
                                            const clsignal_filtfilt_options* options, clsignal_transform** transform) {
    return create(transform, "transform", [&] {
        return make_filtfilt(context_of(context), type_from(input), sections_from(sections, count), from(options));
    });
}

clsignal_status clsignal_dct_create(const clsignal_context* context, clsignal_type input,
                                    const clsignal_dct_options* options, clsignal_transform** transform) {
    return create(transform, "transform",
                  [&] { return make_dct(context_of(context), type_from(input), from(options)); });
}

clsignal_status clsignal_dst_create(const clsignal_context* context, clsignal_type input,
                                    const clsignal_dct_options* options, clsignal_transform** transform) {
    return create(transform, "transform",
                  [&] { return make_dst(context_of(context), type_from(input), from(options)); });
}

clsignal_status clsignal_chirp_z_create(const clsignal_context* context, clsignal_type input, clsignal_type output,
                                        const clsignal_chirp_z_options* options, clsignal_transform** transform) {
    return create(transform, "transform", [&] {
        return make_chirp_z(context_of(context), type_from(input), type_from(output), from(options));
    });
}

clsignal_status clsignal_hilbert_create(const clsignal_context* context, clsignal_type input, clsignal_type output,
                                        const clsignal_hilbert_options* options, clsignal_transform** transform) {
    return create(transform, "transform", [&] {
        return make_hilbert(context_of(context), type_from(input), type_from(output), from(options));
    });
}

clsignal_status clsignal_peaks_create(const clsignal_context* context, clsignal_type input,
                                      const clsignal_peaks_options* options, clsignal_peaks** peaks) {
    return create(peaks, "peaks", [&] {
        return clsignal_peaks{AnyPeaks(context_of(context), type_from(input), from(options)), type_from(input)};
    });
}
