"""Stands in for CuPy and for tunefft_cuda.h. The arrays are in the host's memory, and the real
library transforms them as shared virtual memory, which only a CPU device can reach."""

from types import SimpleNamespace

import numpy as np
from tunefft import _abi, _library

STREAM = 0x5EED


class Array:
    """As with CuPy's, NumPy does not take it for one of its own."""

    def __init__(self, host):
        self.host = host
        self.data = SimpleNamespace(ptr=host.ctypes.data, device_id=0)
        for name in ("shape", "strides", "dtype", "ndim", "size", "itemsize", "flags", "fill"):
            setattr(self, name, getattr(host, name))

    real = property(lambda self: Array(self.host.real))
    __cuda_array_interface__ = property(lambda self: self.host.__array_interface__)

    def __reduce__(self):
        return Array, (self.host,)

    def __getitem__(self, index):
        return Array(self.host[index])

    def __setitem__(self, index, value):
        self.host[index] = value.host

    def transpose(self, order):
        return Array(self.host.transpose(order))

    def swapaxes(self, first, second):
        return Array(self.host.swapaxes(first, second))

    def get(self):
        return self.host.copy()


def _asarray(given):
    if isinstance(given, np.ndarray):
        return Array(given.copy())
    interface = given.__cuda_array_interface__
    return Array(np.asarray(SimpleNamespace(__array_interface__=interface, owner=given)))


def _on_hosts(function):
    return lambda array, *arguments: Array(function(array.host, *arguments))


cupy = SimpleNamespace(
    __spec__=None,
    ndarray=Array,
    asarray=_asarray,
    asnumpy=Array.get,
    empty=lambda shape, dtype: Array(np.empty(shape, dtype)),
    conjugate=lambda source, out: np.conjugate(source.host, out=out.host),
    roll=_on_hosts(np.roll),
    lib=SimpleNamespace(
        stride_tricks=SimpleNamespace(as_strided=_on_hosts(np.lib.stride_tricks.as_strided))
    ),
    cuda=SimpleNamespace(
        runtime=SimpleNamespace(getDevice=lambda: 0),
        get_current_stream=lambda: SimpleNamespace(ptr=STREAM, synchronize=lambda: None),
    ),
)


def functions(queue):
    """What replaces the functions of tunefft_cuda.h. It checks that work goes to STREAM."""
    real = dict(_library.functions)

    def create(_device, _options, context):
        options = _abi.ContextOptions(opencl_context=queue.context.int_ptr)
        return real["context_create"](options, context)

    def redirect(name, stream_index):
        def enqueue(*given):
            assert given[stream_index] == STREAM
            arguments = [*given[:stream_index], queue.int_ptr, *given[stream_index + 1 :]]
            status = real[f"svm_{name}"](*arguments, 0, None, None)
            queue.finish()
            return status

        return enqueue

    indices = {"enqueue": 2, "enqueue_filter": 1, "enqueue_convolution": 1}
    enqueues = {f"cuda_{name}": redirect(name, index) for name, index in indices.items()}
    return {"cuda_context_create": create, **enqueues}
