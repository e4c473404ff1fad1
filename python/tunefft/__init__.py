"""Fast Fourier transforms on OpenCL and CUDA devices, for the arrays of NumPy, PyOpenCL, CuPy,
PyTorch, and any library that offers DLPack or __cuda_array_interface__.

The Fourier transforms take the arguments of numpy.fft, and the cosine and sine transforms those of
scipy.fft. An array on a device is transformed there, and gives an array of its own library.
"""

from numpy.fft import fftfreq, rfftfreq

from . import _library, scipy_backend
from ._context import Device, clear_cache, devices, get_device, set_device
from ._convolution import convolve, correlate
from ._convolution_plan import ConvolutionPlan
from ._errors import (
    ArgumentError,
    BuildError,
    Error,
    ForkError,
    NoDeviceError,
    OpenCLError,
    OutOfMemoryError,
    StoreError,
    UnsupportedError,
)
from ._fourier import (
    fft,
    fft2,
    fftn,
    hfft,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)
from ._hermitian import hfft2, hfftn, ihfft2, ihfftn
from ._lengths import next_fast_length
from ._operator import SpectralOperator
from ._plan import Plan, PlanInfo
from ._planning import Callback
from ._ragged import RaggedPlan
from ._shift import fftshift, ifftshift
from ._trigonometric import dct, dctn, dst, dstn, idct, idctn, idst, idstn
from ._tuning import Trial, TuneResult, clear_store, export_store, import_store, tune

__version__ = _library.version()

__all__ = [
    "ArgumentError",
    "BuildError",
    "Callback",
    "ConvolutionPlan",
    "Device",
    "Error",
    "ForkError",
    "NoDeviceError",
    "OpenCLError",
    "OutOfMemoryError",
    "Plan",
    "PlanInfo",
    "RaggedPlan",
    "SpectralOperator",
    "StoreError",
    "Trial",
    "TuneResult",
    "UnsupportedError",
    "clear_cache",
    "clear_store",
    "convolve",
    "correlate",
    "dct",
    "dctn",
    "devices",
    "dst",
    "dstn",
    "export_store",
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "get_device",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "import_store",
    "irfft",
    "irfft2",
    "irfftn",
    "next_fast_length",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
    "scipy_backend",
    "set_device",
    "tune",
]
