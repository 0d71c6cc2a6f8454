// Chains, their branches and their named steps.
#include "api/c/arguments.hpp"
#include "api/c/options.hpp"

using namespace clsignal;
using namespace clsignal::c;

namespace {

// Replaces the chain with the longer chain that `extend` returns.
template <class Extend>
clsignal_status append(clsignal_chain* chain, const Extend& extend) noexcept {
    return guarded([&] {
        AnyChain& steps = required(chain, "chain").value;
        steps = extend(steps);
    });
}

AnyJoin join_of(clsignal_chain* const* branches, std::size_t count) {
    std::vector<AnyChain> chains;
    for (const clsignal_chain* branch : list_from("branches", branches, count)) {
        chains.push_back(required(branch, "a branch").value);
    }
    return AnyJoin(std::move(chains));
}

}  // namespace

clsignal_status clsignal_chain_create(const clsignal_context* context, clsignal_type input,
                                      const clsignal_chain_options* options, clsignal_chain** chain) {
    return create(chain, "chain", [&] { return AnyChain(context_of(context), type_from(input), from(options)); });
}

clsignal_status clsignal_chain_branch(const clsignal_chain* chain, clsignal_chain** branch) {
    return create(branch, "branch", [&] { return required(chain, "chain").value; });
}

clsignal_status clsignal_chain_merge(clsignal_chain* const* branches, size_t count, bool align,
                                     clsignal_chain** chain) {
    return create(chain, "chain", [&] { return join_of(branches, count).merge({.align = align}); });
}

clsignal_status clsignal_chain_join_map(clsignal_chain* const* branches, size_t count, const char* source,
                                        clsignal_type output, const clsignal_join_map_options* options,
                                        clsignal_chain** chain) {
    return create(chain, "chain", [&] {
        return join_of(branches, count).map(text_from("source", source), type_from(output), from(options));
    });
}

clsignal_status clsignal_chain_shift(clsignal_chain* chain, double frequency) {
    return append(chain, [&](const AnyChain& steps) { return steps.shift(frequency); });
}

clsignal_status clsignal_chain_filter(clsignal_chain* chain, const void* taps, clsignal_type taps_type,
                                      size_t tap_count, const clsignal_fir_options* options) {
    return append(chain, [&](const AnyChain& steps) {
        return steps.filter(taps_from(taps, taps_type, tap_count), from(options));
    });
}

clsignal_status clsignal_chain_matrix(clsignal_chain* chain, const void* taps, clsignal_type taps_type,
                                      size_t tap_count, size_t filters, const clsignal_matrix_fir_options* options) {
    return append(chain, [&](const AnyChain& steps) {
        return steps.matrix(filters_from(taps, taps_type, tap_count, filters), from(options));
    });
}

clsignal_status clsignal_chain_iir(clsignal_chain* chain, const double* sections, size_t count) {
    return append(chain, [&](const AnyChain& steps) { return steps.iir(sections_from(sections, count)); });
}

clsignal_status clsignal_chain_resample(clsignal_chain* chain, const clsignal_resampler_options* options) {
    return append(chain, [&](const AnyChain& steps) { return steps.resample(from(options)); });
}

clsignal_status clsignal_chain_resample_with_taps(clsignal_chain* chain, const void* taps, clsignal_type taps_type,
                                                  size_t tap_count, const clsignal_resampler_options* options) {
    return append(chain, [&](const AnyChain& steps) {
        return steps.resample(taps_from(taps, taps_type, tap_count), from(options));
    });
}

clsignal_status clsignal_chain_down_convert(clsignal_chain* chain, const void* taps, clsignal_type taps_type,
                                            size_t tap_count, const clsignal_down_converter_options* options) {
    return append(chain, [&](const AnyChain& steps) {
        return steps.down_convert(taps_from(taps, taps_type, tap_count), from(options));
    });
}

clsignal_status clsignal_chain_channelize(clsignal_chain* chain, const void* taps, clsignal_type taps_type,
                                          size_t tap_count, const clsignal_channelizer_options* options) {
    return append(chain, [&](const AnyChain& steps) {
        return steps.channelize(taps_from(taps, taps_type, tap_count), from(options));
    });
}

clsignal_status clsignal_chain_window(clsignal_chain* chain, const double* weights, size_t count) {
    return append(chain, [&](const AnyChain& steps) { return steps.window(list_from("weights", weights, count)); });
}

clsignal_status clsignal_chain_fft(clsignal_chain* chain, size_t size) {
    return append(chain, [&](const AnyChain& steps) { return steps.fft(size); });
}

clsignal_status clsignal_chain_stft(clsignal_chain* chain, const clsignal_stft_options* options) {
    return append(chain, [&](const AnyChain& steps) { return steps.stft(from(options)); });
}

clsignal_status clsignal_chain_istft(clsignal_chain* chain, clsignal_type output,
                                     const clsignal_istft_options* options) {
    return append(chain, [&](const AnyChain& steps) { return steps.istft(from(options), type_from(output)); });
}

clsignal_status clsignal_chain_welch(clsignal_chain* chain, const clsignal_welch_options* options) {
    return append(chain, [&](const AnyChain& steps) { return steps.welch(from(options)); });
}

clsignal_status clsignal_chain_cross_spectra(clsignal_chain* chain, const clsignal_cross_spectra_options* options) {
    return append(chain, [&](const AnyChain& steps) { return steps.cross_spectra(from(options)); });
}

clsignal_status clsignal_chain_map(clsignal_chain* chain, const char* source, clsignal_type output,
                                   const clsignal_buffer* data) {
    return append(chain, [&](const AnyChain& steps) {
        return steps.map(text_from("source", source), type_from(output), data_from(data));
    });
}

clsignal_status clsignal_chain_map_with_previous(clsignal_chain* chain, const char* source, clsignal_type output,
                                                 const clsignal_buffer* data) {
    return append(chain, [&](const AnyChain& steps) {
        return steps.map_with_previous(text_from("source", source), type_from(output), data_from(data));
    });
}

clsignal_status clsignal_chain_real(clsignal_chain* chain) {
    return append(chain, [&](const AnyChain& steps) { return steps.real(); });
}

clsignal_status clsignal_chain_gain(clsignal_chain* chain, double factor) {
    return append(chain, [&](const AnyChain& steps) { return steps.gain(factor); });
}

clsignal_status clsignal_chain_fm_demodulate(clsignal_chain* chain, double deviation) {
    return append(chain, [&](const AnyChain& steps) { return steps.fm_demodulate(deviation); });
}

clsignal_status clsignal_chain_agc(clsignal_chain* chain, const clsignal_agc_options* options) {
    return append(chain, [&](const AnyChain& steps) { return steps.agc(from(options)); });
}

clsignal_status clsignal_chain_integrate(clsignal_chain* chain, size_t frames) {
    return append(chain, [&](const AnyChain& steps) { return steps.integrate(frames); });
}

clsignal_status clsignal_chain_detect(clsignal_chain* chain, clsignal_detect kind) {
    return append(chain, [&](const AnyChain& steps) { return steps.detect(static_cast<Detect>(kind)); });
}

clsignal_status clsignal_chain_then(clsignal_chain* chain, clsignal_stream** stream) {
    return append(chain, [&](const AnyChain& steps) {
        AnyChain longer = steps.then(std::move(required(required(stream, "stream"), "*stream").value));
        clsignal_stream_destroy(std::exchange(*stream, nullptr));
        return longer;
    });
}

clsignal_status clsignal_chain_name(clsignal_chain* chain, const char* name) {
    return append(chain, [&](const AnyChain& steps) { return steps.named(text_from("name", name)); });
}

clsignal_status clsignal_chain_build(const clsignal_chain* chain, const clsignal_pipeline_options* options,
                                     clsignal_stream** stream) {
    return create(stream, "stream", [&] { return required(chain, "chain").value.build(from(options)); });
}

void clsignal_chain_destroy(clsignal_chain* chain) { delete chain; }

clsignal_status clsignal_stream_step(clsignal_stream* stream, const char* name, clsignal_step** step) {
    return create(step, "step", [&] { return required(stream, "stream").value.step(text_from("name", name)); });
}

clsignal_status clsignal_step_set_taps(clsignal_step* step, const void* taps, clsignal_type taps_type, size_t tap_count,
                                       size_t filters, size_t fade) {
    return guarded([&] {
        required(step, "step").value.set_taps(filters_from(taps, taps_type, tap_count, filters), {.fade = fade});
    });
}

clsignal_status clsignal_step_set_sections(clsignal_step* step, const double* sections, size_t count) {
    return guarded([&] { required(step, "step").value.set_sections(sections_from(sections, count)); });
}

clsignal_status clsignal_step_set_frequencies(clsignal_step* step, const double* frequencies, size_t count) {
    return guarded([&] { required(step, "step").value.set_frequencies(list_from("frequencies", frequencies, count)); });
}

clsignal_status clsignal_step_set_ratio(clsignal_step* step, double ratio) {
    return guarded([&] { required(step, "step").value.set_ratio(ratio); });
}

clsignal_status clsignal_step_set_gain(clsignal_step* step, double gain) {
    return guarded([&] { required(step, "step").value.set_gain(gain); });
}

void clsignal_step_destroy(clsignal_step* step) { delete step; }
