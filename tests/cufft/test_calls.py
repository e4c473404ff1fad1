"""What the drop-in does without a GPU: its symbols, its refusals, and what it leaves to cuFFT."""

import ctypes
import os
import subprocess
import sys
import unittest
from ctypes import byref, c_int, c_size_t, c_void_p

from binding import (
    C2C,
    DROPIN,
    EXEC_FAILED,
    INVALID_PLAN,
    INVALID_SIZE,
    INVALID_TYPE,
    INVALID_VALUE,
    NOT_SUPPORTED,
    SUCCESS,
    create,
    make_plan,
)

ours = ctypes.CDLL(DROPIN)
BFLOAT = ([64], 3, ([70], 2, 140, "cb"), ([64], 1, 64, "cb"))


def output_of(*command, **environment):
    return subprocess.check_output(command, text=True, env={**os.environ, **environment})


def play_foreign_plans():
    """Runs in a process of its own, in which the stand-in is cuFFT."""
    handle = create(ours)
    ours.cufftSetStream(handle, c_void_p(5))
    ours.cufftSetAutoAllocation(handle, 0)
    assert make_plan(ours, handle, *BFLOAT) == (SUCCESS, 4096)
    assert ours.cufftXtExec(handle, c_void_p(8), c_void_p(16), 1) == EXEC_FAILED
    ours.cufftDestroy(handle)
    handle = create(ours)
    assert ours.cufftXtSetGPUs(handle, 2, (c_int * 2)(0, 3)) == SUCCESS
    assert ours.cufftMakePlan1d(handle, 32, C2C, 1, byref(c_size_t())) == SUCCESS
    minor = c_int()
    assert ours.cufftGetProperty(1, byref(minor)) == SUCCESS
    assert minor.value == 3


class Calls(unittest.TestCase):
    def test_symbols_have_cuffts_version(self):
        lines = output_of("nm", "--dynamic", "--defined-only", DROPIN).splitlines()
        names = {line.split()[2] for line in lines if line.split()[1] != "A"}
        self.assertEqual({name.partition("@@")[2] for name in names}, {"libcufft.so.12"})
        names = {name.partition("@")[0].removeprefix("cufft") for name in names}
        families = ("Plan", "MakePlan", "GetSize", "Estimate")
        wanted = {family + form for family in families for form in ("1d", "2d", "3d", "Many")}
        wanted |= {f"Exec{kind}" for kind in ("C2C", "R2C", "C2R", "Z2Z", "D2Z", "Z2D")}
        wanted |= {"MakePlanMany64", "GetSizeMany64", "XtMakePlanMany", "XtGetSizeMany", "XtExec"}
        wanted |= {"Create", "Destroy", "GetSize", "GetVersion", "GetProperty", "SetStream"}
        wanted |= {"SetAutoAllocation", "SetWorkArea", "XtSetWorkArea", "XtSetWorkAreaPolicy"}
        wanted |= {"XtSetGPUs", "XtMemcpy", "XtExecDescriptorC2C", "XtExecDescriptorZ2Z"}
        self.assertEqual(wanted - names, set())
        self.assertIn("[libcufft.so.12]", output_of("readelf", "--dynamic", DROPIN))

    def test_it_links_nothing_of_nvidias(self):
        self.assertNotRegex(output_of("ldd", DROPIN), "libcu(da|fft)")

    def test_bad_arguments_get_cuffts_statuses(self):
        handle = c_int(9)
        self.assertEqual(ours.cufftPlan1d(byref(handle), 0, C2C, 1), INVALID_SIZE)
        self.assertEqual(ours.cufftDestroy(handle), INVALID_PLAN)
        self.assertEqual(ours.cufftPlan2d(byref(handle), 8, 8, 1), INVALID_TYPE)
        self.assertEqual(ours.cufftPlan1d(None, 8, C2C, 1), INVALID_VALUE)
        handle = create(ours)
        packed = (None, 1, 0, "c4")
        self.assertEqual(make_plan(ours, handle, [2] * 4, 1, packed, packed)[0], INVALID_VALUE)
        self.assertEqual(ours.cufftGetSize(handle, byref(c_size_t())), INVALID_PLAN)
        self.assertEqual(ours.cufftExecC2C(handle, c_void_p(8), c_void_p(8), -1), INVALID_PLAN)
        self.assertEqual(ours.cufftDestroy(handle), SUCCESS)
        self.assertEqual(ours.cufftSetStream(handle, None), INVALID_PLAN)

    def test_without_cufft_the_rest_is_not_supported(self):
        handle = create(ours)
        self.assertEqual(make_plan(ours, handle, *BFLOAT)[0], NOT_SUPPORTED)
        self.assertEqual(ours.cufftXtSetGPUs(handle, 2, (c_int * 2)(0, 1)), NOT_SUPPORTED)
        self.assertEqual(ours.cufftXtSetCallback(handle, None, 0, None), NOT_SUPPORTED)

    def test_with_cufft_the_rest_goes_there(self):
        printed = output_of(
            sys.executable, "-B", __file__, "play", TUNEFFT_CUFFT=os.environ["ORIGINAL"]
        )
        self.assertEqual(
            printed.splitlines(),
            [
                *("create", "allocate 70 0", "stream 70 5"),
                "plan 70: 3 x 64, in 70 2 140 15, out 64 1 64 15, as 15",
                *("execute 70 8 16 1", "destroy 70", "create", "allocate 70 1", "gpus 70 3"),
                "plan 70: 1 x 32, in 0 0 0 4, out 0 0 0 4, as 4",
            ],
        )


if __name__ == "__main__":
    play_foreign_plans() if sys.argv[1:] == ["play"] else unittest.main()
