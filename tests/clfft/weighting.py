"""Callbacks that weight and count the elements, and a transform through them."""

import numpy as np
from binding import HERMITIAN_PLANAR, PLANAR, POST, PRE, REAL, Library, pointers
from transform_case import Case, download, make_plan, transform, upload


def weighting_source(case: Case, side: int, name: str, local: bool = False) -> str:
    """Multiplies an element by 1, 2 or 4, going by its offset, and counts the call in `data`."""
    real = "double" if case.double else "float"
    element = real if case.layouts[side] == REAL else f"{real}2"
    if case.layouts[side] in (PLANAR, HERMITIAN_PLANAR):
        buffers, values = "__global void *re, __global void *im", f", {real} x, {real} y"
        re, im = (f"((__global {real} *){plane})[at]" for plane in ("re", "im"))
        load, store = f"({element})({re}, {im})", f"{re} = weight * x; {im} = weight * y;"
    else:
        buffers, values = "__global void *buffer", f", {element} value"
        load = f"((__global {element} *)buffer)[at]"
        store = f"{load} = weight * value;"
    result, body = (element, f"return weight * {load};") if side == PRE else ("void", store)
    extra = (values if side == POST else "") + (", __local void *memory" if local else "")
    slot = "((volatile __local uchar *)memory)[at % 3]"
    weight = f"({slot} = 1 << at % 3, {slot})" if local else "1 << at % 3"
    return f"""
        {result} {name}({buffers}, uint at, __global void *data{extra})
        {{
            const {real} weight = {weight};
            atomic_inc((__global int *)data + at);
            {body}
        }} // No line end follows."""


def weights(case: Case, side: int) -> np.ndarray:
    return 2 ** (case.offsets(side) % 3)


def run_weighted(
    library: Library,
    case: Case,
    values: np.ndarray,
    names: tuple[str, str] = ("pre", "post"),
    source: str = "",
    local_bytes: int = 0,
) -> np.ndarray:
    """Gives the transform of the weighted values. The drop-in must call back once per element."""
    plan = make_plan(library, case)
    once_each = [np.bincount(case.offsets(side).ravel()).astype(np.int32) for side in (PRE, POST)]
    counts = [upload(0 * each) for each in once_each]
    # The real clFFT keeps pointers to these.
    strings = [
        (name.encode(), (source or weighting_source(case, side, name)).encode())
        for side, name in enumerate(names)
    ]
    for side, texts in enumerate(strings):
        library.call("SetPlanCallback", plan, *texts, local_bytes, side, pointers(counts[side]), 1)
    result = transform(library, plan, case, values)
    if library.is_dropin:
        for buffer, wanted in zip(counts, once_each, strict=True):
            np.testing.assert_array_equal(download(buffer, wanted), wanted)
    return result / weights(case, POST)
