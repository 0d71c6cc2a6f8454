"""Signal processing on any OpenCL device, and on the CPU without one.

clsignal.signal and clsignal.fft have the functions of scipy.signal and scipy.fft.
The classes here are operators that are planned once and then called many times, such as streaming filters.
clsignal.dask runs streams over Dask arrays. clsignal.design designs filters, and clsignal.nr has 5G NR.

Importing the package touches no OpenCL.
"""

from . import _core, design, fft, nr, signal
from ._array_filters import Convolution, Correlation, FiltFilt
from ._chain import Chain, Join, Pipeline, PipelineStep, chain, join
from ._context import Context, Device, NoOpenCLWarning, devices, use
from ._dtypes import ci8, ci16, cu8
from ._errors import BusyError, DeviceError, NoDeviceError
from ._filters import Fir, Iir, MatrixFir, OverlapSave
from ._fourier import ChirpZ, Dct, Dst, Fft, Hilbert, RealFft, SpectralFilter
from ._multirate import Channelizer, DownConverter, Resampler
from ._operator import KernelChoice
from ._peaks import PeakList, Peaks
from ._plans import clear_cache
from ._spectra import CrossSpectra, Istft, Stft, Welch
from ._stream import Stream
from ._transform import Transform

__version__: str = _core.version
__all__ = [
    "BusyError",
    "Chain",
    "Channelizer",
    "ChirpZ",
    "Context",
    "Convolution",
    "Correlation",
    "CrossSpectra",
    "Dct",
    "Device",
    "DeviceError",
    "DownConverter",
    "Dst",
    "Fft",
    "FiltFilt",
    "Fir",
    "Hilbert",
    "Iir",
    "Istft",
    "Join",
    "KernelChoice",
    "MatrixFir",
    "NoDeviceError",
    "NoOpenCLWarning",
    "OverlapSave",
    "PeakList",
    "Peaks",
    "Pipeline",
    "PipelineStep",
    "RealFft",
    "Resampler",
    "SpectralFilter",
    "Stft",
    "Stream",
    "Transform",
    "Welch",
    "chain",
    "ci8",
    "ci16",
    "clear_cache",
    "cu8",
    "design",
    "devices",
    "fft",
    "join",
    "nr",
    "signal",
    "use",
]
