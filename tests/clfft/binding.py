"""A libclFFT through ctypes, by the numbers of its binary interface, and one OpenCL queue."""

import ctypes
import os
from ctypes import byref, c_size_t, c_void_p

import pyopencl as cl

INTERLEAVED, PLANAR, HERMITIAN, HERMITIAN_PLANAR, REAL = range(1, 6)
FORWARD, BACKWARD = -1, 1
SINGLE, DOUBLE = 1, 2
IN_PLACE, OUT_OF_PLACE = 1, 2
TRANSPOSED = 2
PRE, POST = 0, 1


def sizes(*values: int) -> ctypes.Array:
    return (c_size_t * len(values))(*values)


def pointers(*objects) -> ctypes.Array:
    return (c_void_p * len(objects))(*(each.int_ptr for each in objects))


class Library:
    def __init__(self, path: str) -> None:
        self.file = ctypes.CDLL(path)
        self.is_dropin = hasattr(self.file, "tunefft_version")

    def status(self, name: str, *arguments) -> int:
        return getattr(self.file, f"clfft{name}")(*arguments)

    def call(self, name: str, *arguments) -> None:
        status = self.status(name, *arguments)
        assert status == 0, f"clfft{name} of {self.file._name} gave {status}"

    def new_plan(self, *lengths: int) -> c_size_t:
        plan = c_size_t()
        self.call("CreateDefaultPlan", byref(plan), CONTEXT, len(lengths), sizes(*lengths))
        return plan

    def copy_plan(self, plan: c_size_t) -> c_size_t:
        copy = c_size_t()
        self.call("CopyPlan", byref(copy), CONTEXT, plan)
        return copy


def open_queue(dropin: Library) -> cl.CommandQueue:
    """On the device that tunefft picks."""
    chooser, device = c_void_p(), c_void_p()
    assert dropin.file.tunefft_context_create(None, byref(chooser)) == 0
    dropin.file.tunefft_context_get_opencl(chooser, None, byref(device), None)
    dropin.file.tunefft_context_destroy(chooser)
    return cl.CommandQueue(cl.Context([cl.Device.from_int_ptr(device.value)]))


OURS = Library(os.environ["DROPIN"])
QUEUE = open_queue(OURS)
CONTEXT = c_void_p(QUEUE.context.int_ptr)
