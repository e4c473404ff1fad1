"""Kernels in f32 use nothing that a device may lack, or may compute coarsely or slowly.

The device at hand has fp64 and good sines, so a transform on it could not show that."""

import os
import re
import subprocess
import unittest

# Between them they have every family, algorithm and kind.
PLANS = (
    ("c2c-f32-25x25x25-b2", "direct:25x25x25 [cpu r5.5.5.5.5.5 v1 t1]"),
    ("r2c-f32-1001-b2", "direct:1001 [gpu r7.11.13 w64 t1 powers]"),
    ("c2r-f32-34-b2", "rader:34 [gpu r4.4 w8 t2]"),
    ("c2c-f16-29-b2", "bluestein:8x7 [cpu r8 v4 t4] [cpu r7 v4 t4] [cpu r8 v4 t4]"),
    ("dct4-f32-16-b2", "direct:8 [gpu r4.2 w8 t2]"),
    ("r2c-f32-16-b2", "staged:16"),
)

# Where double constants exist, a literal without its suffix is one.
COMPILE = ("clang-14", "-x", "cl", "-cl-std=CL1.2", "--target=spir64", "-O0", "-S", "-emit-llvm")
MATHEMATICS = re.compile(r"@_Z\d+((?:native_|half_)\w+|(?:sin|cos|tan|exp|fma|pow)\w*)")


def output_of(*command: str, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def compiled(source: str) -> str:
    return output_of(*COMPILE, "-w", "-o", "-", "-", text=source)


class KernelSources(unittest.TestCase):
    def test_the_checks_notice_what_they_look_for(self) -> None:
        code = compiled("kernel void k(global float *x) { *x = native_sin(*x) * 0.1; }")
        self.assertRegex(code, r"\bdouble\b")
        self.assertRegex(code, MATHEMATICS)

    def test_f32_has_no_double_and_no_function_of_the_device(self) -> None:
        for problem, recipe in PLANS:
            explain = (os.environ["TUNEFFT_PROGRAM"], "explain", "--source", "--recipe", recipe)
            _, *sources = re.split(r"(?m)^// ==== tunefft pass.*\n", output_of(*explain, problem))
            self.assertTrue(sources)
            for source in sources:
                with self.subTest(problem):
                    code = compiled(source)
                    self.assertIn("spir_kernel", code)
                    self.assertEqual(re.findall(r".*\bdouble\b.*", code), [])
                    self.assertEqual(MATHEMATICS.findall(code), [])


if __name__ == "__main__":
    unittest.main()
