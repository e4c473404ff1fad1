"""Fast Fourier transforms on OpenCL devices, for NumPy and PyOpenCL arrays.

The Fourier transforms take the arguments of numpy.fft, and the cosine and sine transforms those of
scipy.fft. A PyOpenCL array is transformed on its queue, and gives a PyOpenCL array.
"""

from numpy.fft import fftfreq, rfftfreq

from . import _library, scipy_backend
from ._context import Device, clear_cache, devices, get_device, set_device
from ._convolution import convolve, correlate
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
from ._lengths import next_fast_length
from ._plan import Plan, PlanInfo
from ._shift import fftshift, ifftshift
from ._trigonometric import dct, dctn, dst, dstn, idct, idctn, idst, idstn
from ._tuning import Trial, TuneResult, clear_store, export_store, import_store, tune

__version__ = _library.version()

__all__ = [
    "ArgumentError",
    "BuildError",
    "Device",
    "Error",
    "ForkError",
    "NoDeviceError",
    "OpenCLError",
    "OutOfMemoryError",
    "Plan",
    "PlanInfo",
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
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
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
