"""Importing this makes tunefft the only backend of scipy.fft, and counts the transforms that reach
the library. The count is the size of a file, so that a test's child processes add to it."""

import os

import scipy.fft
import tunefft
from tunefft._host import Host

_counter = os.open(os.environ["TUNEFFT_TEST_COUNTER"], os.O_WRONLY | os.O_APPEND)
_transform = Host.transform


def count():
    return os.fstat(_counter).st_size


def _counting_transform(*arguments):
    _transform(*arguments)
    os.write(_counter, b".")


Host.transform = _counting_transform
tunefft.scipy_backend.min_points = 0
scipy.fft.set_global_backend(tunefft.scipy_backend, only=True)
