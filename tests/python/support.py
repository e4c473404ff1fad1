"""Data and comparisons. The tests keep to few shapes, because each has kernels to compile."""

import math

import numpy as np


def noise(shape, dtype=np.complex128, seed=0):
    real, imag = np.random.default_rng(seed).standard_normal((2, *np.atleast_1d(shape)))
    return (real + 1j * imag if np.dtype(dtype).kind == "c" else real).astype(dtype)


def precise(x):
    """In long double, in which NumPy and SciPy give a reference that is better than we are."""
    x = np.asarray(x)
    return x.astype(np.clongdouble if x.dtype.kind == "c" else np.longdouble)


def assert_close(actual, expected, transforms=1):
    """Within the library's bound for as many transforms of at most the whole array."""
    assert actual.shape == expected.shape
    bound = np.finfo(actual.dtype).eps * math.sqrt(math.log2(max(actual.size, 16)))
    error = np.linalg.norm(np.ravel(precise(actual) - expected))
    assert error <= transforms * bound * np.linalg.norm(np.ravel(precise(expected)))


def assert_matches(ours, theirs, x, *args, transforms=1, **kwargs):
    """The same shape and type as `theirs`, close values, and the input left alone."""
    before = np.array(x)
    actual = ours(x, *args, **kwargs)
    assert type(actual) is np.ndarray
    assert actual.dtype == theirs(x, *args, **kwargs).dtype
    assert_close(actual, theirs(precise(x), *args, **kwargs), transforms)
    assert np.array_equal(x, before)
    return actual
