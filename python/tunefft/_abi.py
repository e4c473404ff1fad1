"""The structs, constants and functions of the public headers, as ctypes sees them.

tests/python/test_abi.py holds all of it to the headers.
"""

import ctypes
from ctypes import POINTER, c_char, c_char_p, c_double, c_int, c_int32, c_int64, c_size_t, c_void_p
from ctypes import c_uint32 as u32
from ctypes import c_uint64 as u64
from typing import Any

MAX_RANK = 8
MAX_CONVOLUTION_RANK = 3
FORWARD = 1
INVERSE = 2
STORAGE_F16 = 1
IN_PLACE = 1
OVERWRITE_INPUT = 2
SCALAR_COUNT = 8

# A name's index is its value.
KINDS = (
    *("complex", "real", "dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4"),
    *("hartley", "to_halfcomplex", "from_halfcomplex"),
)
NORMS = ("backward", "forward", "ortho", "none")
PARTS = ("default", "start", "ends")
FACTORS = ("none", "real", "complex", "function")
MODES = ("circular", "full", "same", "valid")
EFFORTS = ("estimate", "measure", "exhaustive", "model_only", "instant", "adaptive")
ORIGINS = ("model", "shipped", "store", "caller")
OUTCOMES = ("started", "ok", "build_failed", "launch_failed", "wrong", "hung", "crashed")


def fields(**types: Any) -> list[tuple[str, Any]]:
    return [("struct_size", c_size_t), *types.items()]


class Struct(ctypes.Structure):
    def __init__(self, **values: Any) -> None:
        super().__init__(ctypes.sizeof(self), **values)


class DeviceInfo(Struct):
    _fields_ = fields(
        device=c_void_p,
        type=u64,
        name=c_char * 256,
        vendor=c_char * 256,
        platform=c_char * 256,
        driver=c_char * 256,
        memory_bytes=u64,
        max_buffer_bytes=u64,
        local_bytes=u64,
        compute_units=u32,
        has_f64=u32,
    )


class ContextOptions(Struct):
    _fields_ = fields(
        opencl_context=c_void_p,
        device=c_void_p,
        device_selector=c_char_p,
        preference=c_int,
        log=c_void_p,
        log_user_data=c_void_p,
        max_cached_plans=u64,
        max_cached_bytes=u64,
        kernel_cache_folder=c_char_p,
    )


class Problem(Struct):
    _fields_ = fields(
        kind=c_int,
        precision=c_int,
        rank=u32,
        axes=u32,
        shape=u64 * MAX_RANK,
        batch=u64,
        placement=c_int,
        directions=c_int,
        signal_strides=c_int64 * MAX_RANK,
        signal_distance=c_int64,
        spectrum_strides=c_int64 * MAX_RANK,
        spectrum_distance=c_int64,
        signal_format=c_int,
        spectrum_format=c_int,
        norm=c_int,
        forward_scale=c_double,
        inverse_scale=c_double,
        signal_storage=c_int,
        spectrum_storage=c_int,
        axis_kinds=c_int * MAX_RANK,
        signal_lengths=u64 * MAX_RANK,
        spectrum_lengths=u64 * MAX_RANK,
        signal_parts=c_int * MAX_RANK,
        spectrum_parts=c_int * MAX_RANK,
        factor=c_int,
        column_count=u32,
        columns=c_void_p,
    )

    def __reduce__(self) -> tuple[Any, ...]:
        """ctypes will not pickle a pointer, but `columns` is null in every problem that is kept."""
        return Problem.from_buffer_copy, (bytes(self),)


class Convolution(Struct):
    _fields_ = fields(
        kind=c_int,
        precision=c_int,
        operation=c_int,
        mode=c_int,
        rank=u32,
        filter_per_entry=u32,
        shape=u64 * MAX_CONVOLUTION_RANK,
        filter_shape=u64 * MAX_CONVOLUTION_RANK,
        batch=u64,
        placement=c_int,
        input_strides=c_int64 * MAX_CONVOLUTION_RANK,
        input_distance=c_int64,
        output_strides=c_int64 * MAX_CONVOLUTION_RANK,
        output_distance=c_int64,
        input_storage=c_int,
        output_storage=c_int,
    )


class Rows(Struct):
    _fields_ = fields(
        count=u64, lengths=c_void_p, signal_offsets=c_void_p, spectrum_offsets=c_void_p
    )


class Callback(Struct):
    _fields_ = fields(
        source=c_char_p, name=c_char_p, element_bytes=u32, local_bytes=u32, takes_element=u64
    )


class PlanOptions(Struct):
    _fields_ = fields(
        effort=c_int,
        family=c_int,
        budget_seconds=c_double,
        max_scratch_bytes=u64,
        recipe=c_char_p,
        load=POINTER(Callback),
        store=POINTER(Callback),
        factor=POINTER(Callback),
    )


class PlanInfo(Struct):
    _fields_ = fields(
        origin=c_int,
        pass_count=u32,
        scratch_bytes=u64,
        problem=c_char_p,
        recipe=c_char_p,
        filter_spectrum_bytes=u64,
    )


class EnqueueOptions(Struct):
    _fields_ = fields(
        input_offset=u64,
        output_offset=u64,
        input_imag=c_void_p,
        output_imag=c_void_p,
        input_imag_offset=u64,
        output_imag_offset=u64,
        batch=u64,
        scratch=c_void_p,
        load_data=c_void_p,
        store_data=c_void_p,
        factor=c_void_p,
        scalars=c_double * SCALAR_COUNT,
    )


class PointerOptions(Struct):
    _fields_ = EnqueueOptions._fields_


class HostOptions(Struct):
    _fields_ = fields(
        effort=c_int,
        budget_seconds=c_double,
        slice_bytes=u64,
        input_imag=c_void_p,
        output_imag=c_void_p,
        recipe=c_char_p,
        factor=c_void_p,
    )


class Trial(Struct):
    _fields_ = fields(
        recipe=c_char_p,
        outcome=c_int,
        pass_=c_int32,
        work_group_size=u32,
        transforms_per_group=u32,
        time_us=c_double,
        model_us=c_double,
        rel_l2_error=c_double,
        best_us=c_double,
        message=c_char_p,
    )


OnTrial = ctypes.CFUNCTYPE(c_int, POINTER(Trial), c_void_p)


class TuneOptions(Struct):
    _fields_ = fields(
        effort=c_int,
        family=c_int,
        budget_seconds=c_double,
        hang_seconds=c_double,
        on_trial=OnTrial,
        prebuild=c_void_p,
        prebuild_jobs=u32,
        user_data=c_void_p,
        recipes=c_void_p,
        recipe_count=u64,
        on_launch=c_void_p,
    )


class TuneResult(Struct):
    _fields_ = fields(
        before_us=c_double,
        after_us=c_double,
        tried=u32,
        rejected=u32,
        complete=u32,
        stored=u32,
        recipe=c_char * 2048,
    )


_new = POINTER(c_void_p)
_events = (u32, POINTER(c_void_p), _new)
_two = (c_void_p,) * 2
_three = (c_void_p,) * 3

# The parameters of the functions that return a status, without the prefix tunefft_.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "device_count": (POINTER(u32),),
    "device_get_info": (u32, POINTER(DeviceInfo)),
    "context_create": (POINTER(ContextOptions), _new),
    "context_destroy": (c_void_p,),
    "context_get_device_info": (c_void_p, POINTER(DeviceInfo)),
    "context_get_build_options": (c_void_p, POINTER(c_char_p)),
    "next_fast_length": (u64, c_int, POINTER(u64)),
    "plan_create": (c_void_p, POINTER(Problem), POINTER(PlanOptions), _new),
    "plan_create_convolution": (c_void_p, POINTER(Convolution), POINTER(PlanOptions), _new),
    "plan_create_ragged": (c_void_p, POINTER(Problem), POINTER(Rows), POINTER(PlanOptions), _new),
    "plan_adapt": (c_void_p,),
    "plan_destroy": (c_void_p,),
    "plan_get_info": (c_void_p, c_int, POINTER(PlanInfo)),
    "enqueue": (c_void_p, c_int, *_three, POINTER(EnqueueOptions), *_events),
    "enqueue_filter": (*_three, u64, c_void_p, *_events),
    "enqueue_convolution": (*_two, *_three, POINTER(EnqueueOptions), *_events),
    "svm_enqueue": (c_void_p, c_int, *_three, POINTER(PointerOptions), *_events),
    "svm_enqueue_filter": (*_two, *_two, *_events),
    "svm_enqueue_convolution": (*_two, *_three, POINTER(PointerOptions), *_events),
    "cuda_context_create": (c_int, POINTER(ContextOptions), _new),
    "cuda_enqueue": (c_void_p, c_int, *_three, POINTER(PointerOptions)),
    "cuda_enqueue_filter": (*_two, *_two),
    "cuda_enqueue_convolution": (*_two, *_three, POINTER(PointerOptions)),
    "transform": (c_void_p, POINTER(Problem), c_int, *_two, POINTER(HostOptions)),
    "transform_prepare": (c_void_p, POINTER(Problem), c_int, POINTER(HostOptions)),
    "convolve": (c_void_p, POINTER(Convolution), *_three, POINTER(HostOptions)),
    "tune": (c_void_p, POINTER(Problem), POINTER(TuneOptions), POINTER(TuneResult)),
    "tune_watch": (OnTrial, c_void_p),
    "store_export": (POINTER(c_char_p),),
    "store_import": (c_char_p, c_size_t, POINTER(u64)),
    "store_clear": (),
}
