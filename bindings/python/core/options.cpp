// The keywords of each struct of options.
#include "keywords.hpp"

// Defines options_from<Options>(). Each further argument reads one keyword.
#define KEYWORDS_OF(Options, ...)                          \
    template <>                                            \
    Options options_from<Options>(const nb::dict& given) { \
        Options options;                                   \
        Keywords keywords(given);                          \
        __VA_ARGS__;                                       \
        keywords.refuse_the_rest();                        \
        return options;                                    \
    }
#define FIELD(name) keywords.read(#name, options.name)
#define RENAMED(name, field) keywords.read(#name, options.field)

namespace clsignal::python {

KEYWORDS_OF(ContextOptions, FIELD(kernels), RENAMED(tuning, tuning.mode), RENAMED(tuning_seconds, tuning.seconds))

KEYWORDS_OF(FirOptions, FIELD(decimation), FIELD(method), FIELD(channels), FIELD(layout), FIELD(block_size),
            FIELD(zero_point))

KEYWORDS_OF(OverlapSaveOptions, FIELD(fft_size), FIELD(decimation), FIELD(method), FIELD(channels), FIELD(layout),
            FIELD(block_size), FIELD(zero_point))

KEYWORDS_OF(MatrixFirOptions, FIELD(inputs), FIELD(outputs), FIELD(diagonal), FIELD(decimation), FIELD(method),
            FIELD(layout), FIELD(block_size), FIELD(zero_point))

KEYWORDS_OF(IirOptions, FIELD(channels), FIELD(layout), FIELD(block_size), FIELD(zero_point))

KEYWORDS_OF(ResamplerOptions, FIELD(up), FIELD(down), FIELD(ratio), FIELD(max_drift), FIELD(quality),
            FIELD(remove_delay), FIELD(channels), FIELD(layout), FIELD(block_size), FIELD(zero_point))

KEYWORDS_OF(DownConverterOptions, FIELD(frequency), FIELD(frequencies), FIELD(decimation), FIELD(channels),
            FIELD(layout), FIELD(block_size), FIELD(zero_point))

KEYWORDS_OF(ChannelizerOptions, FIELD(channels), FIELD(decimation), FIELD(input_channels), FIELD(layout),
            FIELD(block_size), FIELD(zero_point))

KEYWORDS_OF(StftOptions, FIELD(size), FIELD(hop), FIELD(window), FIELD(fft_size), FIELD(scaling), FIELD(rate),
            FIELD(shift), FIELD(channels), FIELD(layout), FIELD(block_size), FIELD(detrend), FIELD(detect),
            FIELD(zero_point))

KEYWORDS_OF(IstftOptions, FIELD(size), FIELD(hop), FIELD(window), FIELD(fft_size), FIELD(scaling), FIELD(rate),
            FIELD(shift), FIELD(channels), FIELD(layout), FIELD(block_size))

KEYWORDS_OF(WelchOptions, FIELD(size), FIELD(hop), FIELD(window), FIELD(fft_size), FIELD(scaling), FIELD(rate),
            FIELD(shift), FIELD(channels), FIELD(layout), FIELD(block_size), FIELD(detrend), FIELD(averages),
            FIELD(decibels), FIELD(zero_point))

KEYWORDS_OF(CrossSpectraOptions, FIELD(size), FIELD(hop), FIELD(window), FIELD(fft_size), FIELD(scaling), FIELD(rate),
            FIELD(shift), FIELD(channels), FIELD(layout), FIELD(block_size), FIELD(detrend), FIELD(averages),
            FIELD(taps), FIELD(zero_point))

KEYWORDS_OF(FftOptions, FIELD(shape), FIELD(batch), FIELD(norm), RENAMED(sample_strides, samples.strides),
            RENAMED(sample_distance, samples.distance), RENAMED(bin_strides, bins.strides),
            RENAMED(bin_distance, bins.distance), FIELD(frame), FIELD(hop), FIELD(window), FIELD(shift), FIELD(detect),
            FIELD(zero_point), FIELD(load), FIELD(store), FIELD(data))

KEYWORDS_OF(ConvolutionOptions, FIELD(shape), FIELD(kernel_shape), FIELD(mode), FIELD(edges), FIELD(batch),
            FIELD(zero_point))

KEYWORDS_OF(SpectralFilterOptions, FIELD(shape), FIELD(batch), FIELD(hop), FIELD(zero_point), FIELD(load),
            FIELD(spectrum), FIELD(store), FIELD(data))

KEYWORDS_OF(FiltFiltOptions, FIELD(length), FIELD(edges), FIELD(pad), FIELD(channels), FIELD(layout), FIELD(zero_point))

KEYWORDS_OF(DctOptions, FIELD(size), FIELD(type), FIELD(norm), FIELD(channels), FIELD(layout), FIELD(batch),
            FIELD(zero_point))

KEYWORDS_OF(ChirpZOptions, FIELD(size), FIELD(points), FIELD(w), FIELD(a), FIELD(detect), FIELD(channels),
            FIELD(layout), FIELD(batch), FIELD(zero_point), FIELD(band))

KEYWORDS_OF(HilbertOptions, FIELD(size), FIELD(fft_size), FIELD(detect), FIELD(channels), FIELD(layout), FIELD(batch))

KEYWORDS_OF(PeaksOptions, FIELD(shape), FIELD(threshold), FIELD(guard), FIELD(training), FIELD(factor), FIELD(wrap),
            FIELD(max_peaks), FIELD(zero_point))

KEYWORDS_OF(ChainOptions, FIELD(channels), FIELD(zero_point))

KEYWORDS_OF(PipelineOptions, FIELD(block_size), FIELD(fuse))

KEYWORDS_OF(AgcOptions, FIELD(level), FIELD(time_constant), FIELD(max_gain))

KEYWORDS_OF(MergeOptions, FIELD(align))

KEYWORDS_OF(JoinMapOptions, FIELD(channels), FIELD(data), FIELD(align))

KEYWORDS_OF(nr::LdpcCode, FIELD(base_graph), FIELD(lifting_size))

KEYWORDS_OF(nr::DecoderOptions, FIELD(max_iterations), FIELD(early_stop))

KEYWORDS_OF(nr::Carrier, FIELD(spacing_khz), FIELD(resource_blocks), FIELD(fft_size), FIELD(center_hz))

KEYWORDS_OF(nr::Mcs, FIELD(bits_per_symbol), FIELD(code_rate))

KEYWORDS_OF(nr::Allocation, FIELD(resource_blocks), FIELD(elements_per_block), FIELD(layers))

KEYWORDS_OF(nr::TransportFormat, FIELD(payload_bits), FIELD(code_rate), FIELD(buffer_limit))

KEYWORDS_OF(nr::LimitedBuffer, FIELD(resource_blocks), FIELD(table), FIELD(layers))

// The package passes a limited buffer as a dict of its own keywords.
void Keywords::assign(const char* name, nb::handle value, nr::LimitedBuffer& field) {
    field = options_from<nr::LimitedBuffer>(converted<nb::dict>(name, value));
}

KEYWORDS_OF(nr::Transmission, FIELD(bits_per_symbol), FIELD(layers), FIELD(coded_bits), FIELD(redundancy_version))

KEYWORDS_OF(nr::PdschConfig, FIELD(first_block), FIELD(resource_blocks), FIELD(first_symbol), FIELD(symbols),
            FIELD(dmrs_symbols), FIELD(dmrs_reference_block), FIELD(cdm_groups_without_data), FIELD(rnti),
            FIELD(scrambling_id), FIELD(dmrs_id), FIELD(n_scid), RENAMED(bits_per_symbol, mcs.bits_per_symbol),
            RENAMED(code_rate, mcs.code_rate), FIELD(payload_bits), FIELD(buffer_limit), FIELD(limited_buffer))

KEYWORDS_OF(nr::Slot, FIELD(number), FIELD(redundancy_version), FIELD(slip))

KEYWORDS_OF(nr::ReceiverOptions, FIELD(tracking), FIELD(frequency_offset_hz))

KEYWORDS_OF(nr::CellSearchOptions, FIELD(sample_rate_hz), FIELD(spacing_khz), FIELD(offset_hz), FIELD(scan),
            FIELD(center_hz), FIELD(max_frequency_error_hz))

KEYWORDS_OF(nr::PolarCode, FIELD(message_bits), FIELD(coded_bits), FIELD(channel))

KEYWORDS_OF(nr::PolarDecoderOptions, FIELD(list_size))

KEYWORDS_OF(nr::SsbConfig, FIELD(cell_id), FIELD(first_subcarrier), FIELD(candidates))

KEYWORDS_OF(nr::Broadcast, FIELD(mib_bits), FIELD(sfn), FIELD(half_frame), FIELD(ssb_index),
            FIELD(subcarrier_offset_msb))

}  // namespace clsignal::python
