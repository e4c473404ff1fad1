"""Every planner and executor, from C and from Fortran, with the same arguments as FFTW's."""

import ctypes
import os
import unittest
from dataclasses import dataclass

import numpy as np
from libraries import ESTIMATE, OURS, call

REALS = 400
SHAPE = (4, 3, 5)
KINDS = (5, 8, 0)
PRECISIONS = [("fftw", "dfftw", np.float64), ("fftwf", "sfftw", np.float32)]

# The test also runs without a device, where FFTW has to stand in for every plan.
HAS_DEVICE = os.environ.get("TUNEFFT_DEVICE") != "no-such-device"
WORKER = b"(tunefft " if HAS_DEVICE else b"(FFTW "
LIBRARY = ctypes.CDLL(OURS)
ORIGINALS = {"fftw": ctypes.CDLL("libfftw3.so.3"), "fftwf": ctypes.CDLL("libfftw3f.so.3")}


@dataclass(frozen=True)
class Array:
    """Stands for one of four arrays among a planner's arguments."""

    index: int


@dataclass(frozen=True)
class Case:
    planner: str
    executor: str
    c: list[object]
    fortran: list[object] | None


def ints(values: object) -> np.ndarray:
    return np.array(values, np.intc)


def tail(kind: str, kinds: object) -> list[object]:
    return {"dft": [1], "r2r": [ints(kinds)]}.get(kind, [])


def basic_cases(kind: str) -> list[Case]:
    """Real transforms of rank 2 are in place, and so padded."""
    cases = []
    for rank in (1, 2, 3):
        n, kinds = SHAPE[-rank:], KINDS[-rank:]
        arrays = [Array(0), Array(0 if rank == 2 else 2)]
        last = list(kinds) if kind == "r2r" else tail(kind, kinds)
        cases.append(
            Case(f"{kind}_{rank}d", kind, [*n, *arrays, *last], [*n[::-1], *arrays, *last[::-1]])
        )
        if rank == 2:
            c = [rank, ints(n), *arrays, *tail(kind, kinds)]
            cases.append(
                Case(kind, kind, c, [rank, ints(n[::-1]), *arrays, *tail(kind, kinds[::-1])])
            )
    return cases


def advanced_cases(kind: str) -> list[Case]:
    def arguments(order: slice) -> list[object]:
        source = [Array(0), ints((4, 6)[order]), 2, 1]
        target = [Array(2), ints((3, 7)[order]), 1, 23]
        return [2, ints((3, 5)[order]), 2, *source, *target, *tail(kind, KINDS[1:][order])]

    return [Case(f"many_{kind}", kind, arguments(slice(None)), arguments(slice(None, None, -1)))]


def guru_cases(kind: str) -> list[Case]:
    """The layout is that of the advanced case, which saves compiling."""
    dims, loops = np.array([[3, 12, 7], [5, 2, 1]]), np.array([[2, 1, 23]])
    forms = {kind: [Array(0), Array(2)]}
    if kind != "r2r":
        parts = {"dft": (0, 1, 2, 3), "dft_r2c": (0, 2, 3), "dft_c2r": (0, 1, 2)}[kind]
        forms[f"split_{kind}"] = [Array(part) for part in parts]
    cases = []
    for name, arrays in forms.items():
        last = [*arrays, *tail(name, KINDS[1:])]
        fortran = [2, *map(ints, dims.T), 1, *map(ints, loops.T), *arrays]
        fortran += tail(name, KINDS[1:][::-1])
        wide = [2, dims.astype(np.intp), 1, loops.astype(np.intp), *last]
        cases.append(Case(f"guru_{name}", name, [2, ints(dims), 1, ints(loops), *last], fortran))
        cases.append(Case(f"guru64_{name}", name, wide, None))
    return cases


CASES = [
    case
    for kind in ("dft", "dft_r2c", "dft_c2r", "r2r")
    for make in (basic_cases, advanced_cases, guru_cases)
    for case in make(kind)
]


def noise(dtype: type, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).uniform(-1, 1, (4, REALS)).astype(dtype)


def bind(arguments: list[object], block: np.ndarray) -> list[object]:
    return [block[a.index] if isinstance(a, Array) else a for a in arguments]


def outputs_of(case: Case, block: np.ndarray) -> np.ndarray:
    """FFTW may destroy the input, and in place it leaves anything in the padding."""
    if Array(2) in arrays_of(case):
        return block[2:]
    return block[0, :18].reshape(3, 6)[:, :5] if case.executor == "dft_c2r" else block[0]


def arrays_of(case: Case) -> list[object]:
    return [a for a in case.c if isinstance(a, Array)]


class Planners(unittest.TestCase):
    def transform(self, library: ctypes.CDLL, precision: tuple, case: Case, fortran: bool) -> tuple:
        """Gives the outputs for the planned arrays and for new ones, and the plan's text."""
        c_prefix, fortran_prefix, dtype = precision
        planned, other = noise(dtype, 1), noise(dtype, 2)
        if fortran:
            plan = ctypes.c_void_p()
            handle, prefix, ending = ctypes.byref(plan), fortran_prefix, "_"
            arguments = [*bind(case.fortran, planned), ESTIMATE]
            references = [ints([a]) if isinstance(a, int) else a for a in arguments]
            call(library, f"{prefix}_plan_{case.planner}_", handle, *references)
        else:
            prefix, ending = c_prefix, ""
            name, arguments = f"{prefix}_plan_{case.planner}", [*bind(case.c, planned), ESTIMATE]
            plan = handle = call(library, name, *arguments, gives=ctypes.c_void_p)
        self.assertTrue(plan)
        call(library, f"{prefix}_execute{ending}", handle)
        new_arrays = bind(arrays_of(case), other)
        call(library, f"{prefix}_execute_{case.executor}{ending * 2}", handle, *new_arrays)
        text = call(library, f"{c_prefix}_sprint_plan", plan, gives=ctypes.c_char_p)
        call(library, f"{prefix}_destroy_plan{ending}", handle)
        return np.stack([outputs_of(case, planned), outputs_of(case, other)]), text

    def compare(self, precision: tuple, cases: list[Case]) -> None:
        theirs = ORIGINALS[precision[0]]
        # Each library may be off by epsilon * sqrt(log2 N), and N is at most 2^8.
        bound = 2 * np.finfo(precision[2]).eps * np.sqrt(8)
        for case in cases:
            for fortran in (False, True) if case.fortran else (False,):
                with self.subTest(planner=case.planner, fortran=fortran):
                    got, text = self.transform(LIBRARY, precision, case, fortran)
                    wanted, their_text = self.transform(theirs, precision, case, fortran)
                    self.assertTrue(text.startswith(WORKER), text)
                    self.assertFalse(their_text.startswith(WORKER), their_text)
                    self.assertLessEqual(
                        np.linalg.norm(got - wanted), bound * np.linalg.norm(wanted)
                    )

    def test_double(self) -> None:
        self.compare(PRECISIONS[0], CASES)

    def test_single(self) -> None:
        """The source is the same, so a few cases do where kernels have to be compiled."""
        is_cheap = "TUNEFFT_TEST_FULL" in os.environ or not HAS_DEVICE
        few = [case for case in CASES if case.planner in ("dft_1d", "guru_split_dft_r2c")]
        self.compare(PRECISIONS[1], CASES if is_cheap else few)

    def test_a_copy_outlives_its_plan(self) -> None:
        block = np.zeros((2, 5), np.complex128)
        plan = call(LIBRARY, "fftw_plan_dft_1d", 5, *block, 1, ESTIMATE, gives=ctypes.c_void_p)
        copy = call(LIBRARY, "fftw_copy_plan", plan, gives=ctypes.c_void_p)
        call(LIBRARY, "fftw_destroy_plan", plan)
        block[0, 0] = 1
        call(LIBRARY, "fftw_execute", copy)
        call(LIBRARY, "fftw_destroy_plan", copy)
        np.testing.assert_array_equal(block[1], np.ones(5))


if __name__ == "__main__":
    unittest.main()
