"""The lengths that are quick to transform."""

import ctypes
import operator

from . import _abi
from ._library import call_without_driver


def next_fast_length(n: int, real: bool = False) -> int:
    """The shortest length from `n` on that is quick, for `fft` or, if `real`, for `rfft`."""
    least = operator.index(n)
    if not 0 < least <= 2**48:
        raise ValueError(f"n is {least}; it must be from 1 to 2**48")
    length = ctypes.c_uint64()
    kind = _abi.KINDS.index("real" if real else "complex")
    call_without_driver("next_fast_length", least, kind, length)
    return length.value
