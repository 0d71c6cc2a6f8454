// Turns each C struct of options into its C++ counterpart. A null pointer gives the defaults.
#pragma once

#include "clsignal/clsignal.h"
#include "clsignal/clsignal.hpp"

namespace clsignal::c {

ContextOptions from(const clsignal_context_options* given);
FirOptions from(const clsignal_fir_options* given);
OverlapSaveOptions from(const clsignal_overlap_save_options* given);
MatrixFirOptions from(const clsignal_matrix_fir_options* given);
IirOptions from(const clsignal_iir_options* given);
ResamplerOptions from(const clsignal_resampler_options* given);
DownConverterOptions from(const clsignal_down_converter_options* given);
ChannelizerOptions from(const clsignal_channelizer_options* given);
StftOptions from(const clsignal_stft_options* given);
IstftOptions from(const clsignal_istft_options* given);
WelchOptions from(const clsignal_welch_options* given);
CrossSpectraOptions from(const clsignal_cross_spectra_options* given);
FftOptions from(const clsignal_fft_options* given);
ConvolutionOptions from(const clsignal_convolution_options* given);
SpectralFilterOptions from(const clsignal_spectral_filter_options* given);
FiltFiltOptions from(const clsignal_filtfilt_options* given);
DctOptions from(const clsignal_dct_options* given);
ChirpZOptions from(const clsignal_chirp_z_options* given);
HilbertOptions from(const clsignal_hilbert_options* given);
PeaksOptions from(const clsignal_peaks_options* given);
ChainOptions from(const clsignal_chain_options* given);
PipelineOptions from(const clsignal_pipeline_options* given);
AgcOptions from(const clsignal_agc_options* given);
JoinMapOptions from(const clsignal_join_map_options* given);

}  // namespace clsignal::c
