"""A backend for scipy.fft: `scipy.fft.set_backend(tunefft.scipy_backend)`.

It declines long double, double on a device without it, and calls with a `plan`. SciPy then goes on
to its next backend. In a forked child, where OpenCL does not work, SciPy's own code does the work.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from . import _trigonometric
from ._arrays import Array, Input, is_on_device
from ._errors import ForkError, UnsupportedError
from ._scipy_rules import Integers, along_axes, along_axis
from ._step import Norm, Step, opposite

__all__: list[str] = []
__ua_domain__ = "numpy.scipy.fft"


def _step(name: str, norm: Norm) -> Step:
    """A Hermitian transform is a real one the other way round."""
    inverse = name.startswith("i")
    if "h" in name:
        return Step("real", not inverse, opposite(norm))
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
    return along_axis(x, _step(name, norm), n, axis, overwrite_x, workers, "h" in name)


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
    return along_axes(x, _step(name, norm), s, axes, overwrite_x, workers, "h" in name)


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


def __ua_function__(
    method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    if method.__name__ not in _FUNCTIONS:
        return NotImplemented
    options = dict(kwargs)
    try:
        if options.pop("plan", None) is not None:
            raise UnsupportedError("tunefft takes no precomputed plan through scipy.fft")
        return _FUNCTIONS[method.__name__](*args, **options)
    except UnsupportedError as error:
        # The same as NotImplemented, but the reason shows if no other backend steps in.
        raise import_module("scipy._lib.uarray").BackendNotImplementedError(str(error)) from error
    except (ForkError, ValueError, TypeError) as error:
        if any(map(is_on_device, (*args, *kwargs.values()))):
            raise
        # For a wrong call, this raises the exception that SciPy's users know.
        result = _call_scipy(method, args, kwargs)
        if isinstance(error, ForkError):
            return result
        raise
