"""clsignal's blocks for GNU Radio.

Each replacement has the name and the arguments of the block that it replaces, and also the keyword `device`.
`chain` runs the steps of `clsignal run` in one block.
"""

from ._chain import chain
from ._channelizer import channelizer_ccf, pfb_channelizer_ccf
from ._fft import fft_vcc, fft_vfc
from ._filters import (
    fft_filter_ccc,
    fft_filter_ccf,
    fft_filter_fff,
    fir_filter_ccc,
    fir_filter_ccf,
    fir_filter_fcc,
    fir_filter_fff,
    fir_filter_fsf,
    fir_filter_scc,
    freq_xlating_fir_filter_ccc,
    freq_xlating_fir_filter_ccf,
    freq_xlating_fir_filter_fcc,
    freq_xlating_fir_filter_fcf,
    freq_xlating_fir_filter_scc,
    freq_xlating_fir_filter_scf,
    rational_resampler_ccc,
    rational_resampler_ccf,
    rational_resampler_fcc,
    rational_resampler_fff,
    rational_resampler_fsf,
    rational_resampler_scc,
)

__all__ = [
    "chain",
    "channelizer_ccf",
    "fft_filter_ccc",
    "fft_filter_ccf",
    "fft_filter_fff",
    "fft_vcc",
    "fft_vfc",
    "fir_filter_ccc",
    "fir_filter_ccf",
    "fir_filter_fcc",
    "fir_filter_fff",
    "fir_filter_fsf",
    "fir_filter_scc",
    "freq_xlating_fir_filter_ccc",
    "freq_xlating_fir_filter_ccf",
    "freq_xlating_fir_filter_fcc",
    "freq_xlating_fir_filter_fcf",
    "freq_xlating_fir_filter_scc",
    "freq_xlating_fir_filter_scf",
    "pfb_channelizer_ccf",
    "rational_resampler_ccc",
    "rational_resampler_ccf",
    "rational_resampler_fcc",
    "rational_resampler_fff",
    "rational_resampler_fsf",
    "rational_resampler_scc",
]
