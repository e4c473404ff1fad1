"""cuFFT's numbers, and calls of either library through ctypes."""

import ctypes
import importlib
import os
import sys
from ctypes import byref, c_int, c_longlong, c_size_t

DROPIN = os.environ["DROPIN"]
SUCCESS, INVALID_PLAN, INVALID_TYPE, INVALID_VALUE, EXEC_FAILED = 0, 1, 3, 4, 6
INVALID_SIZE, NO_WORKSPACE, NOT_SUPPORTED = 8, 13, 16
C2C, R2C = 0x29, 0x2A
TYPES = {"f4": 0, "f8": 1, "f2": 2, "c4": 4, "c8": 5, "c2": 6, "cb": 15}  # By the bytes of a real


def create(library):
    handle = c_int()
    assert library.cufftCreate(byref(handle)) == SUCCESS
    return handle


def make_plan(library, handle, lengths, batch, source, target):
    """A side is (stored lengths or None, stride, distance, type). Gives the status and bytes."""

    def array(values):
        return values and (c_longlong * len(values))(*values)

    def side(stored, stride, distance, kind):
        return array(stored), c_longlong(stride), c_longlong(distance), TYPES[kind]

    size = c_size_t()
    status = library.cufftXtMakePlanMany(
        *(handle, len(lengths), array(lengths), *side(*source), *side(*target)),
        *(c_longlong(batch), byref(size), TYPES["c" + source[3][1]]),
    )
    return status, size.value


def need_gpu(module):
    """Ends the test as skipped unless the machine has CUDA's driver and the module."""
    try:
        if ctypes.CDLL("libcuda.so.1").cuInit(0) == 0:
            return importlib.import_module(module)
    except (OSError, ImportError) as error:
        print(error)
    sys.exit(77)
