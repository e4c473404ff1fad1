"""A backend for scipy.fft: `scipy.fft.set_backend(tunefft.scipy_backend)`.

It declines long double, double on a device without it, and calls with a `plan`. SciPy then goes on
to its next backend. In a forked child, where OpenCL does not work, SciPy's own code does the work.
So it does for a transform of fewer than `min_points` numbers, which a device would only slow down.
Set `tunefft.scipy_backend.min_points = 0` to send every call through tunefft.
"""

import math
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from . import _trigonometric
from ._arrays import Array, Input, device_library
from ._errors import ForkError, UnsupportedError
from ._guests import is_guest, is_on_host
from ._scipy_rules import Integers, along_axes, along_axis
from ._step import Norm, Step, hermitian

__all__: list[str] = []
__ua_domain__ = "numpy.scipy.fft"

min_points = 1 << 16


def _step(name: str, norm: Norm) -> Step:
    inverse = name.startswith("i")
    if "h" in name:
        return hermitian(inverse, norm)
    return Step("real" if "r" in name else "complex", inverse, norm)


def _one_axis(
    name: str,
    x: Input,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
) -> Array:
    return along_axis(x, _step(name, norm), n, axis, overwrite_x, workers, None)


def _two_axes(
    name: str, x: Input, s: Integers = None, axes: Integers = (-2, -1), *args: Any, **kwargs: Any
) -> Array:
    return _several_axes(name, x, s, axes, *args, **kwargs)


def _several_axes(
    name: str,
    x: Input,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
) -> Array:
    return along_axes(x, _step(name, norm), s, axes, overwrite_x, workers, None)


def _hankel(name: str, *args: Any, **kwargs: Any) -> Any:
    """SciPy's own code, whose Fourier transforms come back to this backend."""
    return getattr(import_module("scipy.fft._fftlog_backend"), name)(*args, **kwargs)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name + suffix: partial(function, name)
        for name in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
        for suffix, function in (("", _one_axis), ("2", _two_axes), ("n", _several_axes))
    },
    **{
        name: getattr(_trigonometric, name)
        for name in ("dct", "idct", "dctn", "idctn", "dst", "idst", "dstn", "idstn")
    },
    **{name: partial(_hankel, name) for name in ("fht", "ifht")},
}


def _call_scipy(method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Declining would not reach SciPy where this backend has replaced it as the global one."""
    with import_module("scipy.fft").set_backend("scipy", only=True):
        return method(*args, **kwargs)


def _is_on_device(array: Any) -> bool:
    return bool(device_library(array)) or (is_guest(array) and not is_on_host(array))


def _is_small(name: str, x: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    """Padding counts, and `args` come after `x`."""
    if x.size >= min_points:
        return False
    is_trigonometric = "fft" not in name
    if is_trigonometric and x.dtype.kind == "c":
        return False  # SciPy would ignore `orthogonalize`, so the size would change the result.
    lengths = args[is_trigonometric:][:1] or (kwargs.get("n", kwargs.get("s")),)
    padded = math.prod(lengths[0]) if isinstance(lengths[0], tuple | list) else lengths[0]
    return not isinstance(padded, int | np.integer) or int(padded) < min_points


def __ua_function__(
    method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    name = method.__name__
    if name not in _FUNCTIONS:
        return NotImplemented
    options = dict(kwargs)
    try:
        if options.pop("plan", None) is not None:
            raise UnsupportedError("tunefft takes no precomputed plan through scipy.fft")
        if name.endswith("fht"):
            return _FUNCTIONS[name](*args, **options)
        x, rest = (args[0], args[1:]) if args else (options.pop("x"), ())
        if type(x) is np.ndarray or not _is_on_device(x):
            x = np.asarray(x)  # As SciPy does, whose results are NumPy's.
            if _is_small(name, x, rest, options):
                return _call_scipy(method, args, kwargs)
        return _FUNCTIONS[name](x, *rest, **options)
    except UnsupportedError as error:
        # The same as NotImplemented, but the reason shows if no other backend steps in.
        raise import_module("scipy._lib.uarray").BackendNotImplementedError(str(error)) from error
    except (ForkError, ValueError, TypeError) as error:
        if any(map(_is_on_device, (*args, *kwargs.values()))):
            raise
        # For a wrong call, this raises the exception that SciPy's users know.
        result = _call_scipy(method, args, kwargs)
        if isinstance(error, ForkError):
            return result
        raise
